"""The kinds of answer that a reply can give."""

from dataclasses import dataclass
from enum import StrEnum

from chainproof.puzzles.formats.corridor import Corridor


@dataclass(frozen=True, slots=True)
class Strings:
    """A chain of strings. Moves count from 1, and move k leads to `strings[k]`."""

    strings: tuple[str, ...]
    gap: int | None = None  # The first move that the reply leaves out, as with "…".
    jump: int | None = None  # The first move that does not begin where the one before ended.


@dataclass(frozen=True, slots=True)
class RuleNumbers:
    """The rules to use, counted from 0. The places are left open, unless all are given."""

    rules: tuple[int, ...]
    positions: tuple[int | None, ...] | None = None


class Assertion(StrEnum):
    NO_SOLUTION = "no_solution"
    SHORTEST = "shortest"
    NONE_WITHIN = "none_within"


@dataclass(frozen=True, slots=True)
class Claim:
    """No chain exists; the shortest has `moves` moves; or none has at most that many."""

    assertion: Assertion
    moves: int = 0


Answer = Strings | RuleNumbers | Claim
NO_SOLUTION = Claim(Assertion.NO_SOLUTION)


def play_lurd(corridor: Corridor, letters: str) -> Strings:
    """The chain that LURD letters play, in either case. A move into a wall is its `jump`."""
    ways = dict(zip(corridor.directions, (-1, 1), strict=True))
    player, box = corridor.player, corridor.box
    strings = [corridor.string(player, box)]
    for letter in letters.lower():
        player += (way := ways.get(letter, 0))
        box += way if player == box else 0
        if not way or not (0 <= player < corridor.length and 0 <= box < corridor.length):
            unplayed = len(letters) + 1 - len(strings)
            return Strings((*strings, *[strings[-1]] * unplayed), jump=len(strings))
        strings.append(corridor.string(player, box))
    return Strings(tuple(strings))
