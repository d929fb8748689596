"""What a technique is asked, what it may report, and what is known from all the reports."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Level, Move
from chainproof.puzzles.moves import ReplayError, replay

# A JSON object with a "kind", as `puzzles/checker` reads it.
Evidence = dict[str, Any]


class InternalFault(RuntimeError):
    """Two findings contradict each other, or a chain does not replay: a bug, never a verdict."""

    @property
    def cause(self) -> Cause:
        return Cause("internal-fault", detail=str(self))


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


@dataclass(frozen=True, slots=True)
class Chain:
    moves: tuple[Move, ...]


@dataclass(frozen=True, slots=True)
class LowerBound:
    """No chain has fewer than `steps` moves."""

    steps: int
    evidence: Evidence | None = None


@dataclass(frozen=True, slots=True)
class UpperBound:
    """If there is a chain, one has at most `steps` moves. So a lower bound above that refutes."""

    steps: int
    cause: Cause  # Of that refutation.
    evidence: Evidence


@dataclass(frozen=True, slots=True)
class Unsolvable:
    """No chain of any length exists."""

    cause: Cause
    evidence: Evidence | None = None


@dataclass(frozen=True, slots=True)
class GaveUp:
    """Work stopped for a cause that the user should hear of if nothing is decided."""

    cause: Cause


Finding = Chain | LowerBound | UpperBound | Unsolvable | GaveUp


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
