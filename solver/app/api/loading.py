"""Levels from text and files, and their formulas for other solvers."""

import operator
import os
from typing import Literal

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, without_errors
from chainproof.puzzles.level import Level


def parse(text: str) -> Level:
    """The one level in `text`, in any format that chainproof reads. Raises LevelError."""
    from chainproof.puzzles.formats.sources import read_text

    if not isinstance(text, str):
        raise TypeError(f"parse() takes a string, not {type(text).__name__}")
    levels = list(without_errors(read_text(text)))
    if len(levels) != 1:
        raise LevelError(Cause("text-not-one-level", count=len(levels)))
    return levels[0]


def load(
    source: str | os.PathLike[str], *, format: str | None = None, encoding: str | None = None
) -> list[Level]:
    """The levels of a file, a folder or a bundled name like `blockll/20`. Raises LevelError.

    `PACK#NAME` gives only the level of that name. The `format` and the `encoding` are detected,
    unless they are given.
    """
    from chainproof.puzzles.formats.decoding import reading_as
    from chainproof.puzzles.formats.sources import read_source

    with reading_as(encoding):
        return list(without_errors(read_source(os.fspath(source), format)))


def encode(
    level: Level,
    *,
    steps: int,
    format: Literal["dimacs", "smt2"] = "dimacs",
    model: str | os.PathLike[str] | None = None,
    encoding: str | None = None,
    max_memory: int | None = None,
) -> str:
    """The formula for "a chain of at most `steps` moves", as the text of a file.

    With `model`, the path of what a solver printed for that formula, the chain in it instead.
    Raises LevelError if the formula would not fit in `max_memory` bytes, or the model is wrong.
    """
    from chainproof.puzzles.formats.decoding import reading_as
    from chainproof.puzzles.notation import format_chain
    from chainproof.solver.core.budget import Budget
    from chainproof.solver.jobs import formulas

    if not isinstance(level, Level):
        raise TypeError("encode() takes a Level: get one from parse() or load()")
    if isinstance(steps, bool) or (steps := operator.index(steps)) < 0:
        raise ValueError(f"steps must be a whole number, 0 or more, not {steps!r}")
    chosen, memory = formulas.FormulaFormat(format), Budget(max_memory=max_memory).memory
    if model is not None:
        with reading_as(encoding):
            found = formulas.read_model(level, steps, os.fspath(model), memory)
        return format_chain(found.chain) + "\n"
    return "".join(f"{line}\n" for line in formulas.formula_lines(level, steps, chosen, memory))
