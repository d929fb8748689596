from dataclasses import replace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from chainproof.puzzles.checker import length_bound as checker
from chainproof.puzzles.checker.base import Meter, Rejected
from chainproof.puzzles.checker.certificate import check_evidence
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.findings import LowerBound
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import run_for
from chainproof.solver.portfolio.lineup import TECHNIQUES
from chainproof.solver.portfolio.solve import solve_with
from chainproof.solver.provers.termination import find_bound, prove
from tests import oracle, strategies
from tests.certifying import searched, taken_on_trust
from tests.support import make_level, result_of


def bound_of(level):
    return result_of(find_bound(level))


def told(level, finding):
    known = Knowledge(Task(level))
    known.add(finding, "an engine")
    return run_for(prove, known, slices=20)


@pytest.mark.parametrize(
    ("rules", "start", "goal", "moves"),
    [
        ("a→bb[2], b→a[3]", "a", "c", 5),
        ("aa→a, a→aaa[1]", "aaa", "a", 5),
        ("a→aa, b→ab", "ab", "aaaab", 3),
        ("a→bb, b→c", "aa", "cccc", 6),
        ("ab→a[1], ⇔", "ba", "a", 3),
        ("a⇔b, b⇔c, a→a", "abc", "cab", 5),
        ("a→b[" + "9" * 100 + "]", "a", "b", 10**100 - 1),
        ("ab→ba", "ab", "ba", None),
        ("a→b, a⇔b[1]", "a", "b", None),
    ],
    ids=range(9),
)
def test_limits_and_weights_bound_the_length(rules, start, goal, moves):
    bound = bound_of(make_level(rules, start, goal))
    assert (bound and bound.moves) == moves


@settings(max_examples=400)
@given(strategies.planted_levels(max_steps=6, max_rules=4))
def test_the_bound_is_never_below_the_shortest_chain_and_the_checker_agrees(level):
    if bound := bound_of(level):
        assert oracle.distance(level, 6) <= bound.moves == checker.most_moves(level, bound.weights)


@settings(max_examples=600)
@given(
    strategies.planted_levels(max_steps=6, max_rules=3),
    st.dictionaries(st.sampled_from("abc"), st.integers(-3, 3)),
)
def test_no_weights_make_the_checker_believe_too_low_a_bound(level, weights):
    try:
        most = checker.most_moves(level, weights)
    except Rejected:
        return
    assert oracle.distance(level, 6) <= most


def test_the_prover_speaks_only_once_its_bound_is_refuted():
    level = make_level("a→bb[2], b→a[3]", "a", "c")
    early, late = (taken_on_trust(told(level, LowerBound(steps))) for steps in (5, 6))
    assert early.verdict != "unsolvable"
    assert late.verdict == "unsolvable" and "at most 5 moves" in late.reason


def test_with_deepening_beside_it_the_prover_settles_a_level():
    both = [TECHNIQUES["smt"], TECHNIQUES["length-bound"]]
    result = solve_with(both, make_level("aa→a, a→bab[1]", "aaa", "bb"), Budget(300, 1))
    assert (result.verdict, result.engine) == ("unsolvable", "length-bound")


@settings(max_examples=100)
@given(strategies.planted_levels(max_rules=3))
def test_a_refutation_below_the_bound_proves_nothing(level):
    level = replace(level, rules=[replace(rule, limit=rule.limit or 5) for rule in level.rules])
    assume(level.start != level.goal)
    refuted = searched(level).bound
    for most in (bound_of(level).moves, refuted.steps - 1):
        evidence = {"kind": "length-bound", "weights": {}, "max_steps": most}
        with pytest.raises(Rejected, match=r"longer chains|not every length"):
            check_evidence(level, evidence | {"refutation": refuted.evidence}, Meter())
