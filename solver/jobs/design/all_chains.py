"""Counts and lists the shortest solutions. Two differ if their chains of strings do.

Search drops a state only for another with the same string that came no later and used no rule
more often. An earlier rival would give a shorter solution, so the string after d moves of any
shortest solution is in layer d from the start, and likewise from the goal. Those layers are pared
down to a corridor. One step may fit several rules, so counting tracks, for each chain of strings,
the set of use counts that it allows: that way no chain is counted twice.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Level, Move
from chainproof.puzzles.moves import predecessors, replay, successors
from chainproof.solver.core.budget import Budget, OutOfBudget
from chainproof.solver.core.result import Result, Verdict
from chainproof.solver.core.uses import Uses
from chainproof.solver.kernel.side import Side

# This runs in the caller's process, and freeing a larger heap would overrun the timeout.
_MOST_MEMORY = 2**30
_BYTES_PER_ENTRY = 400
_CALLS_PER_LOOK_AT_THE_CLOCK = 8

Waypoint = tuple[str, frozenset[int]]  # A string, and the least uses of one way to it.
Needs = dict[str, frozenset[int]]  # For each string, the least uses that lead on to the goal.
Links = dict[Waypoint, list[Waypoint]]


@dataclass(frozen=True, slots=True)
class AllChains:
    count: int | None  # None if the budget ended first.
    chains: list[list[str]]


def all_shortest(level: Level, steps: int, budget: Budget, most: int = 1000) -> AllChains:
    """How many solutions have `steps` moves, and the first `most` in alphabetical order.

    `steps` must be the proved length of the shortest.
    """
    count: int | None = None
    chains: list[list[str]] = []
    with suppress(OutOfBudget):
        graph = SolutionGraph(level, steps, budget.start())
        count = graph.count
        for chain in itertools.islice(graph.chains(), most):
            chains.append(chain)
    return AllChains(count, chains)


class SolutionGraph:
    """The graph whose paths from `root` are the shortest solutions, one each.

    `steps` must be the proved length of the shortest. Everything here may raise OutOfBudget.
    """

    def __init__(self, level: Level, steps: int, budget: Budget) -> None:
        if level.has_patterns:
            raise OutOfBudget(Cause("takes-no-patterns", what="counting solutions"))
        self.level, self.budget = level, budget
        self.memory = min(budget.memory // 2, _MOST_MEMORY)
        self.uses = Uses(level)
        self.rules = level.usable_rules()
        self.root: Waypoint = level.start, frozenset({0})
        # The moves from one string of the corridor to another.
        self.moves: dict[str, dict[str, list[Move]]] = defaultdict(dict)
        self._calls = itertools.count()
        try:
            self.links, self.count = self._unfold(self._needs(self._corridor(steps)))
        except MemoryError:
            raise OutOfBudget(Cause("too-large", technique="search")) from None

    def chains(self) -> Iterator[list[str]]:
        """In alphabetical order."""
        return map(self._replayed, _paths(self.links, self.root) if self.count else ())

    def finished(self, path: list[Waypoint]) -> list[str]:
        """The first solution that begins with `path`."""
        rest = next(_paths(self.links[len(path) - 1 :], path[-1]))
        return self._replayed(path + rest[1:])

    def _corridor(self, steps: int) -> list[set[str]]:
        """For each depth, a set that holds every string that a solution has there."""
        ahead, behind = Side(self.level, True), Side(self.level, False)
        for _ in range(steps):
            side, other = sorted((ahead, behind), key=lambda side: len(side.layer))
            for _ in side.advance(None, self.memory - other.bytes):
                self.spend()
            self.spend()
        middle: set[str] = set()
        for pairs in ahead.meetings(behind):
            strings = {*map(ahead.string, {state for state, _ in pairs})}
            self.spend(max(map(len, strings), default=0), len(strings))
            middle |= strings
        return [*reversed(self._trace(ahead, middle)), middle, *self._trace(behind, middle)]

    def _trace(self, side: Side, strings: set[str]) -> list[set[str]]:
        layers = []
        for depth in reversed(range(side.depth)):
            strings = {
                other
                for string in strings
                for _, other in self._steps(string, forward=not side.forward)
                if depth in side.depths(other)
            }
            self.spend(max(map(len, strings), default=0), len(strings))
            layers.append(strings)
        return layers

    def _needs(self, corridor: list[set[str]]) -> list[Needs]:
        needs: list[Needs] = [dict.fromkeys(corridor[-1], frozenset({0}))]
        for layer in reversed(corridor[:-1]):
            found: Needs = {}
            for string in layer:
                onward: dict[str, list[Move]] = defaultdict(list)
                for move, after in self._steps(string):
                    if after in needs[-1]:
                        onward[after].append(move)
                self.moves[string] |= onward
                self.spend(len(string), len(onward))
                sums = (
                    need + self.uses.one[move.rule]
                    for after, moves in onward.items()
                    for move in moves
                    for need in needs[-1][after]
                )
                if least := self._least(filter(self.uses.fits, sums)):
                    found[string] = least
                    self.spend(len(string), len(least))
            needs.append(found)
        return needs[::-1]

    def _unfold(self, needs: list[Needs]) -> tuple[list[Links], int]:
        """The links of each layer, and the number of paths."""
        ways = {self.root: 1} if self.level.start in needs[0] else {}
        links: list[Links] = []
        for later in needs[1:]:
            links.append({node: self._follow(node, later) for node in ways})
            earlier, ways = ways, {}
            for node, children in links[-1].items():
                for child in children:
                    ways[child] = ways.get(child, 0) + earlier[node]
        return links, sum(ways.values())

    def _follow(self, node: Waypoint, later: Needs) -> list[Waypoint]:
        string, counts = node
        reached: dict[str, set[int]] = {}
        for after, moves in self.moves[string].items():
            for used in (used + self.uses.one[move.rule] for move in moves for used in counts):
                if self._leads_on(used, later.get(after, ())):
                    reached.setdefault(after, set()).add(used)
        self.spend(len(string), sum(map(len, reached.values())))
        return [(after, self._least(reached[after])) for after in sorted(reached)]

    def _replayed(self, path: list[Waypoint]) -> list[str]:
        """The strings of `path`, from a replay of moves that are chosen from the goal backwards."""
        moves: list[Move] = []
        need = 0
        for (before, counts), (after, _) in zip(path[-2::-1], path[:0:-1], strict=True):
            move = next(
                move
                for move in self.moves[before][after]
                if self._leads_on(need + self.uses.one[move.rule], counts)
            )
            moves.append(move)
            need += self.uses.one[move.rule]
        self.spend(len(path) * len(self.level.start), 1)
        return list(replay(self.level, reversed(moves)))

    def _leads_on(self, used: int, rests: Iterable[int]) -> bool:
        return self.uses.fits(used) and any(self.uses.fits(used + rest) for rest in rests)

    def _least(self, counts: Iterable[int]) -> frozenset[int]:
        kept: list[int] = []
        for count in sorted(set(counts)):  # Packed counts sort after those that they exceed.
            if not self.uses.is_beaten(count, kept):
                kept.append(count)
                self.spend()
        return frozenset(kept)

    def _steps(self, string: str, forward: bool = True) -> Iterator[tuple[Move, str]]:
        neighbours = successors if forward else predecessors
        for number, rule in self.rules:
            for position, other in neighbours(rule, string, self.level.match):
                self.spend()
                yield Move(number, position), other

    def spend(self, letters: int = 0, entries: int = 0) -> None:
        self.memory -= entries * (_BYTES_PER_ENTRY + letters)
        if self.memory < 0:
            raise OutOfBudget(Cause("too-large", technique="search"))
        if next(self._calls) % _CALLS_PER_LOOK_AT_THE_CLOCK == 0 and (cause := self.budget.ended):
            raise OutOfBudget(cause)


def graph_of(level: Level, result: Result, budget: Budget) -> SolutionGraph | None:
    """None unless `result` is proved shortest, and the budget suffices."""
    if result.verdict is Verdict.SHORTEST and result.steps is not None:
        with suppress(OutOfBudget):
            return SolutionGraph(level, result.steps, budget)
    return None


def _paths(links: list[Links], root: Waypoint) -> Iterator[list[Waypoint]]:
    path: list[Waypoint] = []
    pending = [(0, root)]
    while pending:
        depth, node = pending.pop()
        path[depth:] = [node]
        if depth == len(links):
            yield list(path)
        else:
            pending.extend((depth + 1, child) for child in reversed(links[depth][node]))
