"""A best-first search over plans, with a sweep for each plan that its estimate cannot rule out.

A *case* is at first all plans with one first frame and number of turns that keep the limits. Its
bound is that number plus its estimate. The case with the least bound is split by its next turn, or
swept once it is a single plan. Every chain lies in some case, so that bound holds for the level.
"""

import heapq
from collections.abc import Generator, Iterator
from functools import partial
from itertools import count
from typing import TypeVar, cast

from chainproof.puzzles.level import Kind, Level, Move
from chainproof.solver.core.directions import DIRECTIONS, Direction
from chainproof.solver.core.knowledge import Task
from chainproof.solver.kernel._compiled import Estimate, Sweep
from .estimate import EFFORT, Estimates, Precision
from .plans import Frame, Plans, SweptMove, as_moves

# A case at work. After each small piece, it yields a bound for its plans and the work done.
_Pieces = Iterator[tuple[int, int]]
_Made = TypeVar("_Made")

# A plan's estimates are built anyway. So its sweep goes past the bound, for an early chain.
_WORK_PER_TURN = EFFORT // 5


def directions_for(level: Level) -> list[Direction]:
    """With a reversal, the rough estimate has every rule's mirror image already, and is costly."""
    reverses = any(rule.kind is Kind.REVERSE for _, rule in level.usable_rules())
    return [each for each in DIRECTIONS if not (reverses and each.mirrored)]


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
        self.knows_a_chain = False  # The caller may know one too.
        self.search_work = 0  # The part of the work that a finer estimate would lessen.
        reading = {"direction": direction.name, "mirrored": direction.mirrored}
        self.evidence = {"kind": "sweep", **reading, **precision.as_evidence()}
        self._direction, self._counters = direction, task.counters
        self.memory = task.memory // len(directions_for(task.level))
        self._estimates = Estimates(self.level, precision, cap, self.memory)
        self._frames = self._estimates.frames
        # With every image of every rule, a tall estimate costs more than all that it holds back.
        self._rough = partial(Estimates, self.level, precision._replace(height=1, top=1), cap)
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
        self._offer(0, 0, self._open(self._frames.last, 0))
        rewrites: dict[Frame, int] = {}
        roughly = None
        for turns in count(1):
            if turns > self._frames.most_turns:
                return
            yield turns, 0
            roughly = roughly or self._rough(self.memory)
            rough = yield from self._pausing(roughly.for_any_plan())
            for frame in sorted(self._frames.before(turns)):
                if frame not in rewrites:
                    rewrites[frame] = (yield from self._begin([rough], frame)).bound
                self._offer(turns + rewrites[frame], turns, self._open(frame, turns))

    def _open(self, frame: Frame, turns: int) -> _Pieces:
        if case := (yield from self._pausing(self._frames.plans(frame, turns, limited=True))):
            yield from self._work_on(case, 0)

    def _work_on(self, case: Plans, depth: int) -> _Pieces:
        parts, least = self._frames.split(case), 0
        if parts or (case.turns and self.knows_a_chain):  # Then it need hold nothing as it waits.
            least = yield from self._least(case)
            yield least, 0
        if not parts:
            yield from self._sweep(case)
        for part in parts:
            self._offer(least, case.turns - depth - 1, self._work_on(part, depth + 1))

    def _least(self, case: Plans) -> Generator[tuple[int, int], None, int]:
        first = yield from self._estimate(case)
        return case.turns + (yield from self._begin([first], case.frame)).bound

    def _sweep(self, case: Plans) -> _Pieces:
        turns, rests = case.turns, [case]
        while rests[-1].nexts:
            rests.append(rests[-1].nexts[0][1])
        phases = []
        for rest in rests:
            phases.append((yield from self._estimate(rest)))
        sweep = yield from self._begin(phases, case.frame)
        self._counters["sweeps"] += 1
        held = 0
        while (found := sweep.rewrites()) is None and turns + sweep.bound <= self.cap:
            (size, built), work, states = _totals(phases), sweep.work, sweep.expanded
            sweep.advance(self.cap - turns, min(EFFORT, work))
            self.search_work += sweep.work - work
            self._counters["states"] += sweep.expanded - states
            self._bytes += sweep.bytes - held
            held = sweep.bytes
            # Estimates grow as they are read.
            new_size, now_built = _totals(phases)
            self._estimates.bytes += new_size - size
            self._estimates.make_room(self._bytes)
            if sweep.rewrites() is None:
                is_due = self.knows_a_chain or sweep.work >= _WORK_PER_TURN * turns
                yield (turns + sweep.bound) * is_due, sweep.work - work + now_built - built
        self._bytes -= held
        if found is not None and turns + len(found) <= self.cap:
            rewrites = [list(self._frames.rewrites(rest.frame)) for rest in rests]
            swept = [SweptMove(phase, rewrites[phase][index], at) for phase, index, at in found]
            plan = tuple(rest.nexts[0][0] for rest in rests[:-1])
            moves = as_moves(self.level, plan, case.frame.mirrored, swept)
            self.moves = self._direction.restore(self.level, moves)
            self.cap, self.knows_a_chain = len(self.moves) - 1, True
            yield 0, 0

    def _estimate(self, plans: Plans) -> Generator[tuple[int, int], None, Estimate]:
        return self._pausing(self._estimates.for_plans(plans))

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


def _totals(phases: list[Estimate]) -> tuple[int, int]:
    return sum(phase.bytes for phase in phases), sum(phase.work for phase in phases)
