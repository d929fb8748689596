"""Evidence from a large search: "depths" and "closure". They claim what "layers" and "closed-set"
do, but list no states. A list would spare the checker nothing, since it must make every move from
every state anyway. So it grows the layers itself, as deep as the evidence says.

A layer holds each state one move beyond the layer before, unless one that is already held covers it
(see states.py). By induction, layers 0 to d cover all that lies within d moves.
"""

from collections.abc import Mapping
from typing import Any, Protocol, Self

from chainproof.puzzles.level import Level, Match
from ._compiled import Ball
from .base import Meter, as_choice, as_int, field, require
from .states import Listing

_BYTE = 256  # The compiled twin has a byte for each letter and for each count.


def check_depths(level: Level, evidence: Mapping[str, Any], meter: Meter) -> int:
    """No state within a moves of the start meets one within b moves of the goal.

    A chain of at most a+b moves would split at such a meeting. Each new state is held against the
    other side, so the very last layer need not be kept.
    """
    depths = [as_int(field(evidence, side), f"the {side} depth", 0) for side in _DIRECTIONS]
    balls = _balls(level, evidence, meter)
    left = dict(zip(balls, depths, strict=True))
    while growing := [ball for ball in balls if left[ball] and ball.frontier]:
        ball = min(growing, key=lambda ball: ball.frontier)
        left[ball] -= 1
        other = balls[ball is balls[0]]
        require(ball.grow(other, keep=any(left.values())), "the two sides meet")
    return sum(depths) + 1


def check_closure(level: Level, evidence: Mapping[str, Any], meter: Meter) -> None:
    """One side has an empty layer by `depth`, so it covers all, and it lacks the other end."""
    direction = as_choice(field(evidence, "direction"), "the direction", *_DIRECTIONS)
    left = as_int(field(evidence, "depth"), "the depth", 0)
    ball, other = _balls(level, evidence, meter)[:: 1 if direction == "forward" else -1]
    while ball.frontier:
        require(left, "the layers go on beyond the depth")
        require(ball.grow(other, keep=True), "the layers hold both the start and the goal")
        left -= 1


_DIRECTIONS = "forward", "backward"


class _Ball(Protocol):
    """The states within some number of moves of one end."""

    @property
    def frontier(self) -> int:
        """How many states its last layer has."""

    def grow(self, other: Self, keep: bool) -> bool:
        """Go one move further, and say whether it stayed apart from `other`."""


class _PlainBall(Listing):
    def __init__(self, level: Level, evidence: Any, direction: str, meter: Meter) -> None:
        super().__init__(level, evidence, direction, meter)
        self._layer = self.add([(self.origin, [0] * len(self.most))])

    @property
    def frontier(self) -> int:
        return len(self._layer)

    def grow(self, other: Self, keep: bool) -> bool:
        previous, self._layer = self._layer, []
        for state in previous:
            for _, string, counts in self.neighbours(*state):
                if other.meets(string, counts):
                    return False
                if keep and not self.covers(string, counts):
                    self.counts.setdefault(string, []).append(counts)
                    self._layer.append((string, counts))
        return True


def _balls(level: Level, evidence: Mapping[str, Any], meter: Meter) -> list[_Ball]:
    require(level.start != level.goal, "the start is the goal")
    plain = [_PlainBall(level, evidence, direction, meter) for direction in _DIRECTIONS]
    letters, most = level.letters(), plain[0].most
    if not meter.pure and len(letters) <= _BYTE and max(most, default=0) < _BYTE:
        return [_compiled(ball, letters) for ball in plain]
    return [*plain]


def _compiled(ball: _PlainBall, letters: list[str]) -> _Ball:
    codes = {letter: code for code, letter in enumerate(letters)}

    def spell(string: str) -> bytes:
        return bytes(map(codes.__getitem__, string))

    rules = [
        (rule.kind.value, spell(rule.left), spell(rule.right), ball.slots.get(number))
        for number, rule in ball.rules
    ]
    forward, first_only = ball.direction == "forward", ball.level.match is Match.FIRST
    return Ball(spell(ball.origin), rules, ball.most, forward, first_only, ball.meter.reserve)
