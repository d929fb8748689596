"""What one witness says about a level, and when two of them cannot both be right."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import permutations
from typing import Any

from chainproof.solver.result import Verdict, counted


@dataclass(frozen=True, slots=True)
class Testimony:
    witness: str = ""
    steps: int | None = None  # Some chain has this many moves.
    chain: tuple[str, ...] | None = None  # That chain, if it was shown; it has been replayed.
    lower_bound: int = 0
    unsolvable: bool = False
    bounded: bool = False  # The bound is its whole answer: it was asked for no more.
    fault: str | None = None  # Why it is wrong, whatever the others say.
    failure: str | None = None  # Why its answer is missing or cut short: a crash, for one.
    seconds: float = 0.0

    @property
    def verdict(self) -> Verdict:
        if self.unsolvable:
            return Verdict.UNSOLVABLE
        if self.steps is not None:
            return Verdict.SHORTEST if self.lower_bound >= self.steps else Verdict.SOLVABLE
        return Verdict.BOUNDED if self.bounded else Verdict.UNKNOWN

    @property
    def says_something(self) -> bool:
        return self.verdict is not Verdict.UNKNOWN or self.lower_bound > 0

    def denies_chain_of(self, steps: int) -> bool:
        return self.unsolvable or self.lower_bound > steps

    def describe(self) -> str:
        if self.fault or self.failure:
            return self.fault or self.failure or ""
        if self.unsolvable:
            return "unsolvable"
        if self.steps is not None:
            return f"{self.verdict}, {counted(self.steps, 'move')}"
        if self.lower_bound:
            return f"no chain within {counted(self.lower_bound - 1, 'move')}"
        return "unknown"

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict.value,
            "steps": self.steps,
            "lower_bound": None if self.unsolvable else self.lower_bound,
            "chain": self.chain,
            "problem": self.fault or self.failure,
            "seconds": round(self.seconds, 4),
        }


@dataclass(frozen=True, slots=True)
class Conflict:
    witnesses: tuple[str, ...]  # One that refutes itself, or the one with a chain and its denier.
    reason: str
    steps: int | None = None  # The length of that chain.


class Status(StrEnum):
    AGREE = "agree"
    CONSISTENT = "consistent"  # Nothing clashes, but some witness got less far than another.
    UNANSWERED = "unanswered"
    DISAGREE = "disagree"


def conflicts(testimonies: Sequence[Testimony]) -> Iterator[Conflict]:
    """Every contradiction; among those of two witnesses, the quickest to repeat come first."""
    for one in testimonies:
        if one.fault:
            yield Conflict((one.witness,), f"{one.fault} ({one.witness})")
        elif one.steps is not None and one.denies_chain_of(one.steps):
            yield Conflict((one.witness,), _clash(one, one), one.steps)
    pairs = sorted(permutations(testimonies, 2), key=lambda two: two[0].seconds + two[1].seconds)
    for one, other in pairs:
        if one.steps is not None and other.denies_chain_of(one.steps):
            yield Conflict((one.witness, other.witness), _clash(one, other), one.steps)


def _clash(one: Testimony, other: Testimony) -> str:
    verb = "claims" if one.chain is None else "shows"
    denial = "there is none" if other.unsolvable else f"none has fewer than {other.lower_bound:,}"
    chain = f"a chain of {counted(one.steps or 0, 'move')}"
    return f"{one.witness} {verb} {chain}, but {other.witness} says that {denial}"


def status_of(testimonies: Sequence[Testimony]) -> Status:
    if any(conflicts(testimonies)):
        return Status.DISAGREE
    if any(t.failure for t in testimonies) or sum(t.says_something for t in testimonies) < 2:
        return Status.UNANSWERED
    verdicts = {testimony.verdict for testimony in testimonies}
    # Under --max-steps, "unsolvable" and "bounded" give the same answer to the question asked.
    same = verdicts == {Verdict.SHORTEST} or verdicts <= {Verdict.UNSOLVABLE, Verdict.BOUNDED}
    return Status.AGREE if same else Status.CONSISTENT
