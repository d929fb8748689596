"""The formula for "a chain of at most K moves", as a file for any other solver."""

import json
from collections.abc import Iterator
from enum import StrEnum

from chainproof.encodings import bitvectors
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.checker import certified_v1
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.objects import level_to_object
from chainproof.puzzles.level import Level


class FormulaFormat(StrEnum):
    DIMACS = "dimacs"
    SMT2 = "smt2"


def formula_lines(level: Level, steps: int, format: FormulaFormat, memory: int) -> Iterator[str]:
    """The lines of the file. Raises LevelError at once if it would not fit in `memory` bytes."""
    if format is FormulaFormat.DIMACS:
        size, lines = certified_v1.memory_needed(level, steps), _dimacs
    else:
        size, lines = bitvectors.memory_needed(level, steps), _smt2
    if size > memory:
        raise LevelError(Cause("formula-over-budget", name=level.name, steps=steps, limit=memory))
    return lines(level, steps)


def _header(comment: str, encoding: str, level: Level, steps: int) -> Iterator[str]:
    yield f"{comment} chainproof encoding {encoding}"
    yield f"{comment} satisfiable exactly if the level has a chain of at most {steps} moves"
    yield f"{comment} level {json.dumps(level_to_object(level))}"  # ASCII, on one line.


def _dimacs(level: Level, steps: int) -> Iterator[str]:
    formula = certified_v1.Formula(level, steps)
    yield from _header("c", certified_v1.NAME, level, steps)
    for time, step in enumerate(formula.steps, start=1):
        uses = (f"{rule}={used}" for rule, used in zip(formula.numbers, step.uses, strict=False))
        yield " ".join([f"c move {time} rules", *uses, f"positions {step.at[0]}..{step.at[-1]}"])
    count = sum(1 for _ in formula.clauses())  # Building them twice saves holding them.
    yield f"p cnf {formula.variables} {count}"
    for clause in formula.clauses():
        yield " ".join(map(str, [*clause, 0]))


def _smt2(level: Level, steps: int) -> Iterator[str]:
    yield from _header(";", bitvectors.NAME, level, steps)
    yield "; useT_R: move T uses rule R. atT: its one set bit is the position of that move."
    yield "(set-logic QF_BV)"
    yield from bitvectors.formula(level, steps)
    yield "(check-sat)"
