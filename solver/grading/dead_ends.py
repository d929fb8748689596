"""The last string of a wrong chain from which the goal could still be reached."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from chainproof.puzzles.level import Level, Move
from chainproof.solver.grading.assignment import fitting_rules

UsesLeft = tuple[int | None, ...]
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
    won, lost = 0, len(prefix)
    probe = lost - 1
    while won + 1 < lost:
        ways = limits_left(level, prefix[: probe + 1], moves)
        outcome = None if ways is None else _can_win(level, prefix[probe], ways, is_solvable)
        if outcome is None:
            return None
        won, lost = (probe, lost) if outcome else (won, probe)
        probe = (won + lost) // 2
    return won


def _can_win(
    level: Level, string: str, ways: set[UsesLeft], is_solvable: Callable[[Level], bool | None]
) -> bool | None:
    outcome: bool | None = False
    for limits in ways:
        rules = tuple(replace(rule, limit=n) for rule, n in zip(level.rules, limits, strict=True))
        found = is_solvable(replace(level, rules=rules, start=string))
        if found:
            return True
        if found is None:
            outcome = None
    return outcome


def limits_left(
    level: Level, prefix: Sequence[str], moves: Sequence[Move] | None
) -> set[UsesLeft] | None:
    """The uses left after each way to play `prefix`; None if there are too many ways."""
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
    return ways
