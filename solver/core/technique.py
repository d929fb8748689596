"""What a technique is: what it is asked, what it knows, and the record of what it did.

A technique is a generator of `(task, known)`. It yields findings, and None about every 10 to 50 ms
of work, so that several can take turns on one core. It reads `known` to skip what others have
settled, and it returns when it has nothing more to add.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from importlib import import_module
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import InternalFault
from chainproof.puzzles.level import Level
from chainproof.puzzles.moves import ReplayError, replay
from .findings import Chain, Finding, GaveUp, LowerBound, Unsolvable, UpperBound


@dataclass(frozen=True, slots=True)
class Task:
    level: Level
    max_steps: int | None = None
    memory: int = 2**31  # Bytes that one technique may hold.
    wants_evidence: bool = False  # Whether evidence is worth extra time and memory.
    needs_evidence: bool = False  # Whether a bound or a refutation is worthless without it.
    # Each technique gets its own, and counts there whatever `--stats` should show.
    counters: Counter[str] = field(default_factory=Counter, compare=False)

    def __post_init__(self) -> None:
        if self.max_steps is not None and self.max_steps < 0:
            raise ValueError("max_steps must be 0 or more")


class Knowledge:
    """All that has been found about one task, and by whom."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.bound = LowerBound(0)
        self.chain: Chain | None = None
        self.unsolvable: Unsolvable | None = None
        self.bound_by = self.chain_by = self.unsolvable_by = ""
        self.causes: list[Cause] = []
        self._upper_bound: tuple[UpperBound, str] | None = None

    @property
    def lower_bound(self) -> int:
        return self.bound.steps

    @property
    def horizon(self) -> int | None:
        """The most moves that a chain may have and still be news; None if there is no cap."""
        return len(self.chain.moves) - 1 if self.chain else self.task.max_steps

    @property
    def settled(self) -> bool:
        horizon = self.horizon
        return self.unsolvable is not None or (horizon is not None and self.lower_bound > horizon)

    def add(self, finding: Finding, by: str = "") -> bool:
        """Take in a finding, and say whether it is news. Raises InternalFault on a conflict."""
        match finding:
            case LowerBound(evidence=None) | Unsolvable(evidence=None) if self.task.needs_evidence:
                return False
            case Chain(moves, start) if self.horizon is None or len(moves) <= self.horizon:
                try:
                    replay(self.task.level, moves, start)
                except ReplayError as error:
                    raise InternalFault(f"{by} found a chain that is wrong: {error}") from error
                self.chain, self.chain_by = finding, by
            case LowerBound(steps, evidence) if steps > self.lower_bound or (
                steps == self.lower_bound and evidence and not self.bound.evidence
            ):
                self.bound, self.bound_by = finding, by
            case UpperBound() if self._upper_bound is None:
                self._upper_bound = finding, by
            case Unsolvable() if self.unsolvable is None:
                self.unsolvable, self.unsolvable_by = finding, by
            case GaveUp(cause) if cause not in self.causes:
                self.causes.append(cause)
            case _:
                return False
        self._compare_bounds()
        self._require_agreement()
        return True

    def _compare_bounds(self) -> None:
        if self._upper_bound and not self.unsolvable:
            upper, by = self._upper_bound
            if self.lower_bound > upper.steps:
                # If the lower bound came without evidence, `certify` supplies it.
                evidence = upper.evidence | {"refutation": self.bound.evidence}
                self.unsolvable, self.unsolvable_by = Unsolvable(upper.cause, evidence), by

    def _require_agreement(self) -> None:
        if self.chain is None:
            return
        found = f"{self.chain_by} found a chain of {len(self.chain.moves)} moves"
        if self.unsolvable:
            raise InternalFault(f"{found}, but {self.unsolvable_by} says that there is none")
        if len(self.chain.moves) < self.lower_bound:
            raise InternalFault(f"{found}, but {self.bound_by} needs {self.lower_bound}")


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


@dataclass(frozen=True, slots=True, eq=False)
class Technique:
    name: str  # What a result gives as its `engine`.
    path: str  # "module:function", imported on its first turn: back ends are slow to load.
    role: Role = Role.PROVER
    share: float = 1.0  # Its share of a core, relative to the others there.
    delay: float = 0.0  # Seconds that the others get before its first turn.
    most_seconds: float = math.inf  # Of its own turns.
    takes_patterns: bool = False

    def takes(self, level: Level) -> bool:
        return self.takes_patterns or not level.has_patterns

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
