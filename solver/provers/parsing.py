"""Earley's parser, with a cost of 1 for each move.

It finds the shortest of the chains in which each move rewrites letters that stood together in the
start or in one right side. If no left side has more than one letter, all chains are of that kind,
so the chart is a proof. Otherwise, as in a grammar whose symbols are spelled with several letters,
it only finds a chain, and leaves the bound to counting. Backwards, sides and ends change places.

A grammar may come with rules that *close* a chain, such as one that erases the derived word. These
are undone on the target, and each of the nearest strings that this gives is parsed without them.
An ambiguous grammar takes cubic time, so there a *thin* chart goes first, which may miss parses.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from heapq import heappop, heappush
from typing import NamedTuple

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Level, Move, Rule
from chainproof.puzzles.moves import predecessors, solves
from chainproof.solver.core.directions import Direction
from chainproof.solver.core.findings import Chain, LowerBound, Unsolvable
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings
from .derivations import most_moves
from .shapes import grammars

_WORK_PER_SLICE = 30_000
_BYTES_PER_ITEM = 300
_WORK_FOR_FAR_TARGETS = 200_000  # Those that take more than one move to close.
_THIN = 4  # A thin chart follows so many of the nearest beginnings, and of the farthest.
_ORIGIN = -1  # In place of a rule's number.


class _Dot(NamedTuple):
    """A place in a right side. Places are numbered, so that the next letter's is one more."""

    rule: int
    left: str
    offset: int
    letter: str  # The next one; "" at the end.
    symbols: list[str]  # The left sides that stand here.


class _Item(NamedTuple):
    """The cheapest known way to make a piece of the target from a right side, up to a dot."""

    cost: int
    dot: int
    begin: int
    before: "_Item | None" = None  # The same before its last rewritten symbol,
    child: "_Item | None" = None  # and what that symbol became.


class _Chart:
    def __init__(self, level: Level, order: int, is_thin: bool = False) -> None:
        self.origin, self.target = (level.start, level.goal)[::order]
        sides = {n: (rule.left, rule.right)[::order] for n, rule in level.usable_rules()}
        lefts = {left for left, _ in sides.values()}
        sizes = sorted({len(left) for left in lefts})
        self.dots: list[_Dot] = []
        self.first_dots: defaultdict[str, list[int]] = defaultdict(list)
        for number, (left, right) in [(_ORIGIN, ("", self.origin)), *sides.items()]:
            if number != _ORIGIN:
                self.first_dots[left].append(len(self.dots))
            for at in range(len(right) + 1):
                here = [right[at : at + size] for size in sizes if at + size <= len(right)]
                symbols = [piece for piece in here if piece in lefts]
                self.dots.append(_Dot(number, left, at, right[at : at + 1], symbols))
        # By a left side and where it begins: who waits for it, and what it becomes, by their ends.
        self.waiting: dict[tuple[str, int], list[_Item]] = {}
        self.spans: dict[tuple[str, int], dict[int, _Item]] = {}
        self.parse: _Item | None = None
        self.work = self.items = 0
        self._is_thin, self._far, self.is_whole = is_thin, 0, True

    def fill(self) -> Iterator[None]:
        """Yields after each item."""
        scanned = [_Item(0, 0, 0)]
        for end in range(len(self.target) + 1):
            column = {(item.dot, item.begin): item for item in scanned}
            yield from self._close(column, end)
            self.items += len(column)
            self._far = max(sorted({begin for _, begin in column})[:_THIN], default=0)
            letter = self.target[end : end + 1]
            kept = [item for item in column.values() if self.dots[item.dot].letter == letter]
            scanned = [item._replace(dot=item.dot + 1) for item in kept]
            if letter and not scanned:
                return
        self.parse = column.get((len(self.origin), 0))

    def _close(self, column: dict[tuple[int, int], _Item], end: int) -> Iterator[None]:
        """Add all that follows at one place. Short pieces go first, as the long ones need them."""
        queue = sorted((-item.begin, item.cost, item.dot) for item in column.values())
        near: set[int] = set()

        def offer(cost: int, dot: int, begin: int, *made_of: _Item) -> None:
            rival = column.get((dot, begin))
            if rival is None or cost < rival.cost:
                column[dot, begin] = _Item(cost, dot, begin, *made_of)
                heappush(queue, (-begin, cost, dot))

        while queue:
            back, cost, dot = heappop(queue)
            begin, (rule, left, _, letter, symbols) = -back, self.dots[dot]
            if not (item := column.get((dot, begin))) or item.cost < cost:
                continue
            self.work += 5
            near.add(begin)
            if self._is_thin and len(near) > _THIN and begin > self._far:
                self.is_whole = False
                del column[dot, begin]
                continue
            for symbol in symbols:
                if (symbol, end) not in self.waiting:
                    self.waiting[symbol, end], self.spans[symbol, end] = [], {}
                    for first in self.first_dots[symbol]:
                        offer(1, first, end)
                self.waiting[symbol, end].append(item)
                if empty := self.spans[symbol, end].get(end):
                    offer(cost + empty.cost, dot + len(symbol), begin, item, empty)
            if not letter and rule != _ORIGIN:
                rival = self.spans[left, begin].get(end)
                if rival is None or cost < rival.cost:
                    self.spans[left, begin][end] = item
                    self.work += len(self.waiting[left, begin])
                    for parent in self.waiting[left, begin]:
                        offer(
                            parent.cost + cost, parent.dot + len(left), parent.begin, parent, item
                        )
            yield None

    def derivations(self, most: int) -> Iterator[tuple[Move, ...]]:
        """The parse as moves, leftmost first and rightmost first. `match: first` may allow one."""
        if self.parse and self.parse.cost <= most:
            yield from (tuple(self._moves(self.parse, leftmost)) for leftmost in (True, False))

    def _moves(self, parse: _Item, leftmost: bool) -> Iterator[Move]:
        """All before a symbol is already as in the target, or else still as it was written."""
        pending = [(parse, 0)]
        while pending:
            item, at = pending.pop()
            if (rule := self.dots[item.dot].rule) != _ORIGIN:
                yield Move(rule, item.begin if leftmost else at)
            children = []
            while item.before and item.child:
                children.append((item.child, at + self.dots[item.before.dot].offset))
                item = item.before
            pending += children if leftmost else children[::-1]


def parse(task: Task, known: Knowledge) -> Findings:
    level = task.level
    for order, is_exact in grammars(level):
        yield from _parse(task, order, is_exact)
    for backwards in False, True:
        yield from _parse_and_close(task, known, Direction(backwards, mirrored=False))


def _parse_and_close(task: Task, known: Knowledge, direction: Direction) -> Findings:
    viewed = direction.view(task.level)
    rules = tuple(replace(rule, limit=0) if _closes(rule) else rule for rule in viewed.rules)
    grammar, work = replace(viewed, rules=rules), 0
    if grammar == viewed or all(order != 1 for order, _ in grammars(grammar)):
        return
    for target, closing in _unclosed(viewed):
        if len(closing) > 1 and (known.chain or work > _WORK_FOR_FAR_TARGETS):
            return
        for is_thin in True, False:
            chart = _Chart(replace(grammar, goal=target), 1, is_thin)
            yield from _fill(task, chart)
            work += (chart.work + 10 * len(chart.dots)) * (len(closing) > 1)
            if len(closing) == 1:
                yield None
            for moves in chart.derivations(most_moves(viewed)):
                if solves(task.level, chain := direction.restore(viewed, (*moves, *closing))):
                    yield Chain(chain)
            if chart.is_whole:
                break


def _closes(rule: Rule) -> bool:
    return len(rule.left) > max(1, len(rule.right))


def _unclosed(level: Level) -> Iterator[tuple[str, tuple[Move, ...]]]:
    """The strings from which closing moves lead to the goal, with the moves; nearest first."""
    found, seen = [(level.goal, tuple[Move, ...]())], {level.goal}
    closers = [(number, rule) for number, rule in level.usable_rules() if _closes(rule)]
    yield found[0]
    for string, moves in found:
        for number, rule in closers:
            for at, before in predecessors(rule, string, level.match):
                if before not in seen:
                    seen.add(before)
                    found.append((before, (Move(number, at), *moves)))
                    yield found[-1]


def _fill(task: Task, chart: _Chart) -> Iterator[None]:
    pause = _WORK_PER_SLICE
    for _ in chart.fill():
        if chart.work >= pause:
            pause, task.counters["items"] = chart.work + _WORK_PER_SLICE, chart.items
            if chart.items * _BYTES_PER_ITEM > task.memory:
                raise MemoryError
            yield None


def _parse(task: Task, order: int, is_exact: bool) -> Findings:
    chart = _Chart(task.level, order)
    yield from _fill(task, chart)
    for moves in chart.derivations(most_moves(task.level)):
        if solves(task.level, moves[::order]):  # The chart knows no limits and no `match: first`.
            yield Chain(moves[::order])
    if is_exact:
        direction = "forward" if order == 1 else "backward"
        spans = [
            [left, begin, [[end, item.cost] for end, item in pieces.items()]]
            for (left, begin), pieces in chart.spans.items()
        ]
        evidence = {"kind": "spans", "direction": direction, "spans": spans}
        if chart.parse:
            yield LowerBound(chart.parse.cost, evidence)
        else:
            yield Unsolvable(Cause("no-parse", direction=direction), evidence)
