"""`chainproof crosscheck` as its users run it."""

import shlex
import sys
import time

import pytest

from tests.support import PROGRAM, ROOT, has_ended, json_lines, press_ctrl_c, run, start

QUICK = ("--engine", "search", "--jobs", 1)
HANGS_WITH_A_CHILD = """
import pathlib, subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
pathlib.Path(sys.argv[1]).write_text(f"{child.pid}\\n")
print(1, flush=True)
time.sleep(600)
"""


def python(code, *arguments):
    return shlex.join([sys.executable, "-c", code, *map(str, arguments)])


def against(command, *arguments, level="blockll/ex1", **options):
    finished = run(
        "crosscheck", level, *QUICK, "--against", command, "--json", *arguments, **options
    )
    (line,) = json_lines(finished)
    return finished.returncode, line


def test_three_engines_are_asked_separately():
    finished = run("crosscheck", "blockll/ex2", "--json")
    (line,) = json_lines(finished)
    assert (finished.returncode, line["agree"], line["status"]) == (0, True, "agree")
    said = {name: (w["verdict"], w["steps"]) for name, w in line["witnesses"].items()}
    assert said == dict.fromkeys(("sat", "smt", "search"), ("shortest", 2))


def test_a_short_seeded_fuzz_finds_no_disagreement_among_our_engines(tmp_path):
    options = ("--seed", 1, "--timeout", 120, "--save", tmp_path, "--json")
    finished = run("crosscheck", "--fuzz", 25, *options)
    lines = json_lines(finished)
    assert [line["status"] for line in lines] == ["agree"] * 25
    assert set(lines[0]["witnesses"]) >= {"auto", "sat", "smt", "search"}
    assert finished.returncode == 0


def test_a_wrong_solver_is_caught_and_its_saved_level_replays(tmp_path):
    level = tmp_path / "level.txt"
    level.write_text("rules: a->b[1], b->c\nstart: aa\ngoal: bb\n")
    solver = shlex.join(
        [
            sys.executable,
            "-m",
            "tests.solver.jobs.crosscheck.wrong_searches",
            "ignores-limits",
            "{}",
        ]
    )
    options = ("--against", solver, "--save", tmp_path / "saved", *QUICK)
    first = run("crosscheck", level, *options, cwd=ROOT)
    (saved,) = (tmp_path / "saved").iterdir()
    assert first.returncode == 1
    assert "disagree" in first.stdout
    assert str(saved) in first.stdout
    assert "b→c" not in saved.read_text(encoding="utf-8")
    assert run("crosscheck", saved, *options, cwd=ROOT).returncode == 1


@pytest.mark.parametrize("level", ["blockll/ex1", "blockll/49"])
def test_solve_itself_can_be_the_solver(level):
    code, line = against(shlex.join([*PROGRAM, "solve", "{}", "--json"]), level=level)
    assert (code, line["status"]) == (0, "agree")


def test_no_shell_reads_the_command_and_the_level_is_on_standard_input_too(tmp_path):
    check = "import sys; assert sys.argv[1:] == ['>', '$x']; print(input().count('name:') + 1)"
    command = python(check) + " > $x"
    code, line = against(command, "--against-format", "text", cwd=tmp_path)
    assert (code, line["witnesses"]["yours"]["steps"]) == (0, 2)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        ("print(7); raise KeyError('lost')", "crashed (exit code 1): KeyError: 'lost'"),
        ("print('no solution'); raise MemoryError", "crashed (exit code 1): MemoryError"),
        ("while True: print('x' * 99999)", "printed more than 16 MiB"),
        ("pass", "printed nothing"),
    ],
)
def test_a_crash_is_neither_agreement_nor_disagreement(code, problem):
    exit_code, line = against(python(code))
    assert (exit_code, line["agree"], line["status"]) == (5, None, "unanswered")
    assert line["witnesses"]["yours"]["problem"] == problem


def test_a_solver_is_stopped_at_the_memory_limit():
    hog = python("import time; held = b'x' * 2**28; time.sleep(600)")
    code, line = against(hog, "--max-memory", "128M")
    assert (code, "of memory" in line["witnesses"]["yours"]["problem"]) == (5, True)


def test_a_timeout_ends_the_solvers_children_too(tmp_path):
    code, line = against(python(HANGS_WITH_A_CHILD, tmp_path / "pid"), "--timeout", 5)
    assert (code, line["witnesses"]["yours"]["problem"]) == (5, "no answer within 5 s")
    assert has_ended(int((tmp_path / "pid").read_text()))


def test_ctrl_c_prints_what_was_heard_and_leaves_no_process(tmp_path):
    file = tmp_path / "pid"
    command = "crosscheck", "blockll/ex1", *QUICK, "--timeout", 500
    with start(*command, "--against", python(HANGS_WITH_A_CHILD, file)) as process:
        while process.poll() is None and not (file.exists() and file.read_text()):
            time.sleep(0.05)
        press_ctrl_c(process)
        output, _ = process.communicate(timeout=120)
    assert process.returncode == 130
    assert "shortest, 2 moves (search)" in output
    assert has_ended(int(file.read_text()))


def test_one_bad_level_does_not_stop_the_others():
    good = '{"name": "good", "rules": ["a->b"], "start": "a", "goal": "b"}\n'
    bad = '{"name": "bad", "rules": ["a->b[x]"], "start": "a", "goal": "b"}\n'
    finished = run("crosscheck", "-", *QUICK, "--engine", "auto", "--json", stdin=bad + good)
    first, second = json_lines(finished)
    assert (finished.returncode, "error" in first, second["agree"]) == (2, True, True)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((), "SOURCE or --fuzz"),
        (("blockll/1", "--engine", "sat"), "one witness"),
        (("blockll/1", "--against", "no-such-solver {}"), "not a program"),
        (("blockll/1", "--against", "'open"), "no closing quotation"),
        (("blockll/1", "--against", " "), "empty"),
    ],
)
def test_bad_options_exit_2_with_their_cause(arguments, words):
    finished = run("crosscheck", *arguments)
    assert finished.returncode == 2
    assert words in finished.stderr
    assert "Traceback" not in finished.stderr


def test_fuzzing_asks_every_technique_alone_and_each_has_something_to_say():
    from chainproof.solver.portfolio.lineup import TECHNIQUES

    finished = run("crosscheck", "--fuzz", 40, "--seed", 1, "--timeout", 30, "--json")
    assert (finished.returncode, finished.stderr) == (0, "")
    spoke = {
        name
        for line in json_lines(finished)
        for name, said in line["witnesses"].items()
        if said["verdict"] != "unknown" or said["lower_bound"]
    }
    assert set(json_lines(finished)[0]["witnesses"]) == {"auto", *TECHNIQUES}
    assert spoke >= {"sweep", "best-first", "sat", "smt", "drat", "counting", "automaton"}


def test_each_against_adds_a_solver_with_its_own_format(tmp_path):
    reads_text = python("print(2 if input().startswith('name:') else 0)")
    more = ("--against-format", "jsonl", "--against", reads_text, "--against-format", "text")
    code, line = against(python("print(2)"), *more, "--save", tmp_path)
    steps = {name: witness["steps"] for name, witness in line["witnesses"].items()}
    assert (code, steps) == (0, {"search": 2, "yours": 2, "yours-2": 2})
