"""The hardest levels that some rules allow, among finitely many starts and goals.

Each string of the end that has fewer is a hub, and one walk from it (fan.py) bounds how hard all
its levels are. Only those that may beat the best so far are solved, with a checked verdict. The
ends that the walk did not reach are refuted together, by a walk from all of them that runs out of
strings. What is left is asked pair by pair, and each round brings longer walks and more time. So
once no hub is left, every pair was solved, refuted, or shown to be no harder.
"""

import math
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from graphlib import CycleError
from itertools import repeat
from operator import itemgetter
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.objects import level_to_object
from chainproof.puzzles.level import Level
from chainproof.puzzles.moves import predecessors
from chainproof.puzzles.patterns import FiniteSet, escaped, pattern_for, read_pattern
from chainproof.solver.core.budget import Budget, OutOfBudget
from chainproof.solver.core.result import RESULT_VERSION, Result
from chainproof.solver.kernel.side import Side
from chainproof.solver.portfolio.solve import solve_level
from .all_chains import SolutionGraph
from .difficulty import exact_chance
from .edits import lessons, variants, without_rules
from .fan import Fan, walk
from .members import normal_form
from .queries import NoTruthValue, glance
from .remarks import Topic
from .reordering import find_rivals
from .sieve import Refutations

_FIRST_WORK = 300_000
_WORK_PER_END, _BYTES_PER_END, _MOST_LISTED = 20, 1000, 2_000_000  # For those out of reach.
_FIRST_SECONDS = 0.1
_GROWTH, _MOST_ROUNDS = 4.0, 12
_LEAST_SECONDS = 1.0  # Less would hardly let a worker load its back ends.
_SHARE_OF_MEASURING = 0.8  # Of the time that is left. The rest checks what it has found.
_MOST_LETTERS_ADDED = 2

_Hardness = tuple[float, int]  # Minus the chance, if that counts, and the moves.
_Test = Callable[[str], bool]


@dataclass(frozen=True, slots=True)
class Composition(NoTruthValue):
    """What `compose` found."""

    name: str
    levels: tuple[Level, ...]  # The hardest first, each with its `par` and an `answer`.
    complete: bool  # It is proved that no pair of ends that was left out is harder.
    cause: Cause

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "levels": list(map(level_to_object, self.levels)),
            "complete": self.complete,
            "reason": str(self.cause),
            "cause": self.cause.to_json(),
            "version": RESULT_VERSION,
        }


def find_hardest(
    level: Level,
    budget: Budget,
    *,
    count: int = 1,
    by_chance: bool = False,
    require: Collection[Topic] = (),
) -> Composition:
    """Raises LevelError if a pattern's strings are endless, or `must_use` names no rule."""
    found = _Composer(level, budget.start(), count, by_chance, require).run()
    if count == 1:
        return found
    named = (replace(x, name=f"{x.name}-{n}") for n, x in enumerate(found.levels, start=1))
    return replace(found, levels=tuple(named))


def find_harder_start(level: Level, budget: Budget, count: int = 3) -> Composition:
    """The level with starts that take more moves, and have as few more letters as can be."""
    if level.start_pattern is not None and level.goal_pattern is None:
        return _Composer(level, budget.start(), count).run()
    level.require_strings("a harder start")
    budget = budget.start()
    own = solve_level(level, budget.start(0.5))
    if not own.is_final:
        return Composition(level.name, (), False, own.cause)
    letters = escaped("".join(level.letters()))
    for longest in range(len(level.start), len(level.start) + _MOST_LETTERS_ADDED + 1):
        starts = FiniteSet(read_pattern(f"[{letters}]{{0,{longest}}}"), level.letters())
        found = _Composer(level, budget.start(0.5), count, starts=starts, beaten=own.steps).run()
        if found.levels:
            return found
        if not found.complete:  # They are too many, but those near the start may be few enough.
            near = _Listed(_neighbours(level))
            levels = _Composer(level, budget, count, starts=near, beaten=own.steps).run().levels
            cause = Cause("harder-may-exist", **found.cause.values) if levels else found.cause
            return Composition(level.name, levels, False, cause)
    return replace(found, cause=Cause("no-harder-start", letters=longest))


def _neighbours(level: Level) -> Iterator[str]:
    """The strings that differ from the start by a letter, or by a move that leads to it."""
    yield from variants(level.start, level.letters())
    for _, rule in level.usable_rules():
        yield from (before for _, before in predecessors(rule, level.start, level.match))


class _Listed(dict[str, None]):
    """Like a FiniteSet, for strings that may be too long for a pattern."""

    def __init__(self, strings: Iterable[str]) -> None:
        super().__init__(dict.fromkeys(strings))
        self.count, self.longest = len(self), max(map(len, self), default=0)


def _strings(level: Level, end: str) -> FiniteSet | _Listed:
    if end in level.ends:
        return _Listed([level.ends[end]])
    try:
        return FiniteSet(read_pattern(level.ends[f"{end}_pattern"]), level.letters())
    except CycleError:
        raise LevelError(Cause("endless-pattern", end=end), name=level.name) from None


class _Composer:
    """`starts` stand in for the level's. Levels of no more than `beaten` moves are left out."""

    def __init__(
        self,
        level: Level,
        budget: Budget,
        count: int,
        by_chance: bool = False,
        require: Collection[Topic] = (),
        starts: FiniteSet | _Listed | None = None,
        beaten: int | None = None,
    ) -> None:
        self._level, self._budget, self._count = level, budget, count
        self._by_chance, self._require = by_chance, require
        starts, goals = starts or _strings(level, "start"), _strings(level, "goal")
        self._pairs = starts.count * goals.count
        self._forward = starts.count < goals.count
        self._hubs, self._ends = (starts, goals) if self._forward else (goals, starts)
        each_rule = [[number] for number in range(len(level.rules))]
        self._needed = [*lessons(level), *(each_rule if Topic.OPTIONAL in require else ())]
        self._floor: _Hardness = (-math.inf, 0) if beaten is None else (0, beaten)
        self._best: list[tuple[_Hardness, Level]] = []
        self._forms: set[bytes] = set()
        self._given: dict[tuple[str, str], float] = {}  # Seconds, or infinity once it is settled.
        self._refutations = Refutations(budget)
        self._round = 0

    @property
    def _work(self) -> float:
        """For each walk of this round."""
        return _FIRST_WORK * _GROWTH**self._round

    @property
    def _seconds(self) -> float:
        """For a hub's single pairs in this round."""
        return _FIRST_SECONDS * _GROWTH**self._round

    def run(self) -> Composition:
        left = self._open_among(self._hubs)
        while left and not self._budget.ended and self._round < _MOST_ROUNDS:
            self._round += 1
            left = self._open_among(left)
        levels = tuple(level for _, level in self._best)
        if left:
            stop = self._budget.ended or Cause("no-progress")
            cause = Cause("harder-may-exist" if levels else "none-found", stop=stop)
        elif not self._hubs.count:
            cause = Cause("matches-nothing", end="start" if self._forward else "goal")
        else:
            cause = Cause("none-is-harder" if levels else "no-pair-will-do", pairs=self._pairs)
        return Composition(self._level.name, levels, not left, cause)

    def _open_among(self, hubs: Iterable[str]) -> list[str]:
        left: list[str] = []
        for hub in hubs:
            if self._budget.ended:
                return [*left, hub]
            with suppress(OutOfBudget):
                if self._settles(hub):
                    continue
            left.append(hub)
        return left

    def _settles(self, hub: str) -> bool:
        """Whether none of this hub's pairs stays open. Raises OutOfBudget."""
        fan = self._widest_fan(hub)
        unreached = cache(lambda: self._unreached(fan))
        # The seconds for one question. All get a glance, which is 0, before any gets the workers.
        for patience in (0, max(self._seconds, _LEAST_SECONDS))[: 1 + bool(self._round)]:
            are_judged = self._judge_all(hub, self._contenders(fan), patience)
            if (ends := unreached()) is None:
                continue
            ends = sorted(self._unrefuted(hub, ends, patience), key=len)
            if self._judge_all(hub, zip(ends, repeat(False)), patience) and are_judged:
                return True
        return False

    def _fan(self, level: Level, hub: str, cap: int) -> Fan:
        memory = self._budget.memory // (4 + len(self._needed))
        return Fan(level, hub, self._forward, cap, self._work, self._budget.part(1, memory))

    def _widest_fan(self, hub: str) -> Fan:
        """With as high a cap as it needs, or as this round's work allows."""
        fan = self._fan(self._level, hub, max(len(hub), self._ends.longest))
        spent = fan.side.work
        while fan.is_whole and _GROWTH * spent < self._work and not self._is_exact(fan):
            wider = self._fan(self._level, hub, fan.cap + 1 + fan.cap // 16)
            if not wider.is_whole:
                break
            fan, spent = wider, spent + wider.side.work
        return fan

    def _is_exact(self, fan: Fan) -> bool:
        return fan.is_whole and fan.holds_all_chains(self._ends.longest, math.inf)

    def _contenders(self, fan: Fan) -> Iterator[tuple[str, bool]]:
        """The ends in reach that may be among the best, and whether their distance is exact."""

        @cache
        def without(index: int) -> Fan:
            return self._fan(without_rules(self._level, self._needed[index]), fan.hub, fan.cap)

        def is_wanted(end: str) -> bool:
            bypasses = (without(index).distance(end) for index in range(len(self._needed)))
            return end in self._ends and all(moves is None for moves in bypasses)

        ranked = self._by_least_chance if self._by_chance else self._by_most_moves
        for end, depth in ranked(fan, is_wanted):
            is_exact = fan.holds_all_chains(len(end), depth)
            if not (is_exact and Topic.NOT_UNIQUE in self._require and fan.has_rivals(end, depth)):
                yield end, is_exact

    def _by_most_moves(self, fan: Fan, is_wanted: _Test) -> Iterator[tuple[str, int]]:
        for depth in reversed(range(fan.side.depth + 1)):
            ends = fan.at(depth, is_wanted)
            while (0, depth) > self._floor and (end := next(ends, None)) is not None:
                yield end, depth

    def _by_least_chance(self, fan: Fan, is_wanted: _Test) -> Iterator[tuple[str, int]]:
        """If time runs short, it gives those that were measured, and then raises OutOfBudget."""
        measured: list[tuple[_Hardness, str]] = []
        seconds = math.inf if fan.is_whole else self._seconds  # A longer walk measures them again.
        others, budget, stop = [], self._budget.start(_SHARE_OF_MEASURING, seconds), None
        try:
            for depth in reversed(range(fan.side.depth + 1)):
                for end in fan.at(depth, is_wanted):
                    if cause := budget.ended:
                        raise OutOfBudget(cause)
                    if not fan.holds_all_chains(len(end), depth):
                        others.append((end, depth))
                    elif (hardness := (-fan.chance(end, depth), depth)) > self._floor:
                        measured.append((hardness, end))
        except OutOfBudget as error:
            stop = error
        measured.sort(key=itemgetter(0), reverse=True)
        yield from ((end, hardness[1]) for hardness, end in measured if hardness > self._floor)
        yield from others
        if stop:
            raise stop

    def _unreached(self, fan: Fan) -> list[str] | None:
        """The ends out of reach that are not refuted. None if they are too many to list."""
        if self._is_exact(fan):
            return []
        most = min(self._work / _WORK_PER_END, self._budget.memory / _BYTES_PER_END, _MOST_LISTED)
        if self._ends.count > most:
            return None
        ends = self._unsettled(fan.hub, fan.out_of_reach(self._ends))
        side = Side(self._level, not self._forward, ends) if ends else None
        return ends if side and not walk(side, self._work, fan.budget, fan.side) else []

    def _unsettled(self, hub: str, ends: Iterable[str]) -> list[str]:
        return [end for end in ends if self._given.get((hub, end)) != math.inf]

    def _unrefuted(self, hub: str, ends: list[str], patience: float) -> list[str]:
        """Ask about many ends at once, as a pattern: one invariant often rules them all out."""
        groups = [self._unsettled(hub, ends)]
        turn = self._budget.start(at_most=max(patience, self._seconds))
        while groups and len(group := groups.pop()) > 1 and not turn.ended:
            try:
                level = self._between(hub, pattern=pattern_for(group))
            except (LevelError, RecursionError):  # No pattern may be so large.
                groups += group[len(group) // 2 :], group[: len(group) // 2]
                continue
            if self._refutations.refute(level) or self._solve(level, patience).has_chain is False:
                self._given |= {(hub, end): math.inf for end in group}
        return self._unsettled(hub, ends)

    def _between(self, hub: str, end: str | None = None, pattern: str | None = None) -> Level:
        near, far = ("start", "goal") if self._forward else ("goal", "start")
        ends: dict[str, Any] = {
            near: hub,
            f"{near}_pattern": None,
            far: end,
            f"{far}_pattern": pattern,
        }
        return replace(self._level, **ends)

    def _judge_all(self, hub: str, ends: Iterable[tuple[str, bool]], patience: float) -> bool:
        """Whether all are settled. After its time it goes on only while the walk was right."""
        turn, is_open = self._budget.start(at_most=self._seconds), False
        for end, is_exact in ends:
            if self._given.get((hub, end), -1) < patience:
                if self._budget.ended or (turn.ended and (is_open or not is_exact)):
                    return False
                self._given[hub, end] = patience
                with suppress(OutOfBudget):
                    self._judge(self._between(hub, end), patience)
                    self._given[hub, end] = math.inf
            is_open |= self._given[hub, end] != math.inf
        return not is_open

    def _judge(self, level: Level, patience: float) -> None:
        """Enter the pair among the best if it belongs there. Raises OutOfBudget."""
        if self._refutations.refute(level):
            return
        result = self._solve(level, patience)
        steps = result.steps
        if result.has_chain is False:
            return
        if steps is not None and not self._by_chance and (0, steps) <= self._floor:
            return
        if steps is None or not result.is_final:
            raise OutOfBudget(result.cause)
        budget = self._budget.start(at_most=max(patience, _LEAST_SECONDS))
        graph = cache(lambda: SolutionGraph(level, steps, budget))
        hardness: _Hardness = 0, steps
        if self._by_chance:
            chance = exact_chance(level, graph())
            if not chance or chance.value is None:
                raise OutOfBudget(Cause("out-of-time"))
            hardness = -chance.value, steps
        if hardness <= self._floor:
            return
        if Topic.NOT_UNIQUE in self._require and find_rivals(graph()):
            return
        bypasses = [self._solve(without_rules(level, each), patience) for each in self._needed]
        if any(each.has_chain for each in bypasses):
            return
        if undecided := [each for each in bypasses if each.has_chain is None]:
            raise OutOfBudget(undecided[0].cause)
        if Topic.DUPLICATE in self._require:
            if (form := normal_form(level)) in self._forms:
                return
            self._forms.add(form)
        self._best.append((hardness, replace(level, par=steps, answer=tuple(result.chain or ()))))
        self._best.sort(key=itemgetter(0), reverse=True)
        del self._best[self._count :]
        if len(self._best) == self._count:
            self._floor = self._best[-1][0]

    def _solve(self, level: Level, patience: float) -> Result:
        if not patience:
            return glance(level, self._budget.start())
        result = solve_level(level, self._budget.start(at_most=patience))
        self._refutations.learn(result)
        return result
