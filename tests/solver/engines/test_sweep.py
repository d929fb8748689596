"""The sweep's reordering, estimate, plans and evidence, against the plain oracle."""

import random
from dataclasses import replace
from functools import reduce
from itertools import product
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chainproof.puzzles.level import Match
from chainproof.puzzles.moves import replay
from chainproof.solver.core.directions import DIRECTIONS
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import run_for
from chainproof.solver.engines.sweep.cases import Cases
from chainproof.solver.engines.sweep.estimate import Estimates, Precision, tuned
from chainproof.solver.engines.sweep.plans import Frames
from chainproof.solver.engines.sweep.rounds import sweep
from chainproof.solver.engines.sweep.stacks import Shapes
from tests import oracle
from tests.certifying import proved
from tests.strategies import any_levels, planted_levels, random_prices, turning_levels, widened
from tests.support import make_level, result_of

PRECISIONS = [Precision(1, 1, 1), Precision(2, 1, 3), *Cases.PRECISIONS[:3:2], Precision(2, 2, 6)]


def swept(level, max_steps=None):
    return run_for(sweep, Knowledge(Task(level, max_steps)), slices=10**9)


def assert_finds_the_oracles_distance(level, direction, precision, cap):
    dice = random.Random(level.start + level.goal)
    precision = precision._replace(first=dice.randint(0, 2), prices=random_prices(level, dice))
    search = Cases(Task(level), direction, precision, cap)
    expected = oracle.distance(level, cap)
    fewest = expected if isinstance(expected, int) else cap + 1
    for _ in search.run():
        assert search.bound <= fewest
    assert search.bound == fewest
    assert (search.moves is None) == (fewest > cap)
    if search.moves is not None:
        chain = replay(level, search.moves)
        assert oracle.is_solution(level, chain)
        assert len(chain) == fewest + 1


@pytest.mark.compiled
@settings(max_examples=300)
@given(any_levels(), st.sampled_from(DIRECTIONS), st.sampled_from(PRECISIONS), st.integers(0, 5))
def test_any_direction_finds_the_oracles_distance(level, direction, precision, cap):
    assert_finds_the_oracles_distance(replace(level, match=Match.ANY), direction, precision, cap)


@pytest.mark.compiled
@settings(max_examples=100)
@given(planted_levels(max_steps=2, max_rules=4, max_letters=16), st.sampled_from(DIRECTIONS))
def test_so_it_does_on_strings_longer_than_the_reach(level, direction):
    assert_finds_the_oracles_distance(replace(level, match=Match.ANY), direction, PRECISIONS[2], 2)


@pytest.mark.compiled
def test_so_it_does_with_several_turns():
    for number, level in enumerate(turning_levels(1, 150)):
        assert_finds_the_oracles_distance(level, DIRECTIONS[number % 4], PRECISIONS[number % 3], 5)


@pytest.mark.compiled
def test_so_it_does_if_the_moves_are_far_from_the_first_column():
    dice = random.Random(1)
    for level in turning_levels(5, 60):
        if all(rule.left or not rule.right for rule in level.rules):
            direction, precision = dice.choice(DIRECTIONS), dice.choice(PRECISIONS)
            assert_finds_the_oracles_distance(widened(level, dice), direction, precision, 5)


def single_plans(frames, plans):
    if parts := frames.split(plans):
        return [plan for part in parts for plan in single_plans(frames, part)]
    plan = []
    while plans.nexts:
        [(turn, plans)] = plans.nexts
        plan.append(turn)
    return [tuple(plan)]


def test_splitting_gives_each_plan_that_keeps_the_limits_once():
    for level, turns in product(turning_levels(6, 20), range(6)):
        frames = Frames(level)
        expected = [
            (reduce(frames.across, plan[::-1], frames.last), plan)
            for plan in product(frames.turns, repeat=turns)
            if all(plan.count(turn) <= (level.rules[turn].limit or turns) for turn in plan)
        ]
        found = [
            (frame, plan)
            for frame in frames.before(turns)
            if (plans := result_of(frames.plans(frame, turns, limited=True)))
            for plan in single_plans(frames, plans)
        ]
        assert sorted(found) == sorted(expected)


def test_estimates_that_do_not_fit_together_are_dropped_and_built_again():
    level = make_level("ab→c, c→ab, a⇔b, b⇔c, ⇔", "abc" * 9, "cab" * 8)

    def bounds(memory):
        estimates, found = Estimates(level, Cases.PRECISIONS[0], 9, memory), []
        frames = estimates.frames
        for frame in 2 * sorted(frames.before(4)):
            for plans in frames.split(result_of(frames.plans(frame, 4, limited=True))):
                first = result_of(estimates.for_plans(plans))
                found.append(result_of(estimates.begin([first], frame)).bound)
        return found, estimates.bytes

    expected, needed = bounds(2**30)
    found, held = bounds(needed * 2 // 3)
    assert found == expected
    assert held <= needed * 2 // 3


@pytest.mark.compiled
@settings(max_examples=200)
@given(any_levels())
def test_its_bound_holds_under_either_match_and_its_evidence_proves_it(level):
    known, steps = swept(level, 5), oracle.distance(level, 5)
    assert not isinstance(steps, int) or known.lower_bound <= steps
    if known.lower_bound:
        assert proved(level, known.bound.evidence) == known.lower_bound


def test_far_apart_places_add_up():
    known = swept(make_level("ab→c, c→ab, c→d, d→c, ⇔[1]", "ab" * 30 + "e", "e" + "d" * 30))
    assert (known.lower_bound, len(known.chain.moves)) == (61, 61)


def test_a_scarce_rule_gets_a_price_which_raises_the_estimate():
    level, bounds = make_level("a→b, b→c, a→c[1]", "a" * 20, "c" * 20), []
    precision = result_of(tuned(level, Cases.PRECISIONS[0], 99, 2**30))
    for tried in Cases.PRECISIONS[0], precision:
        estimates = Estimates(level, tried, 99, 2**30)
        rough = result_of(estimates.for_any_plan())
        bounds.append(result_of(estimates.begin([rough], estimates.frames.last)).bound)
    assert (precision.prices, bounds) == (((2, 2),), [20, 39])


def dearer_pushes(shapes, rewrites, pushes=Shapes.pushes):
    return [(*push, 3 * cost) for *push, cost in pushes(shapes, rewrites)]


def fewer_rewrites(frames, frame, rewrites=Frames.rewrites):
    return list(rewrites(frames, frame))[1:]


@pytest.mark.parametrize(
    "fault", [(Shapes, "pushes", dearer_pushes), (Frames, "rewrites", fewer_rewrites)]
)
@pytest.mark.compiled
def test_an_estimate_one_too_high_and_a_skipped_move_are_caught(fault):
    level = make_level("ab→cd, a→c, b→d", "ab", "cd")
    with mock.patch.object(*fault):
        known = swept(level, max_steps=1)
    assert known.lower_bound > oracle.distance(level, 2)
    assert not proved(level, known.bound.evidence)
