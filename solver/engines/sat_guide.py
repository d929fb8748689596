"""Makes charts (`encodings/chart.py`) for one case, each better than the last.

A chart's cheapest parse shows what it lacks. Where the parse forgets a head, the next chart tells
those backlogs apart; and the prices follow the uses that are over or under each limit. Every chart
is sound, so none of this needs to be right. Charts differ greatly by view, so all views take
turns, and those that are ahead get more.
"""

import math
from collections.abc import Generator, Iterator
from functools import cached_property
from itertools import product

from chainproof.encodings.chart import MOVE, Backlog, Grammar, heads_of
from chainproof.encodings.phases import Unturned, View
from chainproof.encodings.windows import Windows, find_windows
from chainproof.solver.core.knowledge import Task
from chainproof.solver.kernel._compiled import Chart, Forest

_FIRST_SPANS = 8
_WORK_PER_SLICE = 10_000_000
_WORK_PER_EDGE, _WORK_PER_WINDOW = 2500, 3000
_PIECES_PER_SLICE = 10_000
_MOST_WAYS, _BYTES_PER_WAY = 3_000_000, 100
_BYTES_PER_EDGE = 400
_MOST_BYTES = 2**31  # The kernel's offsets have 32 bits.
_MOST_LAG = 4  # In moves. A view that is further behind gets no less.
_HIGHEST_PRICE = 8 * MOVE


class Guide:
    """It begins with the prices and the best view of a guide to a `wider` case."""

    def __init__(self, task: Task, case: Unturned, wider: "Guide | None" = None) -> None:
        self.case = case
        can_undo = all(rule.right for rule in case.level.rules)
        views = map(View._make, product((False, True), (False, True) if can_undo else (False,)))
        self.series = [Charts(task, case, view) for view in views]
        if wider:
            self.series.sort(key=lambda charts: charts.view != wider.best.view)
            self.series[0].prices = wider.best.prices.copy()

    @property
    def best(self) -> "Charts":
        return max(self.series, key=lambda charts: (charts.has_chart, charts.value))

    @property
    def bound(self) -> float:
        value = self.best.value
        return value if value == math.inf else math.ceil(value / MOVE)

    @property
    def work(self) -> int:
        return sum(charts.work for charts in self.series)

    @property
    def is_final(self) -> bool:
        return all(charts.is_final for charts in self.series)

    @property
    def has_tried_every_view(self) -> bool:
        return all(charts.work or charts.is_final for charts in self.series)

    def keep_only(self, view: View) -> None:
        self.series = [charts for charts in self.series if charts.view == view]

    def improve(self) -> Iterator[None]:
        best = self.best.value

        def handicap(charts: Charts) -> float:
            lag = 0 if charts.is_too_narrow else min((best - charts.value) / MOVE, _MOST_LAG)
            return charts.work * (1 + lag) ** 2

        if unfinished := [charts for charts in self.series if not charts.is_final]:
            yield from min(unfinished, key=handicap).improve()


class Charts:
    """Those of one view."""

    def __init__(self, task: Task, case: Unturned, view: View) -> None:
        self.task, self.view, self._unseen = task, view, case
        self.value: float = 0  # No chain costs less.
        self.work = 0
        self.is_final = False  # No better chart can be made.
        self.is_too_narrow = False  # Its value says little, since it needs more spans.
        self.prices = dict.fromkeys(case.limits, 0.0)
        self._backlogs: set[Backlog] = set()
        self._pace = 1.0
        self._best: tuple[set[Backlog], dict[int, int]] | None = None
        goal = case.level.start if view.backwards else case.level.goal
        self._spans = min(_FIRST_SPANS, len(goal) + 1)

    @cached_property
    def case(self) -> Unturned:
        return self._unseen.seen(self.view)

    @property
    def has_chart(self) -> bool:
        return self._best is not None

    def improve(self) -> Iterator[None]:
        prices = {rule: round(price) for rule, price in self.prices.items()}
        if not (made := (yield from self._chart(self._backlogs, prices))):
            self.is_final = True
            return
        grammar, chart = made
        if chart.cost is None:
            self.value, self.is_final, self._best = math.inf, True, (self._backlogs, prices)
            return
        value = chart.cost - grammar.refund
        if value >= self.value or not self._best:
            self.value, self._best = value, (self._backlogs.copy(), prices)
        else:
            self._pace *= 0.8
        parse = chart.cheapest()
        self.is_too_narrow = parse is None
        if parse is None:
            self.is_final = not self._widen()
            return
        missing, uses = grammar.faults(parse)
        self._backlogs |= missing
        excess = {
            rule: uses[rule] - limit
            for rule, limit in self.case.limits.items()
            if uses[rule] > limit or (uses[rule] < limit and prices[rule])
        }
        self.is_final = not missing and (not excess or self._pace < 0.1)
        if excess:
            rate = self._pace * (self.value + MOVE - value) / sum(n * n for n in excess.values())
            for rule, over in excess.items():
                self.prices[rule] = min(max(0, self.prices[rule] + rate * over), _HIGHEST_PRICE)

    def windows(self, moves: int) -> Generator[None, None, Windows | None]:
        """From the best chart so far. None if there are too many parses."""
        most_ways = min(_MOST_WAYS, self.task.memory // 2 // _BYTES_PER_WAY)
        while self._best and (made := (yield from self._chart(*self._best))):
            grammar, chart = made
            if (most := MOVE * moves + grammar.refund) >= Chart.MOST:  # Costs there are capped.
                return None
            forest = Forest(chart, most)
            while forest.advance(_PIECES_PER_SLICE) and len(forest) <= most_ways:
                yield None
            if len(forest) <= most_ways and not forest.outgrown:
                windows = find_windows(grammar, forest.around, moves)
                self._spend(forest.work + _WORK_PER_WINDOW * sum(map(len, windows.steps)))
                return windows
            self._spend(forest.work)
            if not forest.outgrown or not self._widen():
                return None
        return None

    def _widen(self) -> bool:
        spans, self._spans = self._spans, min(self._spans * 2, len(self.case.level.goal) + 1)
        return self._spans > spans

    def _spend(self, work: int) -> None:
        self.work += work
        self.task.counters["chart_work"] += work

    def _chart(
        self, backlogs: set[Backlog], prices: dict[int, int]
    ) -> Generator[None, None, tuple[Grammar, Chart] | None]:
        """None if it does not fit in memory."""
        room = min(self.task.memory // 2, _MOST_BYTES)
        if self._bytes_to_begin(len(backlogs)) > room:
            return None
        g = Grammar(self.case, backlogs, prices)
        edges = [edge[:5] for edge in g.edges]
        chart = Chart(
            len(g.backlogs), g.symbols, g.compounds, edges, g.start, g.goal, self._spans, g.rate
        )
        self.task.counters["charts"] += 1
        self._spend(_WORK_PER_EDGE * (len(edges) + len(g.start) + len(g.goal) + 100))
        while chart.advance(_WORK_PER_SLICE):
            self._spend(_WORK_PER_SLICE)
            if chart.bytes > room:
                return None
            yield None
        self._spend(chart.work % _WORK_PER_SLICE)
        return g, chart

    def _bytes_to_begin(self, more_backlogs: int) -> int:
        """A generous estimate for a grammar and the tables of its chart, before any row."""
        level = self.case.level
        backlogs = 1 + len(heads_of(self.case)) + more_backlogs
        phases = 1 + max(origin.phase for origin in self.case.origins)
        words = phases * len(level.letters()) + sum(len(rule.right) for rule in level.rules)
        return backlogs * (
            8 * words * self._spans * backlogs
            + 4 * (len(level.start) + 1) * (len(level.goal) + 9)
            + _BYTES_PER_EDGE * (backlogs + words + len(level.rules))
        )
