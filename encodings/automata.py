"""The formula "a small automaton holds all that can be reached, and not the target".

The automaton is nondeterministic, and its transitions have costs. For each rule and each two
states, a path that spells the left side implies one that spells the right side at no higher cost,
or at one more if the solver chooses to track that rule. The origins cost nothing. So no string
costs more than the tracked rules were used to reach it, and a target that costs more than their
limits together is out of reach. With a budget of 0, nothing is tracked and costs play no part.

A string is accepted along a path from state 0 to state 0 that spells it and then END. A deletion
may leave a SKIP, which the next transition must absorb.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, pairwise, product

from .ends import End
from .relaxation import Relaxation

END, SKIP = "end", "skip"

# For each state and cost, the variable "a path ends there, at no more than that cost".
Paths = list[list[int]]


@dataclass(frozen=True, slots=True)
class Shape:
    forward: bool
    states: int
    budget: int  # The most that the limits of the tracked rules may add up to.


@dataclass(frozen=True, slots=True)
class CostAutomaton:
    costs: dict[str, list[dict[int, int]]]  # Letter or END, then source, then target.
    tracked: tuple[int, ...]


class InvariantFormula:
    def __init__(self, relaxed: Relaxation, shape: Shape) -> None:
        self.relaxed, self.shape = relaxed, shape
        self._variables = count(1)
        self._states, self._costs = range(shape.states), range(shape.budget + 1)
        symbols = [*relaxed.letters, END, SKIP]
        self._step = {x: [self._new_paths() for _ in self._states] for x in symbols}
        self._extended: dict[tuple[int, str, bool], Paths] = {}
        limits = {r.rule: relaxed.level.rules[r.rule].limit for r in relaxed.rewrites}
        self._limits = {n: most for n, most in limits.items() if most and most <= shape.budget}
        self.tracks = {number: next(self._variables) for number in self._limits}

    def clauses(self) -> Iterator[list[int]]:
        yield from self._order_costs()
        for rewrite in self.relaxed.rewrites:
            old, new = (rewrite.left, rewrite.right)[:: 1 if self.shape.forward else -1]
            yield from self._close_under(list(old), list(new) or [SKIP], rewrite.rule)
        yield from self._absorb_skips()
        origins, targets = self.relaxed.origins_and_targets(self.shape.forward)
        for origin in origins:
            yield from self._accept(origin.string) if origin.is_string else self._accept_all(origin)
        yield from self._reject(targets)

    def decode(self, model: list[int]) -> CostAutomaton:
        true = {literal for literal in model if literal > 0}

        def cheapest(paths: Paths) -> dict[int, int]:
            ends = (end for end in self._states if paths[end][-1] in true)
            return {end: [v in true for v in paths[end]].index(True) for end in ends}

        costs = {x: [cheapest(paths) for paths in rows] for x, rows in self._step.items()}
        return CostAutomaton(costs, tuple(n for n, v in self.tracks.items() if v in true))

    def _order_costs(self) -> Iterator[list[int]]:
        for rows in self._step.values():
            for source, target in product(self._states, repeat=2):
                yield from ([-low, high] for low, high in pairwise(rows[source][target]))

    def _close_under(
        self, old: list[str], new: list[str], rule: int | None = None
    ) -> Iterator[list[int]]:
        track = None if rule is None else self.tracks.get(rule)
        for source in self._states:
            yield from self._spell(source, new, sure=True)
            after = self._paths(source, new, sure=True)
            if old:
                yield from self._spell(source, old, sure=False)
                before = self._paths(source, old, sure=False)
                cases = [([-before[q][c]], q, c) for q, c in product(self._states, self._costs)]
            else:
                cases = [([], source, 0)]
            for unless, target, cost in cases:
                yield [*unless, after[target][cost], *([track] if track else [])]
                if track and cost < self.shape.budget:
                    yield [*unless, after[target][cost + 1]]

    def _absorb_skips(self) -> Iterator[list[int]]:
        if any(not (r.right if self.shape.forward else r.left) for r in self.relaxed.rewrites):
            for symbol in *self.relaxed.letters, END:
                yield from self._close_under([SKIP, symbol], [symbol])

    def _accept(self, string: str) -> Iterator[list[int]]:
        yield from self._spell(0, [*string, END], sure=True)
        yield [self._paths(0, [*string, END], sure=True)[0][0]]

    def _accept_all(self, language: End) -> Iterator[list[int]]:
        """covers[p][q]: from q, all that the language accepts from p is accepted for free."""
        covers = [[next(self._variables) for _ in self._states] for _ in range(language.states)]
        yield from ([covers[state][0]] for state in language.first)
        for state, source in product(language.last, self._states):
            yield [-covers[state][source], self._step[END][source][0][0]]
        for (state, letter, then), source in product(language.edges, self._states):
            ways = [next(self._variables) for _ in self._states]
            yield [-covers[state][source], *ways]
            for target, way in enumerate(ways):
                yield [-way, self._step[letter][source][target][0]]
                yield [-way, covers[then][target]]

    def _reject(self, targets: tuple[End, ...]) -> Iterator[list[int]]:
        # spent[c] is forced if some of the tracked limits so far add up to c.
        spent = [next(self._variables) for _ in self._costs]
        yield [spent[0]]
        for number, limit in self._limits.items():
            earlier, spent = spent, [next(self._variables) for _ in self._costs]
            for cost in self._costs:
                yield [-earlier[cost], spent[cost]]
                yield [-earlier[cost], -self.tracks[number], *spent[cost + limit :][:1]]
        for target in targets:
            if target.is_string:
                yield from self._spell(0, [*target.string, END], sure=False)
                accepted = self._paths(0, [*target.string, END], sure=False)
            else:
                yield from self._spell_any(target, accepted := self._new_paths())
            yield from ([-spent[cost], -accepted[0][cost]] for cost in self._costs)

    def _spell_any(self, language: End, whole: Paths) -> Iterator[list[int]]:
        """`whole` follows from any path that spells a string of the language, and then END."""
        paths = [self._new_paths() for _ in range(language.states)]
        yield from ([paths[state][0][cost]] for state in language.first for cost in self._costs)
        for state, letter, then in language.edges:
            yield from self._propagate(paths[state], self._step[letter], paths[then])
        for state in language.last:
            yield from self._propagate(paths[state], self._step[END], whole)

    def _spell(self, source: int, word: list[str], sure: bool) -> Iterator[list[int]]:
        """Define the paths of `word`. Sure ones imply a real path; the others follow from one."""
        paths = self._step[word[0]][source]
        for symbol in word[1:]:
            key = paths[0][0], symbol, sure
            if key not in self._extended:
                self._extended[key] = self._new_paths()
                define = self._justify if sure else self._propagate
                yield from define(paths, self._step[symbol], self._extended[key])
            paths = self._extended[key]

    def _paths(self, source: int, word: list[str], sure: bool) -> Paths:
        paths = self._step[word[0]][source]
        for symbol in word[1:]:
            paths = self._extended[paths[0][0], symbol, sure]
        return paths

    def _propagate(self, paths: Paths, step: list[Paths], longer: Paths) -> Iterator[list[int]]:
        for target, cost, middle in product(self._states, self._costs, self._states):
            for part in range(cost + 1):
                first, second = paths[middle][part], step[middle][target][cost - part]
                yield [-first, -second, longer[target][cost]]

    def _justify(self, paths: Paths, step: list[Paths], longer: Paths) -> Iterator[list[int]]:
        for target, cost in product(self._states, self._costs):
            ways = []
            for middle, part in product(self._states, range(cost + 1)):
                ways.append(way := next(self._variables))
                yield [-way, paths[middle][part]]
                yield [-way, step[middle][target][cost - part]]
            yield [-longer[target][cost], *ways]

    def _new_paths(self) -> Paths:
        return [[next(self._variables) for _ in self._costs] for _ in self._states]


def estimated_clauses(relaxed: Relaxation, shape: Shape) -> int:
    """Roughly how large the formula is, without building it."""
    sides = sum(1 + len(r.left) + len(r.right) for r in relaxed.rewrites) + len(relaxed.letters)
    splits = (shape.budget + 1) * (shape.budget + 2) // 2
    return (relaxed.size + sides * (shape.states - 1)) * shape.states**2 * splits
