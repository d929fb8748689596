"""A* over the states of the sweep. The estimate never overshoots, so the least priority in the
queue is a lower bound, and the first finished sweep is a shortest one."""

import heapq
from collections import defaultdict
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from chainproof.puzzles.level import Level, Move
from chainproof.puzzles.turns import Plan, sides_after, unturned
from chainproof.solver.core.uses import Uses
from .estimate import Estimate, Unread
from .plans import Sides, SweptMove, all_sides, as_moves, longer_plans

_FIRST_PHASE = "\0"  # Phases are kept as characters, beside the letters that they wrote.
_BYTES_PER_NODE = 600
_LETTERS_AT_ONCE = 16


@dataclass(frozen=True, slots=True, eq=False)
class Course:
    """A plan, ready to sweep."""

    plan: Plan
    estimate: Estimate
    # By the last letter of the left side: number, the rest of that side, right side, phases.
    rules: dict[str, list[tuple[int, str, str, str]]]


class Head(NamedTuple):
    course: Course
    column: int
    pending: str
    pending_phases: str
    unread: Unread
    unread_phases: str  # Without the first phase's marks at its end.


class Node(NamedTuple):
    state: Head
    moves: int
    used: int
    history: "History"


History = tuple[int, str, int, "History"] | None  # Rule, phase, position, and all before it.


class Sweep:
    """The search for a chain of at most `cap` moves."""

    def __init__(self, level: Level, turns: list[Plan], cap: int, depth: int) -> None:
        self.level, self.cap, self.depth, self._turns = level, cap, depth, turns
        self.bound = 0  # No chain has fewer moves.
        self.moves: list[Move] | None = None  # Under `match: first`, they may not replay.
        self.expanded = 0
        self._uses = Uses(level)
        self._estimates: dict[tuple[Sides, str], Estimate] = {}
        self._queue: list[tuple[int, int, int, int, Node | Plan]] = []
        self._seen: dict[Head, list[tuple[int, int]]] = {}
        self._order = count()

    @property
    def bytes(self) -> int:
        nodes = len(self._seen) + len(self._queue)
        return nodes * _BYTES_PER_NODE + sum(e.bytes for e in self._estimates.values())

    def run(self) -> Iterator[None]:
        """Yields after each small piece of work. It ends on a finished sweep, or above the cap."""
        fewest_rewrites = yield from self._fewest_rewrites_with_turns()
        self._queue.append((0, 0, 0, 0, ()))
        while self._queue:
            self.bound, _, _, _, entry = heapq.heappop(self._queue)
            if not isinstance(entry, Node):
                yield from self._begin(entry)
                for plan in longer_plans(self.level, entry):
                    if (least := max(self.bound, len(plan) + fewest_rewrites)) <= self.cap:
                        heapq.heappush(self._queue, (least, 1, 0, next(self._order), plan))
            elif _is_finished(entry.state):
                self.moves = as_moves(self.level, entry.state.course.plan, _rewrites(entry.history))
                return
            else:
                self.expanded += 1
                self._expand(entry)
            yield None
        self.bound = self.cap + 1

    def _fewest_rewrites_with_turns(self) -> Generator[None, None, int]:
        """A bound for all plans at once: allow every turn of every rule, and of the goal."""
        if len(self._turns) == 1:
            return self.cap + 1  # No turn changes any string, so no shortest chain has one.
        fewest = self.cap + 1
        for goal in sorted({unturned(self.level, plan, self.level.goal) for plan in self._turns}):
            estimate, start = yield from self._estimate(all_sides(self.level, self._turns), goal)
            fewest = min(fewest, estimate.moves_needed(0, "", start))
        return fewest

    def _estimate(self, sides: Sides, goal: str) -> Generator[None, None, tuple[Estimate, Unread]]:
        if (sides, goal) not in self._estimates:
            self._estimates[sides, goal] = Estimate(sides, goal, self.cap, self.depth)
            yield from self._estimates[sides, goal].build()
        estimate = self._estimates[sides, goal]
        unread, start = estimate.nothing, self.level.start
        for end in range(len(start), 0, -_LETTERS_AT_ONCE):
            unread = estimate.prepend(start[max(0, end - _LETTERS_AT_ONCE) : end], unread)
            yield None
        return estimate, unread

    def _begin(self, plan: Plan) -> Iterator[None]:
        level = self.level
        phases_of: dict[tuple[int, str, str], str] = defaultdict(str)
        for phase in range(len(plan) + 1):
            for rule in sides_after(level, plan[:phase]):
                phases_of[rule] += chr(phase)
        rules = defaultdict(list)
        for (number, left, right), phases in phases_of.items():
            rules[left[-1:]].append((number, left[:-1], right, phases))
        sides = frozenset((left, right) for _, left, right in phases_of)
        estimate, start = yield from self._estimate(sides, unturned(level, plan, level.goal))
        self._offer(Head(Course(plan, estimate, rules), 0, "", "", start, ""), len(plan), 0, None)

    def _expand(self, node: Node) -> None:
        state, moves, used, history = node
        course, column, pending, pending_phases, unread, unread_phases = state
        for number, _, right, phases in course.rules[""]:
            self._rewrite(node, state, number, right, phases[0])
        if unread.rest is None:
            return
        letter, phase = unread.letter, unread_phases[:1] or _FIRST_PHASE
        rest = unread.rest, unread_phases[1:]
        if not pending and course.estimate.goal[column : column + 1] == letter:
            self._offer(Head(course, column + 1, "", "", *rest), moves, used, history)
        pushed = Head(course, column, pending + letter, pending_phases + phase, *rest)
        self._offer(pushed, moves, used, history)
        for number, begun, right, phases in course.rules[letter]:
            if pending.endswith(begun):
                kept = len(pending) - len(begun)
                written = max(pushed.pending_phases[kept:])
                # The earliest phase that may make this rewrite leaves the most open to later ones.
                if earliest := next((p for p in phases if p >= written), None):
                    without = Head(course, column, pending[:kept], pending_phases[:kept], *rest)
                    self._rewrite(node, without, number, right, earliest)

    def _rewrite(self, node: Node, without: Head, rule: int, right: str, phase: str) -> None:
        """Offer the state `without` the left side, with `right` in front of its unread letters."""
        used = node.used + self._uses.one[rule]
        if self._uses.fits(used):
            course, column, pending, pending_phases, unread, unread_phases = without
            unread = course.estimate.prepend(right, unread)
            unread_phases = (phase * len(right) + unread_phases).rstrip(_FIRST_PHASE)
            state = Head(course, column, pending, pending_phases, unread, unread_phases)
            history = rule, phase, column + len(pending), node.history
            self._offer(state, node.moves + 1, used, history)

    def _offer(self, state: Head, moves: int, used: int, history: History) -> None:
        least = moves + state.course.estimate.moves_needed(
            state.column, state.pending, state.unread
        )
        if least > self.cap:
            return
        rivals = self._seen.setdefault(state, [])
        if rivals and self._uses.is_beaten(used, [u for spent, u in rivals if spent <= moves]):
            return
        rivals.append((moves, used))
        node = Node(state, moves, used, history)
        entry = max(least, self.bound), -moves, -state.column, next(self._order), node
        heapq.heappush(self._queue, entry)


def _is_finished(state: Head) -> bool:
    done = state.column == len(state.course.estimate.goal)
    return done and not state.pending and state.unread.rest is None


def _rewrites(history: History) -> list[SweptMove]:
    rewrites = []
    while history:
        rule, phase, position, history = history
        rewrites.append(SweptMove(rule, ord(phase), position))
    return rewrites[::-1]
