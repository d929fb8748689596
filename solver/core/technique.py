"""A technique's entry in the portfolio."""

from dataclasses import dataclass
from enum import StrEnum
from importlib import import_module

from chainproof.solver.core.findings import Technique


class Engine(StrEnum):
    AUTO = "auto"
    SAT = "sat"
    SMT = "smt"
    SEARCH = "search"


@dataclass(frozen=True, slots=True)
class Member:
    name: str  # What a result gives as its `engine`.
    path: str  # "module:function", imported on its first turn: back ends are slow to load.
    share: float = 1.0  # Its share of a core, relative to the others there.
    delay: float = 0.0  # Seconds that the others get before its first turn.
    only_without_chain: bool = False  # It proves levels unsolvable, so any chain ends its work.

    def load(self) -> Technique:
        module, function = self.path.split(":")
        technique: Technique = getattr(import_module(module), function)
        return technique
