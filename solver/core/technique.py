"""What a technique is, and the record of what it did.

A technique is a generator of `(task, known)`. It yields findings, and None about every 10 to 50 ms
of work, so that several can take turns on one core. It reads `known` to skip what others have
settled, and it returns when it has nothing more to add.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from importlib import import_module
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.solver.core.findings import Finding, Knowledge, Task

Findings = Iterator[Finding | None]
Finder = Callable[[Task, Knowledge], Findings]


class Engine(StrEnum):
    AUTO = "auto"
    SAT = "sat"
    SMT = "smt"
    SEARCH = "search"
    SWEEP = "sweep"


class Role(Enum):
    ENGINE = auto()  # Finds chains and bounds. It alone may claim something without evidence.
    PROVER = auto()  # Refutes a level, so any chain ends its work.
    BOUNDER = auto()  # Proves lower bounds, with evidence.


@dataclass(frozen=True, slots=True)
class Technique:
    name: str  # What a result gives as its `engine`.
    path: str  # "module:function", imported on its first turn: back ends are slow to load.
    role: Role = Role.PROVER
    share: float = 1.0  # Its share of a core, relative to the others there.
    delay: float = 0.0  # Seconds that the others get before its first turn.
    most_seconds: float = math.inf  # Of its own turns.

    def load(self) -> Finder:
        module, function = self.path.split(":")
        finder: Finder = getattr(import_module(module), function)
        return finder


class Outcome(StrEnum):
    DECIDED = "decided"
    FINISHED = "finished"  # It had nothing more to add.
    STOPPED = "stopped"  # It was still at work when the level was decided or the budget ended.
    NOT_RUN = "not-run"
    CRASHED = "crashed"  # It failed, or the checker rejected its evidence.


@dataclass(slots=True)
class Stats:
    """What one technique did on one level."""

    technique: str
    outcome: Outcome = Outcome.NOT_RUN
    seconds: float = 0.0
    lower_bound: int | None = None  # The highest that it proved.
    counters: dict[str, int] = field(default_factory=dict)
    bounds: dict[int, float] = field(default_factory=dict)  # Its seconds so far, at each of them.
    cause: Cause | None = None  # Why it crashed or gave up.

    def to_json(self) -> dict[str, Any]:
        before = [0, *self.bounds.values()]
        bounds = [
            {"lower_bound": bound, "seconds": round(now - then, 4)}
            for (bound, now), then in zip(self.bounds.items(), before, strict=False)
        ]
        return {
            "technique": self.technique,
            "outcome": self.outcome.value,
            "seconds": round(self.seconds, 4),
            "lower_bound": self.lower_bound,
            **self.counters,
            "bounds": bounds,
            "cause": self.cause and self.cause.to_json(),
        }


def run_for(finder: Finder, known: Knowledge, turns: int, by: str = "search") -> Knowledge:
    """Run one technique here until the task is settled or it has had `turns` turns.

    No clock is read, so a technique that counts its work gives the same outcome on any machine.
    Its findings go unchecked: the way to a verdict is `portfolio.solve`.
    """
    for finding in finder(known.task, known):
        if finding is None:
            turns -= 1
        else:
            known.add(finding, by)
        if known.settled or turns <= 0:
            break
    return known
