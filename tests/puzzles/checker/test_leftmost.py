"""The kind "guided": the checker and its compiled twin accept just what is true."""

import random
from dataclasses import replace
from itertools import pairwise
from unittest import mock

import pytest

from chainproof.puzzles.checker import leftmost
from chainproof.puzzles.checker.base import Meter
from chainproof.puzzles.checker.certificate import check_evidence
from chainproof.solver.core.budget import Budget, OutOfBudget
from tests import oracle
from tests.certifying import proved
from tests.finite import with_rule
from tests.leftmost import BLOCKED, CAP, leftmost_levels, random_recipe
from tests.support import make_level


def evidence_for(level, dice, bound):
    recipes = [random_recipe(dice, level) for _ in range(dice.choice([1, 1, 2]))]
    return {"kind": "guided", "gauges": recipes, "bound": bound}


def test_a_bound_is_accepted_just_if_no_chain_is_shorter(pure):
    dice = random.Random(1)
    for level, steps in leftmost_levels(1, 30 if pure else 400):
        if true := CAP + 1 if steps is None else steps:
            assert proved(level, evidence_for(level, dice, true), pure) == true, level
        if steps is not None:
            assert not proved(level, evidence_for(level, dice, steps + 1), pure), level


@pytest.mark.compiled
def test_the_twins_estimate_every_string_alike():
    from chainproof.puzzles.checker import _compiled

    dice, meter = random.Random(2), Meter()
    for level, _ in leftmost_levels(2, 40):
        symbols = leftmost.Symbols(level, random_recipe(dice, level), CAP, meter)
        table = _compiled.Table(symbols.setting, symbols.steps, (), meter.reserve)
        reading = symbols.ways, symbols.contexts, symbols.mirrored, symbols.per_move
        plain, twin = (
            leftmost.StringCosts(symbols, meter),
            _compiled.StringCosts(table, *reading, meter.reserve),
        )
        for string in level.start, level.goal, level.start[1:], level.goal[:2] + level.start[2:]:
            assert plain.moves(string) == twin.moves(bytes(map(level.letters().index, string)))


def test_no_change_and_no_other_level_makes_it_prove_a_falsehood(pure):
    dice = random.Random(3)
    values = [0, 1, 2, 3, 127, 128, 2**64, -1, True, 1.0, None, "a", "aa", "abcde", "z", [], [1]]
    levels = [(level, steps) for level, steps in leftmost_levels(3, 15 if pure else 100) if steps]
    for (level, steps), (other, _) in pairwise(levels):
        evidence = evidence_for(level, dice, steps)
        recipe = evidence["gauges"][0]
        key, part = dice.choice(sorted(evidence)), dice.choice(sorted(recipe))
        assert not proved(level, {k: v for k, v in evidence.items() if k != key}, pure)
        lacking = {k: v for k, v in recipe.items() if k != part}
        assert not proved(level, evidence | {"gauges": [lacking]}, pure)
        changed = {"gauges": [recipe | {part: dice.choice(values)}], "bound": steps + 1}
        for claim in evidence | changed, evidence | {key: dice.choice(values)}:
            assert proved(level, claim, pure) <= steps
        for moved in other, with_rule(level, 0, limit=9), replace(level, goal=other.goal):
            if isinstance(fewest := oracle.distance(moved, CAP), int):
                assert proved(moved, evidence, pure) <= fewest


def test_it_says_nothing_of_other_matches_or_of_turns(pure):
    evidence = evidence_for(BLOCKED, random.Random(0), 5)
    assert proved(BLOCKED, evidence, pure) == 5
    assert not proved(replace(BLOCKED, match="any"), evidence, pure)
    turning = make_level("a→b, b→a, ⇔", BLOCKED.start, BLOCKED.goal, match="first")
    assert not proved(turning, evidence, pure)


@pytest.mark.compiled
@pytest.mark.parametrize(("pure", "unused"), [(False, ""), (True, "_compiled")])
def test_the_twin_runs_unless_the_check_is_to_be_pure(pure, unused):
    with mock.patch.object(leftmost, f"_reaches_goal{unused}", side_effect=AssertionError):
        assert proved(BLOCKED, evidence_for(BLOCKED, random.Random(0), 5), pure) == 5


@pytest.mark.parametrize(("height", "ceiling"), [(1, 1), (8, 127)])
@pytest.mark.parametrize(
    ("budget", "word"), [(Budget(0), "time"), (Budget(60, 1, 2**20), "memory")]
)
def test_a_check_keeps_its_budget(pure, height, ceiling, budget, word):
    endless = make_level("a→ab, b→ba, ab→b, ba→a, bb→c", "ab" * 20, "bca" * 230, match="first")
    recipe = random_recipe(random.Random(0), endless) | {"height": height, "ceiling": ceiling}
    recipe["bans"] = ""
    evidence = {"kind": "guided", "gauges": [recipe], "bound": 60_000}
    with pytest.raises(OutOfBudget, match=word):
        check_evidence(endless, evidence, Meter(budget.start().guard(), pure))
