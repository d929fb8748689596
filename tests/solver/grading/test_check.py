import json

import pytest

from chainproof.puzzles.bundled import bundled_level
from chainproof.puzzles.errors import LevelError
from chainproof.solver.core.budget import Budget
from chainproof.solver.grading.answer_files import pair_up
from chainproof.solver.grading.grade import grade
from chainproof.solver.portfolio.solve import solve_level
from tests.support import json_lines, run

ONE, TWO = bundled_level("blockll/1"), bundled_level("blockll/2")


def answer_lines(*pairs):
    return "".join(json.dumps({"name": name, "answer": text}) + "\n" for name, text in pairs)


@pytest.mark.parametrize(
    ("reply", "options", "code", "correct"),
    [
        ("答え：abab→abb→aaa→a", [], 0, True),
        ("答え：abab→a", [], 3, False),
        ("no solution", ["--timeout", 0], 5, None),
    ],
)
def test_the_exit_code_tells_correct_wrong_and_undecided_apart(reply, options, code, correct):
    finished = run("check", "blockll/4", "-", "--json", *options, stdin=reply)
    (line,) = json_lines(finished)
    assert (finished.returncode, line["name"], line["correct"]) == (code, "blockll/4", correct)


def test_the_text_names_the_bad_move_and_the_last_winnable_string(tmp_path):
    (tmp_path / "reply.txt").write_bytes("答え：abab→abb→bb→b→a".encode("cp932"))
    text = run("check", "blockll/4", tmp_path / "reply.txt").stdout
    assert "move 3: no rule turns `bb` into `b`" in text
    assert "could be reached is `abb` (after move 1)" in text


def test_a_set_gets_a_line_for_each_level_and_a_summary(tmp_path):
    levels = tmp_path / "set.csv"
    levels.write_text("name,rules,start,goal\nx,a->b,a,b\ny,a->b,a,b\nz,a->b,a,b\n")
    finished = run("check", levels, "-", stdin=answer_lines(("y", "a→a→b"), ("x", "a→b")))
    lines = finished.stdout.splitlines()
    assert [line.split(": ")[:2] for line in lines if line[1:2] == ":"] == [
        ["x", "correct"],
        ["y", "wrong (illegal_move)"],
        ["z", "wrong (no_answer)"],
    ]
    assert (finished.returncode, lines[-1].split()) == (3, ["total", "3", "100%"])


@pytest.mark.parametrize("content", [None, b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"])
def test_a_missing_or_binary_answer_file_is_bad_input(tmp_path, content):
    if content:
        (tmp_path / "reply").write_bytes(content)
    finished = run("check", "blockll/1", tmp_path / "reply", "--json")
    assert (finished.returncode, "Traceback" in finished.stderr) == (2, False)
    assert "reply" in json_lines(finished)[0]["error"]


@pytest.mark.parametrize(
    ("extra", "words"),
    [
        (answer_lines(("blockll/9", "")), "no level is named"),
        (answer_lines(("blockll/2", "")), "a second answer"),
        ('{"name": "blockll/2"', "not valid JSON"),
        ('{"answer": "ab→a"}', '"name" is missing'),
    ],
)
def test_a_bad_answer_line_is_reported_and_stops_no_other(tmp_path, extra, words):
    file = tmp_path / "answers.jsonl"
    file.write_text(answer_lines(("blockll/1", "ab→a"), ("blockll/2", "")) + extra, "utf-8")
    first, *others = pair_up([ONE, TWO], str(file))
    (error,) = (entry for entry in others if isinstance(entry, LevelError))
    assert (first, error.place.line, words in error.cause) == ((ONE, "ab→a"), 3, True)


def test_levels_with_one_name_cannot_be_matched_with_answers(tmp_path):
    (tmp_path / "answers").write_text(answer_lines(("blockll/1", "ab→a")))
    pairs = list(pair_up([ONE, ONE], str(tmp_path / "answers")))
    assert [type(pair) for pair in pairs] == [LevelError, LevelError]


def test_one_level_takes_its_own_answer_from_a_set(tmp_path):
    (tmp_path / "answers").write_text(answer_lines(("blockll/1", "one"), ("blockll/2", "two")))
    assert list(pair_up([TWO], str(tmp_path / "answers"))) == [(TWO, "two")]


def test_a_folder_of_replies_is_matched_by_file_name_or_problem_id(tmp_path):
    (tmp_path / "blockll").mkdir()
    (tmp_path / "blockll" / "1.txt").write_text("ab->a")
    (tmp_path / "other.json").write_text('{"problem_id": "blockll/2", "solution": [1, 0]}')
    pairs = pair_up([ONE, TWO], str(tmp_path))
    assert [grade(*pair, Budget(jobs=1)).correct for pair in pairs] == [True, True]


@pytest.mark.parametrize("name", ["blockll/5", "blockll/ex2"])
def test_the_json_of_solve_is_an_answer(name):
    level, budget = bundled_level(name), Budget(timeout=300, jobs=1)
    result = solve_level(level, budget)
    graded = grade(level, json.dumps(result.to_json()), budget, known=result)
    assert (graded.correct, graded.steps) == (True, result.steps)
