"""A heuristic for whole strings, which knows something of `match: first`.

A letter *lasts* if it is never consumed, or if the move that takes it in writes the same letter
again, and that one lasts. A lasting `a` is a match for every rule `a→r` until the chain ends, so it
*bans* those rules for the letters to its right, and for all that they are rewritten into.

So the estimate (see estimate.py) is built for *symbols*: a letter, with the bans that hold for it.
In a string or a right side, each letter either must not last, or may last and then adds its ban for
the letters after it. A real chain makes one of these choices everywhere, so the cheapest choice is
no more than its length. To forget a ban only allows more. A turn would undo bans, so
levels with turns have none.
"""

from collections.abc import Generator, Iterable, Iterator
from typing import NamedTuple

from chainproof.puzzles.level import Kind, Level
from chainproof.solver.core.directions import Direction
from chainproof.solver.kernel._compiled import Estimate, Heuristic, Phase
from .estimate import Estimates, Precision
from .plans import Frames, RuleImage, Word
from .stacks import Pops, Push, Shapes
from .stages import Stage

MOST_CEILING = 127
_MOST_BANS = 4  # Each doubles the number of symbols.
_CHOOSING = 3  # So many letters of a right side may add a ban.
_WORK_PER_ITEM = 50  # Of a list that Python makes.
_MOST_WRITTEN = 200_000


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


_Rewrite = tuple[int, int, Word, Word, Pops]


class Steps(NamedTuple):
    pushes: list[Push]
    rewrites: list[_Rewrite]


def bannable(level: Level) -> dict[int, str]:
    """The rules whose left side is one letter, with that letter."""
    return {
        n: rule.left
        for n, rule in level.usable_rules()
        if rule.kind is Kind.REWRITE and len(rule.left) == 1 and rule.right
    }


def banning_letters(level: Level) -> str:
    """Those that are most often a whole left side."""
    lefts = [*bannable(level).values()]
    return "".join(sorted(dict.fromkeys(lefts), key=lefts.count, reverse=True)[:_MOST_BANS])


class Symbols:
    """Those of one recipe. They are numbered after the letters, which only commit."""

    def __init__(self, frames: Frames, recipe: HeuristicRecipe, banned: dict[int, str]) -> None:
        """`banned` has the letter that bans each rule, if one does."""
        self._recipe, self._bit = recipe, [0] * (frames.end_mark + 1)
        for place, letter in enumerate(frames.spell(frames.last, recipe.bans)):
            self._bit[letter] = 1 << place
        self._bans_of = {n: self._bit[frames.spell(frames.last, c)[0]] for n, c in banned.items()}
        symbols = [
            _Symbol(letter, bans, may_last)
            for bans in range(1 << len(recipe.bans))
            for letter, bit in enumerate(self._bit)
            for may_last in (True, False)
            if may_last or bit & ~bans
        ]
        self.numbers = {symbol: n for n, symbol in enumerate(symbols, len(self._bit))}
        self.count = len(self._bit) + len(symbols)

    def require_room(self, images: list[RuleImage], shapes: int, reach: int, memory: int) -> None:
        written = sum(len(left) ** 2 + len(right) for _, left, right in images)
        words = self.count + (written << len(self._recipe.bans))
        if written > _MOST_WRITTEN or words * shapes * (64 + shapes * reach) > memory:
            raise MemoryError

    def steps(self, shapes: Shapes, images: list[RuleImage]) -> Generator[int, None, Steps]:
        recipe, plain_pushes, stay = self._recipe, shapes.pushes(images), shapes.pops((0,))
        pushes, rewrites = steps = Steps([], [])
        for symbol, number in self.numbers.items():
            before = len(rewrites)
            pushes += [
                (number, lower, higher, recipe.first * begins)
                for letter, lower, higher, begins in plain_pushes
                if letter == symbol.letter
            ]
            if symbol.may_last:
                rewrites.append((0, 0, (number,), (symbol.letter,), stay))
            for rule, left, right in images:
                if left[-1] == symbol.letter:
                    rewrites += self.completions(symbol, number, shapes, (rule, left, right))
            yield len(plain_pushes) + _WORK_PER_ITEM * (len(rewrites) - before) * shapes.count
        return steps

    def completions(
        self, symbol: _Symbol, number: int, shapes: Shapes, image: RuleImage
    ) -> list[_Rewrite]:
        rule, left, right = image
        if symbol.bans & self._bans_of.get(rule, 0):
            return []
        cost, pops = self._recipe.last + self._recipe.first * (len(left) == 1), shapes.pops(left)
        return [(rule, cost, (number,), word, pops) for word in self._words(symbol, right)]

    def ways(self) -> list[tuple[int, int, int, int]]:
        """For a letter of a string: itself, the bans before and after it, and its symbol."""
        return [
            (letter, bans, bans | self._bit[letter] * may_last, number)
            for (letter, bans, may_last), number in self.numbers.items()
        ]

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


class Heuristics(Estimates):
    """Those of one recipe."""

    def __init__(self, level: Level, recipe: HeuristicRecipe, memory: int) -> None:
        viewed = Direction(False, recipe.mirrored).view(level)
        super().__init__(
            viewed, Precision(recipe.height, 1, recipe.ceiling), len(level.goal), memory
        )
        self.recipe, self._symbols = recipe, Symbols(self.frames, recipe, bannable(level))
        self._symbols.require_room(self._all_rewrites, self._shapes.count, len(self._goal), memory)
        self.made: dict[Estimate, Heuristic] = {}
        self.by_stage: dict[Stage, Heuristic] = {}

    def of(self, stage: Stage) -> Iterator[int]:
        """Enter its heuristic in `by_stage`. Yields the work done."""
        plans = None
        if not stage.is_open:
            plans = yield from self.frames.plans(stage.frame, stage.turns, limited=False)
        estimate = yield from (self.for_plans(plans) if plans else self.for_any_plan())
        if estimate not in self.made:
            mark, recipe, before = self.frames.end_mark, self.recipe, estimate.bytes
            ways = [way for way in self._symbols.ways() if way[0] != mark]
            end = self._symbols.numbers[_Symbol(mark, 0, True)]
            self.made[estimate] = heuristic = Heuristic(
                estimate, recipe.mirrored, ways, end, recipe.first + recipe.last
            )
            self.bytes += heuristic.bytes + estimate.bytes - before
            yield heuristic.work
        self.by_stage[stage] = self.made[estimate]

    def _phase(self, images: Iterable[RuleImage]) -> Generator[int, None, Phase]:
        steps = yield from self._symbols.steps(self._shapes, list(images))
        return Phase(self._symbols.count, self._shapes.count, *steps)
