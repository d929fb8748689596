"""Why two strings are equal under some equations, and the short chain that this unfolds into."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from chainproof.puzzles.level import Level, Move
from chainproof.puzzles.moves import solves

_MOST_LETTERS = 30_000_000  # In all strings of a chain.
_WORK_PER_SLICE = 20_000
_FARTHEST_UNDO = 200  # Moves between one and its undoing. It keeps shortening linear.


class Replacement(NamedTuple):
    position: int
    old: str
    new: str


@dataclass(frozen=True, slots=True, eq=False)
class Derivation:
    """Leads from `left` to `right` through earlier derivations. An equation itself has no legs."""

    left: str
    right: str
    legs: tuple["Leg", ...] = ()
    moves: int = 1

    @classmethod
    def through(cls, left: str, right: str, legs: Iterable["Leg"]) -> "Derivation":
        legs = tuple(legs)
        return cls(left, right, legs, sum(leg.derivation.moves for leg in legs))


class Leg(NamedTuple):
    derivation: Derivation
    position: int
    forward: bool = True


def undone(legs: Iterable[Leg]) -> list[Leg]:
    return [Leg(derivation, at, not forward) for derivation, at, forward in legs][::-1]


def most_moves(level: Level) -> int:
    """The longest chain that is worth writing out."""
    return _MOST_LETTERS // (30 + max(len(level.start), len(level.goal)))


def chain_of(level: Level, legs: list[Leg]) -> Generator[None, None, tuple[Move, ...] | None]:
    """The moves that lead from the start to the goal as `legs` do, if the level allows them."""
    kept: list[Replacement] = []
    work = 0
    for replacement in _unfolded(legs):
        work += 2 + _append(kept, replacement)
        if work >= _WORK_PER_SLICE:
            work = 0
            yield None
    rules = sorted(level.usable_rules(), key=lambda pair: pair[1].limit is None)
    numbers = {(rule.left, rule.right): number for number, rule in rules}
    kept = _without_loops(level.start, kept)
    if any((old, new) not in numbers for _, old, new in kept):
        return None
    moves = tuple(Move(numbers[old, new], at) for at, old, new in kept)
    return moves if solves(level, moves) else None


def _unfolded(legs: list[Leg]) -> Iterator[Replacement]:
    pending = legs[::-1]
    while pending:
        derivation, at, forward = pending.pop()
        if not derivation.legs:
            sides = derivation.left, derivation.right
            yield Replacement(at, *(sides if forward else sides[::-1]))
        inner = derivation.legs[::-1] if forward else derivation.legs
        pending += [Leg(leg, at + offset, way == forward) for leg, offset, way in inner]


def _append(kept: list[Replacement], last: Replacement) -> int:
    """Add `last`, or drop both it and a move that it undoes. Returns the moves looked at.

    It may be moved before any move that touches other letters, and so come to follow that one.
    """
    at, old, new = last
    growth = len(new) - len(old)
    passed: list[Replacement] = []  # As they would be after `last`.
    for earlier in kept[: -_FARTHEST_UNDO - 1 : -1]:
        place, before, after = earlier
        if earlier == (at, new, old):
            kept[-len(passed) - 1 :] = passed[::-1]
            return len(passed)
        if at + len(old) <= place:
            passed.append(Replacement(place + growth, before, after) if growth else earlier)
        elif at >= place + len(after):
            at -= len(after) - len(before)
            passed.append(earlier)
        else:
            break
    kept.append(last)
    return len(passed)


def _without_loops(string: str, replacements: list[Replacement]) -> list[Replacement]:
    """From each string, go on as the chain did when it was there for the last time."""
    strings = [string]
    for at, old, new in replacements:
        strings.append(string := string[:at] + new + string[at + len(old) :])
    last_visit = {string: index for index, string in enumerate(strings)}
    kept, index = [], 0
    while (index := last_visit[strings[index]]) < len(replacements):
        kept.append(replacements[index])
        index += 1
    return kept
