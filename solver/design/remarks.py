"""What lint says about a level."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from chainproof.solver.result import RESULT_VERSION, Result


class Topic(StrEnum):
    UNSOLVABLE = "unsolvable"
    SHORTCUT = "shortcut"
    PAR_TOO_LOW = "par_too_low"
    WRONG_ANSWER = "wrong_answer"
    NEVER_FIRES = "never_fires"
    NEEDED = "needed"
    LEAST_LIMIT = "least_limit"
    SOLUTIONS = "solutions"


# These make a level unfit to ship; the others are for the designer to weigh.
FAULTS = frozenset({Topic.UNSOLVABLE, Topic.SHORTCUT, Topic.PAR_TOO_LOW, Topic.WRONG_ANSWER})


@dataclass(frozen=True, slots=True)
class Remark:
    """A finding: proved true, or undecided. What is proved false is not remarked on."""

    topic: Topic
    proved: bool
    message: str
    rule: int | None = None
    value: int | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": self.topic.value,
            "status": "proved" if self.proved else "undecided",
            "rule": self.rule,
            "value": self.value,
            "message": self.message,
        }


@dataclass(frozen=True, slots=True)
class Review:
    result: Result
    remarks: tuple[Remark, ...]

    @property
    def faults(self) -> list[Remark]:
        return [remark for remark in self.remarks if remark.topic in FAULTS]

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.result.name,
            "verdict": self.result.verdict.value,
            "steps": self.result.steps,
            "findings": [remark.to_json() for remark in self.remarks],
            "version": RESULT_VERSION,
        }
