"""The sweep's compiled loops: their estimates, their pauses, and the sizes that they take."""

from collections import deque
from dataclasses import replace
from random import Random

import pytest

from chainproof.puzzles.level import Match
from chainproof.puzzles.moves import solves
from chainproof.solver.core.directions import DIRECTIONS
from chainproof.solver.core.knowledge import Task
from chainproof.solver.engines.sweep.cases import Cases
from chainproof.solver.engines.sweep.estimate import Estimates, Precision
from chainproof.solver.kernel._compiled import Sweep
from tests import oracle
from tests.leftmost import leftmost_levels
from tests.support import make_level, result_of

pytestmark = pytest.mark.compiled

ROUGH = Precision(1, 1, 6)
MANY_LETTERS = "".join(chr(0x4E00 + code) for code in range(300))


def shortest(level, direction, precision, cap):
    level = replace(level, match=Match.ANY)
    cases = Cases(Task(level), direction, precision, cap)
    deque(cases.run(), 0)
    assert cases.moves is None or solves(level, cases.moves)
    return None if cases.moves is None else len(cases.moves)


def test_an_estimate_is_never_above_the_distance_and_mostly_meets_it():
    dice, gaps = Random(1), []
    for level, _ in leftmost_levels(9, 300):
        level = replace(level, match=Match.ANY)
        if isinstance(steps := oracle.distance(level, 4), int) and steps > 1:
            precision = Precision(dice.randint(1, 2), 1, dice.choice([6, 127]), dice.randint(0, 2))
            estimates = Estimates(level, precision, steps, 2**30)
            rough = result_of(estimates.for_any_plan())
            bounds = [
                turns + result_of(estimates.begin([rough], frame)).bound
                for turns in range(steps + 1)
                for frame in estimates.frames.before(turns)
            ]
            gaps.append(steps - min(bounds))
    assert len(gaps) > 50
    assert min(gaps) == 0
    assert gaps.count(0) > len(gaps) / 2


def test_work_stops_when_its_effort_is_spent():
    level = make_level("ab→c, a→bb, ba→b", "ab" * 30, "c" * 30)
    estimates = Estimates(level, ROUGH, 30, 2**30)
    start = estimates.frames.marked(estimates.frames.last, level.start)
    sweep = Sweep([result_of(estimates.for_any_plan())], start, [None] * 3, {})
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
def test_nothing_is_cut_to_the_size_of_a_byte_or_a_word(rules, start, goal, steps):
    assert shortest(make_level(rules, start, goal), DIRECTIONS[0], ROUGH, 400) == steps


def test_a_sweep_gives_up_within_its_memory():
    level = make_level("ab→ba, a→bb, ba→b", "ab" * 10, "ba" * 9 + "aab")
    with pytest.raises(MemoryError):
        deque(Cases(Task(level, memory=2**20), DIRECTIONS[0], ROUGH, 1000).run(), 0)
