"""What the edits between two versions of a level did to it."""

import threading
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from chainproof.solver.budget import Budget
from chainproof.solver.design.blame import Blame, Effect, find_blame
from chainproof.solver.design.edits import Edit, edits_between
from chainproof.solver.design.inquiry import Inquiry, has_chain
from chainproof.solver.design.pairing import Pair
from chainproof.solver.referee.answers import Strings
from chainproof.solver.referee.judge import Ruling, judge_strings
from chainproof.solver.result import RESULT_VERSION, Result, Verdict
from chainproof.solver.solve import solve_level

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
class Difference:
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


def compare(pair: Pair, budget: Budget, cancel: threading.Event | None = None) -> Difference:
    old, new = pair.old, pair.new
    brief = replace(budget, timeout=min(budget.timeout, _SECONDS_WITHOUT_EDITS))
    if new is None:
        assert old
        return Difference(old.name, Change.REMOVED, solve_level(old, brief, cancel=cancel), None)
    if old is None:
        return Difference(new.name, Change.ADDED, None, solve_level(new, budget, cancel=cancel))
    edits = tuple(edits_between(old, new))
    inquiry = Inquiry(budget if edits else brief, cancel)
    for _ in inquiry.rounds():
        before, after = inquiry.shortest(old), inquiry.shortest(new)
        if Verdict.UNSOLVABLE in (before.verdict, after.verdict) and _both_known(before, after):
            break  # Broken or fixed, whatever the shortest length.
    change = classify(before, after) if edits else Change.SAME
    effect = _effect(change, before)
    blame = find_blame(old, edits, effect, inquiry) if effect else None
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
    return has_chain(old) is not None and has_chain(new) is not None


def _effect(change: Change, old: Result) -> Effect | None:
    return {
        Change.BROKEN: Effect(gives_chain=False),
        Change.FIXED: Effect(gives_chain=True),
        Change.LONGER: Effect(gives_chain=False, max_steps=old.steps),
        Change.SHORTER: Effect(gives_chain=True, max_steps=(old.lower_bound or 0) - 1),
    }.get(change)
