"""The functions of the public API."""

import os
from collections.abc import Iterable
from typing import Literal

from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.result import Result
from chainproof.solver.core.technique import Engine


def parse(text: str) -> Level:
    """The one level in `text`, in any format that chainproof reads. Raises LevelError."""
    from chainproof.puzzles.formats.sources import read_text

    levels = _all_levels(read_text(text))
    if len(levels) != 1:
        raise LevelError(f"the text holds {len(levels)} levels. Use load() for a set.")
    return levels[0]


def load(source: str | os.PathLike[str]) -> list[Level]:
    """The levels of a file, a folder or a bundled name like `blockll/20`. Raises LevelError."""
    from chainproof.puzzles.formats.sources import read_source

    return _all_levels(read_source(os.fspath(source)))


def solve(
    level: Level,
    *,
    engine: Literal["auto", "sat", "smt", "search"] = "auto",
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
    return solve_level(level, Budget(timeout, max_steps, jobs, max_memory), Engine(engine))


def _all_levels(entries: Iterable[Level | LevelError]) -> list[Level]:
    levels = []
    for entry in entries:
        if isinstance(entry, LevelError):
            raise entry
        levels.append(entry)
    return levels
