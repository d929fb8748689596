"""No shortest chain exceeds n moves. Once the engines have refuted n, there is no chain at all.

Limited rules can be used only so often. If letters have weights such that every other rewrite
loses weight and every swap keeps it, those rewrites can lose no more in all than the start has
over the goal, plus what the limited ones add. Between two such moves, a shortest chain passes no
string twice by unlimited reversals and swaps, so a run of them is shorter than their group's size.
"""

import math
from collections import Counter
from collections.abc import Generator
from dataclasses import dataclass

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Kind, Level
from chainproof.puzzles.notation import format_string
from chainproof.puzzles.turns import swap_classes
from chainproof.solver.core.findings import UpperBound
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings

Vector = dict[str, int]  # By letter; letters that swaps connect are counted as one of them.

_TOO_LONG_TO_REFUTE = 2_000
_WORK_PER_SLICE = 20_000
_MOST_WORK = 1_000_000
_MOST_ROUNDS = 200


@dataclass(frozen=True, slots=True)
class LengthBound:
    moves: int
    weights: Vector  # For every letter.


def prove(task: Task, known: Knowledge) -> Findings:
    bound = yield from find_bound(task.level)
    if bound and bound.moves <= _TOO_LONG_TO_REFUTE:
        task.counters["most_moves"] = bound.moves
        evidence = {"kind": "length-bound", "weights": bound.weights, "max_steps": bound.moves}
        cause = Cause("length-bound", why=_why(task.level, bound.weights), steps=bound.moves)
        yield UpperBound(bound.moves, cause, evidence)


def find_bound(level: Level) -> Generator[None, None, LengthBound | None]:
    """The least bound that a short search for weights finds. Of equal ones, the plainest wins."""
    losses = _Losses(level)
    found = []
    for seed in (0, 1, -1):
        weights = yield from losses.separate(dict.fromkeys(losses.classes.values(), seed))
        if weights is not None:
            found.append(weights)
    if not found:
        return None
    best = yield from losses.improve(min(found, key=losses.moves))
    by_letter = {letter: best[name] for letter, name in losses.classes.items() if best[name]}
    return LengthBound(int(losses.moves(best)), by_letter)


class _Losses:
    """What the rules do to the letter counts, and how many moves given weights then allow."""

    def __init__(self, level: Level) -> None:
        rules = [rule for _, rule in level.usable_rules()]
        self.classes = swap_classes(level)
        free = [rule for rule in rules if rule.limit is None]
        self.total = self._loss(level.start, level.goal)
        self.limited = [(r.limit, self._loss(r.left, r.right)) for r in rules if r.limit]
        self.must_lose = [
            self._loss(r.left, r.right)
            for r in free
            if r.kind is Kind.REWRITE and r.left != r.right
        ]
        swapped = {x for rule in free if rule.kind is Kind.SWAP for x in rule.left + rule.right}
        reverses = any(rule.kind is Kind.REVERSE for rule in free)
        self.group = math.factorial(len(swapped)) * (1 + reverses)
        self._cost = len(self.classes) + sum(2 + len(r.left + r.right) for r in rules)
        self._work = 0

    def moves(self, weights: Vector) -> float:
        """Infinite unless every rewrite without a limit loses weight."""
        least = min((_dot(loss, weights) for loss in self.must_lose), default=None)
        if least is not None and least <= 0:
            return math.inf
        counted_moves = sum(limit for limit, _ in self.limited)
        if least is not None:
            added = sum(limit * max(0, -_dot(loss, weights)) for limit, loss in self.limited)
            counted_moves += max(0, _dot(self.total, weights) + added) // least
        return (counted_moves + 1) * self.group - 1

    def separate(self, weights: Vector) -> Generator[None, None, Vector | None]:
        """The perceptron: add in each rewrite that loses nothing, until there is none."""
        for _ in range(_MOST_ROUNDS):
            if self.moves(weights) < math.inf:
                return weights
            for loss in self.must_lose:
                if _dot(loss, weights) <= 0:
                    weights.update({name: weights[name] + count for name, count in loss.items()})
            if not (yield from self._spend()):
                break
        return None

    def improve(self, best: Vector) -> Generator[None, None, Vector]:
        """Change one weight at a time, in whole or in half units, while the bound falls."""
        moves, improved = self.moves(best), bool(self.must_lose)
        while improved:
            improved = False
            for scale, name, change in [(s, x, c) for s in (1, 2) for x in best for c in (1, -1)]:
                trial = {other: scale * weight for other, weight in best.items()}
                trial[name] += change
                if (fewer := self.moves(trial)) < moves and abs(trial[name]) < 2**16:
                    best, moves, improved = trial, fewer, True
                if not (yield from self._spend()):
                    return best
        return best

    def _spend(self) -> Generator[None, None, bool]:
        self._work += self._cost
        if self._work % _WORK_PER_SLICE < self._cost:
            yield None
        return self._work < _MOST_WORK

    def _loss(self, before: str, after: str) -> Vector:
        loss = Counter(map(self.classes.__getitem__, before))
        loss.subtract(map(self.classes.__getitem__, after))
        return loss


def _dot(counts: Vector, weights: Vector) -> int:
    return sum(count * weights[name] for name, count in counts.items())


def _why(level: Level, weights: Vector) -> Cause:
    values = set(weights.values())
    if not values:
        return Cause("all-limited")
    sign, way = (-1, "raise") if max(values) < 0 else (1, "lower")
    if len(values) == 1 and len(weights) == len(level.letters()):
        return Cause("steady-length", way=way)
    listed = [f"{format_string(letter)}={sign * weight}" for letter, weight in weights.items()]
    return Cause("steady-weight", weights=listed, way=way)
