"""What the edits between two versions of a level did to it, and which of them are to blame."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.result import RESULT_VERSION, Result, Verdict
from chainproof.solver.grading.answers import Strings
from chainproof.solver.grading.judge import Ruling, judge_strings
from chainproof.solver.jobs.design.edits import Edit, edited, edits_between
from chainproof.solver.jobs.design.pairing import Pair
from chainproof.solver.jobs.design.queries import Queries
from chainproof.solver.portfolio.solve import solve_level

# The change of an unedited or a removed level needs no solving, so a hard one holds nobody up.
_SECONDS_WITHOUT_EDITS = 5


@dataclass(frozen=True, slots=True)
class Effect:
    """What all the edits do together: they give, or take, every chain within `max_steps`."""

    gives_chain: bool
    max_steps: int | None = None


@dataclass(frozen=True, slots=True)
class Blame:
    edits: tuple[Edit, ...]
    together: bool = False  # They cause it only in combination.
    complete: bool = True  # If not, the part of some other edits is undecided.


def find_blame(old: Level, edits: Sequence[Edit], effect: Effect, queries: Queries) -> Blame:
    if len(edits) == 1:
        return Blame(tuple(edits))
    blame = Blame((), complete=False)
    for _ in queries.rounds():
        found = _BlameSearch(old, edits, effect, queries).blame()
        if found.edits or not blame.edits:
            blame = found
    return blame


class _BlameSearch:
    """Sets of edits are held by their indices, since two edits may be equal."""

    def __init__(self, old: Level, edits: Sequence[Edit], effect: Effect, queries: Queries) -> None:
        self._old, self._edits, self._effect, self._queries = old, edits, effect, queries
        self._complete = True

    def blame(self) -> Blame:
        """An edit that has the effect alone may be made good by another, as when a rule and the
        start are renamed. So those come first whose undoing also undoes the effect."""
        everything = set(range(len(self._edits)))
        alone = {i for i in everything if self._has_effect({i})}
        needed = {i for i in everything if self._has_effect(everything - {i}) is False}
        if alone & needed or (alone and not needed):
            return self._name(alone & needed or alone, together=False)
        if needed and self._has_effect(needed):
            return self._name(needed, together=len(needed) > 1)
        kept = everything
        for index in sorted(everything - needed):
            if self._has_effect(kept - {index}):
                kept = kept - {index}
        if kept == everything and not self._complete:
            return self._name(set(), together=False)
        return self._name(kept, together=len(kept) > 1)

    def _name(self, indices: set[int], together: bool) -> Blame:
        return Blame(tuple(self._edits[i] for i in sorted(indices)), together, self._complete)

    def _has_effect(self, indices: set[int]) -> bool | None:
        found = None
        if not self._queries.budget.ended:
            level = edited(self._old, (self._edits[i] for i in sorted(indices)))
            found = self._queries.any_chain(level, self._effect.max_steps).has_chain
        self._complete &= found is not None
        return None if found is None else found == self._effect.gives_chain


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


def compare(pair: Pair, budget: Budget) -> Difference:
    old, new = pair.old, pair.new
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


def _effect(change: Change, old: Result) -> Effect | None:
    return {
        Change.BROKEN: Effect(gives_chain=False),
        Change.FIXED: Effect(gives_chain=True),
        Change.LONGER: Effect(gives_chain=False, max_steps=old.steps),
        Change.SHORTER: Effect(gives_chain=True, max_steps=(old.lower_bound or 0) - 1),
    }.get(change)
