"""Pieces of the reasons that provers give."""

from collections.abc import Collection, Iterable

from chainproof.encodings.relaxation import Relaxation
from chainproof.puzzles.level import Level
from chainproof.puzzles.notation import format_rule, format_string

_MOST_ITEMS = 6
_LONGEST_ITEM = 40


def listed(items: Iterable[str], word: str = "and") -> str:
    """As in "a, b and c". A long list is cut, and says so."""
    shown = [item if len(item) <= _LONGEST_ITEM else item[:_LONGEST_ITEM] + "…" for item in items]
    if len(shown) > _MOST_ITEMS:
        shown[_MOST_ITEMS - 1 :] = [f"{len(shown) - _MOST_ITEMS + 1:,} more"]
    return f" {word} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def strings(items: Iterable[str], word: str = "and") -> str:
    return listed(map(format_string, sorted(items)), word)


def number_of(relaxed: Relaxation, names: Collection[str]) -> str:
    """What counting these letters of a relaxation means in the real level."""
    chosen = set(names)
    letters = [letter for letter, name in relaxed.names.items() if name in chosen]
    if len(letters) == len(relaxed.names):
        return "the length"
    return f"the number of {strings(letters)}{' together' if len(letters) > 1 else ''}"


def within_limits(level: Level, numbers: Iterable[int]) -> str:
    """An opening clause that names the limits on which a reason rests, if it rests on any."""
    rules = [format_rule(level.rules[number]) for number in sorted(numbers)]
    if not rules:
        return ""
    return f"within the limit{'s' if len(rules) > 1 else ''} of {listed(rules)}, "


def remainder_reason(quantity: str, modulus: int, start: int, goal: int) -> str:
    if modulus == 2:
        kept = f"{quantity} {'odd' if start % 2 else 'even'}"
    else:
        kept = f"{quantity} at {start % modulus} modulo {modulus}"
    return f"every rule keeps {kept}, and the goal has {goal:,}"


def drift_reason(
    level: Level, quantity: str, start: int, goal: int, priced: Iterable[int], room: int
) -> str:
    """A quantity must move from `start` to `goal`, and only `priced` rules move it that way."""
    verb, ends = "raise" if goal > start else "lower", f"the start has {start:,}, the goal {goal:,}"
    if limits := within_limits(level, priced):
        return f"{limits}moves can {verb} {quantity} by at most {room:,}: {ends}"
    return f"no rule {verb}s {quantity}: {ends}"
