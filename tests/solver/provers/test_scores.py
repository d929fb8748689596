"""Weighted automata whose score no move lowers."""

import random
from dataclasses import replace
from functools import cache
from itertools import islice

import pytest
from pysat.solvers import Cadical195

from chainproof.encodings.scores import ScoreFormula
from chainproof.solver.provers.automata import synthesis
from tests.solver.provers.specialists import (
    NO_CHAIN,
    cases,
    distances,
    evidence_of,
    level_of,
    mutants,
    proved,
    run,
    word,
)
from tests.support import make_level


def puzzle(rng):
    sides = [(word(rng, "ab", 0, 2), word(rng, "ab", 0, 3)) for _ in range(rng.randint(1, 3))]
    level = level_of(sides, word(rng, "ab", 0, 4), word(rng, "ab", 0, 3))
    return replace(level, match=rng.choice(["any", "first"]))


def scores(level, forward):
    formula = ScoreFormula(level, forward, 2, 2)
    with Cadical195(bootstrap_with=formula.clauses()) as solver:
        if not solver.solve():
            return None
        edges = list(map(list, formula.edges(solver.get_model())))
    return {"kind": "scores", "direction": "forward" if forward else "backward", "edges": edges}


@cache
def samples():
    found = [
        (level, near, scores(level, forward))
        for level, near, _ in cases(puzzle, 60)
        for forward in (True, False)
    ]
    return [entry for entry in found if entry[2]]


def test_every_model_is_evidence_and_the_oracle_agrees():
    for level, near, evidence in samples():
        assert level.goal not in near, level
        assert proved(level, evidence) == NO_CHAIN, level
    assert len(samples()) > 30


def test_no_evidence_refutes_a_goal_that_the_oracle_reaches():
    rng = random.Random(0)
    for level, _, evidence in samples()[:30]:
        for match in "any", "first":
            other = replace(level, match=match)
            goals = sorted(distances(other, 60))
            for changed in evidence, *islice(mutants(evidence), 60):
                for goal in rng.choices(goals, k=2):
                    assert not proved(replace(other, goal=goal), changed), (other, changed)


@pytest.mark.parametrize(
    ("rules", "start", "match"),
    [
        ("bb→a, b→ac, ac→b, bb→c, bca→bcb, c→bcc, ab→, ac→", "cbaaaacccbaa", "any"),
        ("ac→b, a→b, ac→aab, cca→a, ab→aac, a→bb, c→ccb, cccb→, aacc→", "abaaaacccacaa", "first"),
    ],
)
def test_a_sed_puzzle_is_refuted_by_a_score(rules, start, match):
    level = make_level(rules, start, "", match=match)
    known = run(synthesis.prove, level)
    assert str(known.unsolvable.cause).startswith("a weighted automaton with")
    assert proved(level, evidence_of(known)) == NO_CHAIN
    assert not proved(make_level(f"{rules}, ⇔", start, "", match=match), evidence_of(known))


def test_a_rule_is_spared_only_where_it_is_not_leftmost():
    level = make_level("a→ab", "aa", "aab", match="first")
    edges = [[0, "a", 0, 1], [1, "b", 0, 1], [1, "a", 0, 2], [2, "", 0, 0]]
    evidence = {"kind": "scores", "direction": "forward", "edges": edges}
    assert proved(level, evidence) == NO_CHAIN
    assert not proved(replace(level, match="any"), evidence)
