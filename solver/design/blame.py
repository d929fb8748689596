"""Finds which of several edits caused a change."""

from collections.abc import Sequence
from dataclasses import dataclass

from chainproof.puzzles.level import Level
from chainproof.solver.design.edits import Edit, edited
from chainproof.solver.design.inquiry import Inquiry, has_chain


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


def find_blame(old: Level, edits: Sequence[Edit], effect: Effect, inquiry: Inquiry) -> Blame:
    if len(edits) == 1:
        return Blame(tuple(edits))
    blame = Blame((), complete=False)
    for _ in inquiry.rounds():
        trial = _Trial(old, edits, effect, inquiry)
        found = trial.blame()
        if found.edits or not blame.edits:
            blame = found
    return blame


class _Trial:
    """Sets of edits are held by their indices, since two edits may be equal."""

    def __init__(self, old: Level, edits: Sequence[Edit], effect: Effect, inquiry: Inquiry) -> None:
        self._old, self._edits, self._effect, self._inquiry = old, edits, effect, inquiry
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
        if not self._inquiry.over:
            level = edited(self._old, (self._edits[i] for i in sorted(indices)))
            found = has_chain(self._inquiry.any_chain(level, self._effect.max_steps))
        self._complete &= found is not None
        return None if found is None else found == self._effect.gives_chain
