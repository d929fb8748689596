import random
from collections import Counter
from dataclasses import replace
from itertools import product
from operator import ne

import pytest

import chainproof
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.writing import write_levels
from chainproof.puzzles.notation import parse_rules
from tests import oracle
from tests.support import json_lines, make_level, read_bytes, run
from .brute_force import walked_levels

REVERSAL = make_level("⇔[2], ab→ba, ba→c", "ab", "c", must_use=parse_rules("⇔"))


def breaches(level):
    review = chainproof.lint(level, quiet=True, jobs=1)
    return [(r.message.code, r.rule) for r in review.remarks if r.topic == "bypass" and r.proved]


@pytest.mark.parametrize("format", ["text", "japanese", "jsonl", "json", "csv", "tsv"])
def test_must_use_survives_each_format(format):
    level = make_level('"-"→"a,b", ⇔[2], b⇔a', "-", "a", name="x")
    level = replace(level, must_use=parse_rules('"-"→"a,b", ⇔, a⇔b[1]'))
    assert list(read_bytes("".join(write_levels([level], format)).encode())) == [level]


@pytest.mark.parametrize(
    "text",
    [
        "rules: <=>, a->b\nmust use: <=>, a->b\nstart: a\ngoal: b",
        "rules: <=>, a->b\nstart: a\ngoal: b\nMust_use:\n- <=>\n- a->b\n\nGood luck!",
        '{"rules": "<=>, a->b", "start": "a", "goal": "b", "must_use": "<=>, a->b"}',
    ],
)
def test_must_use_is_written_as_rules_are(text):
    assert chainproof.parse(text).must_use == parse_rules("⇔, a→b")


def test_a_format_without_must_use_says_that_it_is_left_out():
    text = "rules: a->\nstart: a\ngoal: ε\nmatch: first\nmust_use: a->"
    assert "must_use" in run("convert", "-", "--to", "sed", stdin=text).stderr


def test_no_verdict_or_certificate_reads_must_use(tmp_path):
    text = "".join(write_levels([REVERSAL], "text"))
    (line,) = json_lines(run("solve", "-", "--json", "--certificate", tmp_path, stdin=text))
    assert line["steps"] == 2 and chainproof.verify(line["certificate"]).accepted
    assert "must" not in chainproof.prompt(REVERSAL).split("rules:")[-1].split("\n\n")[0]


def test_lint_fails_a_level_that_can_be_won_without_its_lesson():
    assert breaches(REVERSAL) == [("bypass", 0)]
    assert chainproof.lint(REVERSAL).passed is False
    assert breaches(replace(REVERSAL, must_use=parse_rules("ba→c"))) == []


def test_a_rule_that_is_listed_twice_is_needed_if_either_copy_is():
    assert breaches(make_level("a⇔b[1], b⇔a[1]", "a", "b", must_use=parse_rules("a⇔b"))) == []


def test_a_rule_that_the_level_lacks_is_an_error():
    level = replace(REVERSAL, must_use=parse_rules("a→b"))
    assert breaches(level) == [("no-rule-to-use", None)]
    with pytest.raises(LevelError, match="a→b"):
        chainproof.tighten(level)


def test_must_use_follows_a_rule_that_gets_context():
    answer, lesson = ("xa", "ya", "yb", "xb"), parse_rules("a→b, x→y")
    level = make_level("a→b[1], x→y[1], y→x[1]", "xa", "xb", answer=answer, must_use=lesson)
    mended = chainproof.tighten(level).level
    assert mended.must_use == parse_rules("ya→yb[1], x→y") and breaches(mended) == []


def will_do(level):
    """Every rule has a limit, so 12 moves are all that there can be."""
    steps = oracle.distance(level, 13)
    if level.answer and not oracle.is_solution(level, level.answer):
        return False
    if steps == oracle.UNSOLVABLE or level.par not in (None, steps):
        return False
    rules = [replace(r, limit=0) if r.makes_moves_of(*level.must_use) else r for r in level.rules]
    return oracle.distance(replace(level, rules=rules), 13) == oracle.UNSOLVABLE


@pytest.mark.parametrize("intent", [{}, {"answer": None}, {"answer": None, "par": None}])
def test_tighten_closes_every_bypass_with_the_fewest_limits(intent):
    draw, seen = random.Random(0), Counter()
    for level in walked_levels(5, 60, steps=(2, 3), rules=(3, 3)):
        rules = [replace(rule, limit=rule.limit or 3) for rule in level.rules]
        level = replace(level, rules=rules, must_use=[draw.choice(rules)])
        if not oracle.is_solution(level, level.answer):
            continue
        level = replace(replace(level, par=len(level.answer) - 1), **intent)
        forms = product(*([replace(r, limit=n) for n in range(r.limit + 1)] for r in rules))
        good = (form for form in forms if will_do(replace(level, rules=form)))
        fewest = min((sum(map(ne, form, rules)) for form in good), default=None)
        found = chainproof.tighten(level, only="limits", jobs=1)
        assert found.complete and (found.level and len(found.edits)) == fewest, level
        assert not found.level or will_do(found.level)
        seen[fewest] += 1
    assert seen[None] and seen[0] and seen[1]
