"""The checker of hinted proofs, and the kernel's writer of them."""

import random

import pytest

from chainproof.puzzles.checker import lrat
from chainproof.puzzles.checker.base import Meter, Rejected, unpacked
from chainproof.solver.core.budget import OutOfBudget
from chainproof.solver.engines.certified_sat import with_hints
from tests.certifying import meter
from tests.puzzles.checker.test_drat import PIGEONS, has_model, proof_of, text
from tests.support import result_of

SQUARE = [[1, 2], [-1, 2], [1, -2], [-1, -2]]
PROOF = ["5 2 0 1 2 0", "5 d 1 2 0", "6 0 5 3 4 0"]


def accepts(formula, lines):
    try:
        lrat.check_proof(formula, [text(lines)], Meter())
    except Rejected:
        return False
    return True


def hinted(formula, proof):
    packed = result_of(with_hints(formula, [*proof, "0"]))
    return b"".join(unpacked(packed, "it", Meter())).decode().splitlines()


def test_a_proof_is_read_however_it_is_cut_into_pieces():
    whole = text(PROOF)
    for size in range(1, len(whole) + 1):
        pieces = (whole[i : i + size] for i in range(0, len(whole), size))
        lrat.check_proof(SQUARE, pieces, Meter())
    with pytest.raises(Rejected, match="cut short"):
        lrat.check_proof(SQUARE, [whole[:-1]], Meter())


@pytest.mark.parametrize(
    ("lines", "why"),
    [
        ([], "ends before"),
        (PROOF[:2], "ends before"),
        (["5 0 0"], "line 1 .* not a step"),
        (["5 0  0"], "line 1 .* does not follow"),
        (["5 2 0 1 0"], "line 1 .* does not follow"),
        (["5 0 1 2 0"], "line 1 .* does not follow"),
        (["5 0 5 0"], "line 1 .* does not follow"),
        (["4 d 2 0", *PROOF], "line 2 .* does not follow"),
        (["5 2 0 -1 2 0"], "line 1 .* not a step"),
        (["5 -0 0 1 2 0"], "line 1 .* not a step"),
        ([*PROOF, "x"], "line 4 .* not a step"),
    ],
)
def test_a_fault_is_named(lines, why):
    with pytest.raises(Rejected, match=why):
        lrat.check_proof(SQUARE, [text(lines)], Meter())


def test_a_check_stops_when_time_is_up():
    with pytest.raises(OutOfBudget, match="time"):
        lrat.check_proof(SQUARE, [text(PROOF[:1] * 10_000)], meter(0))


def test_an_endless_line_stops_at_the_limit_on_memory():
    with pytest.raises(OutOfBudget, match="memory"):
        lrat.check_proof(SQUARE, iter(lambda: b"1 " * 2**15, None), meter(memory=2**27))


@pytest.mark.compiled
def test_a_lemma_that_nothing_needs_is_trimmed():
    lines = hinted([*PIGEONS, [98, 99], [98, -99]], ["98 0", *proof_of(PIGEONS)])
    assert accepts([*PIGEONS, [98, 99], [98, -99]], lines)
    assert not any(line.split()[1] == "98" for line in lines)


@pytest.mark.parametrize("proof", [[], ["1 0", "-1 0"], ["d 1 2 0", "2 0"]])
@pytest.mark.compiled
def test_a_false_proof_gets_no_hints(proof):
    with pytest.raises(ValueError, match=r"conflict|not implied"):
        hinted(SQUARE[:3], proof)


@pytest.mark.compiled
def test_every_proof_of_the_solver_gets_hints_that_are_accepted():
    rng = random.Random(3)
    for variables in [*range(3, 40), *range(60, 130, 10)]:
        sizes = rng.choices([1, 2, 3, 4], [variables < 20, 1, 60, 3], k=7 * variables)
        formula = [
            [rng.choice([1, -1]) * rng.randint(1, variables) for _ in range(n)] for n in sizes
        ]
        formula += [[variables + 1]] * 2 + [[-1, -2, -3], [1, -2], [2, -3], [3, -1], [1, 2, 3]] * (
            variables < 20
        )
        assert accepts(formula, hinted(formula, proof_of(formula)))
    assert accepts([[1], []], hinted([[1], []], []))


@pytest.mark.compiled
def test_no_mutated_proof_refutes_a_formula_that_has_a_model():
    """Each formula differs in one clause from one without a model, so its proof nearly holds."""
    rng, survived = random.Random(4), 0
    for _ in range(40):
        clauses = []
        while has_model(clauses, 7):
            clauses.append([rng.choice([1, -1]) * v for v in rng.sample(range(1, 8), 3)])
        with_model = [*clauses[:-1], [*clauses[-1], 8]]
        proof = hinted(clauses, proof_of(clauses))
        for _ in range(60):
            lines = [line.split() for line in proof]
            for _ in range(rng.randint(0, 2)):
                line = rng.choice(lines)
                place, word = rng.randrange(len(line)), rng.choice(rng.choice(lines))
                line[place : place + 1] = rng.choice([[], [word], [line[place], word], ["8"]])
                if rng.random() < 0.3 and len(lines) > 1:
                    lines.remove(rng.choice(lines))
            mutant = [" ".join(line) for line in lines]
            assert not accepts(with_model, mutant), (with_model, mutant)
            survived += accepts(clauses, mutant)
    assert survived > 500
