"""The automaton that completion adds paths to.

A new state is named by the next few letters that it reads and by the place in an origin where they
lead, and states of one name are shared. There are only so many names, so growing ends. Longer names
share less, and so accept less.
"""

from collections import defaultdict, deque
from collections.abc import Generator, Iterator, Sequence
from operator import add, le

from chainproof.encodings.automata import END, SKIP
from chainproof.encodings.ends import End
from .lifting import Cost, Edges
from .machines import TooLarge, members

_MOST_STATES = 1500
_WORK_PER_SLICE = 8_000

Reached = dict[Cost, int]  # The bit set of the states that are reached at each cost.
PricedRule = tuple[Sequence[str], Sequence[str], Cost]  # The old side, the new one, and one use.


class GrowingAutomaton:
    def __init__(self, letters: list[str], limits: Cost, name_length: int) -> None:
        self.limits, self.name_length, self.work = limits, name_length, 0
        self.free = (0,) * len(limits)
        self.edges: Edges = {symbol: [] for symbol in (*letters, END, SKIP)}
        self._names: list[tuple[str, int]] = []
        self._states: dict[tuple[str, int], int] = {}
        self._new_place()
        self._final = self._new_place()

    def add_origin(self, origin: End) -> None:
        language = origin.by_letter
        places = [self._new_place() for _ in range(language.states)]
        for state in language.first:
            self._link(0, SKIP, places[state], self.free)
        for state, letter, then in language.edges:
            self._link(places[state], letter, places[then], self.free)
        for state in language.last:
            self._link(places[state], END, self._final, self.free)

    def sweep(self, rules: list[PricedRule]) -> Generator[None, None, bool]:
        """Add what the rules need from each state so far, and say whether anything was missing."""
        # A deletion leaves a SKIP, which the next transition must absorb.
        skips: list[PricedRule] = [([SKIP, x], [x], self.free) for x in self.edges if x != SKIP]
        changed = False
        for state in range(len(self._names)):
            for old, new, price in *skips, *rules:
                changed |= self._close(state, old, new or [SKIP], price)
            yield from self._pause()
        return changed

    def snapshot(self) -> Edges:
        edges = {symbol: list(map(dict.copy, rows)) for symbol, rows in self.edges.items()}
        return edges | {END: [dict.fromkeys(row, 1) for row in edges[END]]}

    def _new_place(self) -> int:
        return self._state("", len(self._names))

    def _link(self, source: int, symbol: str, target: int, cost: Cost) -> None:
        row = self.edges[symbol][source]
        row[cost] = row.get(cost, 0) | 1 << target

    def _follow(self, source: int, word: Sequence[str]) -> Reached:
        reach = self.edges[word[0]][source] if word else {self.free: 1 << source}
        for symbol in word[1:]:
            reach = reach and self._advance(reach, symbol)
        return reach

    def accepts(self, target: End) -> Generator[None, None, bool]:
        """Whether it accepts any string of `target`."""
        language = target.by_letter
        seen: list[Reached] = [{} for _ in range(language.states)]
        pending = deque((state, {self.free: 1}) for state in language.first)
        while pending:
            state, reach = pending.popleft()
            old = seen[state]
            fresh = {cost: new for cost, bits in reach.items() if (new := bits & ~old.get(cost, 0))}
            old |= {cost: old.get(cost, 0) | bits for cost, bits in fresh.items()}
            if state in language.last and self._advance(fresh, END):
                return True
            for letter, then in language.onward[state] if fresh else ():
                pending.append((then, self._advance(fresh, letter)))
                yield from self._pause()
        return False

    def _pause(self) -> Iterator[None]:
        if self.work > _WORK_PER_SLICE:
            self.work = 0
            yield None

    def _advance(self, reach: Reached, symbol: str) -> Reached:
        rows = self.edges[symbol]
        further: Reached = {}
        for so_far, states in reach.items():
            step: Reached = {}
            for state in members(states):
                for cost, targets in rows[state].items():
                    step[cost] = step.get(cost, 0) | targets
            self.work += states.bit_count() * (1 + len(step) // 2) + 2 * len(step)
            if self.work > 30 * _WORK_PER_SLICE:
                raise TooLarge
            for cost, targets in step.items():
                if (total := self._sum(so_far, cost)) is not None:
                    further[total] = further.get(total, 0) | targets
        return further

    def _close(self, source: int, old: Sequence[str], new: Sequence[str], price: Cost) -> bool:
        """Add what one rule needs from one state, and say whether anything was missing."""
        self.work += 3
        wanted = self._follow(source, old)
        if not wanted:
            return False
        present, changed = dict(self._follow(source, new)), False
        for so_far, targets in sorted(wanted.items()):
            if (cost := self._sum(so_far, price)) is None:
                continue
            self.work += 3 + len(present)
            for other, states in present.items():
                if all(map(le, other, cost)):
                    targets &= ~states
            present[cost] = present.get(cost, 0) | targets
            for target in members(targets):
                self._spell(source, new, target, cost)
                changed = True
        return changed

    def _spell(self, source: int, word: Sequence[str], target: int, cost: Cost) -> None:
        self.work += 4 * len(word)
        for letter in reversed(word[1:]):
            ahead, place = self._names[target]
            state = self._state((letter + ahead)[: self.name_length], place)
            self._link(state, letter, target, self.free)
            target = state
        self._link(source, word[0], target, cost)

    def _state(self, ahead: str, place: int) -> int:
        if (ahead, place) not in self._states:
            if len(self._names) >= _MOST_STATES:
                raise TooLarge
            self._states[ahead, place] = len(self._names)
            self._names.append((ahead, place))
            for rows in self.edges.values():
                rows.append({})
        return self._states[ahead, place]

    def _sum(self, one: Cost, other: Cost) -> Cost | None:
        """None if it breaks a limit: no chain does, so such a path needs no sequel."""
        if other == self.free:
            return one
        total = tuple(map(add, one, other))
        return total if all(map(le, total, self.limits)) else None


def mirror(edges: Edges) -> Edges:
    """The automaton that accepts the mirrored strings. Its state 0 is new; the others move up."""
    size = len(edges[END]) + 1
    mirrored: Edges = {symbol: [defaultdict(int) for _ in range(size)] for symbol in edges}
    for letter in edges.keys() - {END, SKIP}:
        for source, row in enumerate(edges[letter], start=1):
            for cost, targets in row.items():
                for target in members(targets):
                    mirrored[letter][target + 1][cost] |= 1 << source
                    for last in edges[END][target]:
                        mirrored[letter][0][tuple(map(add, cost, last))] |= 1 << source
    # The empty string stops in the new state, and any other in the old first one.
    mirrored[END][0] = edges[END][0]
    some_cost = next((cost for row in edges[END] for cost in row), None)
    mirrored[END][1] = {} if some_cost is None else {(0,) * len(some_cost): 1}
    return mirrored
