"""SAT's cases of turns and its charts, against the plain oracle."""

import random
from dataclasses import replace

import pytest

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Kind, Level, Rule
from chainproof.puzzles.moves import replay
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import run_for
from chainproof.solver.engines import sat
from chainproof.solver.engines.sat import deepen_by_cases
from tests import oracle
from tests.support import make_level

REVERSE, SWAP = Rule(Kind.REVERSE), Rule(Kind.SWAP, "a", "b")
MANY = [REVERSE, SWAP, Rule(Kind.SWAP, "b", "c")]


@pytest.fixture
def eager_charts(monkeypatch):
    monkeypatch.setattr(sat, "_HEAD_START", -(10**12))


def outcome(level, max_steps=None):
    return run_for(deepen_by_cases, Knowledge(Task(level, max_steps)), 10**6)


def random_level(rng, turns, lefts, rights, match):
    def word(*sizes):
        return "".join(rng.choices("abc", [3, 3, 1], k=rng.choice(sizes)))

    rules = [Rule(Kind.REWRITE, word(*lefts), word(*rights)) for _ in range(rng.randint(2, 4))]
    rules = [replace(rule, limit=rng.choice([None, None, 1, 2, 3])) for rule in [*rules, *turns]]
    rng.shuffle(rules)
    level = Level(tuple(rules), word(2, 3, 4, 5), "", match)
    # The walk often ignores the limits, so that they matter.
    free = replace(level, rules=[replace(rule, limit=None) for rule in rules])
    walked = rng.choice([level, free])
    state = oracle.first_state(walked)
    for _ in range(6):
        state = rng.choice(list(oracle.next_states(walked, state)) or [state])
    return replace(level, goal=state[0])


@pytest.mark.parametrize(
    "turns", [[], [REVERSE], [SWAP], [REVERSE, SWAP], [SWAP, SWAP], MANY], ids=len
)
@pytest.mark.parametrize(
    ("lefts", "rights", "match", "count"),
    [
        ((1, 2, 2), (1, 2, 2, 3), "any", 40),
        ((1, 2, 3), (0, 1, 2), "any", 15),
        ((0, 1, 2), (0, 1, 2), "any", 8),
        ((1, 2), (0, 1, 2), "first", 15),
        ((1, 2, 2, 3), (1, 2, 3), "first", 30),
    ],
    ids=["plain", "deleting", "inserting", "first-deleting", "first"],
)
def test_cases_and_charts_change_no_answer(eager_charts, turns, lefts, rights, match, count):
    rng = random.Random(f"{turns}{lefts}{rights}")
    for _ in range(count):
        level = random_level(rng, turns, lefts, rights, match)
        expected, known = oracle.distance(level, 5), outcome(level, 5)
        assert known.settled, level
        if isinstance(expected, int):
            assert len(known.chain.moves) == known.lower_bound == expected, level
            assert oracle.is_solution(level, replay(level, known.chain.moves))
        else:
            assert known.chain is None, level
            assert not known.unsolvable or not isinstance(oracle.distance(level, 7), int), level


def test_a_rewrite_cannot_take_a_letter_from_a_later_phase():
    """With every image at any time, `ax` would become `ab` and then `c`."""
    rules = "x→a, ab→c, a⇔b[1]"
    assert oracle.distance(make_level(rules, "ax", "c"), 9) == oracle.UNSOLVABLE
    assert outcome(make_level(rules, "ax", "c")).unsolvable
    assert len(outcome(make_level(rules, "xa", "c")).chain.moves) == 3


def test_far_apart_places_cost_the_solver_next_to_nothing(eager_charts):
    known = outcome(make_level("ab→c, c→ab, c→d, b→bb, bb→b", "abx" * 15, "dx" * 15))
    assert len(known.chain.moves) == known.lower_bound == 30
    assert known.task.counters["conflicts"] < 100


def test_leftmost_moves_in_far_apart_places_are_put_in_order(eager_charts):
    """A `c` that stays blocks `c→d` to its right."""
    level = make_level("ab→c, c→ab, c→d, a→b, b→bb, bb→b", "abx" * 12, "cx" * 6 + "dx" * 6)
    assert outcome(replace(level, match="first"), 20).chain is None
    level = replace(level, goal="dx" * 6 + "cx" * 6, match="first")
    known = outcome(level)
    assert len(known.chain.moves) == known.lower_bound == 18
    assert oracle.is_solution(level, replay(level, known.chain.moves))


def test_a_level_with_no_parse_is_refuted(eager_charts):
    known = outcome(make_level("a→aa, ab→b", "ab", "ba"))
    assert known.unsolvable.cause == Cause("dead-end-without-limits")


def test_the_unrolling_goes_on_where_no_chart_fits(eager_charts):
    level = make_level("a→b", "a" * 3000, "a" * 2999 + "b")
    known = run_for(deepen_by_cases, Knowledge(Task(level, memory=6 * 10**7)), 10**6)
    assert len(known.chain.moves) == 1 and not known.task.counters["charts"]


def test_an_easy_level_builds_no_chart():
    assert not outcome(make_level("ab→b, aa→b, bb→aa[3]", "abab", "b")).task.counters["charts"]
