"""The frozen CNF, the bit-vector formula, and the command that writes them."""

import hashlib
from dataclasses import replace

import pytest
import z3
from hypothesis import given, settings
from hypothesis import strategies as st
from pysat.formula import CNF
from pysat.solvers import Solver

from chainproof.encodings import bitvectors
from chainproof.puzzles.checker import certified_v1
from chainproof.puzzles.formats.objects import level_to_line
from chainproof.puzzles.moves import replay
from tests import oracle, strategies
from tests.certifying import FOUR_MOVES
from tests.support import make_level, run

EVERY_KIND = make_level("ab→c[2], c→, →ba[1], cc→aaa, ⇔[1], a⇔c, b⇔b, a→b[0]", "abcab", "ca")
MANY_LETTERS = make_level(", ".join(f"{x}→{x}a" for x in "abcdefghijklmn"), "nb", "naba")
FROZEN = "97c39c220e1f6018fc9c6646c142f496f58eaa5992aad7d236bc5e58535087a7"


def cnf_chain(level, steps):
    formula = certified_v1.Formula(level, steps)
    with Solver(name="cadical195", bootstrap_with=formula.clauses()) as solver:
        return formula.moves(set(solver.get_model())) if solver.solve() else None


def smt_is_satisfiable(text):
    solver = z3.SolverFor("QF_FD")
    solver.from_string(text)
    answer = solver.check()
    assert answer != z3.unknown
    return answer == z3.sat


def has_chain(level, steps):
    return oracle.distance(level, steps) not in (oracle.OPEN, oracle.UNSOLVABLE)


def test_the_certified_encoding_never_changes():
    """Stored proofs depend on it. If this fails, undo the change, and add a new encoding."""
    digest = hashlib.sha256()
    for level in (EVERY_KIND, replace(EVERY_KIND, match="first"), MANY_LETTERS, FOUR_MOVES):
        for steps in (0, 1, 4):
            digest.update(repr(list(certified_v1.Formula(level, steps).clauses())).encode())
    assert digest.hexdigest() == FROZEN


@settings(max_examples=500)
@given(strategies.any_levels(), st.integers(0, 5))
def test_the_cnf_has_a_model_exactly_if_a_short_chain_exists(level, steps):
    moves = cnf_chain(level, steps)
    assert (moves is not None) == has_chain(level, steps)
    if moves is not None:
        assert len(moves) <= steps
        assert oracle.is_solution(level, replay(level, moves))
    count = sum(1 for _ in certified_v1.Formula(level, steps).clauses())
    assert count <= certified_v1.most_clauses(level, steps)


@settings(max_examples=250)
@given(strategies.any_levels(), st.integers(0, 5))
def test_the_smt_formula_has_a_model_exactly_if_a_short_chain_exists(level, steps):
    text = "\n".join(bitvectors.formula(level, steps))
    assert smt_is_satisfiable(text) == has_chain(level, steps)


@settings(max_examples=300)
@given(strategies.levels(), st.data())
def test_no_chain_is_wider_than_either_encoding_allows(level, data):
    states = [oracle.first_state(level)]
    while len(states) < 7 and (options := list(oracle.next_states(level, states[-1]))):
        states.append(data.draw(st.sampled_from(options)))
    states += states[-1:] * data.draw(st.integers(0, 2))
    level, steps = replace(level, goal=states[-1][0]), len(states) - 1
    for time, (string, _) in enumerate(states):
        assert len(string) <= certified_v1.width(level, time, steps - time)
        assert len(string) <= bitvectors.longest_strings(level, steps)[time]


@pytest.mark.parametrize(
    ("level", "lengths"),
    [
        (make_level("a→b, b→c, c→d, a→d", "a", "d"), {1, 2, 3}),
        (make_level("→a", "", ""), {0, 1, 2, 3}),
        (make_level("⇔", "", ""), {0, 1, 2, 3}),
        (make_level("a→b[0]", "a", "b"), set()),
        (make_level("a→bbbbbb, bbbbbb→c", "a", "c"), {2, 3}),
        (MANY_LETTERS, {2, 3}),
    ],
)
def test_both_formulas_mean_at_most_and_not_exactly(level, lengths):
    for steps in range(4):
        assert (cnf_chain(level, steps) is not None) == (steps in lengths)
        text = "\n".join(bitvectors.formula(level, steps))
        assert smt_is_satisfiable(text) == (steps in lengths)


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "level.jsonl"
    path.write_text(level_to_line(replace(FOUR_MOVES, name="x\n(assert false)\n0")), "utf-8")
    return path


@pytest.mark.parametrize("steps", [0, 3, 4])
def test_encode_writes_files_that_other_solvers_read(source, tmp_path, steps):
    dimacs = run("encode", source, "--steps", steps, "--format", "dimacs").stdout
    assert dimacs.startswith("c chainproof encoding certified-v1\n")
    cnf = CNF(from_string=dimacs)
    assert f"\np cnf {cnf.nv} {len(cnf.clauses)}\n" in dimacs
    with Solver(bootstrap_with=cnf.clauses) as solver:
        assert solver.solve() == (steps == 4)
    run("encode", source, "--steps", steps, "--format", "smt2", "--output", tmp_path / "f.smt2")
    smt2 = (tmp_path / "f.smt2").read_text()
    assert smt2.startswith("; chainproof encoding bitvectors-v1\n")
    assert smt_is_satisfiable(smt2) == (steps == 4)


@pytest.mark.parametrize("format", ["dimacs", "smt2"])
def test_encode_refuses_a_formula_too_large_and_keeps_the_old_file(source, tmp_path, format):
    old = tmp_path / "old"
    old.write_text("kept")
    finished = run("encode", source, "--steps", 10**30, "--format", format, "--output", old)
    assert (finished.returncode, old.read_text()) == (2, "kept")
    assert "would not fit" in finished.stderr


def test_encode_does_not_overwrite_the_level(source):
    before = source.read_bytes()
    assert run("encode", source, "--steps", 1, "--output", source).returncode == 2
    assert source.read_bytes() == before
