"""The kinds "depths" and "closure": the checker and its compiled twin accept just what is true."""

from dataclasses import replace
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chainproof.puzzles.checker import depths
from chainproof.puzzles.checker.base import Meter, Rejected
from chainproof.puzzles.checker.certificate import check_evidence
from chainproof.solver.core.budget import Budget, OutOfBudget
from chainproof.solver.core.technique import Knowledge, Task, run_for
from chainproof.solver.core.uses import Uses
from chainproof.solver.engines.search import search
from tests import oracle
from tests.certifying import DEAD_END, FOUR_MOVES, proved
from tests.finite import made_finite, reachable, with_rule
from tests.strategies import any_levels
from tests.support import json_lines, make_level, run

ENDLESS = make_level("a→ab, b→ba, ab→b, ba→a", "ab" * 20, "ba" * 230)


def two_sides(level, forward, backward):
    tracked = Uses(level).tracked
    return {"kind": "depths", "tracked": tracked, "forward": forward, "backward": backward}


def own_evidence(level, max_steps=None):
    known = run_for(search, Knowledge(Task(level, max_steps)), 1000)
    return known, (known.unsolvable or known.bound).evidence


@settings(max_examples=300)
@given(level=any_levels(), forward=st.integers(0, 2), backward=st.integers(0, 2))
def test_depths_are_accepted_just_if_no_chain_is_that_short(pure, level, forward, backward):
    is_true = not isinstance(oracle.distance(level, forward + backward), int)
    bound = proved(level, two_sides(level, forward, backward), pure)
    assert bound == (forward + backward + 1 if is_true else 0)


@settings(max_examples=200)
@given(level=any_levels().map(made_finite))
def test_a_closure_is_accepted_just_if_there_is_no_chain(pure, level):
    evidence = {"kind": "closure", "tracked": Uses(level).tracked, "direction": "forward"}
    is_accepted = bool(proved(level, evidence | {"depth": 10**9}, pure))
    assert is_accepted == (level.goal not in reachable(level))


@settings(max_examples=150)
@given(level=any_levels(), other=any_levels(), data=st.data())
def test_the_evidence_of_search_holds_and_no_change_makes_it_prove_a_falsehood(
    pure, level, other, data
):
    if level.start == level.goal:
        return
    known, evidence = own_evidence(level, 4)
    assert evidence["kind"] in ("depths", "closure")
    assert proved(level, evidence, pure) >= (
        float("inf") if known.unsolvable else known.lower_bound
    )
    key = data.draw(st.sampled_from(sorted(evidence)))
    dropped = {name: value for name, value in evidence.items() if name != key}
    assert not proved(level, dropped, pure)
    values = [0, 1, 3, -1, True, 1.0, None, "backward", "closure", [], [0], [0, 0], [9]]
    changed = evidence | {key: data.draw(st.sampled_from(values))}
    loosened = with_rule(level, data.draw(st.integers(0, len(level.rules) - 1)), limit=9)
    elsewhere = other, loosened, replace(level, goal=other.goal), replace(level, match="any")
    for subject, claim in [(level, changed), *((subject, evidence) for subject in elsewhere)]:
        if isinstance(steps := oracle.distance(subject, 4), int):
            assert proved(subject, claim, pure) <= steps


@pytest.mark.parametrize("side", ["forward", "backward"])
def test_a_bound_cannot_be_raised(pure, side):
    _, evidence = own_evidence(FOUR_MOVES)
    assert proved(FOUR_MOVES, evidence, pure) == 4
    assert not proved(FOUR_MOVES, evidence | {side: evidence[side] + 1}, pure)


def test_a_closure_must_end_at_its_depth_and_count_the_limits(pure):
    _, evidence = own_evidence(DEAD_END)
    assert proved(DEAD_END, evidence, pure) == float("inf")
    assert not proved(DEAD_END, evidence | {"depth": evidence["depth"] - 1}, pure)
    assert not proved(DEAD_END, evidence | {"tracked": []}, pure)


@pytest.mark.parametrize("rules", ["a→b, b→c, c→d, a→c", "a→b, b→d"])
def test_a_search_that_skips_a_move_is_caught(pure, rules):
    level = make_level(rules, "aa", "dd")
    with mock.patch.object(type(level), "usable_rules", lambda _: [*enumerate(level.rules)][:-1]):
        known, evidence = own_evidence(level)
    assert known.unsolvable or known.lower_bound > oracle.distance(level, 6)
    with pytest.raises(Rejected, match=r"sides meet|go on beyond"):
        check_evidence(level, evidence, Meter(pure=pure))


@pytest.mark.parametrize("limit", [255, 256])
def test_a_limit_too_large_for_the_twin_is_still_kept(limit):
    level = make_level(f"a→b[{limit}]", "a" * 256, "b" * 256, match="first")
    assert bool(proved(level, two_sides(level, 256, 0), False)) == (limit == 255)


@pytest.mark.compiled
def test_the_twin_runs_unless_the_check_is_to_be_pure():
    with mock.patch.object(depths._PlainBall, "grow", side_effect=AssertionError):
        assert proved(FOUR_MOVES, two_sides(FOUR_MOVES, 2, 1), pure=False) == 4
    with mock.patch.object(depths, "_compiled", side_effect=AssertionError):
        assert proved(FOUR_MOVES, two_sides(FOUR_MOVES, 2, 1), pure=True) == 4


@pytest.mark.parametrize(
    ("budget", "word"), [(Budget(0), "time"), (Budget(60, 1, 2**22), "memory")]
)
def test_a_check_keeps_its_budget(pure, budget, word):
    with pytest.raises(OutOfBudget, match=word):
        check_evidence(ENDLESS, two_sides(ENDLESS, 90, 90), Meter(budget.start().guard(), pure))


def test_a_large_search_writes_a_small_certificate(tmp_path):
    solved = run("solve", "blockll/20", "--engine", "search", "--certificate", tmp_path, "--json")
    assert json_lines(solved)[0]["verdict"] == "shortest"
    (file,) = tmp_path.iterdir()
    assert file.stat().st_size < 4000
    assert "(depths)" in run("verify", file).stdout
