"""SAT on levels with a pattern, against the plain oracle."""

import pytest
from pysat.formula import CNF
from pysat.solvers import Solver

from chainproof.encodings.at_most import AtMost
from chainproof.encodings.unrolling import enough_width
from chainproof.puzzles.formats.objects import level_from_object
from chainproof.puzzles.level import Level
from chainproof.puzzles.moves import replay
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import run_for
from chainproof.solver.engines.sat import deepen_by_cases
from tests import oracle
from tests.strategies import pattern_levels
from tests.support import make_level, needs_shared, shared_cases


def outcome(level, max_steps=None, memory=2**30, turns=10**6):
    return run_for(deepen_by_cases, Knowledge(Task(level, max_steps, memory)), turns)


def level_of(rules, match="any", **ends):
    return Level(make_level(rules, "", "").rules, match=match, **ends)


def test_with_finitely_many_starts_it_gives_the_oracles_answer():
    for level in pattern_levels(1, 150, finite_starts=True):
        expected, known = oracle.distance(level, 4, 4), outcome(level, 4)
        assert known.settled, level
        if isinstance(expected, int):
            assert len(known.chain.moves) == known.lower_bound == expected, level
            assert oracle.is_solution(level, replay(level, known.chain.moves, known.chain.start))
        else:
            assert known.chain is None, level
            assert not known.unsolvable or not isinstance(oracle.distance(level, 6, 4), int), level


def test_with_starts_of_any_length_no_chain_is_refuted():
    for level in pattern_levels(2, 120):
        expected, known = oracle.distance(level, 2), outcome(level, 2, turns=300)
        if known.chain:
            assert oracle.is_solution(level, replay(level, known.chain.moves, known.chain.start))
        if isinstance(expected, int):
            assert len(known.chain.moves) == known.lower_bound <= expected, level


def test_no_start_beyond_the_width_gives_a_shorter_chain():
    tried = 0
    for level in pattern_levels(3, 600):
        for moves in (0, 1):
            width = enough_width(level, moves)
            if level.start_pattern is not None and width < 5:
                tried += 1
                narrow, wide = (oracle.distance(level, moves, w) for w in (width, 5))
                assert narrow == wide or not isinstance(wide, int), level
    assert tried > 100


@pytest.mark.parametrize("match", ["any", "first"])
def test_a_start_far_longer_than_the_guess_is_found_and_not_refuted(match):
    level = level_of("b→c", match, start_pattern="(a{5})*b", goal_pattern="a(a{7})*c")
    chain = outcome(level).chain
    assert len(chain.moves) == 1
    assert len(chain.start) >= 16


def test_where_only_a_guess_fits_in_memory_it_finds_a_chain_and_proves_no_bound():
    level = level_of("b→c", start_pattern="(a{40})*bb", goal_pattern="(a{41})*cc")
    known = outcome(level, memory=2**26)
    assert (len(known.chain.moves), known.lower_bound) == (2, 0)
    assert known.causes[0].code == "formula-too-large"


def test_a_dead_end_refutes_only_if_every_start_was_tried():
    assert outcome(level_of("a→b", start_pattern="a{1,3}", goal="bbbb")).unsolvable
    assert len(outcome(level_of("a→", start_pattern="(a{9})+", goal="")).chain.moves) == 9


def test_the_exported_formula_has_a_model_exactly_if_a_short_chain_exists():
    for number, level in enumerate(pattern_levels(4, 200, finite_starts=True)):
        moves, formula = number % 4, AtMost(level, number % 4)
        estimate, text = formula.literals_at_most(), "\n".join(formula.dimacs())
        clauses = CNF(from_string=text).clauses
        assert f" {len(clauses)}\n1 0\n" in text
        assert sum(map(len, clauses)) <= estimate
        with Solver(bootstrap_with=clauses) as solver:
            assert solver.solve() == isinstance(oracle.distance(level, moves, 4), int), level


@needs_shared
def test_the_shared_levels_of_up_to_six_moves_are_proved():
    for case in shared_cases("patterns"):
        if (steps := case["expect"].get("steps", 7)) <= 6:
            known = outcome(level_from_object(case))
            assert len(known.chain.moves) == known.lower_bound == steps, case
