"""A level as it reads from its other end, or in a mirror."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from chainproof.puzzles.level import Level, Match, Move, Rule


@dataclass(frozen=True, slots=True)
class Direction:
    """Relaxed to `match: any`, a level has the same chains backwards and in a mirror."""

    backwards: bool
    mirrored: bool

    @property
    def name(self) -> str:
        return "backward" if self.backwards else "forward"

    def view(self, level: Level) -> Level:
        start, goal = self._pair(level.start, level.goal)
        rules = (Rule(r.kind, *self._pair(r.left, r.right), r.limit) for r in level.rules)
        return replace(level, rules=tuple(rules), start=start, goal=goal, match=Match.ANY)

    def restore(self, viewed: Level, moves: Sequence[Move]) -> tuple[Move, ...]:
        """The moves of the level itself, from those of its view."""
        restored = []
        length = len(viewed.start)
        for move in moves:
            rule = viewed.rules[move.rule]
            if self.mirrored and move.position is not None:
                move = Move(move.rule, length - move.position - len(rule.left))
            restored.append(move)
            length += rule.growth
        return tuple(reversed(restored) if self.backwards else restored)

    def _pair(self, before: str, after: str) -> tuple[str, str]:
        if self.mirrored:
            before, after = before[::-1], after[::-1]
        return (after, before) if self.backwards else (before, after)


DIRECTIONS = tuple(Direction(back, mirror) for mirror in (False, True) for back in (False, True))
