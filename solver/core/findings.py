"""What a technique is asked, and what it may report.

A technique is a generator. It yields findings, and None about every 10 to 50 ms of work, so that
several can take turns on one core. It reads `Knowledge` to skip what others have settled, and it
returns when it has nothing more to add.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from chainproof.puzzles.level import Level, Move
from chainproof.puzzles.moves import ReplayError, replay

# A JSON object with a "kind", as `puzzles/checker` reads it.
Evidence = dict[str, Any]


class InternalFault(RuntimeError):
    """Two findings contradict each other, or a chain does not replay: a bug, never a verdict."""


@dataclass(frozen=True, slots=True)
class Task:
    level: Level
    max_steps: int | None = None
    memory: int = 2**31  # Bytes that one technique may hold.
    wants_evidence: bool = False  # Whether evidence is worth extra time and memory.


@dataclass(frozen=True, slots=True)
class Chain:
    moves: tuple[Move, ...]


@dataclass(frozen=True, slots=True)
class LowerBound:
    """No chain has fewer than `steps` moves."""

    steps: int
    evidence: Evidence | None = None


@dataclass(frozen=True, slots=True)
class Unsolvable:
    """No chain of any length exists."""

    reason: str
    evidence: Evidence | None = None


@dataclass(frozen=True, slots=True)
class GaveUp:
    """The technique stopped for a cause that the user should hear of if nothing is decided."""

    cause: str


Finding = Chain | LowerBound | Unsolvable | GaveUp


class Knowledge:
    """All that has been found about one task, and by whom."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.bound = LowerBound(0)
        self.chain: Chain | None = None
        self.unsolvable: Unsolvable | None = None
        self.bound_by = self.chain_by = self.unsolvable_by = ""
        self.causes: list[str] = []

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

    def add(self, finding: Finding, by: str) -> bool:
        """Take in a finding, and say whether it is news. Raises InternalFault on a conflict."""
        match finding:
            case Chain(moves) if self.horizon is None or len(moves) <= self.horizon:
                try:
                    replay(self.task.level, moves)
                except ReplayError as error:
                    raise InternalFault(f"{by} found a chain that is wrong: {error}") from error
                self.chain, self.chain_by = finding, by
            case LowerBound(steps, evidence) if steps > self.lower_bound or (
                steps == self.lower_bound and evidence and not self.bound.evidence
            ):
                self.bound, self.bound_by = finding, by
            case Unsolvable() if self.unsolvable is None:
                self.unsolvable, self.unsolvable_by = finding, by
            case GaveUp(cause) if cause not in self.causes:
                self.causes.append(cause)
            case _:
                return False
        self._require_agreement()
        return True

    def _require_agreement(self) -> None:
        if self.chain is None:
            return
        found = f"{self.chain_by} found a chain of {len(self.chain.moves)} moves"
        if self.unsolvable:
            raise InternalFault(f"{found}, but {self.unsolvable_by} says that there is none")
        if len(self.chain.moves) < self.lower_bound:
            raise InternalFault(f"{found}, but {self.bound_by} needs {self.lower_bound}")


Findings = Iterator[Finding | None]
Technique = Callable[[Task, Knowledge], Findings]


def run_for(technique: Technique, known: Knowledge, turns: int, by: str = "search") -> Knowledge:
    """Run one technique here until the task is settled or it has had `turns` turns.

    No clock is read, so a technique that counts its work gives the same outcome on any machine.
    """
    for finding in technique(known.task, known):
        if finding is None:
            turns -= 1
        else:
            known.add(finding, by)
        if known.settled or turns <= 0:
            break
    return known
