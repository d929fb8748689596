"""The grammar of chains, for a CYK chart of what each piece of a rule costs between two gaps.

Moves that do not touch commute, so a chain can be sorted until no match ends before the previous
rewrite's position. Such a chain parses. Each letter, from left to right, either *stays* as the next
letter of the goal, or *waits* for the rest of a left side, or ends a left side and is the parent of
the right side's letters. A *gap* between two letters is told by how many have stayed, and by the
*backlog*: the *heads* of left sides that wait.

Of a backlog the chart keeps only its longest end that is in a given set, and it ignores limits.
Both only add parses. In place of its limit a rule may have a *price*, which each use pays, and
which is refunded for every use that the limit allows. So no chain costs more than its moves. Half
of a move is paid with its first letter, so no forgotten or invented head is free.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from .phases import Unturned

MOVE = 16  # What one move costs. Prices are finer than that.
Backlog = tuple[str, ...]  # Its last heads, after an empty one if they are all that wait.
EMPTY: Backlog = ("",)


class Edge(NamedTuple):
    """What a symbol may do between two backlogs. The chart reads the numbers alone."""

    symbol: int
    before: int
    after: int
    children: int  # A word.
    cost: int
    below: Backlog = EMPTY  # What it leaves alone.
    taken: str = ""  # The head that it continues.
    waits: str = ""  # The head that it leaves.
    rule: int | None = None


def heads_of(case: Unturned) -> list[str]:
    lefts = [rule.left for rule in case.level.rules]
    return sorted({left[:size] for left in lefts for size in range(1, len(left))})


class Grammar:
    """For rewrites with no empty left side. With each of `backlogs` come all its beginnings."""

    def __init__(self, case: Unturned, backlogs: Iterable[Backlog], prices: Mapping[int, int]):
        self.case, self.prices, self.heads = case, prices, heads_of(case)
        known = sorted({EMPTY, *((head,) for head in self.heads), *backlogs})
        self.backlogs = {backlog: number for number, backlog in enumerate(known)}
        # A symbol is a letter with the first phase that may rewrite it. Word 0 is the empty one.
        self.last_phase = max(origin.phase for origin in case.origins)
        symbols = [(x, phase) for x in case.level.letters() for phase in range(self.last_phase + 1)]
        self.symbols = len(symbols)
        self._words = {symbol: number for number, symbol in enumerate(symbols, start=1)}
        self.compounds: list[tuple[int, int]] = []
        self.start = [self._word(letter, 0) for letter in case.level.start]
        self.goal = [self._word(letter, self.last_phase) for letter in case.level.goal]
        self.edges = list(self._edges())
        self.refund = sum(price * case.limits[rule] for rule, price in prices.items())
        # The least that a parent pays for each letter that it adds.
        self.rate = min(
            (
                self._cost(n) // (len(rule.right) - 1)
                for n, rule in enumerate(case.level.rules)
                if rule.right[1:]
            ),
            default=MOVE,
        )

    def faults(self, parse: Sequence[int]) -> tuple[set[Backlog], Counter[int]]:
        """The backlogs that would keep a parse from forgetting, and how often it uses each rule."""
        backlogs, missing, uses = list(self.backlogs), set(), Counter[int]()
        stack: list[Backlog] = []
        for edge in (self.edges[number] for number in parse):
            if backlogs[edge.before] == EMPTY:
                stack.clear()
            if edge.taken and stack:
                below = stack.pop()
                if self._plus(below, edge.waits) != backlogs[edge.after]:
                    is_invented = edge.below[-len(below) :] == below
                    missing.add((*(edge.below if is_invented else below), edge.taken))
            if edge.waits:
                stack.append(edge.below)
            if edge.rule is not None:
                uses[self.case.origins[edge.rule].rule] += 1
        return missing.difference(backlogs), uses

    def _edges(self) -> Iterator[Edge]:
        rules, origins = self.case.level.rules, self.case.origins
        for below, here in self.backlogs.items():
            plus = {head: self.backlogs[self._plus(below, head)] for head in ("", *self.heads)}
            for head in self.heads:
                symbol, taken = self._word(head[-1], self.last_phase), head[:-1]
                cost = 0 if taken else MOVE // 2
                yield Edge(symbol, plus[taken], plus[head], 0, cost, below, taken, head)
            for number, (rule, origin) in enumerate(zip(rules, origins, strict=True)):
                symbol, taken = self._word(rule.left[-1], origin.phase), rule.left[:-1]
                children, cost = self._word(rule.right, origin.phase), self._cost(number)
                yield Edge(symbol, plus[taken], here, children, cost, below, taken, rule=number)
            for symbol in range(1, self.symbols):
                if symbol % (self.last_phase + 1):  # It is left to the next phase.
                    yield Edge(symbol, here, here, symbol + 1, 0)

    def _cost(self, number: int) -> int:
        """What is paid with the last letter of a rule's left side."""
        price = self.prices.get(self.case.origins[number].rule, 0)
        return price + (MOVE // 2 if self.case.level.rules[number].left[1:] else MOVE)

    def _plus(self, below: Backlog, head: str) -> Backlog:
        backlog = (*below, head) if head else below
        while backlog not in self.backlogs:
            backlog = backlog[1:]
        return backlog

    def _word(self, letters: str, phase: int) -> int:
        if letters and (letters, phase) not in self._words:
            self.compounds.append((self._word(letters[:-1], phase), self._word(letters[-1], phase)))
            self._words[letters, phase] = self.symbols + len(self.compounds)
        return self._words.get((letters, phase), 0)
