"""What the edits between two versions of a level did to it, and which of them are to blame."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.formats.origin import STANDARD_INPUT, Origin
from chainproof.puzzles.formats.sources import read_source
from chainproof.puzzles.level import Level
from chainproof.puzzles.tokens import compose, excerpt
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.result import RESULT_VERSION, Result, Verdict
from chainproof.solver.grading.answers import Strings
from chainproof.solver.grading.judge import Ruling, judge_strings
from chainproof.solver.portfolio.solve import solve_level
from .edits import Edit, edited, edits_between
from .queries import Queries

# The change of an unedited or a removed level needs no solving, so a hard one holds nobody up.
_SECONDS_WITHOUT_EDITS = 5


@dataclass(frozen=True, slots=True)
class Pair:
    old: Level | None
    new: Level | None


def pair_sources(old: str, new: str, format: str | None = None) -> list[Pair | LevelError]:
    """Errors, then the new levels in order, then the removed ones.

    Two lone levels are a pair whatever their names; folders and sets go by name.
    """
    if old == new == STANDARD_INPUT:
        raise LevelError(Cause("stdin-twice"))
    sides = [list(read_source(source, format)) for source in (old, new)]
    errors = [entry for side in sides for entry in side if isinstance(entry, LevelError)]
    olds, news = ([entry for entry in side if isinstance(entry, Level)] for side in sides)
    if not olds or not news:
        return [*errors]
    if len(sides[0]) == len(sides[1]) == 1 and not (os.path.isdir(old) and os.path.isdir(new)):
        return [Pair(olds[0], news[0])]
    errors += [*_repeats(olds, old), *_repeats(news, new)]
    spoiled = {compose(error.name) for error in errors}
    olds, news = ([x for x in side if compose(x.name) not in spoiled] for side in (olds, news))
    return [*errors, *_by_name(olds, news, Origin.of_source(old), Origin.of_source(new))]


def _repeats(levels: list[Level], source: str) -> list[LevelError]:
    return [
        LevelError(Cause("ambiguous-pair", count=count, name=excerpt(name)), Place(source), name)
        for name, count in Counter(compose(level.name) for level in levels).items()
        if count > 1
    ]


def _by_name(olds: list[Level], news: list[Level], old: Origin, new: Origin) -> list[Pair]:
    unmatched = {compose(level.name): level for level in olds}
    partners = [unmatched.pop(compose(level.name), None) for level in news]
    # Nameless levels are called after their files, whose names differ, so they go by place.
    by_place = {old.number_in(name): name for name in unmatched}
    for index, level in enumerate(news):
        place = new.number_in(level.name)
        if partners[index] is None and place and place in by_place:
            partners[index] = unmatched.pop(by_place.pop(place))
    return [*map(Pair, partners, news), *(Pair(level, None) for level in unmatched.values())]


@dataclass(frozen=True, slots=True)
class Consequence:
    """What all the edits do together: they give, or take, every chain within `max_steps`."""

    gives_chain: bool
    max_steps: int | None = None


@dataclass(frozen=True, slots=True)
class Blame:
    edits: tuple[Edit, ...]
    together: bool = False  # They cause it only in combination.
    complete: bool = True  # If not, the part of some other edits is undecided.


def find_blame(old: Level, edits: Sequence[Edit], effect: Consequence, queries: Queries) -> Blame:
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

    def __init__(
        self, old: Level, edits: Sequence[Edit], effect: Consequence, queries: Queries
    ) -> None:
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


def _effect(change: Change, old: Result) -> Consequence | None:
    return {
        Change.BROKEN: Consequence(gives_chain=False),
        Change.FIXED: Consequence(gives_chain=True),
        Change.LONGER: Consequence(gives_chain=False, max_steps=old.steps),
        Change.SHORTER: Consequence(gives_chain=True, max_steps=(old.lower_bound or 0) - 1),
    }.get(change)
