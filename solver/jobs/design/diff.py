"""What the edits between two versions of a level did to it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.result import RESULT_VERSION, Result, Verdict
from chainproof.solver.grading.answers import Strings
from chainproof.solver.grading.judge import Ruling, judge_strings
from chainproof.solver.portfolio.solve import solve_level
from .blame import Blame, Consequence, find_blame
from .edits import Edit, edits_between
from .queries import NoTruthValue, Queries

# The change of an unedited or a removed level needs no solving, so a hard one holds nobody up.
_SECONDS_WITHOUT_EDITS = 5


class Change(StrEnum):
    BROKEN = "broken"
    FIXED = "fixed"
    SHORTER = "shorter"
    LONGER = "longer"
    SAME = "same"
    UNDECIDED = "undecided"
    ADDED = "added"
    REMOVED = "removed"


@dataclass(frozen=True, slots=True)
class Difference(NoTruthValue):
    """What `diff` found."""

    name: str
    change: Change
    old: Result | None
    new: Result | None
    edits: tuple[Edit, ...] = ()
    blame: Blame | None = None
    old_solution: Ruling | None = None  # The old chain, played in the new level.

    def to_json(self) -> dict[str, Any]:
        blame, ruling = self.blame, self.old_solution
        return {
            "name": self.name,
            "change": self.change.value,
            "old": None if self.old is None else self.old.to_json(),
            "new": None if self.new is None else self.new.to_json(),
            "edits": list(map(str, self.edits)),
            "blame": blame
            and {
                "edits": list(map(str, blame.edits)),
                "together": blame.together,
                "complete": blame.complete,
            },
            "old_solution": ruling
            and {
                "correct": ruling.correct,
                "fault": ruling.fault,
                "step": ruling.step,
                "message": ruling.message,
            },
            "version": RESULT_VERSION,
        }


def compare(old: Level | None, new: Level | None, budget: Budget) -> Difference:
    brief = budget.start(at_most=_SECONDS_WITHOUT_EDITS)
    if new is None:
        assert old
        return Difference(old.name, Change.REMOVED, solve_level(old, brief), None)
    if old is None:
        return Difference(new.name, Change.ADDED, None, solve_level(new, budget))
    edits = tuple(edits_between(old, new))
    queries = Queries(budget if edits else brief)
    for _ in queries.rounds():
        before, after = queries.shortest(old), queries.shortest(new)
        if Verdict.UNSOLVABLE in (before.verdict, after.verdict) and _both_known(before, after):
            break  # Broken or fixed, whatever the shortest length.
    change = classify(before, after) if edits else Change.SAME
    effect = _effect(change, before)
    blame = find_blame(old, edits, effect, queries) if effect else None
    ruling = judge_strings(new, Strings(tuple(before.chain))) if before.chain else None
    return Difference(new.name, change, before, after, edits, blame, ruling)


def classify(old: Result, new: Result) -> Change:
    """The change that the two results prove."""
    if not _both_known(old, new):
        return Change.UNDECIDED
    if old.steps is None:
        return Change.SAME if new.steps is None else Change.FIXED
    if new.steps is None:
        return Change.BROKEN
    if new.steps < (old.lower_bound or 0):
        return Change.SHORTER
    if old.steps < (new.lower_bound or 0):
        return Change.LONGER
    return Change.SAME if old.verdict is new.verdict is Verdict.SHORTEST else Change.UNDECIDED


def _both_known(old: Result, new: Result) -> bool:
    return old.has_chain is not None and new.has_chain is not None


def _effect(change: Change, old: Result) -> Consequence | None:
    return {
        Change.BROKEN: Consequence(gives_chain=False),
        Change.FIXED: Consequence(gives_chain=True),
        Change.LONGER: Consequence(gives_chain=False, max_steps=old.steps),
        Change.SHORTER: Consequence(gives_chain=True, max_steps=(old.lower_bound or 0) - 1),
    }.get(change)
