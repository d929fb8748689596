"""A best-first search over plans, with a sweep for each plan that its estimate cannot rule out.

A *case* stands for the plans that begin with some turns and then have so many more. Its bound is
the number of its turns plus its estimate. The case with the least bound is split by its next turn,
or swept once it is a single plan. Every chain lies in some case, so that bound holds for the level.
"""

import heapq
from collections.abc import Generator, Iterator
from itertools import count
from typing import NamedTuple, TypeVar, cast

from chainproof.puzzles.level import Move
from chainproof.puzzles.turns import Plan
from chainproof.solver.core.directions import DIRECTIONS, Direction
from chainproof.solver.core.knowledge import Task
from chainproof.solver.kernel._compiled import Estimate, Sweep
from .estimate import EFFORT, Estimates, Precision
from .plans import Frame, SweptMove, as_moves

# A case at work. After each small piece, it yields a bound for its plans and the work done.
_Pieces = Iterator[tuple[int, int]]
_Made = TypeVar("_Made")

# A plan's estimates cost far more than its sweep. So that goes past the bound, for an early chain.
_WORK_PER_TURN = EFFORT


class _Case(NamedTuple):
    plan: Plan
    frames: tuple[Frame, ...]  # One more than the plan has turns.
    more: int  # Turns after those of the plan.


class Cases:
    """The search for a chain of at most `cap` moves. The caller may lower that."""

    PRECISIONS = (
        Precision(1, 1, 12),
        Precision(1, 1, 24),
        Precision(2, 1, 24),
        Precision(3, 1, 28),
        Precision(3, 2, 32),
    )

    def __init__(self, task: Task, direction: Direction, precision: Precision, cap: int) -> None:
        self.level, self.cap = direction.view(task.level), cap
        self.bound = 0  # No chain has fewer moves.
        self.moves: tuple[Move, ...] | None = None  # The shortest chain so far.
        self.search_work = 0  # The part of the work that a finer estimate would lessen.
        reading = {"direction": direction.name, "mirrored": direction.mirrored}
        self.evidence = {"kind": "sweep", **reading, **precision.as_evidence()}
        self._direction, self._counters = direction, task.counters
        self.memory = task.memory // len(DIRECTIONS)
        self._estimates = Estimates(self.level, precision, cap, self.memory)
        self._frames = self._estimates.frames
        self._queue: list[tuple[int, int, int, _Pieces]] = []
        self._order, self._bytes = count(), 0

    def run(self) -> Iterator[int]:
        """Yields the work done after each small piece of it. It ends above the cap."""
        self._offer(0, 0, self._open_cases())
        while self._queue and self._queue[0][0] <= self.cap:
            self.bound, rank, _, pieces = heapq.heappop(self._queue)
            for least, work in pieces:
                yield work
                if least > self.bound:
                    self._offer(least, rank, pieces)
                    break
        self.bound = self.cap + 1
        yield 0

    def _offer(self, least: int, rank: int, pieces: _Pieces) -> None:
        """Among equal bounds, the lowest rank is the nearest to a chain."""
        if least <= self.cap:
            heapq.heappush(self._queue, (max(least, self.bound), rank, next(self._order), pieces))

    def _open_cases(self) -> _Pieces:
        """One for each number of turns and each first frame. A rough estimate holds most back."""
        self._offer(0, 0, self._work_on(_Case((), (self._frames.last,), 0)))
        rewrites: dict[Frame, int] = {}
        for turns in count(1):
            if turns > self._frames.most_turns:
                return
            yield turns, 0
            rough = yield from self._pausing(self._estimates.for_any_plan())
            for frame in sorted(self._frames.before(turns)):
                if frame not in rewrites:
                    rewrites[frame] = (yield from self._begin([rough], frame)).bound
                self._offer(
                    turns + rewrites[frame], turns, self._work_on(_Case((), (frame,), turns))
                )

    def _work_on(self, case: _Case) -> _Pieces:
        while len(children := self._split(case)) == 1:
            case = children[0]
        if case.more and not children:
            return
        if not case.more:
            yield from self._sweep(case)
            return
        first = yield from self._estimate(case.frames, case.more)
        least = len(case.plan) + case.more + (yield from self._begin([first], case.frames[0])).bound
        yield least, 0
        for child in children:
            self._offer(least, child.more, self._work_on(child))

    def _split(self, case: _Case) -> list[_Case]:
        children = []
        for turn in self._frames.turns if case.more else ():
            frame = self._frames.across(case.frames[-1], turn)
            is_spent = case.plan.count(turn) == self.level.rules[turn].limit
            if not is_spent and frame in self._frames.before(case.more - 1):
                children.append(_Case((*case.plan, turn), (*case.frames, frame), case.more - 1))
        return children

    def _sweep(self, case: _Case) -> _Pieces:
        turns, phases = len(case.plan), []
        for phase in range(turns + 1):
            phases.append((yield from self._estimate(case.frames[phase:], 0)))
        sweep = yield from self._begin(phases, case.frames[0])
        self._counters["sweeps"] += 1
        held = 0
        while (found := sweep.rewrites()) is None and turns + sweep.bound <= self.cap:
            work, states = sweep.work, sweep.expanded
            sweep.advance(self.cap - turns, min(EFFORT, work))
            self.search_work += sweep.work - work
            self._counters["states"] += sweep.expanded - states
            self._bytes += sweep.bytes - held
            held = sweep.bytes
            if self._estimates.bytes + self._bytes > self.memory:
                raise MemoryError
            if sweep.rewrites() is None:
                is_due = self.moves is not None or sweep.work >= _WORK_PER_TURN * turns
                yield (turns + sweep.bound) * is_due, sweep.work - work
        self._bytes -= held
        if found is not None and turns + len(found) <= self.cap:
            rewrites = [list(self._frames.rewrites(frame)) for frame in case.frames]
            swept = [SweptMove(phase, rewrites[phase][index], at) for phase, index, at in found]
            moves = as_moves(self.level, case.plan, case.frames[0].mirrored, swept)
            self.moves = self._direction.restore(self.level, moves)
            self.cap = len(self.moves) - 1
            yield 0, 0

    def _estimate(
        self, frames: tuple[Frame, ...], more: int
    ) -> Generator[tuple[int, int], None, Estimate]:
        return self._pausing(self._estimates.for_plans(frames, more))

    def _begin(
        self, phases: list[Estimate], frame: Frame
    ) -> Generator[tuple[int, int], None, Sweep]:
        return self._pausing(self._estimates.begin(phases, frame))

    @staticmethod
    def _pausing(job: Generator[int, None, _Made]) -> Generator[tuple[int, int], None, _Made]:
        """The job as pieces of a case, which raise no bound."""
        while True:
            try:
                work = next(job)
            except StopIteration as end:
                return cast(_Made, end.value)
            yield 0, work
