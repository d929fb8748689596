"""The guided search and its heuristics, against the plain oracle and the checker."""

import random
from dataclasses import replace
from unittest import mock

import pytest

from chainproof.puzzles.moves import replay
from chainproof.solver.core.findings import LowerBound
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import run_for
from chainproof.solver.engines.sweep import guided, heuristics
from chainproof.solver.engines.sweep.heuristics import HeuristicRecipe, Heuristics
from chainproof.solver.engines.sweep.stages import Stage
from chainproof.solver.kernel._compiled import Heuristic
from chainproof.solver.kernel.spelling import limits_of, moves_of
from tests import oracle
from tests.certifying import proved
from tests.leftmost import BLOCKED, CAP, leftmost_levels, random_recipe
from tests.support import make_level, result_of

pytestmark = pytest.mark.compiled


def heuristic_of(level, recipe):
    heuristics = Heuristics(level, recipe, 2**28)
    stage = Stage(heuristics.frames.last, 0)
    list(heuristics.of(stage))
    return heuristics.by_stage[stage]


def spelled(level, string):
    return bytes(map(level.letters().index, string))


def searched(level, max_steps=CAP):
    return run_for(guided.search_guided, Knowledge(Task(level, max_steps)), slices=10**6)


def test_no_heuristic_says_more_than_the_distance():
    dice = random.Random(1)
    for level, steps in leftmost_levels(4, 600, turning=0):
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
            assert proved(level, known.bound.evidence) == known.lower_bound


def test_any_heuristics_lead_to_the_oracles_distance():
    dice = random.Random(2)
    for level, steps in leftmost_levels(6, 200):
        guide = guided._Guide(level, backwards=dice.random() < 0.3, memory=2**28)
        for _ in range(2):
            recipe = HeuristicRecipe(**random_recipe(dice, level))
            # Bans are for moves that are played forwards.
            list(guide.add(recipe._replace(bans="") if guide.backwards else recipe, recipe.ceiling))
        for _ in range(dice.randint(0, 3)):
            list(guide.count_another_turn())
        search = guide.search(dives=dice.random() < 0.5)
        search.advance(CAP, 10**12)
        assert (None if search.moves is None else len(search.moves)) == steps, level
        assert search.bound == (CAP + 1 if steps is None else steps), level


def test_so_they_do_if_rivals_take_over_on_the_way(monkeypatch):
    for name, value in ("EFFORT", 100), ("_TRIAL_WORK", 10), ("_CLEARLY_FEWER", 99):
        monkeypatch.setattr(guided, name, value)
    monkeypatch.setattr(
        guided._Guide,
        "try_a_rival",
        tried := mock.create_autospec(
            guided._Guide.try_a_rival, side_effect=guided._Guide.try_a_rival
        ),
    )
    monkeypatch.setattr(guided, "_SEARCH_PER_RIVAL", 0)
    for level, steps in leftmost_levels(9, 100, turning=1):
        known = searched(level)
        assert known.lower_bound == (CAP + 1 if steps is None else steps), level
        if known.lower_bound:
            assert proved(level, known.bound.evidence) == known.lower_bound
    assert tried.call_count > 20


def test_of_two_rivals_the_one_that_needs_fewer_states_stays():
    level = make_level("a→b, b→c, c→a, a⇔b[1]", "abcabcabc", "cacbacbbc", match="first")
    for counted in (2, 30), (30, 2):
        guide = guided._Guide(level, backwards=False, memory=2**28)
        for most_moves in counted:
            list(guide.add(HeuristicRecipe(False, 1, 0, 1), most_moves))
        guide.rivals = [guide.heuristics.pop()]
        assert result_of(guide.try_a_rival()) == (counted == (2, 30))
        assert [each.recipe.ceiling for each in guide.heuristics] == [30]


def test_a_dive_from_either_end_comes_down_to_the_shortest_chain():
    for number, (level, steps) in enumerate(leftmost_levels(8, 100)):
        guide = guided._Guide(level, backwards=bool(number % 2), memory=2**28)
        list(guide.survey())
        search = guide.search(dives=True)
        search.advance(CAP, 10**12)
        assert (None if search.moves is None else len(search.moves)) == steps, level
        if steps:
            assert oracle.is_solution(level, replay(level, moves_of(level, search.moves)))


def test_a_heuristic_that_has_to_forget_says_the_same():
    level, dice = make_level("a→ab, b→a", "ab", "abba", match="first"), random.Random(3)
    roomy, tight = (heuristic_of(level, HeuristicRecipe(False, 1, 0, 1)) for _ in range(2))
    for _ in range(300):
        word = bytes(dice.choices([0, 1], k=dice.randint(0, 12)))
        assert tight.moves(word) == roomy.moves(word)
        if dice.random() < 0.1:
            tight.forget()
    assert tight.bytes < roomy.bytes / 2


def test_it_ends_where_memory_does():
    endless = make_level("a→ab, b→ba, ab→b, ba→a, b→c[3]", "abab", "acbcacbbca", match="first")
    with pytest.raises(MemoryError):
        run_for(guided.search_guided, Knowledge(Task(endless, memory=2**18)), slices=10**4)


def overrating(*parts):
    """A move costs more than it counts for."""
    return Heuristic(*parts[:4], 1)


def skipping(level):
    """The first rule is never used."""
    return [0, *limits_of(level)[1:]]


@pytest.mark.parametrize(
    "fault", [(heuristics, "Heuristic", overrating), (guided, "limits_of", skipping)]
)
def test_the_checker_catches_a_fault_in_the_engine(fault):
    caught = 0
    for level, steps in leftmost_levels(7, 25):
        known = Knowledge(Task(level, steps))
        with mock.patch.object(*fault):
            findings = list(guided.search_guided(known.task, known)) if steps else []
        for finding in findings:
            if isinstance(finding, LowerBound) and finding.steps > steps:
                assert not proved(level, finding.evidence)
                caught += 1
    assert caught >= 3


def test_it_proves_a_level_that_is_far_beyond_plain_search():
    level = make_level("a→c, c→a, a→b, c→cc, cc→c", "a" * 14, "a" * 13 + "b", match="first")
    known = searched(level, None)
    assert (known.lower_bound, len(known.chain.moves)) == (27, 27)


def test_it_takes_strings_of_any_length():
    tail = "".join(random.Random(0).choices("cd", k=600))
    known = searched(replace(BLOCKED, start="aaa" + tail, goal="aab" + tail), None)
    assert (known.lower_bound, len(known.chain.moves)) == (5, 5)


def test_a_reversal_reaches_the_last_match():
    level = make_level("a→c, c→a, a→b, ⇔[2]", "a" * 30 + "d", "a" * 28 + "bbd", match="first")
    known = searched(level, None)
    assert proved(level, known.bound.evidence) == len(known.chain.moves) == 4
