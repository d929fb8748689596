"""A* over whole strings, for `match: first`, where the order of moves matters.

Gauges (see gauges.py) differ greatly by level, and each is a lower bound. So rough ones of all
kinds are tried on the start, and the best guide the search. As it goes on, finer ones join them.
A greedy search with the same gauges looks for a chain, which spares A* its last and largest layer.
"""

from collections.abc import Generator, Iterator
from itertools import product

from chainproof.puzzles.level import Level, Match, Move
from chainproof.puzzles.turns import turns_of
from chainproof.solver.core.findings import Chain, LowerBound
from chainproof.solver.core.technique import Findings, Knowledge, Task
from .estimate import EFFORT
from .gauges import MOST_CEILING, Recipe, banning_letters, build_gauge, guided_loops

_BYTE = 255  # A letter, a number of moves and a count of uses each take one.
_LONGEST = 300  # A gauge takes time in the square of a string's length.
_PAYMENTS = (0, 1), (1, 1), (1, 0)
_ROUGH_CEILING, _SPARE_MOVES = 60, 10
_DEEP = 2
_SHARE_OF_GREED = 0.25


def search_guided(task: Task, known: Knowledge) -> Findings:
    level = task.level
    fits = max(len(level.start), len(level.goal)) <= _LONGEST and len(level.letters()) <= _BYTE
    if level.match is Match.FIRST and fits and not turns_of(level):
        yield from _Guide(task, known).run()


class _Guide:
    def __init__(self, task: Task, known: Knowledge) -> None:
        self._task, self._known, self._level = task, known, task.level
        self._numbers = {letter: number for number, letter in enumerate(task.level.letters())}
        self._exact, self._greedy = self._search(False), self._search(True)
        self._gauges: dict[Recipe, guided_loops.Gauge] = {}
        self._build_work, self._most_moves = 0, _BYTE

    def run(self) -> Findings:
        rough = yield from self._survey()
        for recipe, gauge in rough:
            self._adopt(recipe, gauge)
        finer = list(_refinements(self._level, [recipe for recipe, _ in rough]))
        bound = 0
        self._h0 = rough[0][1].moves(self._spell(self._level.start))
        while bound <= self._cap():
            if finer and self._exact.work >= self._build_work:
                yield from self._refine(finer.pop(0), bound)
            is_behind = (
                not self._greedy.bound and self._greedy.work < _SHARE_OF_GREED * self._exact.work
            )
            search = self._greedy if is_behind else self._exact
            search.advance(
                min(self._cap(), int(_DEEP * self._h0) + 8) if is_behind else self._cap(), EFFORT
            )
            self._task.counters["states"] = self._exact.expanded + self._greedy.expanded
            if search.moves is not None and len(search.moves) <= self._cap():
                self._most_moves = len(search.moves) - 1
                rules = [number for number, _ in self._level.usable_rules()]
                yield Chain(tuple(Move(rules[rule], at) for rule, at in search.moves))
            if search.bound > bound:
                bound, recipes = search.bound, [recipe._asdict() for recipe in self._gauges]
                yield LowerBound(bound, {"kind": "guided", "gauges": recipes, "bound": bound})
            held = (part.bytes for part in (self._exact, self._greedy, *self._gauges.values()))
            if sum(held) > self._task.memory:
                raise MemoryError
            yield None

    def _cap(self) -> int:
        horizon = self._known.horizon
        return self._most_moves if horizon is None else min(self._most_moves, horizon)

    def _spell(self, string: str) -> bytes:
        return bytes(map(self._numbers.__getitem__, string))

    def _search(self, cycles: bool) -> "guided_loops.Guided":
        level, spell = self._level, self._spell
        rules = [
            (spell(rule.left), spell(rule.right), rule.limit and min(rule.limit, _BYTE))
            for _, rule in level.usable_rules()
        ]
        is_first = level.match is Match.FIRST
        return guided_loops.Guided(spell(level.start), spell(level.goal), rules, is_first, cycles)

    def _survey(self) -> Generator[None, None, list[tuple[Recipe, "guided_loops.Gauge"]]]:
        """The two rough gauges that say most of the start."""
        rough = []
        for (first, last), mirrored in product(_PAYMENTS, (False, True)):
            recipe = Recipe(mirrored, 1, first, last, "", _ROUGH_CEILING * (first + last))
            rough.append((recipe, (yield from self._build(recipe))))
        start = self._spell(self._level.start)
        return sorted(rough, key=lambda pair: -pair[1].moves(start))[:2]

    def _refine(self, recipe: Recipe, bound: int) -> Findings:
        ceiling = min(MOST_CEILING, (bound + _SPARE_MOVES) * (recipe.first + recipe.last))
        recipe = recipe._replace(ceiling=ceiling)
        try:
            self._adopt(recipe, (yield from self._build(recipe)))
        except MemoryError:
            return

    def _build(self, recipe: Recipe) -> Generator[None, None, "guided_loops.Gauge"]:
        building = build_gauge(self._level, recipe, self._task.memory // 4)
        while True:
            try:
                self._build_work += next(building)
            except StopIteration as end:
                gauge: guided_loops.Gauge = end.value
                return gauge
            yield None

    def _adopt(self, recipe: Recipe, gauge: "guided_loops.Gauge") -> None:
        self._gauges[recipe] = gauge
        for search in self._exact, self._greedy:
            search.guide(gauge)


def _refinements(level: Level, rough: list[Recipe]) -> Iterator[Recipe]:
    if bans := banning_letters(level):
        yield from (recipe._replace(bans=bans) for recipe in rough)
    yield from (recipe._replace(height=2, bans=bans) for recipe in rough)
