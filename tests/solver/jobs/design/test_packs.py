import json

import pytest

import chainproof
from chainproof.solver.jobs.design import lint as job
from tests.support import json_lines, make_level, run

LEVELS = [
    {"name": "long", "rules": "a->b", "start": "aaaa", "goal": "bbbb", "hint": "begin anywhere"},
    {"name": "dead", "rules": "a->b", "start": "b", "goal": "a"},
    {"name": "wide", "rules": "a->b, a->c, a->d", "start": "aa", "goal": "bb", "par": 5},
    {"name": "short", "rules": "a->b, b->c, c->a, c->b, c->d", "start": "a", "goal": "d"},
]
PACK = "".join(json.dumps(level) + "\n" for level in LEVELS)


@pytest.mark.parametrize("measure", ["moves", "choices", "losing", "chance"])
def test_convert_sorts_as_lint_does(measure):
    converted, linted = (
        [line["name"] for line in json_lines(run(*command, "-", "--sort", measure, stdin=PACK))]
        for command in (["convert"], ["lint", "--json"])
    )
    assert converted == linted != [level["name"] for level in LEVELS]


def test_par_is_given_only_where_it_is_missing_and_proved_and_other_keys_stay():
    finished = run("convert", "-", "--par", stdin=PACK)
    assert [line.get("par") for line in json_lines(finished)] == [4, None, 5, 3]
    assert json_lines(finished)[0]["hint"] == "begin anywhere"
    assert finished.returncode == 0 and '"dead" cannot be solved' in finished.stderr


def test_a_par_that_is_not_proved_is_left_out_and_said_so():
    finished = run("convert", "blockll/20", "--par", "--timeout", 0)
    assert "par" not in json_lines(finished)[0]
    assert finished.returncode == 5 and "gets no par" in finished.stderr


def test_the_page_has_its_title_and_hints_on_request_and_an_unsolvable_level_gets_a_warning():
    plain = run("convert", "-", "--to", "html", stdin=PACK)
    assert plain.returncode == 0 and '"dead" cannot be solved' in plain.stderr
    full = run("convert", "-", "--to", "html", "--title", "A & B", "--hints", stdin=PACK).stdout
    assert "A &amp; B" in full
    assert "begin anywhere" in full and "begin anywhere" not in plain.stdout


def test_a_title_needs_a_page():
    finished = run("convert", "-", "--title", "x", stdin=PACK)
    assert finished.returncode == 2 and "--to html" in finished.stderr


@pytest.mark.parametrize(
    ("options", "is_open"),
    [({}, True), ({"timeout": 60}, False), ({"require": "needed"}, False)],
)
def test_by_default_only_the_questions_that_decide_an_error_get_all_the_time(
    options, is_open, monkeypatch
):
    monkeypatch.setattr(job, "brief_seconds", lambda result: 0)
    review = chainproof.lint(make_level("a→b, b→c", "a", "c"), **options)
    assert review.passed
    assert is_open == any(r.topic == "needed" and not r.proved for r in review.remarks)
    assert review.lacked_time == ("timeout" not in options)
