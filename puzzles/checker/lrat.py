"""Checks an LRAT proof, in text form, that a formula has no model. Its hints spare all search.

The formula's clauses are numbered from 1. A line `NUMBER LITERALS 0 HINTS 0` adds a clause. Suppose
that all its literals are false. Each hint names a clause with just one literal that is not yet
false, which must then be true; the last names a clause that is false as a whole. So no model makes
the new clause false, and once the empty clause is added, there is no model.

A line `NUMBER d NUMBERS 0` forgets clauses, which is always safe. RAT steps are not read.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse

from .base import Meter, Rejected

_Clauses = dict[bytes, tuple[int, ...]]  # By their numbers, as written.
_NUMBER = rb"[1-9][0-9]{0,17}+ "
_ADDITION = re.compile(rb"(%b)((?>-?%b)*+)0 ([0-9 ]*) 0" % (_NUMBER, _NUMBER)).fullmatch
_DELETION = re.compile(rb"[0-9]++ d ([0-9 ]*)(?<= )0").fullmatch
_LONG_LINE, _BYTES_PER_CHARACTER = 2**16, 50
_HINTS_PER_TICK = 256


def check_proof(formula: Iterable[Sequence[int]], proof: Iterable[bytes], meter: Meter) -> None:
    """Return only if `proof`, which comes in pieces, refutes `formula`."""
    clauses: _Clauses = {}
    for number, clause in enumerate(formula, start=1):
        meter.tick(1 + len(clause))
        clauses[b"%d" % number] = tuple(set(clause))
    refuted = False
    for place, line in enumerate(_lines(proof, meter), start=1):
        meter.tick(1 + len(line) // 8)
        if found := _ADDITION(line):
            literals = set(map(int, found[2].split()))
            refuted |= not literals
            clause = tuple(literals)
            if not _hints_refute(literals, found[3].split(), clauses, meter):
                raise Rejected(f"line {place} of the proof does not follow from its hints")
            clauses[found[1].rstrip()] = clause
        elif found := _DELETION(line):
            for name in found[1].split():
                clauses.pop(name, None)
        else:
            raise Rejected(f"line {place} of the proof is not a step")
    if not refuted:
        raise Rejected("the proof ends before it reaches a contradiction")


def _hints_refute(false: set[int], hints: list[bytes], clauses: _Clauses, meter: Meter) -> bool:
    is_false = false.__contains__
    try:
        *units, conflict = map(clauses.__getitem__, hints)
        for first in range(0, len(units), _HINTS_PER_TICK):
            some = units[first : first + _HINTS_PER_TICK]
            meter.tick(sum(map(len, some)) // 16)
            for clause in some:
                (last,) = filterfalse(is_false, clause)
                false.add(-last)
    except (KeyError, ValueError):  # No such clause, or not just one literal.
        return False
    return false.issuperset(conflict)


def _lines(pieces: Iterable[bytes], meter: Meter) -> Iterator[bytes]:
    begun = bytearray()
    for piece in pieces:
        *whole, rest = piece.split(b"\n")
        if whole:
            yield bytes(begun) + whole[0]
            yield from whole[1:]
            begun.clear()
        begun += rest
        if len(begun) > _LONG_LINE:
            meter.reserve(_BYTES_PER_CHARACTER * len(begun))
    if begun:
        raise Rejected("the last line of the proof is cut short")
