"""Looks for any chain, however long, by heading for the other end's nearest strings.

Edit distance is no bound on moves, so this search finds chains and never refutes one.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from rapidfuzz.distance import Levenshtein

from chainproof.puzzles.level import Level, Move
from chainproof.puzzles.moves import predecessors, successors
from chainproof.puzzles.turns import every_turn, unturned
from chainproof.solver.core.findings import Chain
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings
from chainproof.solver.core.uses import Uses

# What a move already made weighs against a letter of distance. Each attempt takes the next.
_WEIGHTS = (0.3, 0.05, 0.6, 0.15, 0.9)
_FIRST_ATTEMPT_STRINGS = 30_000
_WORK_PER_SLICE = 4000
_BYTES_PER_STRING = 450


@dataclass(slots=True)
class Trail:
    string: str
    used: int
    moves: int
    rule: int = 0
    position: int | None = None
    parent: "Trail | None" = None

    def back(self) -> list[Move]:
        """The moves back to this side's origin, the latest first."""
        visit, trail = self, []
        while visit.parent:
            trail.append(Move(visit.rule, visit.position))
            visit = visit.parent
        return trail


class Front:
    def __init__(self, level: Level, uses: Uses, weight: float, forward: bool) -> None:
        self.level, self.uses, self.weight = level, uses, weight
        self.neighbours = successors if forward else predecessors
        origin, target = (level.start, level.goal) if forward else (level.goal, level.start)
        plans = every_turn(level, most=8) or [()]
        self.targets = [(unturned(level, plan, target), len(plan)) for plan in plans]
        self.seen = {origin: [Trail(origin, 0, 0)]}
        self.queue = [(0.0, 0, self.seen[origin][0])]
        self._order = count(1)

    def expand(self, horizon: int | None) -> Iterator[Trail | None]:
        """Try each move from the most promising visit; yield the new visit, or None."""
        priority, _, parent = heapq.heappop(self.queue)
        moves = parent.moves + 1
        if horizon is not None and moves > horizon:
            return
        for number, rule in self.level.usable_rules():
            used = parent.used + self.uses.one[number]
            if not self.uses.fits(used):
                continue
            for position, string in self.neighbours(rule, parent.string, self.level.match):
                rivals = self.seen.setdefault(string, [])
                if rivals and self.uses.is_beaten(
                    used, [r.used for r in rivals if r.moves <= moves]
                ):
                    yield None
                    continue
                visit = Trail(string, used, moves, number, position, parent)
                rivals.append(visit)
                far = min(
                    Levenshtein.distance(string, target, score_hint=int(priority)) + turns
                    for target, turns in self.targets
                )
                heapq.heappush(self.queue, (far + self.weight * moves, next(self._order), visit))
                yield visit


def best_first(task: Task, known: Knowledge) -> Findings:
    letters = max(len(task.level.start), len(task.level.goal))
    strings = _FIRST_ATTEMPT_STRINGS
    most = task.memory // 2 // (_BYTES_PER_STRING + 4 * letters)
    while True:
        for weight in _WEIGHTS:
            yield from _attempt(task, known, weight, min(strings, most))
            yield None
        if strings >= most:
            return
        strings *= 4


def _attempt(task: Task, known: Knowledge, weight: float, strings: int) -> Findings:
    """Search until a shorter chain turns up, or `strings` strings have been tried."""
    uses = Uses(task.level)
    task.counters["attempts"] += 1
    ahead, behind = (Front(task.level, uses, weight, forward) for forward in (True, False))
    work = 0
    while ahead.queue and behind.queue:
        side, other = (ahead, behind) if len(ahead.seen) <= len(behind.seen) else (behind, ahead)
        for visit in side.expand(known.horizon):
            length = len(visit.string) if visit else 0
            work += 1 + length * length // 40_000
            strings -= 1 + length // 1000
            if strings <= 0:
                return
            if work >= _WORK_PER_SLICE:
                work = 0
                task.counters["states"] = len(ahead.seen) + len(behind.seen)
                yield None
            for partner in other.seen.get(visit.string, ()) if visit else ():
                assert visit
                shorter = known.horizon is None or visit.moves + partner.moves <= known.horizon
                if shorter and uses.fits(visit.used + partner.used):
                    first, second = (visit, partner) if side is ahead else (partner, visit)
                    yield Chain((*reversed(first.back()), *second.back()))
                    return
