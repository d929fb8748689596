"""A heuristic for whole strings, which knows something of `match: first`.

A letter *lasts* if it is never consumed, or if the move that takes it in writes the same letter
again, and that one lasts. A lasting `a` is a match for every rule `a→r` until the chain ends, so it
*bans* those rules for the letters to its right, and for all that they are rewritten into.

So the estimate (see estimate.py) is built for *symbols*: a letter, with the bans that hold for it.
In a string or a right side, each letter either must not last, or may last and then adds its ban for
the letters after it. A real chain makes one of these choices everywhere, so the cheapest choice is
no more than its length. To forget a ban only allows more.
"""

from collections.abc import Generator, Iterator
from typing import NamedTuple

from chainproof.puzzles.level import Level
from chainproof.solver.kernel._compiled import Estimate, Heuristic, Phase
from .estimate import EFFORT, in_pieces
from .plans import Direction, Frames, Word
from .stacks import Shapes, count_shapes, unfinished_sides

MOST_CEILING = 127
_MOST_BANS = 4  # Each doubles the number of symbols.
_CHOOSING = 3  # So many letters of a right side may add a ban.
_WORK_PER_ITEM = 50  # Of a list that Python makes.


class HeuristicRecipe(NamedTuple):
    """How to make a heuristic. Any recipe gives a lower bound."""

    mirrored: bool
    height: int
    # The cost partitioning: what a move pays with the first letter of its left side, and with the
    # last. A shape forgets letters, so with the one, strings grow for free; with the other, shrink.
    first: int
    last: int
    bans: str = ""  # The letters whose bans are followed.
    ceiling: int = MOST_CEILING


class _Symbol(NamedTuple):
    letter: int
    bans: int  # A bit for each.
    may_last: bool


def banning_letters(level: Level) -> str:
    """Those that are most often a whole left side."""
    lefts = [rule.left for _, rule in level.usable_rules() if len(rule.left) == 1 and rule.right]
    return "".join(sorted(dict.fromkeys(lefts), key=lefts.count, reverse=True)[:_MOST_BANS])


def build_heuristic(
    level: Level, recipe: HeuristicRecipe, memory: int
) -> Generator[int, None, Heuristic]:
    """Yields the work done. Raises MemoryError where it would not fit into `memory`."""
    symbols = _Symbols(level, recipe, memory)
    phase = yield from symbols.phase()
    ceiling, goal = recipe.ceiling, symbols.goal
    estimate = Estimate(phase, [], goal, ceiling, len(goal))
    for work in in_pieces(estimate, estimate.build):
        if 4 * estimate.bytes > memory:
            raise MemoryError
        yield work
    heuristic = Heuristic(
        estimate,
        recipe.mirrored,
        symbols.ways(),
        symbols.numbers[_Symbol(goal[-1], 0, True)],
        recipe.first + recipe.last,
        memory // 4,
    )
    yield heuristic.work
    return heuristic


class _Symbols:
    """They are numbered after the letters, which here can only be committed."""

    def __init__(self, level: Level, recipe: HeuristicRecipe, memory: int) -> None:
        frames = Frames(Direction(False, recipe.mirrored).view(level))
        self.goal = frames.marked(frames.last, frames.level.goal)
        self._level, self._recipe, self._end_mark = level, recipe, frames.end_mark
        self._rewrites = list(frames.rewrites(frames.last))
        self._bit = [0] * (frames.end_mark + 1)
        for place, letter in enumerate(frames.spell(frames.last, recipe.bans)):
            self._bit[letter] = 1 << place
        symbols = [
            _Symbol(letter, bans, may_last)
            for bans in range(1 << len(recipe.bans))
            for letter, bit in enumerate(self._bit)
            for may_last in (True, False)
            if may_last or bit & ~bans
        ]
        self.numbers = {symbol: n for n, symbol in enumerate(symbols, frames.end_mark + 1)}
        written = sum(len(left) ** 2 + len(right) for _, left, right in self._rewrites)
        if _WORK_PER_ITEM * written > 10 * EFFORT:
            raise MemoryError
        sides = unfinished_sides(self._rewrites)
        shapes = count_shapes(len(sides), recipe.height, 1)
        words = len(symbols) + (written << len(recipe.bans))
        if 2 * words * shapes * (64 + shapes * len(self.goal)) > memory:
            raise MemoryError
        self._shapes = Shapes(sides, recipe.height, 1)

    def phase(self) -> Generator[int, None, Phase]:
        shapes, recipe = self._shapes, self._recipe
        plain_pushes, stay = shapes.pushes(self._rewrites), shapes.pops((0,))
        pushes: list[tuple[int, int, int, int]] = []
        rewrites: list[tuple[int, int, Word, Word, list[tuple[int, int]]]] = []
        for symbol, number in self.numbers.items():
            before = len(rewrites)
            pushes += [
                (number, lower, higher, recipe.first * begins)
                for letter, lower, higher, begins in plain_pushes
                if letter == symbol.letter
            ]
            if symbol.may_last:
                rewrites.append((0, 0, (number,), (symbol.letter,), stay))
            for rule, left, right in self._rewrites:
                if left[-1] == symbol.letter and not self._is_banned(rule, symbol):
                    cost = recipe.last + recipe.first * (len(left) == 1)
                    pops = shapes.pops(left)
                    rewrites += [
                        (rule, cost, (number,), w, pops) for w in self._words(symbol, right)
                    ]
            yield len(plain_pushes) + _WORK_PER_ITEM * (len(rewrites) - before) * shapes.count
        return Phase(self._end_mark + 1 + len(self.numbers), shapes.count, pushes, rewrites)

    def ways(self) -> list[tuple[int, int, int, int]]:
        """For a letter of a string: itself, the bans before and after it, and its symbol."""
        return [
            (letter, bans, bans | self._bit[letter] * may_last, number)
            for (letter, bans, may_last), number in self.numbers.items()
            if letter != self._end_mark
        ]

    def _is_banned(self, number: int, symbol: _Symbol) -> bool:
        rule = self._level.rules[number]
        return bool(len(rule.left) == 1 and rule.right and symbol.bans & self._bit[symbol.letter])

    def _words(self, taken: _Symbol, right: Word) -> Iterator[Word]:
        """Each choice of symbols for the right side. Bans go from left to right, mirror or not."""
        order = -1 if self._recipe.mirrored else 1
        words: list[tuple[Word, int]] = [((), taken.bans)]
        for place, letter in enumerate(right[::order]):
            bit = self._bit[letter] if place < min(_CHOOSING, len(right) - 1) else 0
            longer = []
            for word, bans in words:
                may_last = taken.may_last or letter != taken.letter
                if may_last:
                    longer.append(((*word, self.numbers[_Symbol(letter, bans, True)]), bans | bit))
                if not may_last or bit & ~bans:
                    longer.append(((*word, self.numbers[_Symbol(letter, bans, False)]), bans))
            words = longer
        return (word[::order] for word, _ in words)
