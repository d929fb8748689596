"""A* over whole strings, for `match: first`, where the order of moves matters.

The sweep's estimate is a lower bound under `match: any`, and so under `first`, which only takes
moves away. It differs in a mirror, so a string gets the larger of the two.
"""

from collections import defaultdict
from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from chainproof.puzzles.level import Level, Move
from chainproof.puzzles.moves import predecessors, successors
from chainproof.solver.core.technique import Task
from chainproof.solver.core.uses import Uses
from .estimate import Estimates, Precision, loops
from .plans import Direction

if TYPE_CHECKING:
    from chainproof.solver.kernel._sweep import Gauge

_WORK_PER_STRING = 200
_BYTES_PER_STRING = 400


class Step(NamedTuple):
    string: str
    used: int
    moves: int
    rule: int = 0
    position: int | None = None
    parent: "Step | None" = None


class Guided:
    """The search for a chain of at most `cap` moves, which the caller may lower. No rule turns."""

    PRECISIONS = Precision(1, 1, 60), Precision(2, 1, 60)

    def __init__(self, task: Task, direction: Direction, precision: Precision, cap: int) -> None:
        self.cap, self.bound, self.search_work = cap, 0, 0
        self.moves: tuple[Move, ...] | None = None
        self.evidence = {"kind": "guided", "direction": direction.name, **precision._asdict()}
        self._task, self._direction, self._precision = task, direction, precision
        self._level, self._uses = _numbered(task.level), Uses(task.level)
        self._gauges: list[Gauge] = []
        self._open: dict[int, list[Step]] = defaultdict(list)  # By the bound of the first gauge.
        self._seen: dict[str, list[Step]] = {}

    def run(self) -> Iterator[int]:
        """Yields the work done after each small piece of it. It ends above the cap."""
        for mirrored in False, True:
            self._gauges.append(
                (yield from self._gauge(replace(self._direction, mirrored=mirrored)))
            )
        viewed = self._direction.view(self._level)
        self._open[0].append(Step(viewed.start, 0, 0))
        while self.bound <= self.cap:
            if not self._open[self.bound]:
                del self._open[self.bound]
                self.bound = min([*self._open, self.cap + 1])
            elif (step := self._open[self.bound].pop()).string == viewed.goal:
                self.moves = self._moves_to(step)
                break
            else:
                before = sum(gauge.work for gauge in self._gauges)
                work = _WORK_PER_STRING * self._expand(step)
                work += sum(gauge.work for gauge in self._gauges) - before
                self.search_work += work
                yield work
        yield 0

    def _gauge(self, direction: Direction) -> Generator[int, None, "Gauge"]:
        memory = self._task.memory // 16
        estimates = Estimates(direction.view(self._level), self._precision, self.cap, memory)
        return loops.Gauge((yield from estimates.for_any_plan()), direction.mirrored, memory)

    def _expand(self, step: Step) -> int:
        """Returns how many strings it looked at. Most are never due, so the second gauge waits."""
        first, second = self._gauges
        if (least := step.moves + second.cost(step.string)) > self.bound:
            self._open[least].append(step)
            return 1
        if len(self._seen) * (_BYTES_PER_STRING + len(step.string)) > self._task.memory // 2:
            raise MemoryError
        self._task.counters["states"] += 1
        neighbours = predecessors if self._direction.backwards else successors
        moves, strings = step.moves + 1, 2
        for number, rule in self._level.usable_rules():
            used = step.used + self._uses.one[number]
            if not self._uses.fits(used):
                continue
            for position, string in neighbours(rule, step.string, self._level.match):
                strings += 1
                rivals = self._seen.setdefault(string, [])
                if rivals and self._uses.is_beaten(
                    used, [r.used for r in rivals if r.moves <= moves]
                ):
                    continue
                rivals.append(Step(string, used, moves, number, position, step))
                self._open[max(self.bound, moves + first.cost(string))].append(rivals[-1])
        return strings

    def _moves_to(self, step: Step) -> tuple[Move, ...]:
        moves = []
        while step.parent:
            moves.append(Move(step.rule, step.position))
            step = step.parent
        return tuple(moves if self._direction.backwards else reversed(moves))


def _numbered(level: Level) -> Level:
    """The level with each letter's number as its code point, as a gauge reads it."""
    numbers = {ord(letter): number for number, letter in enumerate(level.letters())}
    start, goal = level.start.translate(numbers), level.goal.translate(numbers)
    rules = (
        replace(rule, left=rule.left.translate(numbers), right=rule.right.translate(numbers))
        for rule in level.rules
    )
    return replace(level, rules=tuple(rules), start=start, goal=goal)
