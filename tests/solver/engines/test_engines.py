"""Every technique against the plain oracle."""

from dataclasses import replace
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pysat.examples.genhard import PHP
from pysat.solvers import Solver

from chainproof.encodings.unrolling import Unrolling
from chainproof.puzzles.formats.objects import level_from_object
from chainproof.puzzles.level import Kind, Level, Rule
from chainproof.puzzles.moves import replay
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Engine, run_for
from chainproof.solver.core.uses import Uses
from chainproof.solver.engines.sat import deepen_by_cases
from chainproof.solver.engines.sat_deepening import deepen, solve_for_a_slice
from chainproof.solver.engines.search import search
from chainproof.solver.portfolio.solve import solve_level
from tests import oracle
from tests.strategies import any_levels, planted_levels
from tests.support import make_level, needs_shared, shared_cases

MAX_STEPS = 5


def outcome(technique, level, max_steps=MAX_STEPS, memory=2**30):
    return run_for(technique, Knowledge(Task(level, max_steps, memory)), slices=10**6)


@pytest.mark.parametrize("technique", [search, deepen, deepen_by_cases])
@settings(max_examples=500)
@given(level=any_levels())
def test_a_complete_technique_gives_the_oracles_answer(technique, level):
    expected = oracle.distance(level, MAX_STEPS)
    known = outcome(technique, level)
    assert known.settled
    if isinstance(expected, int):
        assert len(known.chain.moves) == known.lower_bound == expected
        assert oracle.is_solution(level, replay(level, known.chain.moves))
    else:
        assert known.chain is None


@pytest.mark.parametrize("technique", [search, deepen, deepen_by_cases])
@settings(max_examples=200)
@given(level=planted_levels(max_steps=9))
def test_a_level_with_a_longer_chain_is_never_called_unsolvable(technique, level):
    with mock.patch("chainproof.solver.engines.sat_deepening._DEAD_END_EVERY", 1):
        assert outcome(technique, level, max_steps=4).unsolvable is None


@settings(max_examples=300)
@given(level=any_levels())
def test_the_formula_has_a_model_for_just_the_lengths_that_chains_have(level):
    """Longer chains than the shortest too: the order of moves and the widths lose none."""
    if not level.usable_rules():
        return
    formula, states = Unrolling(level, 4), {oracle.first_state(level)}
    with Solver(name="cadical195") as solver:
        for _ in range(4):
            states = {after for state in states for after in oracle.next_states(level, state)}
            formula.lengthen()
            joined = formula.join()
            solver.append_formula(formula.clauses.take())
            assert solver.solve([joined]) == any(string == level.goal for string, _ in states)


@given(level=planted_levels(max_steps=4), data=st.data())
def test_every_string_of_a_walk_has_a_length_that_its_row_allows(level, data):
    walk = [oracle.first_state(level)]
    while len(walk) < 7 and (options := list(oracle.next_states(level, walk[-1]))):
        walk.append(data.draw(st.sampled_from(options)))
    level = replace(level, goal=walk[-1][0])
    formula = Unrolling(level, len(walk))
    for step, (string, _) in enumerate(walk):
        assert len(string) in formula.lengths_after(step)
        assert len(string) in formula.lengths_before_goal(len(walk) - 1 - step)


@given(level=any_levels())
def test_the_size_of_a_formula_is_never_underestimated(level):
    if level.usable_rules():
        formula = Unrolling(level, 8)
        for _ in range(4):
            formula.clauses.take()
            estimate = formula.literals_to_lengthen()
            formula.lengthen()
            formula.join()
            assert sum(map(len, formula.clauses.take())) <= estimate


@given(st.lists(st.tuples(*[st.integers(0, 9)] * 3).map(sorted), min_size=1, max_size=5), st.data())
def test_packed_uses_compare_like_lists(triples, data):
    limits = [limit + 1 for *_, limit in triples]
    first, second = zip(*(data.draw(st.permutations(t[:2])) for t in triples), strict=True)
    uses = Uses(Level(tuple(Rule(Kind.REWRITE, "a", "b", n) for n in limits), "a", "b"))
    a, b = (sum(map(int.__mul__, counts, uses.one)) for counts in (first, second))
    assert uses.is_beaten(b, [a]) == all(x <= y for x, y in zip(first, second, strict=True))
    assert uses.fits(a + b) == all(
        x + y <= n for x, y, n in zip(first, second, limits, strict=True)
    )


def test_sat_calls_a_level_unsolvable_when_every_way_is_a_dead_end():
    known = outcome(deepen, make_level("ab→c, c→d", "abab", "dcd"), max_steps=None)
    assert "dead end" in known.unsolvable.cause


def test_sat_keeps_a_limit_that_its_first_formula_does_not_count():
    assert outcome(deepen, make_level("a→aa[70]", "a", "a" * 72), 75).chain is None
    assert len(outcome(deepen, make_level("a→aa[71]", "a", "a" * 72), 75).chain.moves) == 71


@settings(max_examples=150)
@given(level=any_levels())
def test_handing_over_to_cadical_changes_no_answer(level):
    expected = oracle.distance(level, MAX_STEPS)
    with mock.patch("chainproof.solver.engines.sat_deepening._CONFLICTS_FOR_GLUCOSE", -1):
        known = outcome(deepen, level)
    assert known.settled
    assert (known.chain and len(known.chain.moves)) == (
        expected if isinstance(expected, int) else None
    )


@pytest.mark.parametrize("back_end", ["glucose4", "cadical195"])
def test_a_spent_conflict_budget_is_not_taken_for_a_refutation(back_end):
    with Solver(name=back_end, bootstrap_with=PHP(12).clauses) as solver:
        assert solve_for_a_slice(solver, []) is None


@pytest.mark.parametrize("technique", [search, deepen])
def test_a_technique_gives_up_rather_than_outgrow_its_memory(technique):
    level = make_level("a→ab, b→ba, ab→b, ba→a", "ab" * 200, "ba" * 230)
    known = outcome(technique, level, None, memory=2**22)
    assert not known.settled
    assert "memory" in known.causes[0]


@needs_shared
@pytest.mark.parametrize("engine", [Engine.AUTO, Engine.SAT, Engine.SEARCH])
def test_engines_agree_with_the_small_cases(engine):
    for case in shared_cases("small"):
        result = solve_level(level_from_object(case), Budget(jobs=1), engine, max_steps=10)
        if case["expect"]["verdict"] == "shortest":
            assert (result.verdict, result.steps) == ("shortest", case["expect"]["steps"]), case
        else:
            assert result.verdict in ("unsolvable", "bounded"), case


@needs_shared
def test_long_classic_chains_are_proved_shortest():
    for case in shared_cases("classic"):
        if case["expect"]["verdict"] == "shortest":
            result = solve_level(level_from_object(case), Budget(timeout=300))
            assert (result.verdict, result.steps) == ("shortest", case["expect"]["steps"]), case


def test_a_short_chain_in_a_long_string_is_proved_shortest():
    level = make_level("ab→c, c→ab, c→d, b→bb", "ab" * 1000, ("ab" * 499 + "d") * 2)
    result = solve_level(level, Budget(timeout=300, jobs=1))
    assert (result.verdict, result.steps) == ("shortest", 4)
