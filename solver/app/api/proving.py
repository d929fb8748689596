"""Verdicts and their certificates."""

from typing import Literal

from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.result import Result
from chainproof.solver.core.technique import Engine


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
