"""A CYK chart of the fewest moves that turn each piece of a rule into each stretch of the goal.

In the formula's order of moves (`Step.order_commuting_moves`), the last letter of a match never
lies before the previous rewrite. So a chain parses like a grammar. Each letter, from left to right,
either *stays* as the next letter of the goal, or *waits* for the rest of a left side, or ends a
left side and is the parent of the right side's letters. A *gap* between two letters is told by how
many have stayed, and by the *backlog* of those that wait.

The chart keeps only a summary of a backlog, and ignores limits. Both can only add parses, so no
cost is above that of the same piece in a real chain. A move is charged to the first letter of its
left side, so a letter that the summary forgets has still been paid for.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from chainproof.puzzles.level import Level

Costs = NDArray[np.uint8]
NEVER = 127  # Stands for this cost and all higher ones. Two of them still fit in a byte.
_ROUNDS_TO_CLOSE = 5  # A typical number, for estimating work.


class Backlog(NamedTuple):
    """The heads of the left sides that were begun last, and how many letters wait below them."""

    below: int = 0
    heads: tuple[str, ...] = ()


class Chart:
    """For a level with `match: any` and rewrites alone, none with an empty left side.

    A backlog names up to `depth` heads, and `most_below` stands for that many letters or more.
    Nothing large is built before `cover`.
    """

    def __init__(self, level: Level, depth: int, most_below: int) -> None:
        self.start, self.goal = level.start, level.goal
        self.depth, self.most_below = depth, most_below
        self.sides = sorted({(rule.left, rule.right) for _, rule in level.usable_rules()})
        self.longest_head = max(len(left) for left, _ in self.sides) - 1
        self._heads = _prefixes([left[:-1] for left, _ in self.sides], shortest=1)
        self._compounds = _prefixes([right for _, right in self.sides], shortest=2)
        self.words = ["", *level.letters(), *self._compounds]
        self.backlogs = [Backlog()]
        # For each head, and the number of each backlog: its number once that head waits too.
        self.plus: dict[str, list[int]] = {}
        # By word; then letters that stay, backlog before, backlog after, letters stayed before.
        self.costs: dict[str, Costs] = {}
        # For each end of the start, longest first; then by letters stayed and backlog.
        self.to_go: list[Costs] = []
        self.spans = 0

    def effort(self, moves: int) -> tuple[int, int]:
        """About how many additions it takes to cover so many moves, and how many bytes."""
        heads, spans, places = len(self._heads), self._spans_for(moves), len(self.goal) + 1
        count = sum(heads**n for n in range(self.depth + 1)) + self.most_below * heads**self.depth
        products = (1 + len(self._compounds)) * spans * (spans // 2 + 2 * _ROUNDS_TO_CLOSE)
        # `windows` keeps three tables for each one here, and widening copies it.
        tables = 5 * len(self.words) * spans + count
        additions = (products * count + 2 * len(self.start) * spans) * count**2 * places
        return additions, (tables * count + len(self.start)) * count * places

    @property
    def fewest_moves(self) -> int:
        """No chain has fewer moves, if it has no more than are covered."""
        return int(self.to_go[0][0, 0])

    def cover(self, moves: int) -> Iterator[None]:
        """Widen the chart until it holds every piece of every chain of so many moves."""
        done, spans = self.spans, self._spans_for(moves)
        if spans <= done:
            return
        if not done:
            self._number_backlogs()
            self._fill_leaves()
        for word, costs in self.costs.items():
            more = (0, max(0, spans - len(costs))), (0, 0), (0, 0), (0, 0)
            self.costs[word] = np.pad(costs, more, constant_values=NEVER)
        for span in range(done, spans):
            for word in self._compounds:
                for split in range(1, span):
                    self._concatenate(word, split, span)
                yield None
            yield from self._close(span)
        self.spans = spans
        yield from self._parse_start()

    def _spans_for(self, moves: int) -> int:
        """Each move puts one right side in the place of its parent, so few letters can stay."""
        longest = max(1, *(len(right) for _, right in self.sides))
        return 1 + min(len(self.goal), 1 + moves * (longest - 1))

    def _number_backlogs(self) -> None:
        numbers = {Backlog(): 0}
        self.plus = {head: [] for head in ("", *self._heads)}
        for number, (below, heads) in enumerate(self.backlogs):  # It grows on the way.
            self.plus[""].append(number)
            kept = Backlog(below, heads)
            if len(heads) == self.depth:
                kept = Backlog(min(self.most_below, below + len(heads[0])), heads[1:])
            for head in self._heads:
                if (longer := Backlog(kept.below, (*kept.heads, head))) not in numbers:
                    numbers[longer] = len(self.backlogs)
                    self.backlogs.append(longer)
                self.plus[head].append(numbers[longer])

    def _fill_leaves(self) -> None:
        """The empty word changes nothing, a letter may wait, and one of the goal may stay."""
        plus, count = self.plus, len(self.backlogs)
        shape = 2, count, count, len(self.goal) + 1
        self.costs = {word: np.full(shape, NEVER, np.uint8) for word in self.words}
        self.costs[""][0, plus[""], plus[""]] = 0
        for head in self._heads:
            self.costs[head[-1]][0, plus[head[:-1]], plus[head]] = len(head) == 1
        for place, letter in enumerate(self.goal):
            self.costs[letter][1, 0, 0, place] = 0

    def _close(self, span: int) -> Iterator[None]:
        """What depends on entries of the same span is repeated until none gets cheaper."""
        cheaper = 1
        while cheaper:
            for word in self._compounds:
                self._concatenate(word, 0, span)
                self._concatenate(word, span, span)
            cheaper = sum(self._rewrite(left, right, span) for left, right in self.sides)
            yield None

    def _concatenate(self, word: str, split: int, span: int) -> None:
        places = len(self.goal) + 1 - span
        first = self.costs[word[:-1]][split, :, :, None, :places]
        second = self.costs[word[-1]][span - split, :, :, split : split + places]
        whole = self.costs[word][span, :, :, :places]
        np.minimum(whole, (first + second).min(axis=1), out=whole)

    def _rewrite(self, left: str, right: str, span: int) -> int:
        parent, children = self.costs[left[-1]][span], self.costs[right][span] + (len(left) == 1)
        waiting = self.plus[left[:-1]]
        cheaper = np.flatnonzero((children < parent[waiting]).any(axis=(1, 2)))
        for backlog in cheaper:
            np.minimum(parent[waiting[backlog]], children[backlog], out=parent[waiting[backlog]])
        return len(cheaper)

    def _parse_start(self) -> Iterator[None]:
        places = len(self.goal) + 1
        after = np.full((len(self.backlogs), places + self.spans - 1), NEVER, np.uint8)
        after[0, len(self.goal)] = 0
        by_span = sliding_window_view(after, places, axis=1).swapaxes(0, 1)[:, None]
        to_go = [after[:, :places].T.copy()]
        for letter in reversed(self.start):
            sums = self.costs[letter][: self.spans] + by_span
            after[:, :places] = sums.min(axis=(0, 2), initial=NEVER)
            to_go.append(after[:, :places].T.copy())
            yield None
        self.to_go = to_go[::-1]


def _prefixes(words: list[str], shortest: int) -> list[str]:
    """Each comes after its own prefixes."""
    return sorted({word[:size] for word in words for size in range(shortest, len(word) + 1)})
