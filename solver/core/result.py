"""The five verdicts."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NoReturn

from chainproof.puzzles.level import Move
from chainproof.puzzles.moves import replay
from chainproof.solver.core.findings import Evidence, Knowledge

RESULT_VERSION = 1


class Verdict(StrEnum):
    SHORTEST = "shortest"
    SOLVABLE = "solvable"
    UNSOLVABLE = "unsolvable"
    BOUNDED = "bounded"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Result:
    """What was proved about one level. The fields are those of `solve --json`."""

    name: str
    verdict: Verdict
    steps: int | None
    lower_bound: int | None
    chain: list[str] | None
    moves: list[Move] | None
    engine: str
    reason: str
    seconds: float
    # For the certificate: why no chain exists, or none with fewer than `lower_bound` moves.
    evidence: Evidence | None = field(default=None, repr=False, compare=False)

    def __bool__(self) -> NoReturn:
        raise TypeError("a result has no truth value: unknown is not unsolvable; test .verdict")

    def to_json(self) -> dict[str, Any]:
        moves = [{"rule": move.rule, "position": move.position} for move in self.moves or ()]
        return {
            "name": self.name,
            "verdict": self.verdict.value,
            "steps": self.steps,
            "lower_bound": self.lower_bound,
            "chain": self.chain,
            "moves": None if self.moves is None else moves,
            "engine": self.engine,
            "reason": self.reason,
            "seconds": round(self.seconds, 4),
            "version": RESULT_VERSION,
        }


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def conclude(known: Knowledge, engine: str, seconds: float) -> Result:
    """The strongest verdict that `known` supports. `engine` is named if no technique helped."""
    level, bound = known.task.level, known.lower_bound
    moves = list(known.chain.moves) if known.chain else None
    evidence = known.bound.evidence
    by = known.bound_by or engine
    stopped = "; ".join(known.causes) or "no technique could go further"
    none_within = f"no chain has fewer than {counted(bound, 'move')}"
    if known.unsolvable:
        verdict, reason, by = Verdict.UNSOLVABLE, known.unsolvable.reason, known.unsolvable_by
        evidence = known.unsolvable.evidence
    elif known.settled and moves is not None:
        verdict, reason = Verdict.SHORTEST, none_within if moves else "the start is the goal"
    elif known.settled:
        verdict, reason = Verdict.BOUNDED, f"{none_within}; longer ones may exist"
    elif moves is not None:
        verdict, reason, by = Verdict.SOLVABLE, f"{stopped}; {none_within}", known.chain_by
    else:
        verdict, reason = Verdict.UNKNOWN, f"{stopped}; {none_within}"
    return Result(
        name=level.name,
        verdict=verdict,
        steps=None if moves is None else len(moves),
        lower_bound=None if known.unsolvable else bound,
        chain=None if moves is None else replay(level, moves),
        moves=moves,
        engine=by,
        reason=reason,
        seconds=seconds,
        evidence=evidence,
    )
