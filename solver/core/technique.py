"""What a technique is, and the record of what it did.

A technique is a generator of `(task, known)`. It yields findings, and None after each *slice* of
about 10 to 50 ms, so that several can share one core. It reads `known` to skip what others have
settled, and it returns when it has nothing more to add.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from importlib import import_module
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Feature
from .findings import Finding
from .knowledge import NO_CLAIM, Knowledge, Task

Findings = Iterator[Finding | None]
Finder = Callable[[Task, Knowledge], Findings]


class Engine(StrEnum):
    AUTO = "auto"
    SAT = "sat"
    SMT = "smt"
    SEARCH = "search"
    SWEEP = "sweep"


class Role(Enum):
    ENGINE = auto()  # Finds chains and bounds. Its word stands if the user has named the engine.
    BOUNDER = auto()  # Proves lower bounds.
    PROVER = auto()  # Refutes a level, so any chain ends its work.
    CERTIFIER = auto()  # Finds evidence for what an engine has settled on its word alone.


@dataclass(frozen=True, slots=True, eq=False)
class Technique:
    name: str  # What a result gives as its `engine`.
    path: str  # "module:function", imported for its first slice: back ends are slow to load.
    role: Role
    takes: frozenset[Feature]  # It never sees a level with any other feature.
    share: float = 1.0  # Its share of a core, relative to the others there.
    delay: float = 0.0  # Seconds that the others get before its first slice.
    most_seconds: float = math.inf  # Of its own slices.

    def load(self) -> Finder:
        module, function = self.path.split(":")
        finder: Finder = getattr(import_module(module), function)
        return finder

    def is_wanted(self, known: Knowledge) -> bool:
        """Whether it could add anything now."""
        if known.is_settled_by(known.claims.get(self.name, NO_CLAIM)):
            return False
        if self.role is Role.CERTIFIER:
            is_claimed = any(map(known.is_settled_by, known.claims.values()))
            return known.horizon is not None and (is_claimed or not known.task.needs_evidence)
        return not (self.role is Role.PROVER and known.chain)


class Outcome(StrEnum):
    DECIDED = "decided"
    FINISHED = "finished"  # It had nothing more to add.
    STOPPED = "stopped"  # It was still at work when the level was decided or the budget ended.
    NOT_RUN = "not-run"
    CRASHED = "crashed"  # It failed, or one of its findings was false.


@dataclass(slots=True)
class Stats:
    """What one technique did on one level."""

    technique: str
    outcome: Outcome = Outcome.NOT_RUN
    seconds: float = 0.0
    lower_bound: int | None = None  # The highest that it proved.
    counters: dict[str, int] = field(default_factory=dict)
    bounds: dict[int, float] = field(default_factory=dict)  # Its seconds so far, at each of them.
    cause: Cause | None = None  # Why it crashed, gave up, or could not run.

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


def run_for(finder: Finder, known: Knowledge, slices: int, by: str = "search") -> Knowledge:
    """Run one technique here until the task is settled or it has had so many slices.

    No clock is read, so a technique that counts its work gives the same outcome on any machine.
    Its findings go unchecked: the way to a verdict is `portfolio.solve`.
    """
    for finding in finder(known.task, known):
        if finding is None:
            slices -= 1
        else:
            known.add(finding, by)
        if known.settled or slices <= 0:
            break
    return known
