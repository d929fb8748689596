import itertools
import random

import psutil
import pytest
from pysat.examples.genhard import PHP
from pysat.solvers import Solver

from chainproof.puzzles.checker import drat
from chainproof.puzzles.checker.base import Limits, Rejected, Unfinished
from chainproof.solver.portfolio import native

needs_native = pytest.mark.skipif(not native.installed(), reason="the native extra is missing")
each_checker = pytest.mark.parametrize(
    "checker",
    [pytest.param(drat, id="python"), pytest.param(native, id="native", marks=needs_native)],
)
PIGEONS = PHP(5).clauses


def text(lines):
    return "".join(line + "\n" for line in lines).encode()


def proof_of(formula):
    with Solver(name="cadical195", with_proof=True, bootstrap_with=formula) as solver:
        assert not solver.solve()
        return solver.get_proof()


def accepts(formula, proof):
    try:
        drat.check_proof(formula, proof, Limits())
    except Rejected:
        return False
    return True


def has_model(formula, variables):
    models = itertools.product(*[(v, -v) for v in range(1, variables + 1)])
    return any(all(set(clause) & set(model) for clause in formula) for model in models)


@each_checker
def test_a_proof_is_accepted_only_whole_and_only_for_its_formula(checker):
    lines = proof_of(PIGEONS)
    checker.check_proof(PIGEONS, text(lines), Limits())
    for formula, proof in [
        (PIGEONS[1:], lines),
        (PIGEONS, lines[: len(lines) // 3]),
        (PIGEONS, ["0"]),
        (PIGEONS, []),
        (PIGEONS, ["x 0", *lines]),
    ]:
        with pytest.raises(Rejected) as rejection:
            checker.check_proof(formula, text(proof), Limits())
        assert rejection.type is Rejected


@each_checker
def test_a_check_stops_when_time_is_up_and_leaves_no_process(checker):
    before = set(psutil.Process().children())
    with pytest.raises(Unfinished, match="time"):
        checker.check_proof(PIGEONS, text(proof_of(PIGEONS)), Limits(0))
    assert set(psutil.Process().children()) <= before


@needs_native
def test_the_native_checker_keeps_the_memory_limit():
    with pytest.raises(Unfinished, match="memory"):
        native.check_proof(PIGEONS, text(proof_of(PIGEONS)), Limits(memory=2**20))


def test_a_definition_of_a_new_variable_is_accepted_as_rat():
    definition = ["99 -1 -2 0", "-99 1 0", "-99 2 0"]
    assert accepts(PIGEONS, text(definition + proof_of(PIGEONS)))
    assert not accepts(PIGEONS, text(["99 0", "-99 0", "0"]))


def test_deleting_a_unit_clause_does_not_let_its_opposite_in():
    assert not accepts([[1]], text(["d 1 0", "-1 0", "0"]))


@pytest.mark.parametrize("line", ["1 2", "1 0 2 0", "", "d", "1.5 0"])
def test_a_malformed_line_is_named(line):
    with pytest.raises(Rejected, match="line 2 "):
        drat.check_proof([[1], [-1]], text(["0", line]), Limits())


def test_random_proofs_refute_only_formulas_without_a_model():
    rng = random.Random(1)

    def clause(size, variables=5):
        return [rng.choice([1, -1]) * rng.randint(1, variables) for _ in range(size)]

    refuted = 0
    for _ in range(400):
        formula = [clause(rng.choice([1, 2, 2, 3, 3, 3, 3, 4])) for _ in range(rng.randint(4, 22))]
        solvable = has_model(formula, 5)
        assert solvable or accepts(formula, text(proof_of(formula)))
        # Keep each random line that the checker lets through, so that wrong ones would pile up.
        lines = []
        for _ in range(25):
            deletes = rng.random() < 0.25
            literals = rng.choice(formula) if deletes else clause(rng.randint(1, 2), 6)
            lines.append("d " * deletes + " ".join(map(str, [*literals, 0])))
            try:
                drat.check_proof(formula, text(lines), Limits())
            except Rejected as rejection:
                if "does not follow" in str(rejection):
                    lines.pop()
            else:
                assert not solvable, (formula, lines)
                refuted += 1
                break
    assert refuted > 50
