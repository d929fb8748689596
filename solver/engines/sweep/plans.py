"""What is fixed before a sweep: the reversals and swaps, and the direction of reading.

A *plan* is the sequence of reversals and swaps in a chain; they cut it into *phases*. Instead of
turning the string, each phase turns the rules, and the last one the goal. The rewrites of all
phases can then be made in one sweep, if none consumes a letter that a later phase wrote. Every
chain has a plan and such a sweep, so trying all plans loses none.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from chainproof.puzzles.level import Kind, Level, Match, Move, Rule
from chainproof.puzzles.turns import Plan, sides_after

Sides = frozenset[tuple[str, str]]  # The left and right sides of some rewrites.


MOST_TURNS = 12  # Each way to turn the string needs an estimate of its own.


@dataclass(frozen=True, slots=True)
class SweptMove:
    """A move of a sweep. Its position is in the string as it would be without any turns."""

    rule: int
    phase: int
    position: int


def all_sides(level: Level, plans: Sequence[Plan]) -> Sides:
    return frozenset((left, right) for p in plans for _, left, right in sides_after(level, p))


def longer_plans(level: Level, plan: Plan) -> Iterator[Plan]:
    for number, rule in level.usable_rules():
        if rule.kind is not Kind.REWRITE and (
            rule.limit is None or plan.count(number) < rule.limit
        ):
            yield (*plan, number)


def as_moves(level: Level, plan: Plan, rewrites: Sequence[SweptMove]) -> list[Move] | None:
    """The sweep as a chain. None if rules with an empty side tie a phase to a later one."""
    ordered = _by_phase(level, rewrites)
    if ordered is None:
        return None
    moves: list[Move] = []
    length, mirrored = len(level.start), False
    for phase in range(len(plan) + 1):
        for rewrite in (rewrite for rewrite in ordered if rewrite.phase == phase):
            rule = level.rules[rewrite.rule]
            from_right = length - rewrite.position - len(rule.left)
            moves.append(Move(rewrite.rule, from_right if mirrored else rewrite.position))
            length += rule.growth
        if phase < len(plan):
            moves.append(Move(plan[phase]))
            mirrored ^= level.rules[plan[phase]].kind is Kind.REVERSE
    return moves


def _by_phase(level: Level, rewrites: Sequence[SweptMove]) -> list[SweptMove] | None:
    """Insertion sort, by trading neighbours that do not touch."""
    ordered = list(rewrites)
    for end in range(1, len(ordered)):
        for index in range(end, 0, -1):
            first, second = ordered[index - 1], ordered[index]
            if first.phase <= second.phase:
                break
            first_rule, second_rule = level.rules[first.rule], level.rules[second.rule]
            if second.position + len(second_rule.left) <= first.position:
                first = replace(first, position=first.position + second_rule.growth)
            elif second.position >= first.position + len(first_rule.right):
                second = replace(second, position=second.position - first_rule.growth)
            else:
                return None
            ordered[index - 1], ordered[index] = second, first
    return ordered


@dataclass(frozen=True, slots=True)
class Direction:
    """Relaxed to `match: any`, a level has the same chains backwards and in a mirror."""

    backwards: bool
    mirrored: bool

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
