"""Checks a DRAT proof, in text form, that a formula has no model.

A step adds a clause or, after "d", deletes one. An added clause must keep a satisfiable formula
satisfiable: either unit propagation refutes its negation (RUP), or that holds for each of its
resolvents on its first literal (RAT). Deleting is always safe. Literals that propagation has fixed
stay fixed, as unit clauses, which the formula implied at the time. The proof must end in conflict.

A step ends at its 0, wherever the lines break. Lines that begin with "c" are comments.
drat.hpp holds the clauses, and propagates.
"""

import io
import re
from collections.abc import Iterable, Iterator, Sequence

from . import _compiled
from .base import Meter, Rejected

_LITERAL = re.compile(rb"-?[1-9][0-9]{0,99}").fullmatch
_WHOLE_STEP = re.compile(rb"(d )?((?>-?[1-9][0-9]{0,99}+ )*+)0\n").fullmatch


def check_proof(formula: Iterable[Sequence[int]], proof: bytes, meter: Meter) -> None:
    """Return only if `proof` refutes `formula`."""
    clauses = _compiled.ClauseSet(meter)
    for clause in formula:
        clauses.add(clause)
    for line, deletes, literals in _read_steps(proof, meter):
        if clauses.refuted:
            continue
        if deletes:
            clauses.delete(literals)
        elif clauses.implies(literals) or clauses.resolvents_are_implied(literals):
            clauses.add(literals)
        else:
            raise Rejected(f"line {line} of the proof does not follow from the formula")
    if not clauses.refuted:
        raise Rejected("the proof ends before it reaches a contradiction")


def _read_steps(proof: bytes, meter: Meter) -> Iterator[tuple[int, bool, list[int]]]:
    """Each step with the line on which it ends, and whether it deletes."""
    deletes, literals, number = False, list[int](), 0
    for number, line in enumerate(io.BytesIO(proof), start=1):
        meter.tick(len(line))
        if len(line) > 2**16:
            meter.reserve(50 * len(line))
        if not deletes and not literals and (step := _WHOLE_STEP(line)):  # The usual line.
            yield number, bool(step[1]), list(map(int, step[2].split()))
            continue
        for word in () if line.lstrip().startswith(b"c") else line.split():
            if word == b"0":
                yield number, deletes, literals
                deletes, literals = False, []
            elif word == b"d" and not deletes and not literals:
                deletes = True
            elif _LITERAL(word):
                literals.append(int(word))
            else:
                raise Rejected(f"line {number} of the proof is not a clause")
    if deletes or literals:
        raise Rejected(f"line {number} of the proof is cut short")
