"""Chains of exactly k moves as CNF, for one k after another.

Rows grow from the start and from the goal, and one literal joins the two halves. Only the join
depends on k, so what a solver learns about either end holds for every later k.

After t moves a string is no longer than the start plus the most that t moves can add. With t moves
to go it is no longer than the goal plus the most that t moves can remove. The same goes for how
short it can be. All of it holds for every chain that keeps the limits, so such rows lose none.
"""

from collections.abc import Container, Sequence

from chainproof.puzzles.level import Level, Match, Move
from .clauses import Clauses
from .phases import Provenance
from .rows import Rows
from .step import Step

# For each step, and the two sides of each rewrite: the positions at which it may be made.
Windows = list[dict[tuple[str, str], set[int]]]


class Unrolling:
    """The formula for `level`. Only limits below `most_moves` get a counter."""

    def __init__(self, level: Level, most_moves: int, origins: Sequence[Provenance] = ()) -> None:
        self.level = level
        self.clauses = Clauses()
        self._rows = Rows(self.clauses, level, most_moves, origins)
        self._from_start: list[Step] = []
        self._to_goal: list[Step] = []
        self._front, self._back = self._rows.start(), self._rows.goal()

    @property
    def moves(self) -> int:
        return len(self._from_start) + len(self._to_goal)

    def keeps_limits_if_lengthened(self) -> bool:
        """Whether one more move stays within every limit that has no counter."""
        origins, counted = self._rows.origins, self._rows.limits
        return all(
            rule.limit is None or rule.limit > self.moves or origins[number].rule in counted
            for number, rule in self.level.usable_rules()
        )

    def lengthen(self) -> None:
        """Add one move, at each end in turn."""
        if self.moves % 2 == 0:
            lengths = lengths_after(self.level, len(self._from_start) + 1)
            row = self._rows.unknown(lengths, last_position=len(self._front.cells))
            self._from_start.append(Step(self._rows, self._front, row))
            self._front = row
        else:
            lengths = lengths_before_goal(self.level, len(self._to_goal) + 1)
            row = self._rows.unknown(lengths, last_position=lengths[-1])
            self._to_goal.insert(0, Step(self._rows, row, self._back))
            self._back = row

    def literals_to_lengthen(self) -> int:
        """A generous estimate of how many literals the next move and its join will add."""
        level, further = self.level, self.moves // 2 + 1
        width = max(lengths_after(level, further).stop, lengths_before_goal(level, further).stop)
        return literals_per_move(self._rows, width)

    def join(self) -> int:
        """A literal that can be true exactly when a chain of exactly `moves` moves exists."""
        return self._rows.join(self._front, self._back)

    def confine(self, joined: int, windows: Windows) -> None:
        """Keep the chains of a join within their windows."""
        for step, places in zip(self._from_start + self._to_goal, windows, strict=True):
            step.confine(joined, places)

    def decode(self, true: Container[int]) -> tuple[Move, ...]:
        """The chain in a model of the latest join."""
        return tuple(step.decode(true) for step in self._from_start + self._to_goal)


def literals_per_move(rows: Rows, width: int) -> int:
    """A generous estimate for a step between rows of this width, and a join."""
    level = rows.level
    bits, swapped = rows.bits + rows.last_phase + 1, len(rows.swapped)
    sides = [side for rule in level.rules for side in (rule.left, rule.right)]
    growths = len({rule.growth for rule in level.rules})
    lengths = len({len(rule.left) for rule in level.rules})
    per_offset = 30 if level.match is Match.FIRST else 12
    per_bit = 16 + bits + 8 * growths + per_offset * max(map(len, sides), default=0)
    per_cell = bits * per_bit + 6 * lengths + 40
    spelling = sum(map(len, sides)) * (20 + (1 + swapped) * (7 + 3 * bits))
    counters = 11 * sum(rows.limits.values())
    return (
        width * per_cell + spelling + counters + 30 * (len(level.rules) + swapped) * (1 + swapped)
    )


def lengths_after(level: Level, moves: int) -> range:
    start = len(level.start)
    shortest = max(0, start - most_change(level, moves, sign=-1))
    return range(shortest, start + most_change(level, moves, sign=1) + 1)


def lengths_before_goal(level: Level, moves: int) -> range:
    goal = len(level.goal)
    shortest = max(0, goal - most_change(level, moves, sign=1))
    return range(shortest, goal + most_change(level, moves, sign=-1) + 1)


def most_change(level: Level, moves: int, sign: int) -> int:
    """The most letters that at most `moves` moves add (`sign` 1) or remove (-1)."""
    total = 0
    for rule in sorted(level.rules, key=lambda rule: -sign * rule.growth):
        uses = moves if rule.limit is None else min(moves, rule.limit)
        total += uses * max(0, sign * rule.growth)
        moves -= uses
    return total
