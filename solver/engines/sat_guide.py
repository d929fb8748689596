"""Decides when a formula gets time windows, and from how detailed a chart.

A chart is built once the solver has done about as much work as the chart will take. So an easy
level never pays for one, and a level on which none helps loses a bounded share of its time.
"""

from collections.abc import Generator
from typing import TYPE_CHECKING

from chainproof.encodings.unrolling import Windows
from chainproof.puzzles.level import Kind, Level, Match
from chainproof.solver.core.findings import Finding, LowerBound
from chainproof.solver.core.knowledge import Task

if TYPE_CHECKING:
    from chainproof.encodings.chart import Chart

# For each chart: the heads that a backlog names, and the letters below them that it counts.
_DETAILS = ((1, 1), (1, 3), (2, 1), (2, 3))
_PROPAGATIONS_FOR_NUMPY = 600_000
_DELAY_FOR_LIMITS = 8  # A chart ignores limits, so it says little where most rules have one.
_MOST_SLACK = 3  # With more moves to spare, hardly a window closes.
_ADDITIONS_PER_PROPAGATION = 400
_MOST_LETTERS_IN_RULES = 2000
_MOST_MOVES = 126  # A chart's costs are bytes.


class Guide:
    """Serves all formulas with the same start, goal and sides of rules."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.propagations = 0  # Since the latest chart was begun.
        self.chart: Chart | None = None
        self.bytes = 0
        self._next: Chart | None = None
        self._details = list(_DETAILS) if _has_chart(task.level) else []
        rules = task.level.usable_rules()
        is_limited = 3 * sum(rule.limit is not None for _, rule in rules) > 2 * len(rules)
        self._head_start = _PROPAGATIONS_FOR_NUMPY * (_DELAY_FOR_LIMITS if is_limited else 1)
        self._windows: dict[int, Windows | None] = {}

    def refine(self, moves: int) -> None:
        """Change to the next chart if it is due."""
        if not self._details or self.propagations < self._head_start:
            return
        from chainproof.encodings.chart import Chart

        chart = self._next = self._next or Chart(self.task.level, *self._details[0])
        # The further one chart falls short, the less the next is likely to help.
        allowed = self.propagations * _ADDITIONS_PER_PROPAGATION // (1 + self._slack(moves))
        if chart.effort(moves)[0] <= allowed and self._fits(chart, moves):
            self.chart, self._next, self._windows, self.propagations = chart, None, {}, 0
            del self._details[0]
            self.task.counters["charts"] += 1

    def windows(self, moves: int) -> Generator[Finding | None, None, Windows | None]:
        """Windows for so many moves, unless the chart gives a higher bound."""
        from chainproof.encodings.windows import find_windows

        chart, covered = self.chart, moves
        while chart and self._slack(moves) <= _MOST_SLACK and self._fits(chart, covered):
            self.bytes = max(self.bytes, chart.effort(covered)[1])
            yield from chart.cover(covered)
            if chart.fewest_moves <= moves:
                if moves not in self._windows and self._slack(moves) <= _MOST_SLACK:
                    self._windows[moves] = yield from find_windows(chart, moves)
                return self._windows.get(moves)
            yield LowerBound(min(chart.fewest_moves, covered + 1))
            if chart.fewest_moves <= covered:
                break
            covered = min(chart.fewest_moves, covered + covered // 2 + 1)
        return None

    def _slack(self, moves: int) -> int:
        return max(0, moves - self.chart.fewest_moves) if self.chart and self.chart.to_go else 0

    def _fits(self, chart: "Chart", moves: int) -> bool:
        return moves <= _MOST_MOVES and chart.effort(moves)[1] <= self.task.memory // 4


def _has_chart(level: Level) -> bool:
    rules = [rule for _, rule in level.usable_rules()]
    return (
        level.match is Match.ANY
        and not level.has_patterns
        and all(rule.kind is Kind.REWRITE and rule.left for rule in rules)
        and sum(len(rule.left + rule.right) for rule in rules) <= _MOST_LETTERS_IN_RULES
    )
