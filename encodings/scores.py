"""The formula "no move lowers the score that a small automaton gives, and the target's is lower".

`checker/scores.py` says what a score is, and why that refutes a level without turns or patterns.
The weights are matrices over (max, +). Each product is bounded from the side that is safe: from
above for old sides and the target, from below for new sides and the origin. So a sum that leaves
its range costs models, and never makes a false one.
"""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from itertools import count, pairwise, product

from chainproof.puzzles.level import Level, Match
from .clauses import FALSE, TRUE

END = ""

Clauses = Iterator[list[int]]


@dataclass(frozen=True, slots=True)
class Weight:
    """A number from -reach to reach, or none. For each value, the variable "at least that"."""

    reach: int
    variables: list[int]

    @property
    def values(self) -> range:
        return range(-self.reach, self.reach + 1)

    @property
    def exists(self) -> int:
        return self.variables[0]

    def at_least(self, value: int) -> int:
        return FALSE if value > self.reach else self.variables[max(value + self.reach, 0)]


Matrix = list[list[Weight]]


class ScoreFormula:
    def __init__(self, level: Level, forward: bool, states: int, reach: int) -> None:
        self.level, self.forward = level, forward
        self._states, self._reach = range(states), reach
        self._variables = count(TRUE + 1)
        self._steps: dict[str, Matrix] = {}
        self._sides: dict[tuple[str, bool], Matrix] = {}

    def estimated_clauses(self) -> int:
        level, states = self.level, len(self._states)
        sides = sum(len(rule.left + rule.right) for _, rule in level.usable_rules())
        products = states * (sides + len(level.letters())) + 3 * len(level.start + level.goal)
        return products * (states * (2 * self._reach + 1)) ** 2

    def clauses(self) -> Clauses:
        yield [TRUE]
        size, order = len(self._states), 1 if self.forward else -1
        for symbol in *self.level.letters(), END:
            self._steps[symbol] = yield from self._matrix(size, size if symbol else 1, self._reach)
        # What a path may have gained over an erased piece, which the next step must make up for.
        skip = yield from self._matrix(size, size, self._reach)
        yield from ([skip[state][state].at_least(0)] for state in self._states)
        for step in self._steps.values():
            yield from self._above(skip, step, step)
        for _, rule in self.level.usable_rules():
            old, new = (rule.left, rule.right)[::order]
            places = yield from self._places(rule.left)
            before = (yield from self._side(old, above=True)) if old else skip
            after = (yield from self._side(new, above=False)) if new else skip
            for source, target in product(self._states, repeat=2):
                had, has = before[source][target], after[source][target]
                for value in had.values:
                    yield [-places[source], -had.at_least(value), has.at_least(value)]
        origin, other = (self.level.start, self.level.goal)[::order]
        high = yield from self._score(origin, above=False)
        low = yield from self._score(other, above=True)
        yield [high.exists]
        yield from ([-low.at_least(value), high.at_least(value + 1)] for value in low.values)

    def edges(self, model: list[int]) -> list[tuple[int, str, int, int]]:
        """Each is a source, a symbol, a weight and a target. State 0 leads to them all."""
        true = set(model)
        edges = [
            (source, symbol, max(v for v in weight.values if weight.at_least(v) in true), target)
            for source in self._states
            for symbol, step in self._steps.items()
            for target, weight in enumerate(step[source])
            if weight.exists in true
        ]
        reached = {0}
        for _ in self._states:
            reached |= {target for source, *_, target in edges if source in reached}
        return [edge for edge in edges if edge[0] in reached]

    def _places(self, left: str) -> Generator[list[int], None, list[int]]:
        """For each state, what follows if a prefix leads there after which `left` may be used."""
        if self.level.match is Match.ANY or not left:
            return [TRUE] * len(self._states)
        places = self._fresh(len(self._states))
        tails = {left[:size]: self._fresh(len(self._states)) for size in range(len(left))}
        yield [tails[""][0]]
        for tail, reached in tails.items():
            if (tail + left).find(left) == len(tail):
                yield from ([-one, other] for one, other in zip(reached, places, strict=True))
            for letter in self.level.letters():
                longer = tail + letter
                while not left.startswith(longer):
                    longer = longer[1:]
                for source, target in product(self._states, repeat=2) if longer != left else ():
                    edge = self._steps[letter][source][target].exists
                    yield [-reached[source], -edge, tails[longer][target]]
        return places

    def _side(self, word: str, above: bool) -> Generator[list[int], None, Matrix]:
        paths, reach = self._steps[word[0]], self._reach * 3 // 2 + 1
        for size in range(2, len(word) + 1):
            if (key := (word[:size], above)) not in self._sides:
                self._sides[key] = yield from self._times(paths, word[size - 1], above, reach)
            paths = self._sides[key]
        return paths

    def _score(self, string: str, above: bool) -> Generator[list[int], None, Weight]:
        first, *rest = *string, END
        paths = self._steps[first][:1]
        for symbol in rest:
            paths = yield from self._times(paths, symbol, above, 3 * self._reach)
        return paths[0][0]

    def _times(
        self, paths: Matrix, symbol: str, above: bool, reach: int
    ) -> Generator[list[int], None, Matrix]:
        step = self._steps[symbol]
        longer = yield from self._matrix(len(paths), len(step[0]), reach)
        yield from (self._above if above else self._below)(paths, step, longer)
        return longer

    def _above(self, paths: Matrix, step: Matrix, longer: Matrix) -> Clauses:
        for firsts, wholes in zip(paths, longer, strict=True):
            for first, seconds in zip(firsts, step, strict=True):
                for second, whole in zip(seconds, wholes, strict=True):
                    for x, y in product(first.values, second.values):
                        yield [-first.at_least(x), -second.at_least(y), whole.at_least(x + y)]

    def _below(self, paths: Matrix, step: Matrix, longer: Matrix) -> Clauses:
        for firsts, wholes in zip(paths, longer, strict=True):
            for target, whole in enumerate(wholes):
                ways = self._fresh(len(firsts))
                yield [-whole.exists, *ways]
                for way, first, seconds in zip(ways, firsts, step, strict=True):
                    second = seconds[target]
                    yield from ([-way, part.exists] for part in (first, second))
                    for total, y in product(whole.values, second.values):
                        enough = second.at_least(y + 1), first.at_least(total - y)
                        yield [-way, -whole.at_least(total), *enough]

    def _matrix(self, rows: int, columns: int, reach: int) -> Generator[list[int], None, Matrix]:
        matrix = [
            [Weight(reach, self._fresh(2 * reach + 1)) for _ in range(columns)] for _ in range(rows)
        ]
        for row in matrix:
            for weight in row:
                yield from ([low, -high] for low, high in pairwise(weight.variables))
        return matrix

    def _fresh(self, size: int) -> list[int]:
        return [next(self._variables) for _ in range(size)]
