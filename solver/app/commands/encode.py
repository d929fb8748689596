"""`chainproof encode`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from chainproof.commands import options
from chainproof.puzzles.errors import LevelError, Place
from chainproof.solver.core.budget import Budget
from chainproof.solver.jobs.formulas import FormulaFormat, formula_lines


def command(
    source: options.Source,
    steps: Annotated[int, typer.Option("--steps", min=0, metavar="K", help="The most moves.")],
    format: Annotated[
        FormulaFormat, typer.Option("--format", help="CNF, or SMT-LIB with bit-vectors.")
    ] = FormulaFormat.DIMACS,
    output: Annotated[
        Path | None, typer.Option("--output", metavar="FILE", help="Default: standard output.")
    ] = None,
    max_memory: options.MaxMemory = None,
) -> None:
    """Write the formula for "a chain of at most K moves", for any other solver."""
    level = options.read_one_level(source, None)
    lines = formula_lines(level, steps, format, Budget(max_memory=max_memory).memory)
    if output is None:
        sys.stdout.writelines(line + "\n" for line in lines)
        return
    if output.exists() and Path(source).exists() and output.samefile(source):
        raise LevelError("is the level itself. Name another --output.", Place(str(output)))
    with output.open("w", encoding="ascii", newline="\n") as file:
        file.writelines(line + "\n" for line in lines)
