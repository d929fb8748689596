"""No command writes over an input, or reads its own output."""

import json
import os
import subprocess
from pathlib import Path

import pytest

import chainproof
from tests.support import PROGRAM

LEVEL = '{"name": "a", "rules": ["a→b"], "start": "a", "goal": "b"}\n'
FILES = {"d/a.txt": LEVEL, "t.jsonl": LEVEL, "answers/a.jsonl": '{"name": "a", "answer": "a→b"}\n'}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def shell(line):
    """Runs a command that may end in `< FILE`, `> FILE` or `>> FILE`."""
    *words, sign, file = line.split()
    if sign not in ("<", ">", ">>"):
        words, sign, file = line.split(), "<", os.devnull
    with open(file, {"<": "rb", ">": "wb", ">>": "ab"}[sign]) as stream:
        streams = {"stdout": subprocess.PIPE, "stdin" if sign == "<" else "stdout": stream}
        return subprocess.run(
            [*PROGRAM, *words], **streams, stderr=subprocess.PIPE, encoding="utf-8", timeout=300
        )


def are_intact():
    return {name: Path(name).read_text(encoding="utf-8") for name in FILES} == FILES


@pytest.mark.parametrize(
    "line",
    [
        "score t.jsonl answers --csv answers/a.jsonl",
        "score t.jsonl#a answers --csv t.jsonl",
        "score t.jsonl - --csv answers/a.jsonl < answers/a.jsonl",
        "generate --steps 3 --exclude d --key d/a.txt",
        "solve d --svg d/../d/a.txt",
        "solve d#a --svg link",
        "solve - --svg d/a.txt < d/a.txt",
        "solve . --output d/a.txt",
        "solve d --output t.jsonl >> t.jsonl",
        "encode d --steps 2 --output d/a.txt",
        "encode t.jsonl --steps 2 --model - --output d/a.txt < d/a.txt",
        "convert t.jsonl >> t.jsonl",
        "lint d >> d/a.txt",
    ],
)
def test_an_output_that_is_an_input_is_refused(line):
    os.link("d/a.txt", "link")
    finished = shell(line)
    assert finished.returncode == 2 and "oose another file" in finished.stderr
    assert are_intact()


@pytest.mark.parametrize(
    ("line", "output", "lines"),
    [
        ("solve d --output d/out.jsonl --certificate d/proofs", "d/out.jsonl", 1),
        ("solve d --json --certificate d --svg d/a.svg > d/out.jsonl", "d/out.jsonl", 1),
        ("score t.jsonl answers --output answers/out.jsonl", "answers/out.jsonl", 1),
        ("generate --steps 2 --count 2 --exclude d --output d/out.jsonl", "d/out.jsonl", 2),
    ],
)
def test_a_run_passes_over_its_own_output_in_a_folder_that_it_reads(line, output, lines):
    for _ in range(2):
        finished = shell(f"{line.split()[0]} --jobs 1 {line.split(maxsplit=1)[1]}")
        assert (finished.returncode, finished.stderr) == (0, "")
        assert len([*map(json.loads, Path(output).read_bytes().splitlines())]) == lines
    assert are_intact()


def test_a_certificate_is_not_solved_into_its_own_folder():
    chainproof.solve(chainproof.parse(LEVEL), certificate="p")
    assert "two purposes" in shell("solve p/a.json --certificate p").stderr


def test_the_python_functions_have_the_same_guard():
    with pytest.raises(chainproof.LevelError, match="read from answers"):
        chainproof.score("t.jsonl", "answers", csv="answers/a.jsonl")
    with pytest.raises(chainproof.LevelError, match="read from d"):
        chainproof.generate(steps=2, exclude=iter([Path("d")]), key="d/a.txt")
    assert are_intact()
