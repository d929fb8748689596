"""A* over whole strings, for `match: first`, where the order of moves matters.

Heuristics (see heuristics.py) differ greatly by level, and each is a lower bound. So all kinds are
tried roughly on the start, and the best guide the search. As it goes on, finer ones join, or with
turns, stages that count more of them (see stages.py). Stages are costly, so with turns there is one
kind at a time, and the next best are tried against it once the search is large.
*Dives* from both ends look for any chain meanwhile. A shortest one spares A* its largest layer.
"""

import math
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import product

from chainproof.puzzles.level import Kind, Level, Match
from chainproof.solver.core.directions import Direction
from chainproof.solver.core.findings import Chain, Finding, LowerBound
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings
from chainproof.solver.kernel._compiled import Guided
from chainproof.solver.kernel.spelling import fits_in_bytes, limits_of, moves_of
from .estimate import EFFORT
from .heuristics import MOST_CEILING, HeuristicRecipe, Heuristics, banning_letters
from .plans import Frame, Frames
from .stages import all_stages, turns_between

_Strand = Iterator[int | Finding]  # The work of each small piece, and findings in between.

_MOST_MOVES = 255
_PAYMENTS = (1, 1), (0, 1), (1, 0)
_MOST_SURVEY_WORK = 60 * EFFORT
_FIRST_COUNTED, _LEAST_COUNTED = 60, 30  # The moves that the rough heuristics count up to.
_SPARE_MOVES = 12  # How far above the bound a heuristic counts, and at least a dive looks.
_BUILD_PER_SEARCH = 2
_MOST_RIVALS, _RIVALS_WITHIN = 2, 2  # They say at most so many moves less of the start.
_SEARCH_PER_RIVAL, _TRIAL_WORK, _CLEARLY_FEWER = 2, 5 * EFFORT, 0.7
# Of A*, the forward dive and the backward dive.
_SHARES_WITHOUT_A_CHAIN, _SHARES = (4, 3, 1), (16, 3, 1)


def search_guided(task: Task, known: Knowledge) -> Findings:
    if task.level.match is Match.FIRST and fits_in_bytes(task.level):
        yield from _Searches(task, known).run()


class _Guide:
    """The stages and the heuristics for searches from one end."""

    def __init__(self, level: Level, backwards: bool, memory: int) -> None:
        self.backwards, self._memory = backwards, memory
        self._level = Direction(backwards, mirrored=False).view(level)
        self.frames = Frames(self._level)
        self.open_from, self.stages = 1, all_stages(self.frames, 1)
        self.heuristics: list[Heuristics] = []
        self.rivals: list[Heuristics] = []  # With turns, the next best, which are yet to be tried.
        self.estimate = 0  # Of the start, roughly.

    def survey(self) -> Iterator[int]:
        """Take the two rough recipes that say most of the start; with turns, one."""
        spent, kept = 0, 1 if self.frames.turns else 2
        most = min(
            _FIRST_COUNTED, max(_LEAST_COUNTED, len(self._level.start), len(self._level.goal))
        )
        recipes = [HeuristicRecipe(m, 1, *paid) for paid, m in product(_PAYMENTS, (False, True))]
        if self.frames.turns:  # It may not get far, and payments differ more than mirror images.
            recipes.sort(key=lambda recipe: recipe.mirrored)
        found: list[Heuristics] = []
        for recipe in recipes:
            for work in self.add(recipe, most):
                spent += work
                yield work
            found = sorted([*found, self.heuristics[-1]], key=self.of_start, reverse=True)
            self.heuristics, self.rivals = found[:kept], found[kept : kept + _MOST_RIVALS]
            self.estimate = self.of_start(self.heuristics[0])
            most = max(_LEAST_COUNTED, self.estimate + _SPARE_MOVES)
            if spent > _MOST_SURVEY_WORK:
                break
        self.rivals = [
            rival
            for rival in self.rivals
            if self.frames.turns and self.of_start(rival) >= self.estimate - _RIVALS_WITHIN
        ]

    def of_start(self, heuristics: Heuristics) -> int:
        return min(
            stage.turns
            + heuristics.by_stage[stage].moves(self._spell(stage.frame, self._level.start))
            for stage in self.stages
        )

    def add(self, recipe: HeuristicRecipe, most_moves: int) -> Iterator[int]:
        ceiling = min(MOST_CEILING, most_moves * (recipe.first + recipe.last))
        heuristics = Heuristics(self._level, recipe._replace(ceiling=ceiling), self._memory)
        for stage in self.stages:
            yield from heuristics.of(stage)
        self.heuristics.append(heuristics)

    def count_another_turn(self) -> Iterator[int]:
        stages = all_stages(self.frames, self.open_from + 1)
        for heuristics, stage in product(self.heuristics, stages):
            yield from heuristics.of(stage)
        self.open_from, self.stages = self.open_from + 1, stages

    def try_a_rival(self) -> Generator[int, None, bool]:
        """Take it if a short A* needs clearly fewer states with it. Says whether that is so."""
        rival = self.rivals.pop(0)
        for stage in self.stages:
            yield from rival.of(stage)
        ours, theirs = (yield from self._trial(self.heuristics)), (yield from self._trial([rival]))
        bound = min(max(ours), max(theirs))
        if is_better := theirs[bound] < _CLEARLY_FEWER * ours[bound]:
            self.heuristics = [rival]
        return is_better

    def _trial(self, heuristics: list[Heuristics]) -> Generator[int, None, dict[int, int]]:
        """How many states it takes to prove each bound."""
        search, states = self.search(False, heuristics), {0: 0}
        while search.work < _TRIAL_WORK and search.bound <= _MOST_MOVES and search.moves is None:
            before = search.work
            search.advance(_MOST_MOVES, EFFORT // 50)
            states = dict.fromkeys(range(search.bound + 1), sum(search.expanded)) | states
            yield search.work - before
        return states

    def search(self, dives: bool, others: Sequence[Heuristics] = ()) -> Guided:
        level, frames = self._level, self.frames
        rules = [(n, rule) for n, rule in level.usable_rules() if rule.kind is Kind.REWRITE]
        search = Guided(
            self._spell(frames.last, level.goal), limits_of(level), self.backwards, dives
        )
        for stage, turns in zip(self.stages, turns_between(frames, self.stages), strict=True):
            spell = partial(self._spell, stage.frame)
            rewrites = [(n, spell(rule.left), spell(rule.right)) for n, rule in rules]
            needed = min(stage.turns, _MOST_MOVES)
            search.add_stage(spell(level.start), rewrites, stage.frame.mirrored, turns, needed)
        for heuristics in others or self.heuristics:
            self.guide(search, heuristics)
        return search

    def guide(self, search: Guided, heuristics: Heuristics) -> None:
        for number, stage in enumerate(self.stages):
            search.guide(number, heuristics.by_stage[stage])

    def keep_within_memory(self) -> int:
        """Returns the bytes held."""
        made = [each for heuristics in self.heuristics for each in heuristics.made.values()]
        if (held := sum(heuristic.bytes for heuristic in made)) > self._memory:
            for heuristic in made:
                heuristic.forget()
        return held + sum(heuristics.bytes for heuristics in self.heuristics)

    def as_evidence(self, bound: int = _MOST_MOVES) -> dict[str, object]:
        """To count beyond the bound would only slow the checker down."""
        recipes = [
            r._replace(ceiling=min(r.ceiling, bound * (r.first + r.last)))._asdict()
            for r in (heuristics.recipe for heuristics in self.heuristics)
        ]
        turns = {"turns": self.open_from} if self.frames.turns else {}
        return {"kind": "guided", "gauges": recipes, **turns}

    def _spell(self, frame: Frame, string: str) -> bytes:
        return bytes(self.frames.spell(frame, string))


class _Searches:
    def __init__(self, task: Task, known: Knowledge) -> None:
        self._task, self._known = task, known
        self._ahead, self._behind = (_Guide(task.level, b, task.memory // 4) for b in (False, True))
        self._bound, self._most_moves = 0, _MOST_MOVES
        self._bytes: dict[object, int] = {}  # Of each guide, and each kind of search.

    def run(self) -> Findings:
        surveyed = 0
        for work in self._ahead.survey():
            surveyed += work
            yield None
        proof = self._prove_with_turns() if self._ahead.frames.turns else self._prove(surveyed)
        strands = proof, self._dive_forwards(), self._dive_backwards()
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
        for recipe in _refinements(self._task.level, [each.recipe for each in guide.heuristics]):
            while _BUILD_PER_SEARCH * search.work < build_work:
                yield from self._advance(guide, search, dives=False)
            with suppress(MemoryError):
                for work in guide.add(recipe, self._bound + _SPARE_MOVES):
                    build_work += work
                    yield work
                guide.guide(search, guide.heuristics[-1])
        while True:
            yield from self._advance(guide, search, dives=False)

    def _prove_with_turns(self) -> _Strand:
        """It counts another turn once the open stages have cost more than the last one did, and
        tries a rival once searching has cost far more than all building."""
        guide, last_built, built, searched = self._ahead, 0.0, 0, 0
        while True:
            search, in_open_stages, is_outdated = guide.search(dives=False), 0.0, False
            while in_open_stages <= last_built and not is_outdated:
                yield from self._advance(guide, search, dives=False)
                counts = search.expanded
                inside = sum(
                    n for n, stage in zip(counts, guide.stages, strict=True) if stage.is_open
                )
                in_open_stages = search.work * inside / (1 + sum(counts))
                patience = _SEARCH_PER_RIVAL * (built + _TRIAL_WORK)
                if guide.rivals and searched + search.work > patience:
                    searched = -search.work
                    with suppress(MemoryError):
                        is_outdated = yield from guide.try_a_rival()
            searched += search.work
            if is_outdated:
                continue
            last_built = 0
            try:
                for work in guide.count_another_turn():
                    last_built, built = last_built + work, built + work
                    yield work
            except MemoryError:
                last_built = math.inf
            self._task.counters["turns"] = guide.open_from

    def _dive_forwards(self) -> _Strand:
        """It starts again with each new heuristic, since the old ones led it into dead ends."""
        guide = self._ahead
        while True:
            search, version = guide.search(dives=True), guide.as_evidence()
            while not search.bound and guide.as_evidence() == version:
                yield from self._advance(guide, search, dives=True)

    def _dive_backwards(self) -> _Strand:
        if self._behind.frames.turns:  # It would need all the stages' heuristics again.
            return
        try:
            yield from self._behind.survey()
        except MemoryError:
            return
        search = self._behind.search(dives=True)
        while not search.bound:
            yield from self._advance(self._behind, search, dives=True)

    def _advance(self, guide: _Guide, search: Guided, dives: bool) -> _Strand:
        work, expanded, cap = search.work, sum(search.expanded), self._cap()
        least = max(self._bound, self._known.lower_bound, self._ahead.estimate)
        near = least + max(_SPARE_MOVES, least // 2)
        search.advance(min(cap, near) if dives else cap, EFFORT // 2)
        self._task.counters["states"] += sum(search.expanded) - expanded
        if search.moves is not None and len(search.moves) <= cap:
            self._most_moves = len(search.moves) - 1
            yield Chain(moves_of(self._task.level, search.moves))
        if search.bound > self._bound and not guide.backwards:  # The checker searches forwards.
            self._bound = search.bound
            yield LowerBound(self._bound, guide.as_evidence(self._bound) | {"bound": self._bound})
        self._bytes[guide, dives], self._bytes[guide] = search.bytes, guide.keep_within_memory()
        if sum(self._bytes.values()) > self._task.memory:
            raise MemoryError
        yield search.work - work

    def _cap(self) -> int:
        horizon = self._known.horizon
        return self._most_moves if horizon is None else min(self._most_moves, horizon)


def _refinements(level: Level, rough: list[HeuristicRecipe]) -> Iterator[HeuristicRecipe]:
    if bans := banning_letters(level):
        yield from (recipe._replace(bans=bans) for recipe in rough)
    yield from (recipe._replace(height=2, bans=bans) for recipe in rough)
