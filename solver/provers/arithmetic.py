"""Calls to Z3 on counting programs, each short and with a repeatable budget."""

from collections.abc import Callable, Generator
from fractions import Fraction
from math import gcd, lcm

import z3

from chainproof.encodings.rule_counts import Program, uses_formula, weights_formula
from chainproof.solver.findings import Evidence

# Z3's resource units: about 10 ms, and then about 100 ms.
_EFFORTS = (60_000, 600_000)

Values = dict[str, Fraction]


class TooHard(Exception):
    """The budget of one call, or of one proof, ran out."""


def solve_uses(program: Program, sort: str) -> Generator[None, None, list[Fraction] | None]:
    """Numbers of uses that solve the program, or None if there are none."""
    values = yield from _solve(z3.SimpleSolver, uses_formula(program, sort))
    if values is None:
        return None
    return [values.get(f"x{index}", Fraction()) for index in range(len(program.unknowns))]


def solve_weights(program: Program) -> Generator[None, None, Evidence]:
    """Whole weights and prices that refute a program which has no solution in fractions."""
    values = yield from _solve(z3.Optimize, weights_formula(program))
    assert values is not None, "by Farkas's lemma, the program or its dual has a solution"
    scale = Fraction(
        lcm(*(value.denominator for value in values.values())),
        gcd(*(value.numerator for value in values.values())),
    )

    def whole(name: str) -> int:
        return int(values.get(name, 0) * scale)

    weights = {f: whole(f"up{i}") - whole(f"down{i}") for i, f in enumerate(program.features)}
    prices = {cap.name: whole(f"price{place}") for place, cap in enumerate(program.caps)}
    return {"weights": without_zeros(weights), "prices": without_zeros(prices)}


def without_zeros(numbers: dict[str, int]) -> dict[str, int]:
    return {name: number for name, number in numbers.items() if number}


def _solve(
    new_solver: Callable[..., z3.Solver | z3.Optimize], formula: str
) -> Generator[None, None, Values | None]:
    context = z3.Context()  # A shared one would leak earlier declarations into this model.
    for effort in _EFFORTS:
        yield None
        solver = new_solver(ctx=context)
        solver.set("rlimit", effort)
        solver.from_string(formula)
        answer = solver.check()
        if answer == z3.unsat:
            return None
        if answer == z3.sat:
            return _read(solver.model())
    raise TooHard


def _read(model: z3.ModelRef) -> Values:
    return {variable.name(): Fraction(model[variable].as_string()) for variable in model.decls()}
