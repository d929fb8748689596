"""The kind "sweep": the checker accepts just what is true.

This covers the reordering of moves, the frames and phases, the tables and each pruning at once.
"""

import random
from dataclasses import replace
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chainproof.puzzles.checker.base import Meter
from chainproof.puzzles.checker.certificate import check_evidence
from chainproof.solver.core.budget import Budget, OutOfBudget
from tests import oracle
from tests.certifying import proved
from tests.finite import with_rule
from tests.strategies import any_levels, planted_levels, random_prices, turning_levels, widened
from tests.support import make_level

pytestmark = pytest.mark.compiled
CAP = 5


def recipe(level, dice, bound):
    height = dice.choice([1, 1, 2, 2, 3])
    return {
        "kind": "sweep",
        "direction": dice.choice(["forward", "backward"]),
        "mirrored": dice.random() < 0.5,
        "height": height,
        "top": min(height, 2) if dice.random() < 0.1 else 1,
        "ceiling": dice.choice([1, 2, 5, 12, 24]),
        "deposit": dice.randint(0, 2),
        "prices": random_prices(level, dice),
        "bound": bound,
    }


def assert_accepts_just_the_truth(level, dice, cap=CAP):
    steps = oracle.distance(replace(level, match="any"), cap)
    is_near = isinstance(steps, int)
    if true := steps if is_near else cap + 1:
        assert proved(level, recipe(level, dice, true)) == true
    if is_near:
        assert not proved(level, recipe(level, dice, steps + dice.randint(1, 2)))


@settings(max_examples=200)
@given(level=any_levels(), seed=st.integers(0, 10**6))
def test_a_bound_is_accepted_just_if_no_chain_is_shorter(level, seed):
    assert_accepts_just_the_truth(level, random.Random(seed))


@settings(max_examples=100)
@given(level=planted_levels(max_steps=2, max_rules=4, max_letters=16), seed=st.integers(0, 10**6))
def test_so_it_is_on_strings_longer_than_the_reach(level, seed):
    assert_accepts_just_the_truth(level, random.Random(seed), cap=2)


def test_so_it_is_with_several_turns():
    dice = random.Random(1)
    for level in turning_levels(2, 60):
        assert_accepts_just_the_truth(level, dice)


def test_so_it_is_if_the_moves_are_far_from_the_first_column():
    dice = random.Random(2)
    for level in turning_levels(3, 40):
        if all(rule.left or not rule.right for rule in level.rules):
            assert_accepts_just_the_truth(widened(level, dice), dice)


def test_so_it_is_if_few_tables_are_kept(monkeypatch):
    monkeypatch.setattr("chainproof.puzzles.checker.sweeps._KEPT_TABLES", 1)
    dice = random.Random(3)
    for level in turning_levels(4, 30):
        assert_accepts_just_the_truth(level, dice)


@pytest.mark.parametrize(
    ("rules", "start", "goal", "steps"),
    [
        ("a→bbbbb", "aaac", "b" * 15 + "c", 3),
        ("bbbbb→a", "b" * 15 + "c", "aaac", 3),
        ("aaab→b", "a" * 9 + "bc", "bc", 3),
        ("a→bbbba, a→c", "a", "b" * 12 + "c", 4),
    ],
)
def test_letters_may_move_as_far_as_the_rules_allow(rules, start, goal, steps):
    level, dice = make_level(rules, start, goal), random.Random(0)
    for _ in range(8):
        assert proved(level, recipe(level, dice, steps)) == steps
        assert not proved(level, recipe(level, dice, steps + 1))


@settings(max_examples=80)
@given(level=planted_levels(), other=any_levels(), data=st.data())
def test_no_change_and_no_other_level_makes_it_prove_a_falsehood(level, other, data):
    evidence = recipe(level, random.Random(0), max(1, oracle.distance(level, CAP)))
    key = data.draw(st.sampled_from(sorted(evidence)))
    assert not proved(level, {name: evidence[name] for name in evidence if name != key})
    values = [0, 1, 2, 7, 127, 128, 2**16, 2**64, -1, True, 1.0, None, "backward", "depths", []]
    values += [[[0, 3]], [[1, 100]], [[0, -1]], [[-1, 1]], [[0]]]
    changed = evidence | {key: data.draw(st.sampled_from(values))}
    loosened = with_rule(level, data.draw(st.integers(0, len(level.rules) - 1)), limit=9)
    elsewhere = other, loosened, replace(level, goal=other.goal)
    for subject, claim in [(level, changed), *((subject, evidence) for subject in elsewhere)]:
        if isinstance(steps := oracle.distance(subject, CAP), int):
            assert proved(subject, claim) <= steps


@pytest.mark.parametrize("precision", [(1, 1, 1), (8, 8, 127)])
@pytest.mark.parametrize(
    ("budget", "word"), [(Budget(0), "time"), (Budget(60, 1, 2**22), "memory")]
)
def test_a_check_keeps_its_budget(precision, budget, word, monkeypatch):
    # The real figure stands still for as long as the check reuses what earlier tests have freed.
    monkeypatch.setattr("chainproof.solver.core.budget.resident_memory", count(0, 2**18).__next__)
    endless = make_level("a→ab, b→ba, ab→b, ba→a, bb→c", "ab" * 20, "bca" * 230)
    evidence = recipe(endless, random.Random(0), 60_000)
    evidence["height"], evidence["top"], evidence["ceiling"] = precision
    with pytest.raises(OutOfBudget, match=word):
        check_evidence(endless, evidence, Meter(budget.start().guard()))
