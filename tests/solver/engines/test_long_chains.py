"""The sweep and the guided search on chains of up to 40 moves, against two plain searches.

The oracle takes levels whose strings it can list, and the C++ peer takes larger ones.
"""

import random
import shutil
from dataclasses import replace
from itertools import accumulate

import pytest

from benchmarks.peers import cpp_search, puzzle
from chainproof.puzzles.level import Kind, Level, Rule
from chainproof.puzzles.moves import replay
from chainproof.solver.core.directions import DIRECTIONS
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import run_for
from chainproof.solver.engines.sweep.cases import Cases
from chainproof.solver.engines.sweep.guided import search_guided
from tests import oracle
from tests.certifying import proved
from tests.strategies import random_prices

LONGEST = 40
MOST_STATES = 10_000  # Of the oracle.
MOST_SLICES = 300  # Of the guided search.
MOST_WORK = 3 * 10**7  # Of one reading. Some have a poor estimate, so the sweep races four.


def random_level(dice, letters, match):
    """Letters drift past each other, which takes many moves. Other rules offer shortcuts."""

    def word(*sizes):
        return "".join(dice.choices("abc", k=dice.choice(sizes)))

    drifts = [Rule(Kind.REWRITE, left, left[::-1]) for left in ("ba", "cb", "ca")]
    rules = dice.sample(drifts, dice.randint(2, 3))
    rules.append(Rule(Kind.REWRITE, word(3), word(2, 3, 3)))
    rules += [Rule(Kind.REWRITE, word(1, 2, 2, 3), word(0, 1, 2, 3), dice.randint(1, 2))]
    if match == "first":
        rules.append(Rule(Kind.REWRITE, word(1), word(1, 2), dice.randint(1, 3)))
    elif dice.random() < 0.6:
        turns = [Rule(Kind.REVERSE, limit=1), Rule(Kind.SWAP, *dice.sample("abc", 2), 1)]
        rules += dice.sample(turns, dice.choice([1, 1, 2]))
    start = list(word(*letters))
    for _ in range(dice.randint(0, 60)):  # The more of this, the further it can drift.
        at = dice.randrange(len(start) - 1)
        start[at : at + 2] = sorted(start[at : at + 2], reverse=True)
    return Level(dice.sample(rules, len(rules)), "".join(start), "", match)


def by_oracle(dice, match):
    """Levels, each with its distance. The goal is as far away as the oracle finds any string."""
    while True:
        level = random_level(dice, (12, 13, 14), match)
        layer = {oracle.first_state(level)}
        seen, distances = set(layer), {level.start: 0}
        for steps in range(1, LONGEST + 1):
            layer = {after for state in layer for after in oracle.next_states(level, state)} - seen
            seen |= layer
            for string, _ in layer:
                distances.setdefault(string, steps)
            if len(seen) > MOST_STATES:
                break
        steps = max(distances.values())
        goal = dice.choice(sorted(string for string in distances if distances[string] == steps))
        yield replace(level, goal=goal), steps


def by_peer(dice, match):
    """Levels, each with its distance. The goal lies on a random walk."""
    if not shutil.which(cpp_search.COMPILER[0]):
        pytest.skip("there is no compiler for the peer")
    while True:
        level = random_level(dice, (14, 15), match)
        walk = [oracle.first_state(level)]
        for _ in range(dice.randint(30, 60)):
            walk.append(dice.choice([*oracle.next_states(level, walk[-1])] or walk[-1:]))
        while (steps := peers_distance(level := replace(level, goal=walk[-1][0]))) > LONGEST:
            del walk[LONGEST - steps :]
        yield level, steps


def peers_distance(level):
    rules = [puzzle.Rule(str(r.kind), r.left, r.right, r.limit) for r in level.rules]
    question = puzzle.Puzzle(rules, level.start, level.goal, level.match == "first")
    return next(cpp_search.search(question)).moves


# The peer's levels would take minutes under the sanitizers.
REFERENCES = [pytest.param(by_oracle, marks=pytest.mark.compiled), by_peer]


def long_levels(reference, match):
    """16 levels of 20 moves or more, and 2 of the longest kind."""
    cases, long, longest = reference(random.Random(1), match), [], []
    while len(long) < 16 or len(longest) < 2:
        level, steps = next(cases)
        if steps >= 20:
            (longest if steps == LONGEST else long).append((level, steps))
    return long[:16] + longest[:2]


def ends_soon(search, steps):
    for work in accumulate(search.run()):
        assert search.bound <= steps, search.level
        if work > MOST_WORK:
            return False
    return True


def assert_is_proved_shortest(level, moves, evidence, steps):
    assert len(moves) == steps, level
    assert oracle.is_solution(level, replay(level, moves)), level
    assert proved(level, evidence | {"bound": steps}) == steps, level
    assert not proved(level, evidence | {"bound": steps + 1}), level


@pytest.mark.parametrize("reference", REFERENCES)
def test_each_reading_of_the_sweep_finds_the_distance(reference):
    dice, kinds_used = random.Random(2), set()
    lengths = {direction: [] for direction in DIRECTIONS}
    for level, steps in long_levels(reference, "any"):
        level = dice.choice(DIRECTIONS).view(level)  # So that the drift favours no reading.
        for direction in DIRECTIONS:
            precision = dice.choice(Cases.PRECISIONS[:3])
            prices = random_prices(level, dice)
            precision = precision._replace(first=dice.randint(0, 2), prices=prices)
            search = Cases(Task(level), direction, precision, dice.choice([steps, LONGEST + 5]))
            if not ends_soon(search, steps):
                continue
            lengths[direction].append(len(search.moves))
            assert search.bound == steps, level
            assert_is_proved_shortest(level, search.moves, search.evidence, steps)
            used = (level.rules[move.rule] for move in search.moves)
            kinds_used |= {rule.kind for rule in used if rule.limit}
    assert kinds_used == set(Kind)
    for found in lengths.values():
        assert len(found) >= 6
        assert max(found) > 30
    assert max(map(max, lengths.values())) == LONGEST


@pytest.mark.parametrize("reference", REFERENCES)
def test_the_guided_search_finds_the_distance(reference):
    lengths = []
    for level, steps in long_levels(reference, "first"):
        known = run_for(search_guided, Knowledge(Task(level)), slices=MOST_SLICES)
        assert known.lower_bound <= steps, level
        if not known.settled:
            continue
        assert known.lower_bound == steps, level
        assert_is_proved_shortest(level, known.chain.moves, known.bound.evidence, steps)
        lengths.append(len(known.chain.moves))
    assert len(lengths) >= 12
    assert max(lengths) == LONGEST
