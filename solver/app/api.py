"""The functions of the public API."""

import os
from typing import Literal

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, without_errors
from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.result import Result
from chainproof.solver.core.technique import Engine


def parse(text: str) -> Level:
    """The one level in `text`, in any format that chainproof reads. Raises LevelError."""
    from chainproof.puzzles.formats.sources import read_text

    levels = list(without_errors(read_text(text)))
    if len(levels) != 1:
        raise LevelError(Cause("text-not-one-level", count=len(levels)))
    return levels[0]


def load(source: str | os.PathLike[str]) -> list[Level]:
    """The levels of a file, a folder or a bundled name like `blockll/20`. Raises LevelError."""
    from chainproof.puzzles.formats.sources import read_source

    return list(without_errors(read_source(os.fspath(source))))


def solve(
    level: Level,
    *,
    engine: Literal["auto", "sat", "smt", "search", "sweep"] = "auto",
    max_steps: int | None = None,
    timeout: float = 60,
    jobs: int | None = None,
    max_memory: int | None = None,
) -> Result:
    """What can be proved about `level` in `timeout` seconds, `jobs` cores and `max_memory` bytes.

    Works from any thread. Raises InternalFault if two techniques contradict each other.
    """
    from chainproof.solver.portfolio.solve import solve_level

    if not isinstance(level, Level):
        raise TypeError("solve() takes a Level: get one from parse() or load()")
    return solve_level(
        level, Budget(timeout, jobs, max_memory), Engine(engine), max_steps=max_steps
    )
