"""The sweep's reordering, estimate, plans and evidence, against the plain oracle."""

import copy
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chainproof.puzzles.checker.base import Meter, Rejected
from chainproof.puzzles.checker.certificate import check_evidence
from chainproof.puzzles.level import Kind, Match
from chainproof.puzzles.moves import replay
from chainproof.puzzles.turns import every_turn
from chainproof.solver.core.technique import Knowledge, Task, run_for
from chainproof.solver.engines.sweep.astar import Sweep
from chainproof.solver.engines.sweep.evidence import refute
from chainproof.solver.engines.sweep.plans import DIRECTIONS
from chainproof.solver.engines.sweep.rounds import sweep
from tests import oracle
from tests.strategies import any_levels, planted_levels
from tests.support import make_level

CAP = 5


def is_exact(level):
    """Phases are only a relaxation where rules with an empty side meet reversals or swaps."""
    rules = [rule for _, rule in level.usable_rules()]
    rewrites = [rule for rule in rules if rule.kind is Kind.REWRITE]
    return len(rewrites) == len(rules) or all(rule.left and rule.right for rule in rewrites)


def evidence_against(level, max_steps):
    known = run_for(refute, Knowledge(Task(level, max_steps)), turns=10**9)
    return known.bound.evidence


@settings(max_examples=700)
@given(any_levels(), st.sampled_from(DIRECTIONS), st.integers(0, 1), st.integers(1, CAP))
def test_a_sweep_in_any_direction_finds_the_oracles_distance(level, direction, depth, cap):
    level = replace(level, match=Match.ANY)
    viewed = direction.view(level)
    search = Sweep(viewed, every_turn(viewed, 12), cap, depth)
    for _ in search.run():
        pass
    expected = oracle.distance(level, cap)
    fewest = expected if isinstance(expected, int) else cap + 1
    assert search.bound <= fewest
    if is_exact(level):
        assert search.bound == fewest
        assert (search.moves is None) == (fewest > cap)
    if search.moves is not None:
        chain = replay(level, direction.restore(viewed, search.moves))
        assert oracle.is_solution(level, chain)
        assert len(chain) == fewest + 1


@settings(max_examples=200)
@given(planted_levels(max_steps=3, max_rules=4, max_letters=14))
def test_the_sweep_never_overstates_a_bound_on_strings_wider_than_its_band(level):
    expected = oracle.distance(level, 3)
    known = run_for(sweep, Knowledge(Task(level, expected)), turns=10**9)
    assert known.lower_bound <= expected
    if level.match is Match.ANY and is_exact(level):
        assert len(known.chain.moves) == expected


def test_far_apart_places_add_up():
    level = make_level("ab→c, c→ab, c→d, d→c, ⇔[1]", "ab" * 30 + "e", "e" + "d" * 30)
    known = run_for(sweep, Knowledge(Task(level)), turns=10**9)
    assert (known.lower_bound, len(known.chain.moves)) == (61, 61)


@settings(max_examples=150)
@given(planted_levels(max_rules=3), planted_levels(max_rules=3))
def test_distances_verify_and_never_prove_too_much(level, other):
    steps = oracle.distance(level, 5)
    assert evidence_against(level, steps) is None
    if steps and (evidence := evidence_against(level, steps - 1)):
        assert check_evidence(level, evidence, Meter()) == steps
        with pytest.raises(Rejected):
            check_evidence(level, evidence | {"bound": steps + 1}, Meter())
        for moved in (replace(level, rules=level.rules + other.rules), other):
            fewest = oracle.distance(moved, steps - 1)
            if isinstance(fewest, int):
                with pytest.raises(Rejected):
                    check_evidence(moved, evidence, Meter())


@pytest.mark.parametrize("rules", ["ba→ab", "ba→ab, ⇔", "ba→ab, →cc, cc→"])
def test_distances_without_a_needed_edge_are_rejected(rules):
    level = make_level(rules, "abab" + "ba", "aab" + "abb")
    steps = oracle.distance(level, 4)
    evidence = evidence_against(level, steps - 1)
    assert check_evidence(level, evidence, Meter()) == steps
    pruned = copy.deepcopy(evidence)
    for rows in pruned["plain"]["edges"].values():
        rows[:] = [[edge for edge in row if edge[1] == 0] for row in rows]
    with pytest.raises(Rejected, match="lowers the cost"):
        check_evidence(level, pruned, Meter())
