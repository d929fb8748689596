"""What `lint` can say of a level, and which of it is an error."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.level import Level
from chainproof.solver.core.result import RESULT_VERSION, Result
from .difficulty import Difficulty
from .queries import NoTruthValue


class Topic(StrEnum):
    UNSOLVABLE = "unsolvable"
    SHORTCUT = "shortcut"
    PAR_TOO_LOW = "par_too_low"
    WRONG_ANSWER = "wrong_answer"
    BYPASS = "bypass"
    MISSPELT_KEY = "misspelt_key"
    DUPLICATE = "duplicate"
    NOT_UNIQUE = "not_unique"
    NEVER_FIRES = "never_fires"
    OPTIONAL = "optional"
    NEEDED = "needed"
    LEAST_LIMIT = "least_limit"
    SOLUTIONS = "solutions"


# These make a level unfit to ship; the others are for the designer to weigh.
FAULTS = frozenset(
    {Topic.UNSOLVABLE, Topic.SHORTCUT, Topic.PAR_TOO_LOW, Topic.WRONG_ANSWER, Topic.BYPASS}
)
# What may be required of a level, and the finding that is then an error too.
REQUIREMENTS = {
    "unique": Topic.NOT_UNIQUE,
    "needed": Topic.OPTIONAL,
    "distinct": Topic.DUPLICATE,
    "keys": Topic.MISSPELT_KEY,
}


def required(names: str | Iterable[str]) -> frozenset[Topic]:
    """The findings that a list like "unique,needed" makes errors. Raises LevelError.

    Any list requires the keys too, as a misspelt `par` would hide a shortcut.
    """
    lists = [names] if isinstance(names, str) else names
    words = [word for each in lists for word in each.replace(",", " ").split()]
    for word in words:
        if word not in REQUIREMENTS:
            raise LevelError(Cause("unknown-requirement", word=word, known=list(REQUIREMENTS)))
    return frozenset(REQUIREMENTS[word] for word in ([*words, "keys"] if words else []))


@dataclass(frozen=True, slots=True)
class Remark:
    """A finding: proved true, or undecided. What is proved false is not remarked on."""

    topic: Topic
    proved: bool
    message: Cause
    rule: int | None = None
    value: int | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": self.topic.value,
            "status": "proved" if self.proved else "undecided",
            "rule": self.rule,
            "value": self.value,
            "message": str(self.message),
            "cause": self.message.to_json(),
        }


def undecided(level: Level, topic: Topic, question: Cause, rule: int | None = None) -> Remark:
    """For a question that is never put to a level with patterns, where more time would not help."""
    why = Cause("not-with-patterns", question=question) if level.has_patterns else question
    return Remark(topic, False, why, rule)


@dataclass(frozen=True, slots=True)
class Review(NoTruthValue):
    """What `lint` found."""

    result: Result
    remarks: tuple[Remark, ...]
    required: frozenset[Topic] = frozenset()
    unique: bool | None = None  # One shortest solution, up to reordering. None if not known.
    difficulty: Difficulty | None = None
    duplicate_of: str | None = None  # The name of a level before it in its pack.

    @property
    def faults(self) -> list[Remark]:
        """The errors, and the open questions that may hide one."""
        return list(filter(self.is_fault, self.remarks))

    @property
    def passed(self) -> bool | None:
        """Whether the level is free of errors. None if that is undecided."""
        if any(fault.proved for fault in self.faults):
            return False
        return None if self.faults else True

    @property
    def lacked_time(self) -> bool:
        """Whether a question stayed open that more time might settle."""
        return any(not r.proved and r.message.code != "not-with-patterns" for r in self.remarks)

    def errors_only(self) -> "Review":
        return replace(self, remarks=tuple(self.faults))

    def is_fault(self, remark: Remark) -> bool:
        may_be_optional = remark.topic is Topic.NEEDED and not remark.proved
        return (Topic.OPTIONAL if may_be_optional else remark.topic) in FAULTS | self.required

    def to_json(self) -> dict[str, Any]:
        # Scripts count on the kinds of `findings`, so others join them only on request.
        unlisted = set(REQUIREMENTS.values()) - self.required
        return {
            "name": self.result.name,
            "verdict": self.result.verdict.value,
            "steps": self.result.steps,
            "passed": self.passed,
            "findings": [r.to_json() for r in self.remarks if r.topic not in unlisted],
            "unique": self.unique,
            "optional": [r.rule for r in self.remarks if r.topic is Topic.OPTIONAL],
            "duplicate_of": self.duplicate_of,
            "difficulty": self.difficulty and self.difficulty.to_json(),
            "version": RESULT_VERSION,
        }
