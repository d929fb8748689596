"""The compiled sweep against the plain one: the same estimates, and sweeps of the same length."""

import os
from collections import deque
from dataclasses import replace
from random import Random
from unittest import mock

import pytest
from hypothesis import given, settings

from chainproof.puzzles.level import Match
from chainproof.puzzles.moves import solves
from chainproof.solver import kernel
from chainproof.solver.core.technique import Task
from chainproof.solver.engines.sweep.cases import Cases
from chainproof.solver.engines.sweep.estimate import Estimates, Precision, loops
from chainproof.solver.engines.sweep.plans import DIRECTIONS
from tests import oracle
from tests.solver.kernel.test_layers import random_level
from tests.strategies import any_levels
from tests.support import make_level, result_of

ROUGH, FINE = Precision(1, 1, 6), Precision(2, 1, 127)
MANY_LETTERS = "".join(chr(0x4E00 + code) for code in range(300))


def on_both_paths(function, *arguments):
    results = []
    for pure in "01":
        with mock.patch.dict(os.environ, {kernel.PURE: pure}):
            results.append(function(*arguments))
    return results


def estimates_of(level, precision, starts):
    """Before no turn and before one. The cap is so high that the reach leaves nothing out."""
    estimates, bounds = Estimates(level, precision, 1000, 2**30), []
    frames = estimates.frames
    for turns in 0, 1:
        for frame in sorted(frames.before(turns)):
            estimate = result_of(estimates.for_plans((frame,), turns))
            for start in starts:
                sweep = loops.Sweep([estimate], frames.marked(frame, start), [], {})
                assert sweep.prepare(10**12)
                bounds.append(sweep.bound)
    return bounds


def shortest(level, direction, precision, cap):
    level = replace(level, match=Match.ANY)
    cases = Cases(Task(level), direction, precision, cap)
    deque(cases.run(), 0)
    assert cases.moves is None or solves(level, cases.moves)
    return None if cases.moves is None else len(cases.moves)


@pytest.mark.compiled
@pytest.mark.parametrize("seed", range(20))
def test_both_paths_give_the_same_estimates(seed):
    level, random = random_level(seed, 3, 8, 4, 2 + seed % 2, [None]), Random(seed)
    starts = [level.start, *("".join(random.choices(level.letters(), k=k)) for k in range(12))]
    compiled, plain = on_both_paths(estimates_of, level, ROUGH if seed % 3 else FINE, starts)
    assert compiled == plain


@pytest.mark.compiled
@pytest.mark.parametrize("seed", range(40))
def test_both_paths_find_chains_of_the_same_length(seed):
    level = random_level(seed, 3, 16, 4, 2, [None, 1, 2])
    precision, cap = Cases.PRECISIONS[seed % 3 // 2], 2 + seed % 5
    compiled, plain = on_both_paths(shortest, level, DIRECTIONS[seed % 4], precision, cap)
    assert compiled == plain


@settings(max_examples=100)
@given(level=any_levels())
def test_the_plain_sweep_finds_what_brute_force_finds(level):
    distance = oracle.distance(replace(level, match=Match.ANY), 4)
    with mock.patch.dict(os.environ, {kernel.PURE: "1"}):
        found = shortest(level, DIRECTIONS[0], ROUGH, 4)
    assert found == (distance if isinstance(distance, int) else None)


def test_work_stops_when_its_effort_is_spent():
    level = make_level("ab→c, a→bb, ba→b", "ab" * 30, "c" * 30)
    estimates = Estimates(level, ROUGH, 30, 2**30)
    start = estimates.frames.marked(estimates.frames.last, level.start)
    sweep = loops.Sweep([result_of(estimates.for_any_plan())], start, [None] * 3, {})
    pauses = 0
    while not sweep.prepare(1):
        pauses += 1
    assert pauses >= len(level.start) - 1
    while sweep.rewrites() is None:
        expanded = sweep.expanded
        sweep.advance(30, 1)
        assert sweep.expanded <= expanded + 1
    assert len(sweep.rewrites()) == 30


@pytest.mark.parametrize(
    ("rules", "start", "goal", "steps"),
    [
        pytest.param("a→b", MANY_LETTERS + "a", MANY_LETTERS + "b", 1, id="over 256 letters"),
        pytest.param(
            ", ".join(["a→b[1]"] * 39 + ["c→d[1]", "c→a", "a→d"]), "cc", "dd", 3, id="40 limits"
        ),
        pytest.param(f"a→b[299], a→c[{2**70}], c→b", "a" * 300, "b" * 300, 301, id="large limits"),
    ],
)
@pytest.mark.compiled
def test_nothing_is_cut_to_the_size_of_a_byte_or_a_word(rules, start, goal, steps):
    assert shortest(make_level(rules, start, goal), DIRECTIONS[0], ROUGH, 400) == steps


def test_a_sweep_gives_up_within_its_memory():
    level = make_level("ab→ba, a→bb, ba→b", "ab" * 10, "ba" * 9 + "aab")
    with pytest.raises(MemoryError):
        deque(Cases(Task(level, memory=2**20), DIRECTIONS[0], ROUGH, 1000).run(), 0)
