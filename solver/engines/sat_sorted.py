"""Asks a SAT solver for a sorted chain of one case, while its charts get better."""

from collections.abc import Generator, Iterator

from pysat.solvers import Solver

from chainproof.encodings.chart import MOVE
from chainproof.encodings.leftmost import LeftmostChain
from chainproof.encodings.phases import View
from chainproof.encodings.sorted_chain import SortedChain
from chainproof.puzzles.level import Move
from chainproof.solver.core.knowledge import Task
from .sat_deepening import BYTES_PER_LITERAL, effort, load, solve_and_count
from .sat_guide import Guide

_COST_OF_NO_GAIN = 3  # A chart that is no better counts so many times.
_WORK_FOR_ORDER = 100_000_000  # The leftmost formula is large, so charts get this much first.
_GAIN_FOR_A_NEW_FORMULA = 1 / 3  # Of the slack.

Answer = list[Move] | bool | None  # A chain; False if there is none; None if that is still open.


class Stuck(Exception):
    """Sorted chains can say no more about the level."""


class Asker:
    def __init__(self, task: Task, guide: Guide) -> None:
        self.task, self.guide, self.keeps_leftmost = task, guide, False
        self._charting = self._solving = 0

    def keep_leftmost(self) -> None:
        """From now on, only chains under `match: first` count."""
        self.keeps_leftmost = True
        self.guide.keep_only(View(mirrored=False, backwards=False))
        self._charting = -_WORK_FOR_ORDER

    def ask(self, moves: int, until: float) -> Generator[None, None, Answer]:
        """For exactly so many rewrites. It leaves off once the task has had the effort `until`."""
        answer: Answer = None
        while answer is None and effort(self.task.counters) < until:
            yield from self._improve_charts(moves)
            answer = self.guide.bound <= moves and (yield from self._ask_once(moves, until))
        return answer

    def _improve_charts(self, moves: int) -> Iterator[None]:
        """They get as much effort as the formulas have had."""
        guide = self.guide
        while guide.bound <= moves and not guide.is_final:
            if self._charting > self._solving and guide.has_tried_every_view:
                return
            value, work = guide.best.value, guide.work
            yield from guide.improve()
            is_gain = guide.best.value > value
            self._charting += (guide.work - work) * (1 if is_gain else _COST_OF_NO_GAIN)
            yield None

    def _ask_once(self, moves: int, until: float) -> Generator[None, None, Answer]:
        """Uses one formula, until a far better chart is at hand."""
        guide, charts, counters = self.guide, self.guide.best, self.task.counters
        enough = charts.value + _GAIN_FOR_A_NEW_FORMULA * (MOVE * (moves + 1) - charts.value)
        before = effort(counters)
        if not (windows := (yield from charts.windows(moves))):
            if guide.is_final:
                raise Stuck
            self._solving = 2 * max(self._solving, self._charting) + effort(counters) - before
            return None
        if not all(windows.steps):
            return False
        kind = LeftmostChain if self.keeps_leftmost else SortedChain
        formula, literals = kind(charts.case, windows), 0
        with Solver(name="glucose4") as solver:  # CaDiCaL is no faster.
            for _ in formula.build():
                literals += sum(map(len, formula.clauses.pending))
                if literals * BYTES_PER_LITERAL > self.task.memory // 2:
                    raise Stuck
                load(solver, formula.clauses, counters)
                yield None
            while not (answer := solve_and_count(solver, [], counters)):
                self._solving += effort(counters) - before
                if answer is False:
                    return False
                yield from self._improve_charts(moves)
                if (
                    (before := effort(counters)) > until
                    or guide.best.value > enough
                    or guide.bound > moves
                ):
                    return None
                yield None
            chain = formula.decode(set(solver.get_model()))
        return list(guide.case.moves_from(charts.view, chain))
