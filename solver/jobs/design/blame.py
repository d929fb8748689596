"""Which of several edits are to blame for what they did together."""

from collections.abc import Sequence
from dataclasses import dataclass

from chainproof.puzzles.level import Level
from .edits import Edit, edited
from .queries import Queries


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
