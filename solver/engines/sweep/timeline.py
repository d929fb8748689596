"""A sweep that keeps `match: first` exactly, by putting each move at a time among the earlier ones.

Whether a match is the first depends only on the letters to its left. So if a chain's moves are
listed as the sweep makes them, from left to right, none is spoilt by those that follow in the list.
The moves so far cut time into *epochs*, and the next one goes into any epoch in which its letters
exist and nothing to their left matches.

The *row* is the pending letters and those that are written but unread. In each epoch, the string is
a part that no further move can touch, and then an end of the row. Of the first part, only the left
sides that it has, and the beginnings of those that it ends in, still matter. So most epochs soon
allow no more than a neighbour does, and are dropped. A state is dropped if another has the same
row, no more moves, and for each epoch one that allows as much, in the same order. So unlike a
search over whole strings, it adds up the choices in far-apart places. It also works from the goal,
where it undoes moves: the test is the same, since a move leaves the letters to its left alone.

A *pass* takes all states across one *mark* after another, which counts the letters taken from the
start and committed to the goal. It drops those whose heuristic (see row_costs.py) exceeds its cap.
A pass that finds no chain proves a bound, unless it had a *width*, and let only the best few
across.
"""

import math
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle, product

from chainproof.puzzles.level import Level, Match, Move
from chainproof.puzzles.moves import successors
from chainproof.solver.core.findings import Chain, Finding, LowerBound
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings
from chainproof.solver.kernel._compiled import RowCosts, Timeline
from chainproof.solver.kernel.spelling import fits_in_bytes, limits_of
from .estimate import EFFORT
from .heuristics import MOST_CEILING, HeuristicRecipe, banning_letters
from .row_costs import MOST_MOVES, Reading, Windows

_Strand = Iterator[int | Finding]  # The work of each small piece, and findings in between.

_MOST_BITS, _LONGEST_SIDE, _MOST_LETTERS = 64, 31, 10_000
_PAYMENTS = {False: ((0, 1), (1, 1)), True: ((1, 0), (1, 1))}  # From the start, and from the goal.
_DRAFT_CEILING = 45  # The most moves of one edge.
_MOST_HEIGHT = 3
_TRIAL = 3 * EFFORT
_GROWTH_PER_MOVE = 3.5  # Of a pass's work, roughly.
_FIRST_WIDTH, _WIDENING, _MOST_ATTEMPTS = 20, 1.2, 60
_TAXES = (  # See timeline.hpp. No setting suits all levels, so the attempts take turns.
    *((8, 8, 4, 2), (16, 8, 4, 2), (4, 4, 4, 4), (4, 2, 0, 0)),
    *((8, 8, 8, 6), (8, 8, 4, 12), (12, 8, 4, 2)),
)
# Moves above the bound at hand. A low cap makes a pass cheap, but may leave it no chain.
_SPARES_FOR_CHAINS, _SPARE_FOR_ROUGH, _SPARE_FOR_FINE = (28, 12, 18), 12, 4
_FINDING_FIRST = 20 * EFFORT
# The Lean checker takes the bounds of `guided`, but not these, so that one gets a head start.
_WORK_BEFORE_BOUNDS = 80 * EFFORT


def search_timelines(task: Task, known: Knowledge) -> Findings:
    unpaused = 0
    for piece in _Passes(task, known).run() if _takes(task.level) else ():
        if not isinstance(piece, int):
            yield piece
        elif (unpaused := unpaused + piece) >= EFFORT:
            unpaused = 0
            yield None


def _takes(level: Level) -> bool:
    rules = [rule for _, rule in level.usable_rules()]
    return (
        level.match is Match.FIRST
        and 0 < sum(len(side) + 1 for side in {rule.left for rule in rules}) <= _MOST_BITS
        and all(
            rule.left and max(len(rule.left), len(rule.right)) <= _LONGEST_SIDE for rule in rules
        )
        and max(len(level.start), len(level.goal)) <= _MOST_LETTERS
        and fits_in_bytes(level)
    )


@dataclass(eq=False)
class _Guide:
    reading: Reading
    recipe: HeuristicRecipe
    costs: RowCosts
    build_work: float
    merit: float = 0  # The cap that a trial's work is enough for.

    @property
    def estimate(self) -> int:
        return math.ceil(self.costs.of_start() / (self.recipe.first + self.recipe.last))

    def finer(self) -> tuple[HeuristicRecipe, float]:
        """The next recipe, and roughly the work of building it."""
        recipe, bans = self.recipe, banning_letters(self.reading.level)
        if bans != recipe.bans:
            return recipe._replace(bans=bans), self.build_work * (1 + 2 ** len(bans) / 2)
        growth = 3 if recipe.height < _MOST_HEIGHT else math.inf
        return recipe._replace(height=recipe.height + 1), self.build_work * growth


class _Passes:
    def __init__(self, task: Task, known: Knowledge) -> None:
        self._task, self._known, self._level = task, known, task.level
        self._most_moves, self._bound = MOST_MOVES, 0

    def run(self) -> _Strand:
        drafts: list[_Guide] = []
        for backwards in False, True:
            drafts += yield from self._survey(backwards)
        for draft in drafts:
            yield from self._try(draft)
        drafts.sort(key=lambda draft: -draft.merit)
        finding, proving = self._find(drafts), self._prove(drafts[0])
        served, spent = {finding: 0, proving: _FINDING_FIRST}, 0
        unsaid: LowerBound | None = None
        while (served and self._bound <= self._cap()) or unsaid:
            if unsaid and (spent > _WORK_BEFORE_BOUNDS or finding not in served):
                yield unsaid
                unsaid = None
                continue
            strand = min(served, key=served.__getitem__)
            try:
                piece = next(strand)
            except (MemoryError, StopIteration):
                del served[strand]
                continue
            if isinstance(piece, LowerBound):
                unsaid = piece
                continue
            if isinstance(piece, int):
                served[strand] += piece * (3 if strand is finding and self._known.chain else 1)
                spent += piece
            yield piece

    def _survey(self, backwards: bool) -> Generator[int, None, list[_Guide]]:
        """The two drafts that say most of the start."""
        reading, drafts = Reading(self._level, backwards, self._task.memory // 10), []
        for (first, last), mirrored in product(_PAYMENTS[backwards], (False, True)):
            recipe = HeuristicRecipe(mirrored, 1, first, last)
            drafts.append((yield from _draft(reading, recipe)))
        return sorted(drafts, key=lambda draft: -draft.estimate)[:2]

    def _try(self, draft: _Guide) -> _Strand:
        """The estimate of the start says too little of how fast a search will be."""
        spent = 0
        for cap in range(min(draft.estimate, self._cap()), self._cap() + 1):
            search = yield from self._pass(draft, min(cap, self._cap()), most_work=_TRIAL)
            spent += search.work
            draft.merit = cap + math.log(_TRIAL / (1 + search.work), _GROWTH_PER_MOVE)
            if spent * _GROWTH_PER_MOVE > _TRIAL or cap > self._cap():
                break
        if not draft.reading.backwards and banning_letters(self._level):
            draft.merit += 1  # Bans add more in this direction.

    def _find(self, drafts: list[_Guide]) -> _Strand:
        """The best draft has every other attempt. Each gets finer once it has searched as long."""
        drafts, spent = list(drafts), [4 * _TRIAL] + [0] * (len(drafts) - 1)
        turns = cycle([each for other in range(1, len(drafts)) for each in (0, other)])
        attempts = zip(range(_MOST_ATTEMPTS), turns, cycle(_TAXES), cycle(_SPARES_FOR_CHAINS))
        for attempt, turn, taxes, spare in attempts:
            recipe, build_work = drafts[turn].finer()
            if build_work < 2 * spent[turn]:
                spent[turn] = 0
                with suppress(MemoryError):
                    drafts[turn] = yield from _draft(drafts[turn].reading, recipe)
            self._task.counters["width"] = width = int(_FIRST_WIDTH * _WIDENING**attempt)
            cap = min(self._cap(), max(self._bound, drafts[0].estimate) + spare + attempt // 2)
            spent[turn] += (yield from self._pass(drafts[turn], cap, width, taxes)).work

    def _prove(self, draft: _Guide) -> _Strand:
        """Raise the cap, move by move. A rough heuristic serves for some, and shows the windows."""
        reading, recipe, cap = draft.reading, draft.recipe, min(draft.estimate, self._cap())
        while self._bound <= self._cap():
            most = min(self._cap(), cap + _SPARE_FOR_ROUGH)
            guide = rough = yield from _guide(reading, recipe, reading.whole_windows(most), most)
            most = valid = rough.costs.most_moves()
            if most < min(cap, self._cap()):
                return
            guide.build_work, work = draft.build_work, 0
            while self._bound <= (cap := min(cap, self._cap())) <= most:
                finer, build_work = guide.finer()
                pays = build_work < work * _GROWTH_PER_MOVE ** min(2, 1 + self._cap() - cap)
                if pays or cap > valid:
                    valid = min(most, cap + _SPARE_FOR_FINE, self._cap())
                    windows = reading.narrow_windows(rough.costs, recipe.mirrored, valid)
                    chosen = finer if pays else guide.recipe
                    guide = yield from _guide(reading, chosen, windows, valid)
                    if (valid := guide.costs.most_moves()) < cap:
                        return
                search = yield from self._pass(guide, cap)
                work = search.work
                if search.rules is None:
                    self._bound = cap = cap + 1
                    yield LowerBound(cap, _evidence(guide) | {"bound": cap})

    def _pass(
        self,
        guide: _Guide,
        cap: int,
        width: int | None = None,
        taxes: tuple[int, ...] = (0, 0, 0, 0),
        most_work: float = math.inf,
    ) -> Generator[int | Chain, None, Timeline]:
        level, reading, costs = self._level, guide.reading, guide.costs
        frames, memory = reading.frames, self._task.memory // 12
        rewrites = [
            (n, bytes(left), bytes(right), bytes(frames.spell(frames.last, level.rules[n].left)))
            for n, left, right in reading.images
        ]
        ends = bytes(reading.start), bytes(reading.goal)
        bans = bytes(frames.spell(frames.last, guide.recipe.bans))
        search = Timeline(costs, *ends, rewrites, bans, limits_of(level), cap, width, taxes)
        work, has_more = 0, True
        while has_more and work < most_work:
            expanded, has_more = search.expanded, search.advance(EFFORT // 2)
            self._task.counters["states"] += search.expanded - expanded
            if costs.kept_bytes > memory:
                costs.forget()
            if search.bytes > 2 * memory:
                raise MemoryError
            yield search.work - work
            work = search.work
        costs.forget()
        if (rules := search.rules) is not None and len(rules) <= self._cap():
            self._most_moves = len(rules) - 1
            yield Chain(_played(level, rules[::-1] if reading.backwards else rules))
        return search

    def _cap(self) -> int:
        horizon = self._known.horizon
        return self._most_moves if horizon is None else min(self._most_moves, horizon)


def _guide(
    reading: Reading, recipe: HeuristicRecipe, windows: Windows, most_moves: int
) -> Generator[int, None, _Guide]:
    building, spent = reading.costs(recipe, windows, most_moves), 0
    while True:
        try:
            work = next(building)
        except StopIteration as end:
            return _Guide(reading, recipe, end.value, spent)
        spent += work
        yield work


def _draft(reading: Reading, recipe: HeuristicRecipe) -> Generator[int, None, _Guide]:
    """It is quick to make, and good for finding chains, but proves nothing."""
    ceiling = min(MOST_CEILING, _DRAFT_CEILING * (recipe.first + recipe.last))
    windows = reading.guessed_windows(recipe.mirrored)
    guide = yield from _guide(reading, recipe._replace(ceiling=ceiling), windows, MOST_MOVES)
    guide.recipe = recipe
    return guide


def _evidence(guide: _Guide) -> dict[str, object]:
    fields = {key: value for key, value in guide.recipe._asdict().items() if key != "ceiling"}
    direction = "backward" if guide.reading.backwards else "forward"
    return {"kind": "timeline", "direction": direction, **fields}


def _played(level: Level, rules: list[int]) -> tuple[Move, ...]:
    string, moves = level.start, []
    for number in rules:
        at, string = next(iter(successors(level.rules[number], string, level.match)))
        moves.append(Move(number, at))
    return tuple(moves)
