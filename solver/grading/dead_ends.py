"""The last string of a wrong chain from which the goal could still be reached."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from chainproof.puzzles.level import Level, Move
from .assignment import fitting_rules

_MOST_WAYS = 64


def last_winnable(
    level: Level,
    prefix: Sequence[str],
    moves: Sequence[Move] | None,
    is_solvable: Callable[[Level], bool | None],
) -> int | None:
    """Its index in `prefix`, or None if that is not proved. The level must be solvable.

    Without `moves`, any assignment of rules counts. What can be won from a string can be won from
    the one before it, so bisection finds the last.
    """
    # Of a pattern's starts, only some need be winnable.
    won, lost = 0 if level.start_pattern is None else -1, len(prefix)
    probe = lost - 1
    while won + 1 < lost:
        rests = levels_left(level, prefix[: probe + 1], moves)
        outcome = None if rests is None else _can_win(map(is_solvable, rests))
        if outcome is None:
            return None
        won, lost = (probe, lost) if outcome else (won, probe)
        probe = (won + lost) // 2
    return won if won >= 0 else None


def _can_win(outcomes: Iterable[bool | None]) -> bool | None:
    seen = set()
    for outcome in outcomes:
        if outcome:
            return True
        seen.add(outcome)
    return None if None in seen else False


def levels_left(
    level: Level, prefix: Sequence[str], moves: Sequence[Move] | None
) -> list[Level] | None:
    """What remains to solve after each way to play `prefix`; None if there are too many ways."""
    ways = {tuple(rule.limit for rule in level.rules)}
    for step, (before, after) in enumerate(pairwise(prefix)):
        fits = [moves[step].rule] if moves else list(fitting_rules(level, before, after))
        # An unlimited rule leaves at least as much as any other choice.
        if all(level.rules[number].limit is not None for number in fits):
            ways = {
                (*way[:number], left - 1, *way[number + 1 :])
                for way in ways
                for number in fits
                if (left := way[number])
            }
        if len(ways) > _MOST_WAYS:
            return None
    limited = ((replace(r, limit=n) for r, n in zip(level.rules, way, strict=True)) for way in ways)
    rest = replace(level, start=prefix[-1], start_pattern=None)
    return [replace(rest, rules=tuple(rules)) for rules in limited]
