"""Automaton completion: add paths to an automaton of the start until no rule leads out of it.

Wherever a path spells a rule's left side, add one that spells its right side between the same two
states, at the same cost plus that use of the rule. Once nothing is missing, every reachable string
is accepted at no more than it costs to reach, whichever states the new paths ran through.

To make that end, a new state is named by the next few letters that it reads and by the place in the
start where they lead, and states of one name are shared. Longer names share less, and so accept
less. The same runs from the goal backwards, and on the mirrored level.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import accumulate
from operator import add, le, mul

from chainproof.encodings.invariant_automaton import END, SKIP
from chainproof.encodings.relaxation import Relaxation, relaxations
from chainproof.solver.findings import Findings, Knowledge, Task, Unsolvable
from chainproof.solver.provers.invariants import Cost, Edges, conclude
from chainproof.solver.provers.machines import Counters, TooLarge, members

_MOST_LETTERS = 1500
_LARGEST_ALPHABET = 64
_MOST_STATES = 1500
_MOST_COUNTS = 2000
_LONGEST_NAME = 6
_WORK_PER_TURN = 8_000

Reach = dict[Cost, int]  # The bit set of the states that are reached at each cost.


@dataclass(frozen=True, slots=True)
class Plan:
    forward: bool
    mirrored: bool
    tracked: tuple[int, ...]  # The rules whose limits count.
    name_length: int = 1


class _Automaton:
    def __init__(self, relaxed: Relaxation, plan: Plan) -> None:
        self.plan, self.work = plan, 0
        self.limits = tuple(relaxed.level.rules[number].limit or 0 for number in plan.tracked)
        self.free = (0,) * len(plan.tracked)
        self.edges: Edges = {symbol: [] for symbol in (*relaxed.letters, END, SKIP)}
        self._names: list[tuple[str, int]] = []
        self._states: dict[tuple[str, int], int] = {}
        self.new_place()

    def new_place(self) -> int:
        return self._state("", len(self._names))

    def link(self, source: int, symbol: str, target: int, cost: Cost) -> None:
        row = self.edges[symbol][source]
        row[cost] = row.get(cost, 0) | 1 << target

    def follow(self, source: int, word: Sequence[str]) -> Reach:
        reach = self.edges[word[0]][source] if word else {self.free: 1 << source}
        for symbol in word[1:]:
            reach = reach and self._advance(reach, symbol)
        return reach

    def accepts(self, string: str) -> Generator[None, None, bool]:
        reach = {self.free: 1}
        for symbol in *string, END:
            reach = self._advance(reach, symbol)
            yield from self.pause()
        return bool(reach)

    def pause(self) -> Iterator[None]:
        if self.work > _WORK_PER_TURN:
            self.work = 0
            yield None

    def _advance(self, reach: Reach, symbol: str) -> Reach:
        rows = self.edges[symbol]
        further: Reach = {}
        for so_far, states in reach.items():
            step: Reach = {}
            for state in members(states):
                for cost, targets in rows[state].items():
                    step[cost] = step.get(cost, 0) | targets
            self.work += states.bit_count() * (1 + len(step) // 2) + 2 * len(step)
            if self.work > 30 * _WORK_PER_TURN:
                raise TooLarge
            for cost, targets in step.items():
                if (total := self._sum(so_far, cost)) is not None:
                    further[total] = further.get(total, 0) | targets
        return further

    def close(self, source: int, old: Sequence[str], new: Sequence[str], price: Cost) -> bool:
        """Add what one rule needs from one state, and say whether anything was missing."""
        self.work += 3
        wanted = self.follow(source, old)
        if not wanted:
            return False
        present, changed = dict(self.follow(source, new)), False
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
            state = self._state((letter + ahead)[: self.plan.name_length], place)
            self.link(state, letter, target, self.free)
            target = state
        self.link(source, word[0], target, cost)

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


def prove(task: Task, known: Knowledge) -> Findings:
    *_, relaxed = relaxations(task.level)
    if relaxed.size > _MOST_LETTERS or len(relaxed.letters) > _LARGEST_ALPHABET:
        return
    searches = [
        _deepen(relaxed, Plan(forward, mirrored, tracked))
        for tracked in _choices_of_limits(relaxed)
        for forward in (False, True)
        for mirrored in (False, True)
    ]
    while searches:
        search = searches.pop(0)
        try:
            yield next(search)
            searches.append(search)
        except TooLarge:
            continue
        except StopIteration as stop:
            if stop.value:
                yield stop.value
                return


def _choices_of_limits(relaxed: Relaxation) -> list[tuple[int, ...]]:
    """None, the scarcest few, and as many as the evidence can count."""
    rules = relaxed.level.rules
    limits = {r.rule: limit for r in relaxed.rewrites if (limit := rules[r.rule].limit)}
    scarcest = sorted(limits, key=limits.__getitem__)
    sizes = list(accumulate((limits[number] + 1 for number in scarcest[:16]), mul))
    choices = (tuple(scarcest[: bisect_right(sizes, most)]) for most in (1, 24, _MOST_COUNTS))
    return list(dict.fromkeys(choices))


def _deepen(relaxed: Relaxation, plan: Plan) -> Generator[None, None, Unsolvable | None]:
    while (edges := (yield from _complete(relaxed, plan))) is None:
        if plan.name_length == _LONGEST_NAME:
            return None
        plan = replace(plan, name_length=plan.name_length + 1)
    for number in reversed(plan.tracked):  # The fewer limits a reason names, the better.
        fewer = replace(plan, tracked=tuple(n for n in plan.tracked if n != number))
        with suppress(TooLarge):
            if simpler := (yield from _complete(relaxed, fewer)):
                plan, edges = fewer, simpler
    counters = Counters(relaxed.level, [(number,) for number in plan.tracked])
    return conclude(relaxed, _mirror(edges) if plan.mirrored else edges, plan.forward, counters)


def _complete(relaxed: Relaxation, plan: Plan) -> Generator[None, None, Edges | None]:
    """The closed automaton; None as soon as it accepts what it should not."""
    automaton = _Automaton(relaxed, plan)
    way, order = (1 if plan.forward else -1), (-1 if plan.mirrored else 1)
    origins, targets = (relaxed.starts, (relaxed.goal,))[::way]
    final = automaton.new_place()
    for origin in origins:
        state = automaton.new_place()
        automaton.link(0, SKIP, state, automaton.free)
        for letter in origin[::order]:
            source, state = state, automaton.new_place()
            automaton.link(source, letter, state, automaton.free)
        automaton.link(state, END, final, automaton.free)
    rules: list[tuple[Sequence[str], Sequence[str], Cost]] = [
        ([SKIP, symbol], [symbol], automaton.free) for symbol in (*relaxed.letters, END)
    ]
    for rewrite in relaxed.rewrites:
        old, new = (rewrite.left[::order], rewrite.right[::order])[::way]
        rules.append((old, new or [SKIP], tuple(int(n == rewrite.rule) for n in plan.tracked)))
    changed = True
    while changed:
        changed = False
        for state in range(len(automaton.edges[END])):
            for rule in rules:
                changed |= automaton.close(state, *rule)
            yield from automaton.pause()
        for target in targets:
            if (yield from automaton.accepts(target[::order])):
                return None
    ends = [dict.fromkeys(row, 1) for row in automaton.edges[END]]
    return automaton.edges | {END: ends}


def _mirror(edges: Edges) -> Edges:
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
    some_cost = next(cost for row in edges[END] for cost in row)
    mirrored[END][1] = {(0,) * len(some_cost): 1}
    return mirrored
