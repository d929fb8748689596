"""Proves string-rewriting puzzles shortest or unsolvable. `__all__` is the public API."""

from chainproof.api import load, parse, solve
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.level import Level, Move
from chainproof.solver.core.findings import InternalFault
from chainproof.solver.core.result import Result, Verdict

__all__ = [
    "InternalFault",
    "Level",
    "LevelError",
    "Move",
    "Result",
    "Verdict",
    "load",
    "parse",
    "solve",
]
