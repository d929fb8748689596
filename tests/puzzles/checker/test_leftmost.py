"""The kind "guided": the checker accepts just what is true."""

import random
from dataclasses import replace
from itertools import pairwise

import pytest

from chainproof.puzzles.checker.base import Meter
from chainproof.puzzles.checker.certificate import check_evidence
from chainproof.solver.core.budget import Budget, OutOfBudget
from tests import oracle
from tests.certifying import proved
from tests.finite import with_rule
from tests.leftmost import BLOCKED, CAP, leftmost_levels, random_recipe
from tests.support import make_level

pytestmark = pytest.mark.compiled


def evidence_for(level, dice, bound):
    recipes = [random_recipe(dice, level) for _ in range(dice.choice([1, 1, 2]))]
    return {"kind": "guided", "gauges": recipes, "bound": bound, "turns": dice.randint(1, 4)}


def test_a_bound_is_accepted_just_if_no_chain_is_shorter():
    dice = random.Random(1)
    for level, steps in leftmost_levels(1, 500):
        if true := CAP + 1 if steps is None else steps:
            assert proved(level, evidence_for(level, dice, true)) == true, level
        if steps is not None:
            assert not proved(level, evidence_for(level, dice, steps + 1)), level


def test_no_change_and_no_other_level_makes_it_prove_a_falsehood():
    dice = random.Random(3)
    values = [0, 1, 2, 3, 127, 128, 2**64, -1, True, 1.0, None, "a", "aa", "abcde", "z", [], [1]]
    levels = [(level, steps) for level, steps in leftmost_levels(3, 100) if steps]
    for (level, steps), (other, _) in pairwise(levels):
        evidence = evidence_for(level, dice, steps)
        recipe = evidence["gauges"][0]
        key, part = dice.choice(["kind", "gauges", "bound"]), dice.choice(sorted(recipe))
        assert not proved(level, {k: v for k, v in evidence.items() if k != key})
        lacking = {k: v for k, v in recipe.items() if k != part}
        assert not proved(level, evidence | {"gauges": [lacking]})
        changed = {"gauges": [recipe | {part: dice.choice(values)}], "bound": steps + 1}
        for claim in evidence | changed, evidence | {key: dice.choice(values)}:
            assert proved(level, claim) <= steps
        for moved in other, with_rule(level, 0, limit=9), replace(level, goal=other.goal):
            if isinstance(fewest := oracle.distance(moved, CAP), int):
                assert proved(moved, evidence) <= fewest


def test_it_says_nothing_of_other_matches():
    evidence = evidence_for(BLOCKED, random.Random(0), 5)
    assert proved(BLOCKED, evidence) == 5
    assert not proved(replace(BLOCKED, match="any"), evidence)


def test_a_ban_does_not_outlast_a_turn():
    level = make_level("a→b, ⇔", "aac", "cba", match="first")
    recipe = random_recipe(random.Random(0), level)
    evidence = {"kind": "guided", "gauges": [recipe], "bound": 2, "turns": 2}
    assert proved(level, evidence) == oracle.distance(level, CAP) == 2
    assert not proved(level, evidence | {"gauges": [recipe | {"bans": "a"}]})


@pytest.mark.parametrize(("height", "ceiling"), [(1, 1), (8, 127)])
@pytest.mark.parametrize(
    ("budget", "word"), [(Budget(0), "time"), (Budget(60, 1, 2**20), "memory")]
)
def test_a_check_keeps_its_budget(height, ceiling, budget, word):
    endless = make_level("a→ab, b→ba, ab→b, ba→a, bb→c", "ab" * 20, "bca" * 230, match="first")
    recipe = random_recipe(random.Random(0), endless) | {"height": height, "ceiling": ceiling}
    recipe["bans"] = ""
    evidence = {"kind": "guided", "gauges": [recipe], "bound": 60_000}
    with pytest.raises(OutOfBudget, match=word):
        check_evidence(endless, evidence, Meter(budget.start().guard()))
