"""Time windows: the steps at which a rewrite can be made at a position, in a chain of k moves.

This is the outside pass over a `Chart`. From the start's letters down, it follows each piece that
fits in some parse of at most k moves, and keeps the fewest moves that are paid before it, after it,
and both together. The parse of a real chain is among those, so the windows lose no chain.
"""

from collections import defaultdict
from collections.abc import Generator, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .chart import NEVER, Chart, Costs
from .unrolling import Windows

Numbers = NDArray[np.intp]

# So many pieces fit only where the chart is far from the truth, and then few windows close.
_MOST_PIECES = 200_000
_CELLS_AT_ONCE = 2**20
_BEFORE, _AFTER, _BOTH = np.array([[1], [0], [1]]), np.array([[0], [1], [1]]), 2


@dataclass(frozen=True, slots=True)
class Pieces:
    """Places of one word in parses. A gap's number is letters stayed × backlogs + its backlog."""

    begin: Numbers
    end: Numbers
    outside: Numbers  # Three rows: the moves paid before a piece, after it, and both.

    def __getitem__(self, which: Numbers | slice) -> "Pieces":
        return Pieces(self.begin[which], self.end[which], self.outside[:, which])


def find_windows(chart: Chart, moves: int) -> Generator[None, None, Windows | None]:
    """The chart must cover `moves`. None if they would take long to find."""
    outside = _Outside(chart, moves)
    for _ in outside.follow():
        if outside.pieces > _MOST_PIECES:
            return None
        yield None
    return outside.windows()


class _Outside:
    def __init__(self, chart: Chart, moves: int) -> None:
        self.chart, self.moves, self.count = chart, moves, len(chart.backlogs)
        self.gaps, self.band = self.count * (len(chart.goal) + 1), self.count * chart.spans
        self.pieces = 0
        self.offers: defaultdict[str, list[Pieces]] = defaultdict(list)
        self.least: dict[str, Costs] = {}
        # For each rewrite, and the gap before its match: the fewest moves paid by then, and later.
        self.paid = {side: np.full((2, self.gaps), NEVER) for side in chart.sides}

    def follow(self) -> Iterator[None]:
        yield from self._offer_start()
        at_once = max(1, _CELLS_AT_ONCE // self.band)
        while self.offers:
            word = next(iter(self.offers))
            pieces = self._news(word, self.offers.pop(word))
            for first in range(0, len(pieces.begin), at_once):
                descend = self._split if len(word) > 1 else self._rewrite
                descend(word, pieces[first : first + at_once])
                yield None

    def _offer_start(self) -> Iterator[None]:
        begin, before = np.zeros(1, np.intp), np.zeros(1, np.intp)
        for letter, to_go in zip(self.chart.start, self.chart.to_go[1:], strict=True):
            which, end, inside = self._ends(letter, begin, self.moves - before)
            after = to_go.ravel()[end]
            outside = _BEFORE * before[which] + _AFTER * after
            fits = self._offer(letter, Pieces(begin[which], end, outside), inside)
            so_far = np.full(self.gaps, NEVER)
            np.minimum.at(so_far, end[fits], (before[which] + inside)[fits])
            begin = np.flatnonzero(so_far < NEVER)
            before = so_far[begin]
            yield None

    def _split(self, word: str, pieces: Pieces) -> None:
        """Offer the last letter of `word`, and all before it."""
        which, middle, first = self._ends(word[:-1], pieces.begin, self._room(pieces))
        within = np.flatnonzero(middle // self.count <= pieces.end[which] // self.count)
        whole, middle, first = pieces[which[within]], middle[within], first[within]
        second = self._inside(word[-1], middle, whole.end)
        self._offer(word[:-1], Pieces(whole.begin, middle, whole.outside + _AFTER * second), first)
        self._offer(word[-1], Pieces(middle, whole.end, whole.outside + _BEFORE * first), second)

    def _rewrite(self, letter: str, pieces: Pieces) -> None:
        """Offer the right side of each rule whose left side `letter` can end."""
        for (left, right), paid in self.paid.items():
            if left[-1] == letter:
                backlog = pieces.begin % self.count
                which, rest = np.nonzero(backlog[:, None] == self.chart.plus[left[:-1]])
                parent = pieces[which]
                begin = parent.begin - backlog[which] + rest
                outside = parent.outside + _BEFORE * (len(left) == 1)
                inside = self._inside(right, begin, parent.end)
                fits = self._offer(right, Pieces(begin, parent.end, outside), inside)
                np.minimum.at(paid[0], begin[fits], outside[0, fits])
                np.minimum.at(paid[1], begin[fits], outside[1, fits] + inside[fits])

    def _offer(self, word: str, pieces: Pieces, inside: Numbers) -> Numbers:
        """Queue the pieces that fit in a parse, and say which do."""
        fits = np.flatnonzero(inside <= self._room(pieces))
        self.pieces += len(fits)
        if word and fits.size:
            self.offers[word].append(pieces[fits])
        return fits

    def _news(self, word: str, offers: list[Pieces]) -> Pieces:
        """The offered pieces that lower a count, each once, with its least counts so far."""
        if word not in self.least:
            self.least[word] = np.full((3, self.gaps * self.band), NEVER, np.uint8)
        least = self.least[word]
        keys = np.hstack([p.begin * self.band + p.end - self._floor(p.begin) for p in offers])
        outside = np.hstack([p.outside for p in offers]).astype(np.uint8)
        lowered = np.unique(keys[(outside < least[:, keys]).any(axis=0)])
        for row, offered in zip(least, outside, strict=True):
            np.minimum.at(row, keys, offered)
        begin, ahead = np.divmod(lowered, self.band)
        return Pieces(begin, self._floor(begin) + ahead, least[:, lowered].astype(np.intp))

    def _ends(self, word: str, begin: Numbers, room: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        """Each way through `word` from one of the gaps, in its room: which, the end, the cost."""
        stayed, backlog = np.divmod(begin, self.count)
        costs = self.chart.costs[word][:, backlog, :, stayed]
        which, span, last = np.nonzero(costs <= room[:, None, None])
        end = (stayed[which] + span) * self.count + last
        return which, end, costs[which, span, last].astype(np.intp)

    def _inside(self, word: str, begin: Numbers, end: Numbers) -> Numbers:
        (stayed, first), (then, last) = np.divmod(begin, self.count), np.divmod(end, self.count)
        costs: Costs = self.chart.costs[word][then - stayed, first, last, stayed]
        return costs.astype(np.intp)

    def _room(self, pieces: Pieces) -> Numbers:
        room: Numbers = self.moves - pieces.outside[_BOTH]
        return room

    def _floor(self, gaps: Numbers) -> Numbers:
        """The gaps where as many letters have stayed, and none waits."""
        return gaps - gaps % self.count

    def windows(self) -> Windows:
        windows: Windows = [defaultdict(set) for _ in range(self.moves)]
        for side, paid in self.paid.items():
            for gap in np.flatnonzero(paid[0] < NEVER).tolist():
                for position, steps in self._times(gap, *paid[:, gap].tolist()):
                    for step in steps:
                        windows[step][side].add(position)
        return windows

    def _times(self, gap: int, by_then: int, later: int) -> Iterator[tuple[int, range]]:
        """Each position that `gap` may have, and its steps. The backlog's moves are yet to come."""
        chart = self.chart
        stayed, backlog = divmod(gap, self.count)
        below, heads = chart.backlogs[backlog]
        # Not `by_then`: that is the cheapest way here, and a dearer one may leave more waiting.
        heads_below = self.moves - later - 1 - len(heads)
        most = below if below < chart.most_below else heads_below * chart.longest_head
        for letters in range(below, most + 1):
            fewest_heads = len(heads) + (letters and -(-letters // chart.longest_head))
            earliest = max(0, by_then - 1 - len(heads) - letters)
            steps = range(earliest, self.moves - later - fewest_heads)
            yield stayed + letters + sum(map(len, heads)), steps
