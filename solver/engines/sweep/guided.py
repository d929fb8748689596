"""A* over whole strings, for `match: first`, where the order of moves matters.

Heuristics (see heuristics.py) differ greatly by level, and each is a lower bound. So rough ones of
all kinds are tried on the start, and the best guide the search. As it goes on, finer ones join.
*Dives* from both ends look for any chain meanwhile. A shortest one spares A* its largest layer.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from chainproof.puzzles.level import Level, Match, Move
from chainproof.puzzles.turns import turns_of
from chainproof.solver.core.findings import Chain, Finding, LowerBound
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings
from chainproof.solver.kernel._compiled import Guided, Heuristic
from .estimate import EFFORT
from .heuristics import MOST_CEILING, HeuristicRecipe, banning_letters, build_heuristic
from .plans import Direction

_Strand = Iterator[int | Finding]  # The work of each small piece, and findings in between.

_BYTE = 255  # A letter, a number of moves and a count of uses each take one.
_LONGEST = 300  # A heuristic takes time in the square of a string's length.
_PAYMENTS = (0, 1), (1, 1), (1, 0)
_ROUGH_CEILING = 60
_SPARE_MOVES = 12  # How far above the bound a dive looks, and a finer heuristic counts.
_BUILD_PER_SEARCH = 2
# Of A*, the forward dive and the backward dive.
_SHARES_WITHOUT_A_CHAIN, _SHARES = (4, 2, 1), (16, 3, 1)


def search_guided(task: Task, known: Knowledge) -> Findings:
    level = task.level
    fits = max(len(level.start), len(level.goal)) <= _LONGEST and len(level.letters()) <= _BYTE
    if level.match is Match.FIRST and fits and not turns_of(level):
        yield from _Searches(task, known).run()


class _Guide:
    """The heuristics for searches from one end."""

    def __init__(self, level: Level, backwards: bool, memory: int) -> None:
        self.backwards, self._memory = backwards, memory
        self._level = Direction(backwards, mirrored=False).view(level)
        self._numbers = {letter: number for number, letter in enumerate(level.letters())}
        self.heuristics: dict[HeuristicRecipe, Heuristic] = {}
        self.estimate = 0

    def survey(self) -> Iterator[int]:
        """Take the two rough heuristics that say most of the start."""
        start = self._spell(self._level.start)
        for (first, last), mirrored in product(_PAYMENTS, (False, True)):
            yield from self.add(HeuristicRecipe(mirrored, 1, first, last), _ROUGH_CEILING)
            ranked = sorted(self.heuristics.items(), key=lambda entry: -entry[1].moves(start))
            self.heuristics = dict(ranked[:2])
        self.estimate = max(heuristic.moves(start) for heuristic in self.heuristics.values())

    def add(self, recipe: HeuristicRecipe, most_moves: int) -> Iterator[int]:
        ceiling = min(MOST_CEILING, most_moves * (recipe.first + recipe.last))
        recipe = recipe._replace(ceiling=ceiling)
        self.heuristics[recipe] = yield from build_heuristic(self._level, recipe, self._memory)

    def search(self, dives: bool) -> Guided:
        level, spell = self._level, self._spell
        rules = [
            (spell(rule.left), spell(rule.right), rule.limit and min(rule.limit, _BYTE))
            for _, rule in level.usable_rules()
        ]
        ends = spell(level.start), spell(level.goal)
        search = Guided(*ends, rules, self.backwards, dives)
        for heuristic in self.heuristics.values():
            search.guide(heuristic)
        return search

    def _spell(self, string: str) -> bytes:
        return bytes(map(self._numbers.__getitem__, string))


class _Searches:
    def __init__(self, task: Task, known: Knowledge) -> None:
        self._task, self._known = task, known
        self._ahead, self._behind = (_Guide(task.level, b, task.memory // 4) for b in (False, True))
        self._bound, self._most_moves = 0, _BYTE
        self._bytes: dict[tuple[_Guide, bool], int] = {}  # Of each kind of search.

    def run(self) -> Findings:
        surveyed = 0
        for work in self._ahead.survey():
            surveyed += work
            yield None
        strands = self._prove(surveyed), self._dive_forwards(), self._dive_backwards()
        served = dict(zip(strands, (0.0, 0.0, surveyed), strict=True))
        while self._bound <= self._cap():
            strand = min(served, key=served.__getitem__)
            piece = next(strand, None)
            if piece is None:
                del served[strand]
            elif isinstance(piece, int):
                shares = _SHARES if self._known.chain else _SHARES_WITHOUT_A_CHAIN
                served[strand] += piece / shares[strands.index(strand)]
            yield None if isinstance(piece, int) else piece

    def _prove(self, build_work: int) -> _Strand:
        guide = self._ahead
        search = guide.search(dives=False)
        for recipe in _refinements(self._task.level, [*guide.heuristics]):
            while _BUILD_PER_SEARCH * search.work < build_work:
                yield from self._advance(guide, search, dives=False)
            with suppress(MemoryError):
                for work in guide.add(recipe, self._bound + _SPARE_MOVES):
                    build_work += work
                    yield work
                search.guide([*guide.heuristics.values()][-1])
        while True:
            yield from self._advance(guide, search, dives=False)

    def _dive_forwards(self) -> _Strand:
        """It starts again with each new heuristic, since the old ones led it into dead ends."""
        guide = self._ahead
        while True:
            search, heuristics = guide.search(dives=True), len(guide.heuristics)
            while not search.bound and len(guide.heuristics) == heuristics:
                yield from self._advance(guide, search, dives=True)

    def _dive_backwards(self) -> _Strand:
        try:
            yield from self._behind.survey()
        except MemoryError:
            return
        search = self._behind.search(dives=True)
        while not search.bound:
            yield from self._advance(self._behind, search, dives=True)

    def _advance(self, guide: _Guide, search: Guided, dives: bool) -> _Strand:
        work, expanded, cap = search.work, search.expanded, self._cap()
        near = max(self._bound, self._ahead.estimate) + _SPARE_MOVES
        search.advance(min(cap, near) if dives else cap, EFFORT // 2)
        self._task.counters["states"] += search.expanded - expanded
        if search.moves is not None and len(search.moves) <= cap:
            self._most_moves = len(search.moves) - 1
            rules = [number for number, _ in self._task.level.usable_rules()]
            moves = tuple(Move(rules[rule], at) for rule, at in search.moves)
            yield Chain(moves[::-1] if guide.backwards else moves)
        if search.bound > self._bound and not guide.backwards:  # The checker searches forwards.
            self._bound = search.bound
            recipes = [recipe._asdict() for recipe in guide.heuristics]
            evidence = {"kind": "guided", "gauges": recipes, "bound": self._bound}
            yield LowerBound(self._bound, evidence)
        self._bytes[guide, dives] = search.bytes
        heuristics = *self._ahead.heuristics.values(), *self._behind.heuristics.values()
        if (
            sum(self._bytes.values()) + sum(heuristic.bytes for heuristic in heuristics)
            > self._task.memory
        ):
            raise MemoryError
        yield search.work - work

    def _cap(self) -> int:
        horizon = self._known.horizon
        return self._most_moves if horizon is None else min(self._most_moves, horizon)


def _refinements(level: Level, rough: list[HeuristicRecipe]) -> Iterator[HeuristicRecipe]:
    if bans := banning_letters(level):
        yield from (recipe._replace(bans=bans) for recipe in rough)
    yield from (recipe._replace(height=2, bans=bans) for recipe in rough)
