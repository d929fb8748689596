"""The commands that print levels, in a file format or as a formula."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from chainproof.puzzles.bundled import bundled_levels
from chainproof.puzzles.causes import Cause, counted
from chainproof.puzzles.errors import LevelError, Place, without_errors
from chainproof.puzzles.formats.objects import level_to_object
from chainproof.puzzles.formats.sources import read_source, read_sources
from chainproof.solver.core.budget import Budget
from chainproof.solver.jobs.formulas import FormulaFormat, formula_lines
from . import options
from .output import Exit, complain, finish, print_json, say

_TO = "The format to write: jsonl, json, text, japanese, csv, tsv, sed, noip, advent or xsb."


def levels(as_json: options.AsJson = False) -> None:
    """List the bundled levels: BlockLL, by mirrormouse."""
    for level in bundled_levels():
        if as_json:
            print_json(level_to_object(level))
        else:
            rules = counted(len(level.rules), "rule")
            say(f"{level.name:<12} {rules:>8}  from {level.start} to {level.goal}")


def convert(
    sources: options.Sources,
    to: Annotated[str, Option("--to", metavar="FORMAT", help=_TO)] = "jsonl",
    format: options.Format = None,
) -> None:
    """Print levels in another format."""
    from chainproof.puzzles.formats.writing import write_levels

    code = Exit.OK
    for piece in write_levels(read_sources(sources, format), to):
        if isinstance(piece, LevelError):
            complain(str(piece))
            code = Exit.BAD_INPUT
        else:
            print(piece, end="", flush=True)
    finish([code])


def encode(
    source: options.Source,
    steps: Annotated[int, Option("--steps", min=0, metavar="K", help="The most moves.")],
    format: Annotated[
        FormulaFormat, Option("--format", help="CNF, or SMT-LIB with bit-vectors.")
    ] = FormulaFormat.DIMACS,
    output: Annotated[
        Path | None, Option("--output", metavar="FILE", help="Default: standard output.")
    ] = None,
    max_memory: options.MaxMemory = None,
) -> None:
    """Write the formula for "a chain of at most K moves", for any other solver."""
    entries = list(read_source(source))
    if len(entries) != 1:
        raise LevelError(Cause("not-one-level", count=len(entries)), Place(source))
    lines = formula_lines(
        next(without_errors(entries)), steps, format, Budget(max_memory=max_memory).memory
    )
    if output is None:
        sys.stdout.writelines(line + "\n" for line in lines)
        return
    options.require_distinct([source], [output])
    with output.open("w", encoding="ascii", newline="\n") as file:
        file.writelines(line + "\n" for line in lines)
