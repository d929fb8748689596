"""What it costs the machine of machine.hpp, at least, to take in one letter.

Its pending letters are a stack of unfinished left sides, and a *shape* is what is left of a stack
when all but its top sides, and any great height, are forgotten. A *state* is a column and a shape.
A table says, for a word and two states, how many moves it takes at least to get from the one to
the other, by taking in the word and all that it is rewritten into. A move is paid for as the
letters of its left side are taken. These are all the ways to take a letter:

- committing it, or adding it to the stack;
- whatever a later phase can do with it;
- completing a left side with it, and then taking in the right side, letter by letter.

A table is lowered until it allows all of these. By induction on a real run, it then never says more
than the run paid. It ignores limits, which only adds runs. Costs stop at a ceiling.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .base import Meter

Numerals = tuple[int, ...]  # A string, with a number for each letter.
MOST_CEILING = 127  # costs.hpp adds two costs in a byte.


class Setting(NamedTuple):
    """What all tables of a level have in common."""

    goal: Numerals
    letters: int
    shapes: int
    ceiling: int
    reach: int  # The most columns that the runs in question commit from one letter or right side.


class Steps(NamedTuple):
    """What the rules of one phase do to shapes."""

    pushes: list[tuple[int, int, int, int]]  # A letter, the shapes before and after, the cost.
    # Two sides; each shape before the left side was begun, with that before its last letter; and
    # what that letter pays.
    rewrites: list[tuple[Numerals, Numerals, list[int], int]]


class Stacks:
    """The shapes of stacks that these left sides can make. The empty stack has number 0."""

    def __init__(self, lefts: Iterable[Numerals], height: int, top: int, meter: Meter) -> None:
        self._meter = meter
        self._above: dict[Numerals, list[int]] = {side: [] for side in self._beginnings(lefts)}
        numbers: dict[tuple[int, tuple[Numerals, ...]], int] = {(0, ()): 0}
        found = list(numbers)
        for tall, sides in found:
            meter.tick(2 * len(self._above))
            for side, shapes in self._above.items():
                shape = (tall + (tall < height), (side, *sides)[:top])
                shapes.append(numbers.setdefault(shape, len(found)))
                if len(numbers) > len(found):
                    found.append(shape)
        self.shapes = len(found)
        self._above[()] = list(range(self.shapes))

    def steps(self, rules: Sequence[tuple[Numerals, Numerals]], first: int, last: int) -> Steps:
        """A move pays `first` with the first letter of its left side, and `last` with the last."""
        pushes = set()
        for side in self._beginnings(left for left, _ in rules):
            self._meter.tick(self.shapes)
            for before, after in zip(self._above[side[:-1]], self._above[side], strict=True):
                pushes.add((side[-1], before, after, first * (len(side) == 1)))
        rewrites = [
            (left, right, self._above[left[:-1]], last + first * (len(left) == 1))
            for left, right in rules
        ]
        return Steps([*pushes], rewrites)

    def _beginnings(self, lefts: Iterable[Numerals]) -> set[Numerals]:
        sides = set()
        for left in lefts:
            for size in range(1, len(left)):
                self._meter.tick(1 + size // 8)
                sides.add(left[:size])
        return sides
