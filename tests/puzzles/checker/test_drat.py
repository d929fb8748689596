import itertools
import random
import signal

import pytest
from pysat.examples.genhard import PHP
from pysat.solvers import Solver

from chainproof.puzzles.checker import drat
from chainproof.puzzles.checker.base import Meter, Rejected
from chainproof.solver.core.budget import OutOfBudget
from tests.certifying import meter

pytestmark = pytest.mark.compiled
PIGEONS = PHP(5).clauses


def text(lines):
    return "".join(line + "\n" for line in lines).encode()


def proof_of(formula):
    with Solver(name="cadical195", with_proof=True, bootstrap_with=formula) as solver:
        assert not solver.solve()
        return solver.get_proof()


def rejection(formula, proof):
    """Why the proof is rejected, if it is."""
    try:
        return drat.check_proof(formula, proof, Meter())
    except Rejected as rejected:
        return str(rejected)


def accepts(formula, proof):
    return rejection(formula, proof) is None


def has_model(formula, variables):
    models = itertools.product(*[(v, -v) for v in range(1, variables + 1)])
    return any(all(set(clause) & set(model) for clause in formula) for model in models)


def test_a_proof_is_accepted_only_whole_and_only_for_its_formula():
    lines = proof_of(PIGEONS)
    assert accepts(PIGEONS, text(lines))
    for formula, proof in [
        (PIGEONS[1:], lines),
        (PIGEONS, lines[: len(lines) // 3]),
        (PIGEONS, ["0"]),
        (PIGEONS, []),
        (PIGEONS, ["x 0", *lines]),
    ]:
        assert not accepts(formula, text(proof))


def test_a_check_stops_when_time_is_up():
    formula = PHP(6).clauses
    with pytest.raises(OutOfBudget, match="time"):
        drat.check_proof(formula, text(proof_of(formula)), meter(0))


def test_it_looks_at_the_meter_and_at_ctrl_c_within_one_long_propagation():
    from chainproof.puzzles.checker import _compiled

    looks = []
    limits = Meter(looks.append)
    clauses = _compiled.ClauseSet(limits)
    for variable in range(1, 100_000):
        clauses.add([-variable, variable + 1])
    looks.clear()
    assert not clauses.implies([-1])
    assert len(looks) >= 2
    limits.reserve = lambda size: signal.raise_signal(signal.SIGINT)
    with pytest.raises(KeyboardInterrupt):
        clauses.implies([-1])


def test_variables_beyond_a_machine_word_are_kept_apart():
    for huge in (2**32, 2**64, 10**90):
        assert accepts(PIGEONS, text([f"{huge + 1} 0", *proof_of(PIGEONS)]))
        assert not accepts([[-1]], text([f"{huge + 1} 0", "0"]))


def test_comments_blank_lines_and_wrapped_clauses_are_read():
    lines = proof_of(PIGEONS)
    assert accepts(PIGEONS, text(["c made by hand", "", *lines, "  c the end", ""]))
    assert accepts(PIGEONS, text(" ".join(lines).split()))
    assert accepts(PIGEONS, " ".join(lines).encode())
    assert accepts(PIGEONS, text(lines).replace(b"\n", b" \r\n"))
    assert not accepts(PIGEONS, text(f"c {line}" for line in lines))


def test_a_definition_of_a_new_variable_is_accepted_as_rat():
    definition = ["99 -1 -2 0", "-99 1 0", "-99 2 0"]
    assert accepts(PIGEONS, text(definition + proof_of(PIGEONS)))
    assert not accepts(PIGEONS, text(["99 0", "-99 0", "0"]))


def test_deleting_a_unit_clause_does_not_let_its_opposite_in():
    assert not accepts([[1]], text(["d 1 0", "-1 0", "0"]))


@pytest.mark.parametrize("line", ["1 2", "1 d 2 0", "-0 0", "d", "1.5 0", "1_0 0"])
def test_a_malformed_line_is_named(line):
    with pytest.raises(Rejected, match="line 2 "):
        drat.check_proof([[1], [-1]], text(["0", line]), Meter())


def test_a_literal_whose_reason_is_deleted_does_not_let_its_opposite_in():
    assert not accepts([[1]], text(["9 -1 0", "d 9 -1 0", "-9 0", "0"]))


def mutated(lines, rng):
    lines = [line.split() for line in lines]
    for _ in range(rng.randint(0, 3)):
        place, other = rng.randrange(len(lines)), rng.choice(lines)
        line, literal = lines[place], str(rng.choice([1, -1]) * rng.randint(1, 12))
        lines[place : place + 1] = rng.choice(
            [
                [],
                [line, other],
                [line, ["d", *(word for word in other if word != "d")]],
                [[*line[:-2], "0"]],
                [[*line[:-2], literal, "0"]],
                [[literal, "0"], line],
                [["99", literal, "0"], ["d", "99", literal, "0"], ["-99", "0"], line],
            ]
        )
        lines.append(["0"])
    return [" ".join(line) for line in lines]


def test_no_mutated_proof_refutes_a_formula_that_has_a_model():
    """Each formula lacks just enough clauses to have a model, so its old proof nearly holds."""
    rng, survived = random.Random(2), 0
    for _ in range(150):
        clauses, with_model = [], []
        while has_model(clauses, 7):
            with_model = list(clauses)
            chosen = rng.sample(range(1, 8), rng.choice([1, *[2] * 4, *[3] * 20]))
            clauses.append([rng.choice([1, -1]) * variable for variable in chosen])
        proof = [*proof_of(clauses), "0"]
        for _ in range(40):
            mutant = text(mutated(proof, rng))
            assert not accepts(with_model, mutant), (with_model, mutant)
            survived += accepts(clauses, mutant)
    assert survived > 1000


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
            if why := rejection(formula, text(lines)):
                if "does not follow" in why:
                    lines.pop()
            else:
                assert not solvable, (formula, lines)
                refuted += 1
                break
    assert refuted > 50
