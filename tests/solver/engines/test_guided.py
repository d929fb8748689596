"""The guided search and its heuristics, against the plain oracle and the checker."""

import random
from unittest import mock

import pytest

from chainproof.puzzles.level import Move
from chainproof.puzzles.moves import replay
from chainproof.solver.core.findings import LowerBound
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import run_for
from chainproof.solver.engines.sweep import guided, heuristics
from chainproof.solver.engines.sweep.heuristics import HeuristicRecipe, build_heuristic
from chainproof.solver.kernel._compiled import Guided, Heuristic
from tests import oracle
from tests.certifying import proved
from tests.leftmost import BLOCKED, CAP, leftmost_levels, random_recipe
from tests.support import make_level, result_of

pytestmark = pytest.mark.compiled


def heuristic_of(level, recipe, memory=2**28):
    return result_of(build_heuristic(level, recipe, memory))


def spelled(level, string):
    return bytes(map(level.letters().index, string))


def searched(level, max_steps=CAP):
    return run_for(guided.search_guided, Knowledge(Task(level, max_steps)), slices=10**6)


def test_no_heuristic_says_more_than_the_distance():
    dice = random.Random(1)
    for level, steps in leftmost_levels(4, 600):
        if steps is not None:
            heuristic = heuristic_of(level, HeuristicRecipe(**random_recipe(dice, level)))
            assert heuristic.moves(spelled(level, level.start)) <= steps, level


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_heuristic_sees_that_letters_must_make_way(mirrored):
    start, recipe = spelled(BLOCKED, BLOCKED.start), HeuristicRecipe(mirrored, 1, 0, 1)
    assert heuristic_of(BLOCKED, recipe).moves(start) == 1
    assert heuristic_of(BLOCKED, recipe._replace(bans="a")).moves(start) == 5


def test_it_finds_the_oracles_distance_with_evidence_for_it():
    for level, steps in leftmost_levels(5, 200):
        known = searched(level)
        assert known.settled
        assert known.lower_bound == (CAP + 1 if steps is None else steps), level
        assert (known.chain is None) == (steps is None)
        if known.chain:
            assert oracle.is_solution(level, replay(level, known.chain.moves))
        if known.lower_bound:
            assert proved(level, known.bound.evidence, pure=False) == known.lower_bound


def test_any_heuristics_lead_to_the_oracles_distance():
    dice = random.Random(2)
    for level, steps in leftmost_levels(6, 200):
        guide = guided._Guide(level, backwards=dice.random() < 0.3, memory=2**28)
        for _ in range(2):
            recipe = HeuristicRecipe(**random_recipe(dice, level))
            # Bans are for moves that are played forwards.
            list(guide.add(recipe._replace(bans="") if guide.backwards else recipe, recipe.ceiling))
        search = guide.search(dives=dice.random() < 0.5)
        search.advance(CAP, 10**12)
        assert (None if search.moves is None else len(search.moves)) == steps, level
        assert search.bound == (CAP + 1 if steps is None else steps), level


def test_a_dive_from_either_end_comes_down_to_the_shortest_chain():
    for number, (level, steps) in enumerate(leftmost_levels(8, 100)):
        guide = guided._Guide(level, backwards=bool(number % 2), memory=2**28)
        list(guide.survey())
        search = guide.search(dives=True)
        search.advance(CAP, 10**12)
        assert (None if search.moves is None else len(search.moves)) == steps, level
        if steps:
            rules = [number for number, _ in level.usable_rules()]
            moves = [Move(rules[rule], position) for rule, position in search.moves]
            assert oracle.is_solution(level, replay(level, moves[:: -1 if guide.backwards else 1]))


def test_a_heuristic_that_has_to_forget_says_the_same():
    level, dice = make_level("a→ab, b→a", "ab", "abba", match="first"), random.Random(3)
    roomy, tight = (
        heuristic_of(level, HeuristicRecipe(False, 1, 0, 1), size) for size in (2**28, 40_000)
    )
    for _ in range(300):
        word = bytes(dice.choices([0, 1], k=dice.randint(0, 12)))
        assert tight.moves(word) == roomy.moves(word)
    assert tight.bytes < roomy.bytes / 2


def test_it_ends_where_memory_does():
    endless = make_level("a→ab, b→ba, ab→b, ba→a, b→c[3]", "abab", "acbcacbbca", match="first")
    with pytest.raises(MemoryError):
        run_for(guided.search_guided, Knowledge(Task(endless, memory=2**18)), slices=10**4)


def overrating(level, recipe, memory):
    """A move costs twice what it counts for."""
    with mock.patch.object(heuristics, "Heuristic", lambda *p: Heuristic(*p[:4], 1, p[5])):
        return (yield from build_heuristic(level, recipe._replace(first=1, last=1), memory))


def skipping(start, goal, rules, *rest):
    """The first rule is never used."""
    return Guided(start, goal, [(*rules[0][:2], 0), *rules[1:]], *rest)


@pytest.mark.parametrize("fault", [{"build_heuristic": overrating}, {"Guided": skipping}])
def test_the_checker_catches_a_fault_in_the_engine(fault):
    caught = 0
    for level, steps in leftmost_levels(7, 25):
        known = Knowledge(Task(level, steps))
        with mock.patch.multiple(guided, **fault):
            findings = list(guided.search_guided(known.task, known)) if steps else []
        for finding in findings:
            if isinstance(finding, LowerBound) and finding.steps > steps:
                assert not proved(level, finding.evidence, pure=False)
                caught += 1
    assert caught >= 3


def test_it_proves_a_level_that_is_far_beyond_plain_search():
    level = make_level("a→c, c→a, a→b, c→cc, cc→c", "a" * 14, "a" * 13 + "b", match="first")
    known = searched(level, None)
    assert (known.lower_bound, len(known.chain.moves)) == (27, 27)
