"""What it costs the machine of machine.py, at least, to take in one letter.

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

from collections.abc import Iterable, Iterator, Sequence
from operator import or_
from typing import NamedTuple

from .base import Meter

Numerals = tuple[int, ...]  # A string, with a number for each letter.
MOST_CEILING = 127  # The compiled twin adds two costs in a byte.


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


class Table:
    """`rows[column][word][shape]` has the costs to each state from that column on, as bits.

    A state has `2 * ceiling` bits, and those from its cost up to the ceiling are set. So `a | b`
    has the lesser of two costs, and `a & a << n` has them raised by n.
    """

    def __init__(
        self, setting: Setting, steps: Steps, laters: Sequence["Table"], meter: Meter
    ) -> None:
        self.setting, self._meter = setting, meter
        self.pushes: set[tuple[int, int, int, int]] = set(steps.pushes)
        self.pushes.update(*(later.pushes for later in laters))
        self._state_bits = 2 * setting.ceiling
        self.column_bits = setting.shapes * self._state_bits
        row_bits = (1 + min(setting.reach, len(setting.goal))) * self.column_bits
        meter.reserve(setting.shapes * self.column_bits // 8 + row_bits // 8)
        self._within_reach = (1 << row_bits) - 1
        self._longer = sorted(
            {right[:n] for _, right, _, _ in steps.rewrites for n in range(2, len(right) + 1)}
        )
        self._staying = [self._edge(shape, 0) for shape in range(setting.shapes)]
        self.rows: dict[int, dict[Numerals, list[int]]] = {}
        for column in reversed(range(len(setting.goal) + 1)):  # No edge leads back.
            self._begin(column, laters)
            self._complete(column, steps)

    def prices(self, costs: Sequence[int]) -> int:
        """Costs of going on from each state, for `cheapest`. They clear the bits at the top."""
        ceiling = self.setting.ceiling
        return sum(((1 << ceiling - c) - 1) << n * self._state_bits for n, c in enumerate(costs))

    def cheapest(self, row: int, prices: int) -> int:
        """The least sum of a cost and a price: the more bits both leave, the less it is."""
        common, cost = row & prices, self.setting.ceiling
        while common:
            common, cost = common & common >> 1, cost - 1
        return cost

    def entries(self, row: int, among: int = -1) -> Iterator[tuple[int, int]]:
        """Each state that costs less than the ceiling, with that cost."""
        lowest = row & ~(row << 1) & among
        while lowest:
            self._meter.tick(1 + lowest.bit_length() // 4096)
            bit = lowest.bit_length() - 1
            lowest ^= 1 << bit
            yield divmod(bit, self._state_bits)

    def _edge(self, state: int, cost: int) -> int:
        ceiling = self.setting.ceiling
        return (1 << ceiling) - (1 << min(cost, ceiling)) << state * self._state_bits

    def _begin(self, column: int, laters: Sequence["Table"]) -> None:
        goal, letters, shapes, _, _ = self.setting
        words = [*((letter,) for letter in range(letters)), *self._longer]
        self._meter.tick(len(self.pushes) + len(words) * shapes * (1 + len(laters)))
        rows = self.rows[column] = {word: [0] * shapes for word in words} | {(): self._staying}
        for later in laters:
            for word in words[:letters]:
                rows[word] = list(map(or_, rows[word], later.rows[column][word]))
        if column < len(goal):
            rows[goal[column],][0] |= self._edge(shapes, 0)
        for letter, before, after, cost in self.pushes:
            rows[letter,][before] |= self._edge(after, cost)

    def _complete(self, column: int, steps: Steps) -> None:
        rows, nothing = self.rows[column], [0] * self.setting.shapes
        factors = dict.fromkeys(self._longer, (nothing, nothing))  # As they were last multiplied.
        before = None
        while rows != before:
            before = {word: row[:] for word, row in rows.items()}
            for word in self._longer:
                self._multiply(column, word, *factors[word])
                factors[word] = rows[word[:-1]][:], rows[word[-1:]][:]
            for left, right, tops, cost in steps.rewrites:
                self._meter.tick(len(tops))
                last = rows[left[-1:]]
                for top, row in zip(tops, rows[right], strict=True):
                    last[top] |= row & row << cost

    def _multiply(
        self, column: int, word: Numerals, old_first: list[int], old_last: list[int]
    ) -> None:
        """Allow the word what its parts allow in turn, where either has become cheaper."""
        rows, last, shapes = self.rows[column], word[-1:], self.setting.shapes
        self._meter.tick(shapes)
        stale = sum(self._staying[s] for s in range(shapes) if rows[last][s] != old_last[s])
        for shape, first in enumerate(rows[word[:-1]]):
            product = rows[word][shape]
            for state, cost in self.entries(first, ~old_first[shape] | stale):
                ahead, middle = divmod(state, shapes)
                row = self.rows[column + ahead][last][middle]
                product |= (row & row << cost) << ahead * self.column_bits
            rows[word][shape] = product & self._within_reach
