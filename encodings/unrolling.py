"""Chains of exactly k moves as CNF, for one k after another.

Rows grow from the start and from the goal, and one literal joins the two halves. Only the join
depends on k, so what a solver learns about either end holds for every later k.

After t moves a string is no longer than the start plus the most that t moves can add. With t moves
to go it is no longer than the goal plus the most that t moves can remove. The same goes for how
short it can be. All of it holds for every chain that keeps the limits, so such rows lose none.

With a pattern, rows grow from the start alone, and the join makes the last of them a goal. The
first row has a width, and only `enough_width` loses no chain.
"""

from collections.abc import Container

from chainproof.puzzles.level import Kind, Level, Match, Move
from .clauses import Clauses
from .ends import End, goals_of, starts_of
from .rows import Rows
from .step import Step


class Unrolling:
    """The formula for `level`. Only limits below `most_moves` get a counter.

    A start has at most `width` letters, which only a start pattern needs to be told.
    """

    def __init__(self, level: Level, most_moves: int, width: int | None = None) -> None:
        self.level, self.width = level, len(level.start) if width is None else width
        self.clauses = Clauses()
        self._rows = Rows(self.clauses, level, most_moves)
        self._starts, self._goals = starts_of(level), goals_of(level)
        self._from_start: list[Step] = []
        self._to_goal: list[Step] = []
        self.first = self._front = self._rows.start(self._starts, self.lengths_after(0))
        self._back = None if level.has_patterns else self._rows.goal()

    @property
    def steps(self) -> list[Step]:
        return self._from_start + self._to_goal

    @property
    def moves(self) -> int:
        return len(self._from_start) + len(self._to_goal)

    @property
    def has_every_start(self) -> bool:
        return self.width == self._starts.longest

    def keeps_limits_if_lengthened(self) -> bool:
        """Whether one more move stays within every limit that has no counter."""
        return all(
            rule.limit is None or rule.limit > self.moves or number in self._rows.limits
            for number, rule in self.level.usable_rules()
        )

    def lengthen(self) -> None:
        """Add one move, at each end in turn if both grow."""
        if self._back is None or self.moves % 2 == 0:
            lengths = self.lengths_after(len(self._from_start) + 1)
            row = self._rows.unknown(lengths, last_position=len(self._front.cells))
            self._from_start.append(Step(self._rows, self._front, row))
            self._front = row
        else:
            lengths = self.lengths_before_goal(len(self._to_goal) + 1)
            row = self._rows.unknown(lengths, last_position=lengths[-1])
            self._to_goal.insert(0, Step(self._rows, row, self._back))
            self._back = row

    def lengths_after(self, moves: int) -> range:
        shortest = max(0, self._starts.shortest - most_change(self.level, moves, sign=-1))
        return range(shortest, self.width + most_change(self.level, moves, sign=1) + 1)

    def lengths_before_goal(self, moves: int) -> range:
        goal = len(self.level.goal)
        shortest = max(0, goal - most_change(self.level, moves, sign=1))
        return range(shortest, goal + most_change(self.level, moves, sign=-1) + 1)

    def literals_to_lengthen(self) -> int:
        """A generous estimate of how many literals the next move and its join will add."""
        if self._back is None:
            width = self.lengths_after(self.moves + 1).stop
            joining = _literals_to_match(self._rows, self._goals, width)
            return _literals_per_move(self._rows, width) + joining
        further = self.moves // 2 + 1
        width = max(self.lengths_after(further).stop, self.lengths_before_goal(further).stop)
        return _literals_per_move(self._rows, width)

    def join(self) -> int:
        """A literal that can be true exactly when a chain of exactly `moves` moves exists."""
        if self.level.goal_pattern is None:
            return self._rows.join(self._front, self._back or self._rows.goal())
        self._rows.match(self._goals, self._front, joined := self.clauses.variable())
        return joined

    def decode(self, true: Container[int]) -> tuple[Move, ...]:
        """The chain in a model of the latest join."""
        return tuple(step.decode(true) for step in self.steps)

    def decode_start(self, true: Container[int]) -> str | None:
        """Its first string, if the level leaves that open."""
        return None if self.level.start_pattern is None else self._rows.read(self.first, true)


def enough_width(level: Level, moves: int) -> int:
    """If a chain of at most `moves` moves exists, one as long begins with at most so many letters.

    Where both ends are unbounded: the rewrites take few letters of the start, and leave at most
    `moves` + 1 stretches of it whole. Label each cut in a stretch with the state of the start's
    automaton there, and that of the goal's at the same cut of the last string. Between two cuts
    with one label, the letters can be left out of the whole chain. Under `match: first` a label
    also has the letters just before the cut, so that the gap closes without making a new match.
    """
    start, goal = starts_of(level), goals_of(level)
    widths = [] if start.longest is None else [start.longest]
    if goal.longest is not None:
        widths.append(goal.longest + most_change(level, moves, sign=-1))
    if not widths:
        rewrites = (rule for _, rule in level.usable_rules() if rule.kind is Kind.REWRITE)
        taken = max((len(rule.left) for rule in rewrites), default=0)
        context = max(0, taken - 1) if level.match is Match.FIRST else 0
        labels = start.states * goal.states * len(level.letters()) ** context
        widths.append(moves * taken + (moves + 1) * (context + labels - 1))
    return max(start.shortest, min(widths))


def literals_to_begin(level: Level, width: int) -> int:
    """A generous estimate for the formula of no moves, found without building it."""
    if level.has_patterns:
        return literals_at_most(level, width, moves=0)
    swaps = sum(rule.kind is Kind.SWAP for rule in level.rules)
    bits = len(level.letters()).bit_length() + 1
    return (width + len(level.goal) + 2 * swaps) * bits * (16 + 12 * swaps)


def literals_at_most(level: Level, width: int, moves: int) -> int:
    """A generous estimate for so many moves from the start, and one join."""
    rows, width = Rows(Clauses(), level, moves), width + most_change(level, moves, sign=1) + 1
    ends = sum(_literals_to_match(rows, end, width) for end in (starts_of(level), goals_of(level)))
    return ends + (moves + 1) * _literals_per_move(rows, width)


def _literals_to_match(rows: Rows, end: End, width: int) -> int:
    letters = len(rows.letters)
    per_cell = (letters + 20) * (rows.bits + 3) * (1 + len(rows.swapped))
    runs = 0 if end.is_string else 6 * (end.states + 1) * (letters + 1)
    return (width + end.shortest) * (per_cell + runs)


def _literals_per_move(rows: Rows, width: int) -> int:
    """A generous estimate for a step between rows of this width, and a join."""
    level = rows.level
    bits, swapped = rows.bits + 1, len(rows.swapped)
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


def most_change(level: Level, moves: int, sign: int) -> int:
    """The most letters that at most `moves` moves add (`sign` 1) or remove (-1)."""
    total = 0
    for rule in sorted(level.rules, key=lambda rule: -sign * rule.growth):
        uses = moves if rule.limit is None else min(moves, rule.limit)
        total += uses * max(0, sign * rule.growth)
        moves -= uses
    return total
