"""The formula for "a chain of at most K moves" for any other solver, and its model as a chain."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from chainproof.encodings import at_most, bitvectors
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.checker import certified_v1
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.formats.decoding import MAX_BYTES, decode
from chainproof.puzzles.formats.objects import level_to_object
from chainproof.puzzles.formats.origin import Origin
from chainproof.puzzles.formats.sources import open_source
from chainproof.puzzles.level import Level, Move
from chainproof.puzzles.moves import ReplayError, replay
from chainproof.solver.core.result import RESULT_VERSION, Verdict
from chainproof.solver.engines.sat_deepening import BYTES_PER_LITERAL
from . import outside_models


class FormulaFormat(StrEnum):
    DIMACS = "dimacs"
    SMT2 = "smt2"


@dataclass(frozen=True, slots=True)
class ModelChain:
    """A model's chain, replayed. Nothing says that it is the shortest."""

    name: str
    chain: tuple[str, ...]
    moves: tuple[Move, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "verdict": Verdict.SOLVABLE.value,
            "steps": len(self.moves),
            "chain": list(self.chain),
            "moves": [{"rule": move.rule, "position": move.position} for move in self.moves],
            "version": RESULT_VERSION,
        }


class WrongModel(LevelError):
    """It can be read as a model, but it is none of this formula."""


def formula_lines(level: Level, steps: int, format: FormulaFormat, memory: int) -> Iterator[str]:
    """The lines of the file. Raises LevelError at once if it would not fit in `memory` bytes."""
    _require_room(level, steps, format, memory)
    if format is FormulaFormat.SMT2:
        return _smt2(level, steps)
    return (_pattern_dimacs if level.has_patterns else _dimacs)(level, steps)


def read_model(level: Level, steps: int, source: str, memory: int) -> ModelChain:
    """The chain in the file of what a solver printed for either formula. Raises LevelError."""
    file = Origin.of_source(source).file
    with open_source(source) as stream:
        text = decode(stream.read(MAX_BYTES + 1), file)
    outside_models.require_satisfiable(text, file)
    values, true = outside_models.smt_values(text), outside_models.true_variables(text)
    if not values and not true:
        raise LevelError(Cause("no-model"), Place(file), level.name)
    _require_room(level, steps, FormulaFormat.SMT2 if values else FormulaFormat.DIMACS, memory)
    try:
        if values:
            moves, start = _smt_moves(level, steps, values)
        else:
            moves, start = (_pattern_moves if level.has_patterns else _cnf_moves)(
                level, steps, true
            )
        return ModelChain(level.name, tuple(replay(level, moves, start)), tuple(moves))
    except ReplayError as error:
        cause = Cause("wrong-model", name=level.name, detail=str(error))
        raise WrongModel(cause, Place(file), level.name) from None


def _cnf_moves(level: Level, steps: int, true: set[int]) -> tuple[list[Move], None]:
    formula = certified_v1.Formula(level, steps)
    _require_model(formula.clauses(), true)
    return formula.moves(true), None


def _pattern_moves(level: Level, steps: int, true: set[int]) -> tuple[list[Move], str | None]:
    exported = at_most.AtMost(level, steps)
    clauses = (line.split()[:-1] for line in exported.dimacs() if line[0] not in "cp")
    _require_model((map(int, clause) for clause in clauses), true)
    formula = exported.formula
    model = {v if v in true else -v for v in range(1, formula.clauses.last_variable + 1)}
    moves, start = formula.decode(model), formula.decode_start(model)
    return [move for move in moves if move.rule < len(level.rules)], start  # Others are idle.


def _require_model(clauses: Iterable[Iterable[int]], true: set[int]) -> None:
    """A variable that the solver left out may have any value, and so counts as false."""
    for number, clause in enumerate(clauses, start=1):
        if not any((abs(literal) in true) == (literal > 0) for literal in clause):
            raise ReplayError(f"clause {number} is false in it")


def _smt_moves(level: Level, steps: int, values: dict[str, int]) -> tuple[list[Move], str | None]:
    model = defaultdict(int, values)  # A solver may leave out what it did not need.
    start = None if level.start_pattern is None else bitvectors.read_start(level, model)
    moves = bitvectors.read_moves(level, steps, model)
    if len(moves) > steps:
        raise ReplayError("a move uses several rules")
    return moves, start


def _require_room(level: Level, steps: int, format: FormulaFormat, memory: int) -> None:
    if format is FormulaFormat.SMT2:
        size = bitvectors.memory_needed(level, steps)
    elif level.has_patterns:
        size = at_most.AtMost(level, steps).literals_at_most() * BYTES_PER_LITERAL
    else:
        size = certified_v1.memory_needed(level, steps)
    if size > memory:
        raise LevelError(Cause("formula-over-budget", name=level.name, steps=steps, limit=memory))


def _header(comment: str, encoding: str, level: Level, steps: int) -> Iterator[str]:
    yield f"{comment} chainproof encoding {encoding}"
    yield f"{comment} satisfiable exactly if the level has a chain of at most {steps} moves"
    yield f"{comment} level {json.dumps(level_to_object(level))}"  # ASCII, on one line.


def _pattern_dimacs(level: Level, steps: int) -> Iterator[str]:
    yield from _header("c", at_most.NAME, level, steps)
    yield from at_most.AtMost(level, steps).dimacs()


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
    yield "(set-option :produce-models true)"
    yield "(set-logic QF_BV)"
    yield from bitvectors.formula(level, steps)
    yield "(check-sat)"
