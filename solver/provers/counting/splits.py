"""A checkable proof that a counting program has no solution in whole numbers.

If fractions cannot solve it either, weights show that. Otherwise some sum of unknowns, which would
have to be whole, is a fraction in the solution at hand. Splitting there excludes that solution.
"""

from collections.abc import Callable, Generator, Iterable, Iterator
from fractions import Fraction
from math import floor, gcd, lcm

import z3

from chainproof.encodings.rule_counts import Cap, Program, uses_formula, weights_formula
from chainproof.solver.core.findings import Evidence
from .remainders import remainders

# Z3's resource units: about 10 ms, and then about 100 ms.
_EFFORTS = (60_000, 600_000)
_EFFORTS_FOR_WEIGHTS = (*_EFFORTS, 3_000_000)  # These are known to exist, and so worth more.

Values = dict[str, Fraction]
_MOST_SPLITS = 60
_LARGEST_FACTOR = 10**6
_LARGEST_MATRIX = 40_000

Proof = Generator[None, None, Evidence]


class TooHard(Exception):
    """The budget of one call, or of one proof, ran out."""


def solve_uses(program: Program, sort: str) -> Generator[None, None, list[Fraction] | None]:
    """Numbers of uses that solve the program, or None if there are none."""
    values = yield from _solve(z3.SimpleSolver, uses_formula(program, sort))
    if values is None:
        return None
    return [values.get(f"x{index}", Fraction()) for index in range(len(program.unknowns))]


def least_uses(program: Program, unknowns: Iterable[int]) -> Generator[None, None, Fraction | None]:
    """The least sum of some unknowns, if fractions are allowed; None if there is no solution."""
    names = [f"x{index}" for index in unknowns]
    formula = f"{uses_formula(program, 'Real')}\n(minimize (+ 0 {' '.join(names)}))"
    values = yield from _solve(z3.Optimize, formula)
    return None if values is None else Fraction(sum(values.get(name, 0) for name in names))


def solve_weights(program: Program) -> Generator[None, None, Evidence]:
    """Whole weights and prices that refute a program which has no solution in fractions."""
    values = yield from _solve(z3.Optimize, weights_formula(program), _EFFORTS_FOR_WEIGHTS)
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
    new_solver: Callable[..., z3.Solver | z3.Optimize],
    formula: str,
    efforts: tuple[int, ...] = _EFFORTS,
) -> Generator[None, None, Values | None]:
    context = z3.Context()  # A shared one would leak earlier declarations into this model.
    for effort in efforts:
        yield None
        solver = new_solver(ctx=context)
        solver.set("rlimit", effort)
        solver.from_string(formula)
        answer = solver.check()
        if answer == z3.unsat:
            return None
        if answer == z3.sat:
            return values_of(solver.model())
    raise TooHard


def values_of(model: z3.ModelRef) -> Values:
    return {variable.name(): Fraction(model[variable].as_string()) for variable in model.decls()}


def refute(program: Program) -> Proof:
    """The tree for a program that is known to have no whole solution. May raise TooHard."""
    features = program.features
    if len(features) * len(program.unknowns) <= _LARGEST_MATRIX:
        columns = [[unknown.effect.get(f, 0) for f in features] for unknown in program.unknowns]
        found = remainders(columns, [program.needed.get(f, 0) for f in features])
        if simplest := min(found, key=lambda pair: (pair[1], sum(pair[0])), default=None):
            weights = without_zeros(dict(zip(features, simplest[0], strict=True)))
            return {"weights": weights, "modulus": simplest[1]}
    return (yield from _branch(program, 0, iter(range(_MOST_SPLITS))))


def _branch(program: Program, depth: int, allowance: Iterator[int]) -> Proof:
    uses = yield from solve_uses(program, "Real")
    if uses is None:
        return (yield from solve_weights(program))
    if next(allowance, None) is None:
        raise TooHard
    # Splitting on single unknowns may go on for ever along a line that misses all whole points.
    factors = (depth % 2 == 0 and _across_face(program, uses)) or _one_unknown(program, uses)
    at = floor(sum(factor * uses[index] for index, factor in factors.items()))
    negated = {index: -factor for index, factor in factors.items()}
    terms = [[kind, f] for index, f in factors.items() for kind in program.unknowns[index].kinds]
    node: Evidence = {"split": terms, "at": at}
    for side, form, bound in ("low", factors, at), ("high", negated, -at - 1):
        narrowed = program.capped(Cap(f"split {depth}", form, bound))
        node[side] = yield from _branch(narrowed, depth + 1, allowance)
    return node


def _one_unknown(program: Program, uses: list[Fraction]) -> dict[int, int]:
    """An unknown that is a fraction, if possible one that a limit keeps small."""
    fractional = [index for index, value in enumerate(uses) if value.denominator > 1]
    limited = (i for i in fractional if any(i in cap.factors for cap in program.caps))
    return {next(limited, fractional[0]): 1}


def _across_face(program: Program, uses: list[Fraction]) -> dict[int, int] | None:
    """A sum that is one and the same fraction wherever the same caps are tight ("cuts from proofs",
    by Dillig, Dillig and Aiken)."""
    tight = [c for c in program.caps if sum(f * uses[i] for i, f in c.factors.items()) == c.bound]
    features = program.features
    if (len(features) + len(tight)) * len(uses) > _LARGEST_MATRIX:
        return None
    columns = [
        [unknown.effect.get(f, 0) for f in features] + [cap.factors.get(i, 0) for cap in tight]
        for i, unknown in enumerate(program.unknowns)
    ]
    target = [program.needed.get(f, 0) for f in features] + [cap.bound for cap in tight]
    used = [column for column, value in zip(columns, uses, strict=True) if value]
    for weights, modulus in remainders(used, target):
        sums = (sum(map(int.__mul__, weights, column)) // modulus for column in columns)
        factors = {index: factor for index, factor in enumerate(sums) if factor}
        if max(map(abs, factors.values()), default=0) <= _LARGEST_FACTOR:
            return factors
    return None
