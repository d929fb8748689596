"""Checks a DRAT proof, in text form, that a formula has no model.

A step adds a clause or, after "d", deletes one. An added clause must keep a satisfiable formula
satisfiable: either unit propagation refutes its negation (RUP), or that holds for each of its
resolvents on its first literal (RAT). Deleting is always safe. Literals that propagation has fixed
stay fixed, as unit clauses, which the formula implied at the time. The proof must end in conflict.

A step ends at its 0, wherever the lines break. Lines that begin with "c" are comments.
drat.hpp is the compiled twin of `ClauseSet`.
"""

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from . import _compiled
from .base import Meter, Rejected

Clause = list[int]  # The first two literals are watched. A deleted clause is emptied.
_LITERAL = re.compile(rb"-?[1-9][0-9]{0,99}").fullmatch
_WHOLE_STEP = re.compile(rb"(d )?((?>-?[1-9][0-9]{0,99}+ )*+)0\n").fullmatch


def check_proof(formula: Iterable[Sequence[int]], proof: bytes, meter: Meter) -> None:
    """Return only if `proof` refutes `formula`."""
    clauses = ClauseSet(meter) if meter.pure else _compiled.ClauseSet(meter)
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


class ClauseSet:
    """The current formula, with all that unit propagation derives from it."""

    def __init__(self, meter: Meter) -> None:
        self.meter = meter
        self.refuted = False
        self.true: set[int] = set()
        self.watchers: defaultdict[int, list[Clause]] = defaultdict(list)
        self.copies: defaultdict[tuple[int, ...], list[Clause]] = defaultdict(list)

    def add(self, literals: Sequence[int]) -> None:
        self.meter.tick(4 + len(literals))
        key = tuple(sorted(set(literals)))
        clause = sorted(key, key=lambda literal: -literal in self.true)  # False ones last.
        self.copies[key].append(clause)
        if not clause or -clause[0] in self.true:
            self.refuted = True
        elif len(clause) == 1 or -clause[1] in self.true:
            self.refuted |= self._conflicts(clause[:1], [])
        else:
            self.watchers[clause[0]].append(clause)
            self.watchers[clause[1]].append(clause)

    def delete(self, literals: Sequence[int]) -> None:
        key = tuple(sorted(set(literals)))
        if key in self.copies:
            self.copies[key].pop().clear()
            if not self.copies[key]:
                del self.copies[key]

    def implies(self, literals: Sequence[int]) -> bool:
        trail: list[int] = []
        conflict = self._conflicts([-literal for literal in literals], trail)
        self.true.difference_update(trail)
        return conflict

    def resolvents_are_implied(self, literals: list[int]) -> bool:
        # A fixed opposite is a unit clause, whose resolvent is the clause that has just failed.
        if not literals or (opposite := -literals[0]) in self.true:
            return False
        self.meter.tick(len(self.copies))
        return all(
            self.implies(literals + [literal for literal in other if literal != opposite])
            for other in self.copies
            if opposite in other
        )

    def _conflicts(self, assumed: list[int], trail: list[int]) -> bool:
        """Make `assumed` true and propagate. `trail` receives each literal that became true."""
        true, watchers = self.true, self.watchers
        self.meter.tick(len(assumed))
        for literal in assumed:
            if -literal in true:
                return True
            if literal not in true:
                true.add(literal)
                trail.append(literal)
        for literal in trail:  # It grows on the way.
            false = -literal
            waiting = iter(watchers[false])
            self.meter.tick(1 + len(watchers[false]))
            kept = watchers[false] = []
            for clause in waiting:
                if not clause:
                    continue
                other = clause[1] if clause[0] == false else clause[0]
                if other in true:
                    kept.append(clause)
                    continue
                for index in range(2, len(clause)):
                    spare = clause[index]
                    if -spare not in true:
                        clause[0], clause[1], clause[index] = other, spare, false
                        watchers[spare].append(clause)
                        break
                else:
                    kept.append(clause)
                    if -other in true:
                        kept.extend(waiting)
                        return True
                    true.add(other)
                    trail.append(other)
        return False
