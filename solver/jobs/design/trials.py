"""The edits that `repair` tries, singly and in pairs, without those that the sieve rules out."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b

from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget, OutOfBudget
from .edits import Edit, Part, PartEdit, RuleEdit, edited, letter_edits, limit_edit, with_limits
from .sieve import Sieve

_WORK_FOR_EACH_FIRST_EDIT = 5_000


@dataclass(frozen=True, slots=True)
class Trial:
    """Edits of one letter each, and the rules whose limits rise by as much as it takes."""

    letters: tuple[Edit, ...] = ()
    raised: tuple[int, ...] = ()

    def loosest(self, level: Level) -> Level:
        """If this level is unsolvable, no higher limits help."""
        return with_limits(edited(level, self.letters), dict.fromkeys(self.raised))


def singles(level: Level, budget: Budget) -> Iterator[Trial]:
    """Raises OutOfBudget."""
    sieve = Sieve(level, budget)
    for edit in _edits(level, level.letters(), budget):
        if not sieve.rules_out(edit):
            yield _trial(edit, level)


def pairs(level: Level, working: Collection[Trial], budget: Budget) -> Iterator[Trial]:
    """Each pair once, unless one of its edits is `working` alone. Raises OutOfBudget."""
    letters = level.letters()
    # Two edits of one string may come to one edit, or to none, or to what two others do.
    seen = {
        _digest(edit, side)
        for edit in _edits(level, letters, budget)
        for side in (edit.before, edit.after)
    }
    for first in _edits(level, letters, budget):
        if (one := _trial(first, level)) in working:
            continue
        once = edited(level, [first])
        sieve = Sieve(once, budget, _WORK_FOR_EACH_FIRST_EDIT)
        for second in _edits(once, letters, budget):
            if _place(second) < _place(first) or sieve.rules_out(second):
                continue
            if _place(second) == _place(first):
                if (digest := _digest(second, second.after)) in seen:
                    continue
                seen.add(digest)
            if (other := _trial(second, level)) not in working:
                yield Trial(one.letters + other.letters, one.raised + other.raised)


def _edits(level: Level, letters: Sequence[str], budget: Budget) -> Iterator[Edit]:
    limited = (number for number, rule in enumerate(level.rules) if rule.limit is not None)
    for edits in (limit_edit(level, n, None) for n in limited), letter_edits(level, letters):
        for edit in edits:
            if cause := budget.ended:
                raise OutOfBudget(cause)
            yield edit


def _trial(edit: Edit, level: Level) -> Trial:
    """A rule that was edited with its limit lifted gets back the limit that it has in `level`."""
    if isinstance(edit, PartEdit):
        return Trial((edit,))
    assert edit.number is not None and edit.before and edit.after
    if edit.changes_limit:
        return Trial(raised=(edit.number,))
    limit = level.rules[edit.number].limit
    before, after = (replace(rule, limit=limit) for rule in (edit.before, edit.after))
    return Trial((RuleEdit(edit.number, before, after),))


def _place(edit: Edit) -> tuple[int, int | None]:
    """The order within a pair. The ends come last, as one walk settles all their edits."""
    if isinstance(edit, PartEdit):
        return 2, edit.part is Part.GOAL
    return not edit.changes_limit, edit.number


def _digest(edit: Edit, value: object) -> bytes:
    return blake2b(ascii((_place(edit), value)).encode(), digest_size=16).digest()
