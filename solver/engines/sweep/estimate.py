"""A lower bound on the moves that the sweep still needs, as a weighted automaton.

A state is a *column* (how many letters of the goal are committed) and a shape of the pending
letters. An edge `p –a→ q` of cost c says: from p, the letter a and all that it is rewritten into
can be taken in with c moves, ending in q. Edges are added until, for every rule `xa→r`, a path
that spells r from p gives an edge for a from "p with x on top". By induction on a real run, each
of its letters has an edge that costs no more, so the cheapest path never exceeds the truth.
Limits are ignored, which can only lower it.

Only chains of at most `cap` moves are asked about, so costs stop at cap+1 and edges span a
bounded band of columns. Time and memory are then linear in the length of the goal.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from .plans import Sides
from .stacks import EMPTY, Shapes, count_shapes, unfinished_sides

Costs = NDArray[np.unsignedinteger]

_GAP = ""  # The symbol between two letters, where insertions happen.
_CELLS_AT_ONCE = 2**19


@dataclass(slots=True, eq=False)
class Unread:
    """Letters still to read, as a shared list, with the cost of finishing from each state."""

    letter: str
    rest: "Unread | None"
    first_state: int
    costs: memoryview  # From `first_state` on. Other states cost more than the cap.
    longer: dict[str, "Unread"] = field(default_factory=dict)


def _band(rules: Sides, goal: str, cap: int | None) -> int:
    """Columns that an edge can span: each move takes one letter in and puts its right side back."""
    if cap is None:
        return 1 + len(goal)
    gain = max((len(right) - min(1, len(left)) for left, right in rules), default=0)
    return 1 + min(len(goal), 1 + cap * max(0, gain))


def size(rules: Sides, goal: str, cap: int | None, depth: int) -> tuple[int, int]:
    """Rough counts of the cells that an estimate holds, and of those that building it adds up."""
    if sum(len(left) for left, _ in rules) > 10**4:
        return 2**63, 2**63
    shapes = count_shapes(len(unfinished_sides(left for left, _ in rules)), depth)
    width = shapes * _band(rules, goal, cap)
    symbols = len(set(goal).union(*(left + right for left, right in rules))) + 1
    products = sum(len(right) for right in {right for _, right in rules})
    rows = (len(goal) + 1) * shapes
    return symbols * width * (rows + 2 * width), rows * width * width * max(1, products)


class Estimate:
    def __init__(self, rules: Sides, goal: str, cap: int, depth: int, banded: bool = True) -> None:
        self.goal, self.beyond = goal, cap + 1
        self.shapes = Shapes((left for left, _ in rules), depth)
        self.bytes = 0
        self._inserts = any(not left for left, _ in rules)
        self._width = self.shapes.count * _band(rules, goal, cap if banded else None)
        self._type = np.min_scalar_type(2 * self.beyond)
        self._lefts_of: dict[str, list[str]] = defaultdict(list)
        for left, right in sorted(rules):
            self._lefts_of[right].append(left)
        self._below = {side: _invert(highers) for side, highers in self.shapes.on_top.items()}
        symbols = {_GAP, *goal, *"".join(left + right for left, right in rules)}
        # For each symbol, column and shape: the costs of edges to the states from that column on.
        self.edges = {s: self._none(len(goal) + 1, self.shapes.count, self._width) for s in symbols}

    def build(self) -> Iterator[None]:
        """Edges never lead back, so columns are completed one by one, from the last."""
        count = self.shapes.count
        window = {symbol: self._none(self._width, self._width) for symbol in self.edges}
        for column in range(len(self.goal), -1, -1):
            width = min(self._width, (len(self.goal) + 1 - column) * count)
            near = {symbol: costs[:width, :width] for symbol, costs in window.items()}
            for costs in near.values():
                costs[count:, count:] = costs[:-count, :-count]
                costs[:count] = self.beyond
            self._add_plain_edges(near, column)
            yield from self._add_edges_for_rules(near)
            for symbol, costs in near.items():
                self.edges[symbol][column, :, :width] = costs[:count]
        self._trim_edges()
        at_goal = self._none(count)
        at_goal[EMPTY] = 0
        self.nothing = self._unread("", None, len(self.goal), at_goal)

    def _add_plain_edges(self, near: dict[str, Costs], column: int) -> None:
        """Commit the goal's next letter, leave a letter pending, or insert nothing."""
        count = self.shapes.count
        if column < len(self.goal):
            near[self.goal[column]][EMPTY, count + EMPTY] = 0
        for letter, pushes in self.shapes.pushes.items():
            for lower, highers in pushes.items():
                for higher, price in highers.items():
                    near[letter][lower, higher] = price
        np.fill_diagonal(near[_GAP][:count, :count], 0)

    def _add_edges_for_rules(self, near: dict[str, Costs]) -> Iterator[None]:
        stale = dict.fromkeys(self._lefts_of)
        products: dict[tuple[str, int], tuple[Costs, Costs]] = {}
        while stale:
            right = next(iter(stale))
            del stale[right]
            symbols = self._symbols(right)
            paths = near[symbols[0]][: self.shapes.count]
            for index, symbol in enumerate(symbols[1:]):
                longer = self._follow(paths, near[symbol], products.get((right, index)))
                products[right, index] = paths.copy(), longer
                paths = longer
            for left in self._lefts_of[right]:
                last = left[-1:]
                if self._lower(near[last][: self.shapes.count], left, paths):
                    stale.update(dict.fromkeys(r for r in self._lefts_of if last in r))
            yield None

    def _lower(self, edges: Costs, left: str, paths: Costs) -> bool:
        """Let the last symbol of `left` do what `paths` do. Say whether that is any cheaper."""
        if len(left) <= 1:
            offered = paths + 1
        else:  # The move was paid for when its first letter was left pending.
            offered = edges.copy()
            for higher, lowers in self._below[left[:-1]].items():
                offered[higher] = paths[lowers].min(axis=0)
        cheaper = bool((offered < edges).any())
        np.minimum(edges, offered, out=edges)
        return cheaper

    def _symbols(self, word: str) -> list[str]:
        if self._inserts or not word:
            return [_GAP, *(symbol for letter in word for symbol in (letter, _GAP))]
        return list(word)

    def _follow(self, paths: Costs, edges: Costs, last_time: tuple[Costs, Costs] | None) -> Costs:
        """The (min, +) product. It updates the last one, given with the paths that it came from."""
        count = self.shapes.count
        if last_time is None:
            longer, changed = self._none(*paths.shape), paths < self.beyond
        else:
            longer, changed = last_time[1], paths < last_time[0]
            changed[:, :count] = paths[:, :count] < self.beyond  # Only these edges are not final.
        ends = np.flatnonzero(changed.any(axis=0))
        stride = max(1, _CELLS_AT_ONCE // paths.size)
        for start in range(0, len(ends), stride):
            some = ends[start : start + stride]
            first = some[0] - some[0] % count
            sums = paths.T[some, :, None] + edges[some, None, first:]
            np.minimum(longer[:, first:], sums.min(axis=0), out=longer[:, first:])
        return longer

    def _trim_edges(self) -> None:
        count = self.shapes.count
        for symbol, costs in self.edges.items():
            ends = np.flatnonzero(costs.min(axis=(0, 1)) < self.beyond)
            width = (int(ends.max(initial=0)) // count + 1) * count
            self.edges[symbol] = np.ascontiguousarray(costs[:, :, :width])
            self.bytes += self.edges[symbol].nbytes

    def _none(self, *shape: int) -> Costs:
        return np.full(shape, self.beyond, self._type)

    def prepend(self, word: str, unread: Unread) -> Unread:
        for letter in reversed(word):
            if letter not in unread.longer:
                column = unread.first_state // self.shapes.count
                column, costs = self._read(letter, column, np.asarray(unread.costs))
                unread.longer[letter] = self._unread(letter, unread, column, costs)
            unread = unread.longer[letter]
        return unread

    def _unread(self, letter: str, rest: Unread | None, column: int, costs: Costs) -> Unread:
        if self._inserts:
            column, costs = self._read(_GAP, column, costs)
        self.bytes += costs.nbytes + 700
        return Unread(letter, rest, column * self.shapes.count, costs.data)

    def _read(self, symbol: str, column: int, after: Costs) -> tuple[int, Costs]:
        """Costs before `symbol` from those after it. Each comes with its first column."""
        if symbol not in self.edges or not after.size:
            return column, after[:0]
        edges, count = self.edges[symbol], self.shapes.count
        width = edges.shape[2]
        first = max(0, column - width // count + 1)
        skipped = (column - first) * count
        padded = self._none(skipped + after.size + width - count)
        padded[skipped : skipped + after.size] = after
        reached = sliding_window_view(padded, width)[::count]
        sums = edges[first : first + len(reached)] + reached[:, None, :]
        before = sums.min(axis=2, initial=self.beyond)
        live = np.flatnonzero(before.min(axis=1) < self.beyond)
        if not live.size:
            return column, after[:0]
        return first + int(live[0]), before[live[0] : live[-1] + 1].flatten()

    def moves_needed(self, column: int, pending: str, unread: Unread) -> int:
        costs, offset = unread.costs, column * self.shapes.count - unread.first_state
        if not 0 <= offset < len(costs):
            return self.beyond
        best = self.beyond
        for shape, begun in self.shapes.of(pending).items():
            if begun + costs[offset + shape] < best:
                best = begun + costs[offset + shape]
        return best


def _invert(highers: list[int]) -> dict[int, NDArray[np.intp]]:
    return {higher: np.flatnonzero(np.equal(highers, higher)) for higher in set(highers)}
