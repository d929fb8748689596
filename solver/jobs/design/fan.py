"""One walk from a start or a goal, the hub, which tells of all the levels that have that end.

The walk keeps to strings up to some length, so it ends. What it finds are real chains, so its
distances are never too low. They are exact where a chain through a longer string would need more
moves just to grow and to shrink again, and wherever that cap stopped no move.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from itertools import accumulate, chain
from typing import TypeVar

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Level
from chainproof.puzzles.moves import predecessors, successors
from chainproof.solver.core.budget import Budget, OutOfBudget
from chainproof.solver.core.uses import State
from chainproof.solver.kernel.side import Side
from .reordering import changes

Value = TypeVar("Value")
_Node = tuple[str, int, int]  # A state on the way from a far end, and its moves to the hub.
_SHARE_OF_A_WALK = 0.5  # Of the time that is left, so that what it finds can still be used.
_STATES_AT_ONCE = 4096
_BYTES_PER_NODE = 300
_STEPS_PER_LOOK_AT_THE_CLOCK = 256


def walk(
    side: Side, work: float, budget: Budget, other: Side | None = None, depth: float = math.inf
) -> bool:
    """Whether `side` runs out of states within so much work, without meeting `other`."""
    budget = budget.start(_SHARE_OF_A_WALK)
    with suppress(MemoryError):
        while side.layer and not side.meeting and side.depth < depth:
            for _ in chain([None], side.advance(other, budget.memory)):
                if side.work > work or budget.ended:
                    return False
    return not side.layer


class Fan:
    """From the start `hub` if `forward`, and else from the goal `hub`.

    Its methods may raise OutOfBudget, when `budget` has ended or their tables outgrow it.
    """

    def __init__(
        self,
        level: Level,
        hub: str,
        forward: bool,
        cap: int,
        work: float,
        budget: Budget,
        depth: float = math.inf,
        every_way: bool = False,
    ) -> None:
        self.level, self.hub, self.cap, self.budget = level, hub, cap, budget
        self.side = Side(level, forward, [hub], longest=cap, every_way=every_way)
        self.is_whole = walk(self.side, work, budget, depth=depth)
        self._layer_starts = [0, *accumulate(self.side.sizes)]
        self._rules = level.usable_rules()
        self._steps_taken = 0
        self._moves_to_outgrow = cache(self._fewest_moves_to_outgrow)
        self._chances: dict[_Node, float] = {}
        self._digests: dict[_Node, set[int]] = {}

    def distance(self, string: str) -> int | None:
        depths = self.side.depths(string)
        return depths[-1] if depths and depths[-1] <= self.side.depth else None

    def layer(self, depth: int) -> range:
        return range(self._layer_starts[depth], self._layer_starts[depth + 1])

    def at(self, depth: int, is_wanted: Callable[[str], bool]) -> Iterator[str]:
        """The strings at this distance. Of each few thousand, the shortest come first."""
        layer, seen = self.layer(depth), set[str]()
        for first in range(0, len(layer), _STATES_AT_ONCE):
            strings = set(map(self.side.string, layer[first : first + _STATES_AT_ONCE])) - seen
            for string in sorted(sorted(strings), key=len):
                self._spend(len(seen))
                if is_wanted(string) and self.distance(string) == depth:
                    seen.add(string)
                    yield string

    def out_of_reach(self, strings: Iterable[str]) -> Iterator[str]:
        for string in strings:
            self._spend()
            if self.distance(string) is None:
                yield string

    def holds_all_chains(self, letters: int, moves: float) -> bool:
        """Whether the cap stops no chain of so many moves to a string of so many letters."""
        forward = self.side.forward
        detour = self._moves_to_outgrow(len(self.hub), forward)
        detour += self._moves_to_outgrow(letters, not forward)
        return detour == math.inf or detour > moves or self._is_uncut

    def _fewest_moves_to_outgrow(self, letters: int, forward: bool) -> float:
        missing, moves = self.cap + 1 - letters, 0
        gains = [(rule.growth if forward else -rule.growth, rule) for _, rule in self._rules]
        for gain, rule in sorted(gains, key=lambda pair: -pair[0]):
            if gain > 0 and missing > 0:
                uses = min(-(-missing // gain), rule.limit or missing)
                missing, moves = missing - uses * gain, moves + uses
        return math.inf if missing > 0 else moves

    @cached_property
    def _is_uncut(self) -> bool:
        side = self.side
        gain = max(rule.growth if side.forward else -rule.growth for _, rule in self._rules)
        lengths = map(len, map(side.string, reversed(range(side.states))))
        return all(length + gain <= self.cap for length in lengths)

    # The rest takes a string and its distance, and `holds_all_chains` must be true of them.

    def chance(self, string: str, depth: int) -> float:
        """That a player who chooses at random wins in the fewest moves."""
        if self.side.forward:
            return self._arrivals[string]

        def mean(_: str, onward: list[tuple[str, float]], choices: int) -> float:
            return sum(chance for _, chance in onward) / choices if onward else 0.0

        return self._fold((string, 0, depth), self._chances, 1.0, mean)

    def has_rivals(self, string: str, depth: int) -> bool:
        """True only if two shortest solutions differ by more than the order of their moves."""

        def digests(here: str, onward: list[tuple[str, set[int]]], _: int) -> set[int]:
            return {changes((here, there)) + rest for there, rests in onward for rest in rests}

        def differ(found: set[int]) -> bool:  # Then so do the ways that lead through that state.
            return len(found) > 1

        return differ(self._fold((string, 0, depth), self._digests, {0}, digests, differ))

    def _fold(
        self,
        root: _Node,
        known: dict[_Node, Value],
        at_hub: Value,
        join: Callable[[str, list[tuple[str, Value]], int], Value],
        is_final: Callable[[Value], bool] = lambda value: False,
    ) -> Value:
        """A value of the shortest ways to the hub, from those of the next strings and the number
        of choices. Such a way has its string in each layer, as all_chains.py says. A value
        that `is_final` anywhere on them is given at once."""
        pending: list[tuple[_Node, list[_Node] | None, int]] = [(root, None, 0)]
        while pending:
            node, onward, count = pending.pop()
            string, used, depth = node
            if onward is not None:
                known[node] = join(string, [(each[0], known[each]) for each in onward], count)
            elif not depth:
                known[node] = at_hub
            elif node not in known:
                self._spend(len(known))
                choices = self._choices(string, used, not self.side.forward)
                onward = [(*c, depth - 1) for c in choices if depth - 1 in self.side.depths(c[0])]
                pending.append((node, onward, len(choices)))
                pending += [(each, None, 0) for each in onward]
            if node in known and is_final(known[node]):
                return known[node]
        return known[root]

    @cached_property
    def _arrivals(self) -> dict[str, float]:
        """From a start, one game serves all the goals."""
        chances = {(self.hub, 0): 1.0}
        arrivals = defaultdict(float, {self.hub: 1.0})
        for depth in range(1, self.side.depth + 1):
            earlier, chances = chances, defaultdict(float)
            for (string, used), chance in earlier.items():
                self._spend(len(chances) + len(arrivals))
                choices = self._choices(string, used, True)
                for choice in choices:
                    if depth in (depths := self.side.depths(choice[0])):
                        chances[choice] += chance / len(choices)
                        if depth == depths[-1]:
                            arrivals[choice[0]] += chance / len(choices)
        return arrivals

    def _choices(self, string: str, used: int, forward: bool) -> list[State]:
        neighbours, uses = successors if forward else predecessors, self.side.uses
        return [
            (other, used + uses.one[number])
            for number, rule in self._rules
            if uses.fits(used + uses.one[number])
            for other in dict.fromkeys(o for _, o in neighbours(rule, string, self.level.match))
        ]

    def _spend(self, nodes: int = 0) -> None:
        self._steps_taken += 1
        if self._steps_taken % _STEPS_PER_LOOK_AT_THE_CLOCK == 0 and (cause := self.budget.ended):
            raise OutOfBudget(cause)
        if nodes * (_BYTES_PER_NODE + self.cap) > self.budget.memory:
            raise OutOfBudget(Cause("too-large", technique="compose"))
