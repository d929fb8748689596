"""The causes that several provers give. Strings and rules stand in them in the notation."""

from collections.abc import Collection, Iterable

from chainproof.encodings.relaxation import Relaxation
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Level
from chainproof.puzzles.notation import format_rule, format_string


def strings(items: Iterable[str]) -> list[str]:
    return list(map(format_string, sorted(items)))


def limits_of(level: Level, numbers: Iterable[int]) -> list[str]:
    """The rules on whose limits a refutation rests."""
    return [format_rule(level.rules[number]) for number in sorted(numbers)]


def number_of(relaxed: Relaxation, names: Collection[str]) -> Cause:
    """What counting these letters of a relaxation means in the real level."""
    chosen = set(names)
    letters = [letter for letter, name in relaxed.names.items() if name in chosen]
    if len(letters) == len(relaxed.names):
        return Cause("length")
    return Cause("letter-count", letters=strings(letters), together=len(letters) > 1)


def remainder_cause(quantity: Cause, modulus: int, start: int, goal: int) -> Cause:
    code = "parity" if modulus == 2 else "remainder"
    return Cause(code, quantity=quantity, modulus=modulus, remainder=start % modulus, goal=goal)


def drift_cause(
    level: Level, quantity: Cause, start: int, goal: int, priced: Iterable[int], room: int
) -> Cause:
    """A quantity must move from `start` to `goal`, and only `priced` rules move it that way."""
    gap = {"quantity": quantity, "way": "raise" if goal > start else "lower", "start": start}
    if limits := limits_of(level, priced):
        return Cause("out-of-reach", **gap, goal=goal, room=room, limits=limits)
    return Cause("one-way", **gap, goal=goal)
