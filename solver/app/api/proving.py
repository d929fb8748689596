"""Verdicts and their certificates."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.result import Result
from chainproof.solver.core.technique import Engine

if TYPE_CHECKING:
    from chainproof.solver.jobs.verification import Verification


def solve(
    level: Level,
    *,
    engine: Literal["auto", "sat", "smt", "search", "sweep"] = "auto",
    without: Iterable[str] = (),
    max_steps: int | None = None,
    timeout: float = 60,
    jobs: int | None = None,
    max_memory: int | None = None,
    certificate: str | os.PathLike[str] | None = None,
    all: bool = False,
    stats: bool = False,
) -> Result:
    """What can be proved about `level` in `timeout` seconds, `jobs` cores and `max_memory` bytes.

    `without` names techniques to leave out. `certificate` is a folder to write the proof into.
    `all` counts and lists the shortest solutions, and `stats` puts what each technique did into
    `to_json()`. Works from any thread.
    """
    from chainproof.solver.jobs.solve_sets import Order, solve_one

    if not isinstance(level, Level):
        raise TypeError("solve() takes a Level: get one from parse() or load()")
    folder = None if certificate is None else Path(certificate)
    names = (without,) if isinstance(without, str) else tuple(without)
    order = Order(Engine(engine), max_steps, folder, all, stats, names)
    return solve_one(level, order, Budget(timeout, jobs, max_memory))


def verify(
    path: str | os.PathLike[str],
    *,
    level: Level | Sequence[Level] | str | os.PathLike[str] | None = None,
    timeout: float = 600,
    max_memory: int | None = None,
    lean: bool = False,
    encoding: str | None = None,
) -> "Verification":
    """Check the certificate in a file. It must be about `level`, or a level of that source.

    `encoding` is that of the source. With `lean`, the checker that is proved correct decides.
    Raises LevelError if a file is unreadable, or if that checker cannot be built.
    """
    from chainproof.solver.jobs.verification import verify_file

    if isinstance(level, str | os.PathLike):
        from .loading import load

        level = load(level, encoding=encoding)
    about = [level] if isinstance(level, Level) else level
    return verify_file(Path(path), about, Budget(timeout, max_memory=max_memory).start(), lean)
