"""Programs that were written against the release, and files that it stored, keep working."""

import hashlib
import inspect
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import chainproof
from tests.support import PROGRAM, json_lines, run

HERE = Path(__file__).parent
ANYTHING = "…"  # In a recorded line: the key must be there, but its value may change.


def recorded(name):
    return (HERE / name).read_text(encoding="utf-8")


@pytest.fixture
def files(tmp_path):
    return shutil.copytree(HERE / "files", tmp_path / "files")


def with_keys_of(old, new):
    """`new` without the keys that were added since `old`."""
    if old == ANYTHING:
        return old
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: with_keys_of(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(with_keys_of, old, new))
    return new.replace(os.sep, "/") if isinstance(new, str) else new


@pytest.mark.parametrize(
    "case", [*map(json.loads, recorded("commands.jsonl").splitlines())], ids=lambda c: c["command"]
)
def test_a_command_gives_the_same_exit_code_keys_and_values(case, files):
    stored = {path: path.read_bytes() for path in files.glob("*.*")}
    finished = run(*case["command"].split(), cwd=files)
    assert with_keys_of(case["lines"], json_lines(finished)) == case["lines"], finished.stderr
    assert finished.returncode == case["exit"]
    assert {path: path.read_bytes() for path in stored} == stored


@pytest.mark.parametrize(("command", "digest"), json.loads(recorded("digests.json")).items())
def test_seeds_formulas_prompts_and_conversions_give_the_same_bytes(command, digest, files):
    (files / "written").touch()
    printed = subprocess.check_output([*PROGRAM, *command.split()], cwd=files)
    assert hashlib.sha256(printed + (files / "written").read_bytes()).hexdigest()[:16] == digest


@pytest.mark.parametrize(("command", "flags"), json.loads(recorded("flags.json")).items())
def test_a_command_keeps_its_flags(command, flags):
    assert set(flags.split()) <= set(run(command, "--help").stdout.split())


def test_the_python_names_work_as_documented(files):
    level = chainproof.parse("name: one\nrules: ab->a\nstart: ab\ngoal: a\npar: 1\nanswer: ab->a")
    assert isinstance(level, chainproof.Level)
    assert (level.name, level.start, level.goal, level.match) == ("one", "ab", "a", "any")
    assert (level.par, level.answer) == (1, ("ab", "a"))
    assert len(chainproof.load(files / "pack.jsonl")) == 4
    options = {"engine": "search", "max_steps": 3, "timeout": 9, "jobs": 1, "max_memory": 2**30}
    result = chainproof.solve(level, **options)
    assert isinstance(result, chainproof.Result)
    assert result.verdict is chainproof.Verdict.SHORTEST
    assert result.moves == [chainproof.Move(rule=0, position=0)]
    for key in "name", "verdict", "steps", "lower_bound", "chain", "engine", "reason":
        assert getattr(result, key) == result.to_json()[key]
    assert 0 <= result.seconds < 9
    assert " ".join(chainproof.Verdict) == "shortest solvable unsolvable bounded unknown"
    assert issubclass(chainproof.InternalFault, RuntimeError)


@pytest.mark.parametrize(
    "option", [{"timeout": -1}, {"max_steps": -1}, {"jobs": 0}, {"max_memory": 0}, {"engine": "x"}]
)
def test_a_senseless_argument_is_a_value_error(option):
    with pytest.raises(ValueError, match=r"must be|not a valid"):
        chainproof.solve(chainproof.load("blockll/1")[0], **option)


def test_bad_input_is_a_value_error_whose_cause_reads_as_text():
    with pytest.raises(ValueError, match=r"level:1:\d+: ") as raised:
        chainproof.parse("rules: a->b[2\nstart: a\ngoal: b")
    assert isinstance(raised.value, chainproof.LevelError)
    assert "has no closing" in raised.value.cause


def test_the_inspect_task_and_its_scorer_keep_their_arguments():
    pytest.importorskip("inspect_ai")
    from chainproof.inspect_task import referee, rewriting

    assert list(inspect.signature(referee).parameters)[:3] == ["tasks", "key", "timeout"]
    assert {"tasks", "key", "language", "timeout"} <= set(inspect.signature(rewriting).parameters)
