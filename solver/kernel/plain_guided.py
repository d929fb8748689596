"""A* over whole strings in plain Python: the twin of gauge.hpp and guided.cpp, and what they mean.

Both twins expand the same strings in the same order. They count work differently, each in units of
about ten nanoseconds. A letter is a byte.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import le

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from .plain_sweep import Estimate

_Costs = NDArray[np.uint8]  # By context and state. None is above the ceiling.

_WORK_PER_CALL, _SUMS_PER_WORK = 1000, 30
_BYTES_PER_OBJECT = 300


class Gauge:
    """The cheapest path through an estimate that spells a string, in moves.

    A *way* is a letter, the contexts before and after it, and the symbol as which the estimate may
    then read it. The first context is 0. A search meets few different beginnings and ends, so the
    costs of both are kept, and most strings take one sum where the two meet.
    """

    def __init__(
        self,
        estimate: Estimate,
        mirrored: bool,
        ways: Sequence[tuple[int, int, int, int]],
        end_symbol: int,
        per_move: int,
        memory: int,
    ) -> None:
        self.work = self.bytes = 0
        self._estimate, self._mirrored, self._ways = estimate, mirrored, ways
        self._per_move, self._memory = per_move, memory
        _, columns, shapes, _ = estimate.edges.shape
        contexts = 1 + max((max(before, after) for _, before, after, _ in ways), default=0)
        self._none = np.full((contexts, columns * shapes), estimate.ceiling, np.uint8)
        first, last = self._none[0].copy(), self._none[0].copy()
        first[0] = last[-shapes] = 0
        ends = first, self._follow(last, end_symbol, backwards=True)
        self._head, self._tail = self._none.copy(), self._none.copy()
        self._head[0], self._tail[:] = ends[::-1] if mirrored else ends
        self._forget()

    def moves(self, word: bytes) -> int:
        if self.bytes > self._memory:
            self._forget()
        heads, tails = self._heads, self._tails
        last = next(at for at in range(len(word) + 1) if word[at:] in tails)
        first = next(at for at in range(last, -1, -1) if word[:at] in heads)
        while first < last:
            if len(heads) < len(tails):
                heads[word[: first + 1]] = self._lengthen(heads[word[:first]], word[first], False)
                first += 1
            else:
                tails[word[last - 1 :]] = self._lengthen(tails[word[last:]], word[last - 1], True)
                last -= 1
        self.work += _WORK_PER_CALL
        least = (heads[word[:first]] + tails[word[first:]]).min(initial=self._estimate.ceiling)
        return -(-int(least) // self._per_move)

    def _forget(self) -> None:
        self._heads, self._tails = {b"": self._head}, {b"": self._tail}
        self.bytes = self._estimate.bytes

    def _lengthen(self, costs: _Costs, letter: int, is_tail: bool) -> _Costs:
        longer = self._none.copy()
        for own, before, after, symbol in self._ways:
            if own == letter:
                old, new = (after, before) if is_tail else (before, after)
                followed = self._follow(costs[old], symbol, is_tail != self._mirrored)
                np.minimum(longer[new], followed, out=longer[new])
        self.bytes += _BYTES_PER_OBJECT + longer.nbytes
        return longer

    def _follow(self, costs: _Costs, symbol: int, backwards: bool) -> _Costs:
        """The costs of the states at the other end of the symbol's edges."""
        edges, ceiling = self._estimate.edges[symbol], self._estimate.ceiling
        columns, shapes, width = edges.shape
        self.work += 2 * _WORK_PER_CALL + edges.size // _SUMS_PER_WORK
        if backwards:
            padded = np.concatenate([costs, np.full(width, ceiling, np.uint8)])
            ahead = sliding_window_view(padded, width)[::shapes][:columns, None]
            return np.ravel((edges + ahead).min(axis=2, initial=ceiling))
        reached = np.full(len(costs) + width, ceiling, np.uint8)
        sums = (edges + costs.reshape(columns, shapes, 1)).min(axis=1)
        np.minimum.at(reached, np.arange(0, len(costs), shapes)[:, None] + np.arange(width), sums)
        return reached[: len(costs)]


@dataclass(slots=True, eq=False)
class _Node:
    word: bytes
    uses: tuple[int, ...]
    moves: int
    left: int  # The most that its first `asked` gauges say of the moves that are left.
    asked: int = 0
    parent: "_Node | None" = None
    move: tuple[int, int] = (0, 0)
    is_beaten: bool = False


class Guided:
    """A search for chains of at most `cap` leftmost moves, each shorter than the last.

    It drops a string if its moves and a gauge together exceed the cap, or if a rival has the same
    letters, no more moves and no more uses. It takes the others by that sum, which is then a bound.
    If it `dives`, it takes the best string of each depth in turn. That finds chains sooner, and
    only its end proves a bound. `backwards`, the ends and the rules are given turned round.
    """

    def __init__(
        self,
        start: bytes,
        goal: bytes,
        rules: Sequence[tuple[bytes, bytes, int | None]],
        backwards: bool,
        dives: bool,
    ) -> None:
        self.bound = self.expanded = self.work = self.bytes = 0
        self.moves: list[tuple[int, int]] | None = None  # Each a rule and a position.
        self._goal, self._rules, self._backwards, self._dives = goal, rules, backwards, dives
        self._cap, self._turn = 255, 0
        self._gauges: list[Gauge] = []
        self._rivals: dict[bytes, list[_Node]] = {}
        self._open: dict[tuple[int, int], list[_Node]] = {}
        self._add(_Node(start, (0,) * len(rules), 0, 0))

    def guide(self, gauge: Gauge) -> None:
        """The first gauge reads every string. Most are never due, so the others wait until then."""
        self._gauges.append(gauge)

    def advance(self, cap: int, effort: int) -> None:
        self._cap, end = min(self._cap, cap), self.work + effort
        while self._open and self.work < end:
            key = min(self._open, key=lambda key: (key[0] < self._turn, key))
            node = self._open[key].pop()
            self.work += 200 + 20 * len(self._open)
            if (least := node.moves + node.left) > self._cap or not self._open[key]:
                del self._open[key]
            if least <= self._cap and not self._dives:
                self.bound = max(self.bound, least)
            if least > self._cap or node.is_beaten:
                continue
            if self._is_put_off(node):
                self._offer(node)
                continue
            if self._dives:
                self._turn = node.moves + 1
            if node.word == self._goal:
                self._finish(node)
            elif node.moves < self._cap:
                self._expand(node)
        if not self._open:
            self.bound = self._cap + 1

    def _ask(self, gauge: Gauge, word: bytes) -> int:
        before, least = gauge.work, gauge.moves(word)
        self.work += gauge.work - before
        return least

    def _is_put_off(self, node: _Node) -> bool:
        for gauge in self._gauges[node.asked :]:
            node.asked += 1
            if (least := self._ask(gauge, node.word)) > node.left:
                node.left = least
                return True
        return False

    def _offer(self, node: _Node) -> None:
        if (least := node.moves + node.left) <= self._cap:
            key = node.moves if self._dives else least, node.left
            self._open.setdefault(key, []).append(node)

    def _matches(self, node: _Node) -> Iterator[tuple[int, int]]:
        for rule, (left, _, limit) in enumerate(self._rules):
            at = -1 if node.uses[rule] == limit else node.word.find(left)
            while at >= 0:
                yield at, rule
                at = node.word.find(left, at + 1) if self._backwards else -1

    def _expand(self, node: _Node) -> None:
        """Among equals, the rightmost move is followed first: it takes no match from the others."""
        self.expanded += 1
        self.work += 30 * len(self._rules)
        for at, rule in sorted(self._matches(node)):
            left, right, limit = self._rules[rule]
            word, uses = node.word[:at] + right + node.word[at + len(left) :], list(node.uses)
            uses[rule] += limit is not None
            child = _Node(word, (*uses,), node.moves + 1, 0, 1, node, (rule, at))
            if (not self._backwards or word.find(right) == at) and not self._has_rival(child):
                child.left = max(node.left - 1, self._ask(self._gauges[0], word))
                if child.moves + child.left <= self._cap:
                    self._add(child)

    def _has_rival(self, node: _Node) -> bool:
        """Whether one beats the node. It marks those that the node beats."""
        rivals = self._rivals.get(node.word, ())
        self.work += 300 + 100 * len(rivals)
        for rival in rivals:
            if _beats(rival, node):
                return True
            rival.is_beaten |= _beats(node, rival)
        return False

    def _add(self, node: _Node) -> None:
        self._rivals.setdefault(node.word, []).append(node)
        self.bytes += 2 * _BYTES_PER_OBJECT + len(node.word) + 8 * len(node.uses)
        self._offer(node)

    def _finish(self, node: _Node) -> None:
        self._cap, self.moves = node.moves - 1, []
        while node.parent:
            self.moves.insert(0, node.move)
            node = node.parent


def _beats(one: _Node, other: _Node) -> bool:
    return one.moves <= other.moves and all(map(le, one.uses, other.uses))
