"""`chainproof solve` and the Python API, as users meet them."""

import contextlib
import json
import os
import re
import subprocess
import sys

import pytest

import chainproof
from tests.support import PROGRAM, ROOT, SHARED, json_lines, needs_shared, run

ARTICLE = {"1": 1, "2": 2, "3": 4, "4": 3, "5": 6, "19": 11, "20": 16, "28": 7, "45": 12}
ARTICLE |= {"ex1": 2, "ex2": 2, "ex3": 2}
SOLVABLE = '{"name": "fine", "rules": ["a→b"], "start": "a", "goal": "b"}\n'
UNSOLVABLE = '{"name": "broken", "rules": ["a→b"], "start": "b", "goal": "a"}\n'
UNREADABLE = '{"name": "typo", "rules": ["a→b[2"], "start": "a", "goal": "b"}\n'


@pytest.mark.parametrize("engine", ["auto", "sat", "search", "sweep"])
def test_the_articles_levels_are_proved_shortest(engine):
    finished = run("solve", *(f"blockll/{n}" for n in ARTICLE), "--engine", engine, "--json")
    assert finished.returncode == 0
    found = [(r["verdict"], r["steps"], r["lower_bound"]) for r in json_lines(finished)]
    assert found == [("shortest", steps, steps) for steps in ARTICLE.values()]


def test_level_49_has_no_chain():
    finished = run("solve", "blockll/49", "--json")
    (result,) = json_lines(finished)
    assert (finished.returncode, result["verdict"]) == (3, "unsolvable")
    assert [result[key] for key in ("steps", "lower_bound", "chain", "moves")] == [None] * 4
    assert run("solve", "blockll/49", "--engine", "sat", "--max-steps", 15).returncode in (3, 4)


@needs_shared
def test_the_article_is_solved_as_it_stands():
    finished = run("solve", SHARED / "reference" / "blockll-article.txt", "--json")
    assert finished.returncode == 3
    assert [result["steps"] for result in json_lines(finished)][-5:] == [11, 16, 7, 12, None]


def test_max_steps_below_the_shortest_gives_bounded():
    finished = run("solve", "blockll/5", "--max-steps", 5, "--json")
    (result,) = json_lines(finished)
    assert (finished.returncode, result["verdict"], result["lower_bound"]) == (4, "bounded", 6)


def test_piped_text_has_the_answer_the_marked_moves_and_the_uses():
    finished = run("solve", "--rules", "bc->b[2], <=>", "--start", "abc", "--goal", "ba")
    assert finished.stdout.splitlines()[2:] == [
        "答え：abc→ab→ba",
        "   0           abc",
        "   1  bc→b[2]  a[b]",
        "   2  ⇔        [ba]",
        "Uses: bc→b 1 of 2, ⇔ 1",
    ]


def test_every_level_of_a_set_gets_its_line_and_the_weightiest_exit_code_wins():
    finished = run("solve", "-", "--json", stdin=UNSOLVABLE + UNREADABLE + SOLVABLE)
    lines = json_lines(finished)
    assert [line["name"] for line in lines] == ["broken", "typo", "fine"]
    assert "error" in lines[1]
    assert finished.returncode == 2
    assert run("solve", "-", stdin=SOLVABLE + UNSOLVABLE).returncode == 3


def test_a_result_comes_before_the_next_level_is_sent():
    command = [*PROGRAM, "solve", "-", "--json"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes) as program:
        for line in (SOLVABLE, UNSOLVABLE):
            program.stdin.write(line)
            program.stdin.flush()
            assert json.loads(program.stdout.readline())["name"] == json.loads(line)["name"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "give a SOURCE"),
        (("blockll/99",), "blockll/99"),
        (("--rules", "a->b[2", "--start", "a", "--goal", "b"), "--rules:1:"),
        (("blockll/1", "--start", "a"), "not both"),
        (("blockll/1", "--timeout", "nan"), "--timeout"),
        (("blockll/1", "--max-memory", "lots"), "not a size"),
        (("blockll/1", "blockll/2", "--svg", "never.svg"), "one level"),
        (("blockll/1", "--certificate", ROOT / "LICENSE"), "LICENSE"),
    ],
)
def test_bad_input_exits_2_with_its_cause(arguments, cause):
    finished = run("solve", *arguments)
    assert finished.returncode == 2
    assert cause in finished.stderr
    assert "Traceback" not in finished.stderr


def test_the_extras_are_written_and_reported(tmp_path):
    extras = "--certificate", tmp_path, "--svg", tmp_path / "chain.svg", "--all"
    (result,) = json_lines(run("solve", "blockll/3", *extras, "--json"))
    assert result["count"] == len(result["chains"]) > 1
    assert run("verify", result["certificate"], "--level", "blockll/3").returncode == 0
    assert "<svg" in (tmp_path / "chain.svg").read_text(encoding="utf-8")


def test_a_chain_that_only_the_sweep_proves_gets_a_certificate(tmp_path):
    level = "--rules", "ab->c, c->ab, c->d, d->c", "--start", "ab" * 25, "--goal", "d" * 25
    (result,) = json_lines(run("solve", *level, "--certificate", tmp_path, "--json"))
    assert result["steps"] == 50
    assert run("verify", result["certificate"]).returncode == 0


def test_a_level_with_an_empty_goal_gets_a_certificate_from_the_sweep(tmp_path):
    level = "--rules", "ba->ab, ab->, c->", "--start", "bbbaaac" * 8, "--goal", ""
    finished = run("solve", *level, "--certificate", tmp_path, "--json")
    assert (finished.returncode, finished.stderr) == (0, "")
    assert "(sweep)" in run("verify", tmp_path).stdout


def test_a_picture_that_cannot_be_written_does_not_cost_the_verdict(tmp_path):
    for path in tmp_path, tmp_path / "missing" / "chain.svg":
        finished = run("solve", "blockll/3", "--svg", path, "--json")
        assert (finished.returncode, json_lines(finished)[0]["verdict"]) == (2, "shortest")
        assert finished.stderr.startswith(f"{path}: cannot be written")


@pytest.mark.parametrize(
    ("engine", "counter"),
    [("auto", "states"), ("sat", "conflicts"), ("sweep", "states"), ("search", "states")],
)
def test_stats_say_what_each_technique_did(engine, counter):
    command = "solve", "blockll/5", "--engine", engine
    (result,) = json_lines(run(*command, "--stats", "--json"))
    (decider,) = (stats for stats in result["stats"] if stats["outcome"] == "decided")
    assert (decider["technique"], decider["lower_bound"]) == (result["engine"], 6)
    assert decider[counter] > 0
    assert 0 < sum(bound["seconds"] for bound in decider["bounds"]) < result["seconds"] + 0.01
    assert {stats["outcome"] for stats in result["stats"]} <= {
        "decided",
        "finished",
        "stopped",
        "not-run",
    }
    assert re.search(
        rf"\n{result['engine']} +decided .* {counter}", run(*command, "--stats").stdout
    )
    assert "stats" not in json_lines(run(*command, "--json"))[0]


def test_the_log_goes_to_standard_error_and_only_when_asked():
    for arguments in ("-v", "solve", "blockll/2"), ("solve", "blockll/2", "--verbose"):
        finished = run(*arguments, "--json")
        assert len(json_lines(finished)) == 1
        assert "info: blockll/2: search: found a chain" in finished.stderr
    assert run("solve", "blockll/2").stderr == ""


@pytest.mark.parametrize(
    "arguments",
    ["solve blockll", "convert blockll", "encode blockll/5 --steps 6", "lint blockll/1", "--help"],
)
def test_a_closed_pipe_ends_a_command_in_silence(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    finished = subprocess.run([*PROGRAM, *arguments.split()], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (finished.returncode, finished.stderr) == (141, b"")


@pytest.mark.parametrize("module", ["dataclasses", "typer", "chainproof.puzzles.level"])
def test_ctrl_c_during_start_up_prints_nothing(module):
    script = f"""
import signal, sys
sys.addaudithook(
    lambda event, what: (event, *what[:1]) == ("import", {module!r})
    and signal.raise_signal(signal.SIGINT)
)
from chainproof.cli import main
main()
"""
    finished = subprocess.run([sys.executable, "-c", script, "levels"], capture_output=True)
    assert (finished.returncode, finished.stdout, finished.stderr) == (130, b"", b"")


def on_a_terminal(*arguments, **environment):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    inherited = {key: value for key, value in os.environ.items() if key != "NO_COLOR"}
    environment = inherited | {"TERM": "xterm", "COLUMNS": "120"} | environment
    shown = b""
    with subprocess.Popen([*PROGRAM, *arguments], stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        with contextlib.suppress(OSError):
            while chunk := os.read(ours, 65536):
                shown += chunk
    os.close(ours)
    return shown.decode()


def test_a_terminal_gets_progress_and_colour_unless_it_declines():
    shown = on_a_terminal("solve", "blockll/20", "--engine", "sat")
    assert "no chain within" in shown
    assert "\x1b[1;32m" in shown
    assert "32m" not in on_a_terminal("solve", "blockll/1", NO_COLOR="1")


def test_a_levels_name_cannot_steer_the_terminal():
    assert "\x1b" not in run("solve", "-", stdin=SOLVABLE.replace("fine", "\\u001b[2J")).stdout


def test_a_small_level_loads_no_back_end():
    script = (
        "import sys, chainproof; chainproof.solve(chainproof.load('blockll/5')[0]);"
        "print([m for m in ('pysat', 'z3', 'numpy', 'rich', 'typer') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_the_api_gives_the_fields_of_the_json_and_no_truth_value():
    result = chainproof.solve(chainproof.parse("rules: ab->a\nstart: ab\ngoal: a"), timeout=10)
    assert (result.verdict, result.steps, result.chain) == ("shortest", 1, ["ab", "a"])
    assert result.moves == [chainproof.Move(rule=0, position=0)]
    with pytest.raises(TypeError):
        bool(result)
    with pytest.raises(chainproof.LevelError):
        chainproof.parse("rules: ab->a\nstart: ab")


def test_levels_lists_the_bundled_names():
    assert len(json_lines(run("levels", "--json"))) == len(ARTICLE) + 1
    assert "blockll/ex3" in run("levels").stdout


def test_a_limit_of_a_hundred_digits_works_in_every_command(tmp_path):
    level = tmp_path / "level.txt"
    level.write_text(f"rules: a->b[{'9' * 100}]\nstart: aa\ngoal: bb\n", encoding="utf-8")
    for arguments in (
        ("solve", "--svg", tmp_path / "chain.svg", "--certificate", tmp_path / "proofs", "--all"),
        ("lint",),
        ("lint", "--json"),
        ("repair",),
        ("diff", level),
        ("crosscheck",),
        ("convert",),
        ("encode", "--steps", 2),
    ):
        finished = run(*arguments, level)
        assert (finished.returncode, finished.stderr) == (0, ""), arguments


def test_a_pattern_given_as_a_plain_goal_points_to_the_option():
    finished = run("solve", "--rules", "a->ab", "--start", "a", "--goal", ".*bb")
    assert finished.returncode == 2
    assert '"a*b". Note: if the goal is meant as a pattern, use --goal-pattern' in finished.stderr
