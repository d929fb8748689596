"""What only `saturation` proves, and that its automata hold all that the oracle reaches."""

from dataclasses import replace

import pytest

from chainproof.puzzles.level import Kind, Rule
from chainproof.solver.provers.automata import saturation
from chainproof.solver.provers.automata.machines import accepted_by
from tests.solver.provers.specialists import (
    NO_CHAIN,
    cases,
    correspondence,
    distances,
    evidence_of,
    level_of,
    proved,
    run,
    unruly,
)
from tests.support import make_level


def refuted(level, turns=400):
    known = run(saturation.prove, level, turns)
    assert known.unsolvable, level
    evidence = evidence_of(known)
    assert proved(level, evidence) == NO_CHAIN
    return evidence


def with_turns(rng):
    """Up to three more turns, and in some levels so many swaps that they are not framed."""
    level = unruly(rng)
    turns = [Rule(Kind.REVERSE), Rule(Kind.SWAP, "a", "b"), Rule(Kind.SWAP, "b", "c")]
    more = rng.sample(turns, rng.randint(0, 3))
    if rng.random() < 0.2:
        more += [Rule(Kind.SWAP, *pair) for pair in ("cd", "de", "ef", "fg")]
    limited = (replace(turn, limit=rng.choice([None, 1, 2])) for turn in more)
    return replace(level, rules=(*level.rules, *limited), match=rng.choice(["any", "first"]))


@pytest.mark.parametrize(("make", "count"), [(with_turns, 80), (correspondence, 24)])
def test_no_goal_that_the_oracle_reaches_is_refuted(make, count):
    found = 0
    for level, near, _ in cases(make, count):
        known = run(saturation.prove, level, 6)
        if known.unsolvable:
            found += 1
            assert level.goal not in near, level
            evidence = evidence_of(known)
            assert proved(level, evidence) == NO_CHAIN, level
            if evidence["direction"] == "forward":
                assert all(map(accepted_by(evidence).label, near)), level
    assert found >= count // 10


@pytest.mark.parametrize(
    ("rules", "start", "goal"),
    [
        ("a→ab, b→bb, ⇔", "acaca", "acabca"),
        ("a→ab, ⇔[1]", "aaaa", "aabaa"),
        ("→b, ⇔", "aa", "aba"),
        ("aba→c, a→ab, a⇔d[2]", "ababa", "abc"),
    ],
)
def test_leftmost_matches_are_heeded_together_with_turns(rules, start, goal):
    assert goal in distances(make_level(rules, start, goal))
    refuted(make_level(rules, start, goal, match="first"))


def test_a_sed_puzzle_is_refuted_by_what_the_leftmost_match_cannot_reach():
    rules = "c→bc, c→cd, c→b, aa→dc, c→dc, abc→d, cbb→cd, cccd→, dd→"
    refuted(make_level(rules, "aaabaabaad", "", match="first"))


def test_a_remainder_is_counted():
    refuted(make_level("a→aaaa, aaaaaa→, ab→ba, ba→ab, b→bb", "ab", "aab"))


def test_the_limit_of_a_rule_with_one_letter_on_each_side_is_counted():
    assert refuted(make_level("a→b[2], b→c[3], c→cd", "aaa", "bbb"))["tracked"] == [[0]]


def test_only_the_limits_that_matter_are_named():
    level = make_level("a→aa[9], a→ab[2], a→ac[1], c→cc, a→da[3]", "a", "abbb")
    assert refuted(level)["tracked"] == [[1]]


@pytest.mark.parametrize(
    "tiles", [("ab?a", "b?abb", "ba?bb"), ("aab?a", "a?baa", "b?ab"), ("abb?a", "a?bba", "ba?b")]
)
def test_a_correspondence_problem_is_refuted_only_as_it_stands(tiles):
    sides = [(marker, tile) for marker in "S?" for tile in tiles]
    sides += [("?", "="), ("a=a", "="), ("b=b", "=")]
    evidence = refuted(level_of(sides, "S", "="))
    assert not proved(level_of([*sides, ("S", "ab?ba")], "S", "="), evidence)


def test_a_feature_that_no_confusion_suggests_is_learnt_from_examples():
    rules = "ca→c, ab→a, cbc→bb, b→aa, a→ba, ac→b, aca→, cab→"
    refuted(make_level(rules, "aabcccbac", "", match="first"), turns=150)
