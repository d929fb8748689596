"""The heuristic of timeline.py: what it costs at least to rewrite a row into the goal's remainder.

It reads the row with the symbols of heuristics.py, and knows two things more:

- A pending letter is not committed, and is not the last letter of the left side that takes it. So
  it has a symbol of its own. The mirrored estimate then says what the whole stack costs, where the
  plain one would forget it.
- The letters of a row are of different ages. A ban holds for a letter only if every epoch in which
  that letter exists has the banning one. So where an epoch's part of the row begins, the bans that
  it lacks are lifted.

An estimate takes time with the square of its edges' length. But an edge lies within the columns
that one letter of the start commits, and a rough estimate shows that short chains have few such
*windows*. So finer ones are built only there. An edge that is missing counts as impossible, and
`most_moves` says for which chains that is true.
"""

from collections.abc import Generator, Iterator
from itertools import pairwise

from chainproof.puzzles.level import Level
from chainproof.solver.core.directions import Direction
from chainproof.solver.kernel._compiled import Estimate, Phase, RowCosts
from .estimate import EFFORT, in_pieces
from .heuristics import HeuristicRecipe, Symbols, bannable
from .plans import Frames, RuleImage
from .stacks import Shapes, count_shapes, unfinished_sides

MOST_MOVES = 126  # Two edges at the ceiling must cost more.
_CROWDED, _SPARSE_REACH = 100, 8
_LEAST_REACH = 8

Windows = list[int]  # For each column of an estimate, the farthest that an edge from it reaches.


class Reading:
    """A level from one of its ends, in numerals, with end marks, and with no empty side."""

    def __init__(self, level: Level, backwards: bool, memory: int) -> None:
        self.level, self.backwards, self._memory = level, backwards, memory
        self.frames = frames = Frames(Direction(backwards, mirrored=False).view(level))
        self.start = frames.marked(frames.last, frames.level.start)
        self.goal = frames.marked(frames.last, frames.level.goal)
        self.images = list(frames.rewrites(frames.last))

    def whole_windows(self, most_moves: int) -> Windows:
        """A move writes or holds back only so many letters beside the one at the head."""
        extra = max(len(side) - 1 for _, *sides in self.images for side in sides)
        return [column + 1 + most_moves * extra for column in range(len(self.goal) + 1)]

    def guessed_windows(self, mirrored: bool) -> Windows:
        """Leftmost moves crowd together at the front. This is no more than a guess."""
        size = len(self.goal)
        return [
            max(
                column + _SPARSE_REACH, size * (size - column <= _CROWDED) if mirrored else _CROWDED
            )
            for column in range(size + 1)
        ]

    def narrow_windows(self, rough: RowCosts, mirrored: bool, most_moves: int) -> Windows:
        """Those of all chains of so many moves, as far as `rough` holds for them."""
        ranges = rough.narrow(most_moves)
        windows = list(range(len(self.goal) + 1))
        for (first, _), (_, last) in pairwise(ranges[::-1] if mirrored else ranges):
            windows[first:last] = [max(far, last) for far in windows[first:last]]
        return windows

    def costs(
        self, recipe: HeuristicRecipe, windows: Windows, most_moves: int
    ) -> Generator[int, None, RowCosts]:
        """Yields the work done. Raises MemoryError where they would not fit."""
        order, per_move = -1 if recipe.mirrored else 1, recipe.first + recipe.last
        goal, ceiling = self.goal[::order], min(recipe.ceiling, per_move * most_moves + 1)
        windows = [min(far, len(goal)) for far in windows]
        images = [(rule, left[::order], right[::order]) for rule, left, right in self.images]
        symbols = Symbols(self.frames, recipe, bannable(self.level))
        sides = unfinished_sides(images)
        widest = max(far - column for column, far in enumerate(windows))
        count = count_shapes(len(sides), recipe.height, 1)
        symbols.require_room(images, count, 1 + widest, self._memory // 2)
        phase, ways = yield from self._phase(
            symbols, Shapes(sides, recipe.height, 1), images, recipe
        )
        letters = self.frames.end_mark + 1
        costs = RowCosts(
            self.start, len(goal), count, recipe.mirrored, letters, ways, per_move, most_moves
        )
        for first, end in _slices(windows):
            reach = max(windows[column] - column for column in range(first, end))
            estimate = Estimate(phase, [], goal[first : windows[end - 1]], ceiling, reach)
            for work in in_pieces(estimate, estimate.build):
                self._require_room(estimate.bytes + costs.bytes)
                yield work
            for *_, symbol in ways:
                before = costs.work + estimate.work
                costs.add(estimate, symbol, first, end - first)
                self._require_room(estimate.bytes + costs.bytes)
                yield costs.work + estimate.work - before
        is_done = False
        while not is_done:
            before, is_done = costs.work, costs.prepare(EFFORT)
            self._require_room(costs.bytes)
            yield costs.work - before
        return costs

    def _phase(
        self, symbols: Symbols, shapes: Shapes, images: list[RuleImage], recipe: HeuristicRecipe
    ) -> Generator[int, None, tuple[Phase, list[tuple[int, int, int, int]]]]:
        """With the pending symbols. In a mirror, a pending letter is not the first of its side."""
        pushes, rewrites = yield from symbols.steps(shapes, images)
        ways, number, plain_pushes = symbols.ways(), symbols.count, shapes.pushes(images)
        for symbol in symbols.numbers:
            if symbol.may_last:
                pushes += [
                    (number, lower, higher, recipe.first * begins)
                    for letter, lower, higher, begins in plain_pushes
                    if letter == symbol.letter and not (recipe.mirrored and begins)
                ]
                for image in images if recipe.mirrored else ():
                    if len(left := image[1]) > 1 and left[-1] == symbol.letter:
                        rewrites += symbols.completions(symbol, number, shapes, image)
                token = self.frames.end_mark + 1 + symbol.letter
                ways.append((token, symbol.bans, symbol.bans, number))
                number += 1
        return Phase(number, shapes.count, pushes, rewrites), ways

    def _require_room(self, held: int) -> None:
        if held > self._memory:
            raise MemoryError


def _slices(windows: Windows) -> Iterator[tuple[int, int]]:
    """Columns share an estimate if their edges are about as long, or end no later."""
    first = 0
    for column, far in enumerate(windows):
        one, other = sorted(max(_LEAST_REACH, windows[at] - at) for at in (first, column))
        if far > windows[first] and 2 * other > 3 * one:
            yield first, column
            first = column
    yield first, len(windows)
