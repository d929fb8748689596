"""Completion and subword reversing, on rules that go both ways."""

from dataclasses import replace
from itertools import combinations

import pytest

from chainproof.solver.provers import knuth_bendix, reversing
from chainproof.solver.provers.derivations import Derivation, Leg, chain_of
from tests import oracle
from tests.solver.provers.specialists import (
    NO_CHAIN,
    assert_no_mutant_overstates,
    assert_sound,
    both_ways,
    cases,
    distances,
    evidence_of,
    level_of,
    presentation,
    proved,
    respelling,
    run,
)
from tests.support import make_level


def braids(letters):
    return [
        (x + y + x, y + x + y) if ord(y) == ord(x) + 1 else (x + y, y + x)
        for x, y in combinations(letters, 2)
    ]


@pytest.mark.parametrize("make", [presentation, respelling])
def test_completion_agrees_with_the_oracle(make):
    chains, _, refutations = assert_sound(knuth_bendix.prove, make, 150, turns=1)
    assert min(chains, refutations) > 20


def test_reversing_agrees_with_the_oracle():
    chains, _, refutations = assert_sound(reversing.prove, respelling, 300)
    assert min(chains, refutations) > 10


def test_the_checker_never_trusts_reversing_where_it_misses_a_chain():
    missed = 0
    for level, near, _ in cases(respelling, 300):
        for goal in near:
            solvable = replace(level, goal=goal)
            assert not proved(solvable, {"kind": "cancellation"}), solvable
        missed += level.goal in near and not run(reversing.prove, level).chain
    assert missed > 10


def test_completion_finds_a_chain_far_beyond_search():
    inverses = [(pair, "") for x in "abc" for pair in (x + x.upper(), x.upper() + x)]
    trivial = both_ways([*inverses, ("Aba", "bb"), ("Bcb", "cc"), ("Cac", "aa")])
    assert len(run(knuth_bendix.prove, level_of(trivial, "b", "")).chain.moves) > 100


def test_completion_stops_at_the_length_that_the_rules_keep():
    level = level_of(both_ways(braids("ab")), "aabbab", "bbaaab")  # It has no finite completion.
    evidence = evidence_of(run(knuth_bendix.prove, level))
    assert proved(level, evidence) == NO_CHAIN
    for goal, steps in distances(longer := replace(level, start="abaaaaaaab")).items():
        assert proved(replace(longer, goal=goal), evidence) <= steps
    solvable = replace(level, goal="aababa")
    assert_no_mutant_overstates(solvable, evidence, oracle.distance(solvable, 3))


def test_a_completion_that_skips_overlaps_is_caught(monkeypatch):
    monkeypatch.setattr(knuth_bendix._Completion, "_queue_overlaps", lambda self, step: None)
    level = level_of(both_ways([("ab", "a"), ("bc", "b")]), "ac", "a")
    assert oracle.distance(level, 3) == 3
    assert not proved(level, evidence_of(run(knuth_bendix.prove, level)))


def test_a_move_and_its_undoing_are_dropped_across_other_moves():
    level = make_level("a→bb, bb→a, c→d", "ac", "ad")
    grow, other = Derivation("a", "bb"), Derivation("c", "d")
    with pytest.raises(StopIteration) as end:
        next(chain_of(level, [Leg(grow, 0), Leg(other, 2), Leg(grow, 0, forward=False)]))
    assert [(move.rule, move.position) for move in end.value.value] == [(2, 1)]


def test_reversing_decides_long_braids():
    rules, twist = both_ways(braids("abcdefg")), "abacbadcbaedcbafedcbagfedcba"
    assert run(reversing.prove, level_of(rules, "a" + twist, twist + "g")).chain
    level = level_of(rules, twist + "aabb", twist + "bbaa")
    assert proved(level, evidence_of(run(reversing.prove, level))) == NO_CHAIN
