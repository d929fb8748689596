"""A checkable proof that a counting program has no solution in whole numbers.

If fractions cannot solve it either, weights show that. Otherwise some sum of unknowns, which would
have to be whole, is a fraction in the solution at hand. Splitting there excludes that solution.
"""

from collections.abc import Generator, Iterator
from fractions import Fraction
from math import floor

from chainproof.encodings.rule_counts import Cap, Program
from chainproof.solver.findings import Evidence
from chainproof.solver.provers.arithmetic import TooHard, solve_uses, solve_weights, without_zeros
from chainproof.solver.provers.remainders import remainders

_MOST_SPLITS = 60
_LARGEST_FACTOR = 10**6
_LARGEST_MATRIX = 40_000

Proof = Generator[None, None, Evidence]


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
