"""The CNF for "a chain of at most k moves" that DRAT certificates refute. Version 1.

FROZEN. Stored proofs name these variables, so the output must never change: a better encoding is
a new file. A certificate trusts one fact about it: if such a chain exists, there is a model.

Row t spells the string after t steps, one letter a cell, padded with blanks. A step uses one rule,
or idles; idle steps come last. An idle step is the rewrite of nothing to nothing at position 0.
"""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

from chainproof.puzzles.level import Kind, Level, Match, Move, Rule

NAME = "certified-v1"

Cnf = Iterator[list[int]]

_TRUE, _FALSE = 1, -1
_BLANK = ""
_IDLE = Rule(Kind.REWRITE)
_PAIRWISE_UP_TO = 12
_BYTES_PER_CLAUSE = 100


def width(level: Level, done: int, remaining: int) -> int:
    """No string is longer that lies at most `done` moves in, and at most `remaining` from the goal.

    It has at most the start's letters plus what those moves can add within the limits, and at most
    the goal's plus what the remaining moves can remove.
    """

    def most(sign: int, moves: int) -> int:
        total = 0
        for rule in sorted(level.rules, key=lambda rule: -sign * rule.growth):
            uses = moves if rule.limit is None else min(moves, rule.limit)
            total += uses * max(0, sign * rule.growth)
            moves -= uses
        return total

    return min(len(level.start) + most(1, done), len(level.goal) + most(-1, remaining))


def memory_needed(level: Level, steps: int) -> int:
    """About how many bytes a solver needs just to hold the formula."""
    return most_clauses(level, steps) * _BYTES_PER_CLAUSE


def most_clauses(level: Level, steps: int) -> int:
    """An upper bound on the number of clauses, found without building any."""
    rules = [_IDLE, *(rule for _, rule in level.usable_rules())]
    cells = max(width(level, steps, steps), len(level.start), len(level.goal)) + 1
    symbols = len(level.letters()) + 1
    growths = {rule.growth for rule in rules}
    tail = cells - min(growths)
    each_step = cells * (9 * symbols + 6) + 2 * symbols * tail * len(growths)
    for rule in rules:
        each_step += 2 * tail + 9 + cells * (len(rule.left) + len(rule.right) + 3)
        each_step += 2 * rule.limit + 1 if rule.limit is not None and rule.limit < steps else 0
        if rule.kind is not Kind.REWRITE:
            each_step += 2 * symbols * cells * (cells if rule.kind is Kind.REVERSE else 1)
    return steps * each_step + cells * (7 * symbols + 4) + 1


@dataclass(frozen=True, slots=True)
class Spelling:
    width: int
    symbols: dict[str, int]
    variables: range

    def cell(self, index: int, symbol: str) -> int:
        if index >= self.width:
            return _TRUE if symbol == _BLANK else _FALSE
        return self.variables[index * len(self.symbols) + self.symbols[symbol]]


@dataclass(frozen=True, slots=True)
class Transition:
    before: Spelling
    after: Spelling
    uses: range  # One variable for each usable rule, and a last one for idling.
    at: range  # One for each position from 0 to the width of `before`.
    beyond: range  # The same positions in order encoding, from 1 on.

    def at_least(self, position: int) -> int:
        if position <= 0:
            return _TRUE
        return self.beyond[position - 1] if position <= len(self.beyond) else _FALSE


class Formula:
    def __init__(self, level: Level, steps: int) -> None:
        self.level = level
        self.numbers = [number for number, _ in level.usable_rules()]
        self.rules = [*(level.rules[number] for number in self.numbers), _IDLE]
        self.symbols = {symbol: i for i, symbol in enumerate([_BLANK, *level.letters()])}
        self.variables = _TRUE  # How many there are; final once `clauses` has run.
        self.rows = [
            Spelling(cells, self.symbols, self._new(cells * len(self.symbols)))
            for cells in (width(level, done, steps - done) for done in range(steps + 1))
        ]
        self.steps = [
            Transition(a, b, self._new(len(self.rules)), self._new(a.width + 1), self._new(a.width))
            for a, b in pairwise(self.rows)
        ]
        self._named = self.variables

    def clauses(self) -> Cnf:
        """Variable 1 is true. It stands only in that clause and in ones that are plainly false."""
        self.variables = self._named
        yield [_TRUE]
        for clause in self._all_clauses():
            if _TRUE not in clause:
                yield [literal for literal in clause if literal != _FALSE] or [_FALSE]

    def moves(self, true: Container[int]) -> list[Move]:
        """The chain in a model, given as its true variables."""
        moves = []
        for step in self.steps:
            position = next(p for p, variable in enumerate(step.at) if variable in true)
            for number, rule, used in zip(self.numbers, self.rules, step.uses, strict=False):
                if used in true:
                    moves.append(Move(number, position if rule.kind is Kind.REWRITE else None))
        return moves

    def _new(self, count: int) -> range:
        self.variables += count
        return range(self.variables - count + 1, self.variables + 1)

    def _all_clauses(self) -> Cnf:
        yield from _spell(self.rows[0], self.level.start)
        yield from _spell(self.rows[-1], self.level.goal)
        for row in self.rows:
            for index in range(row.width):
                yield from self._exactly_one([row.cell(index, s) for s in self.symbols])
                yield [-row.cell(index, _BLANK), row.cell(index + 1, _BLANK)]
        for step in self.steps:
            yield from self._exactly_one(step.uses)
            yield from self._choose_position(step)
            for rule, used in zip(self.rules, step.uses, strict=True):
                effect = {Kind.REWRITE: self._rewrite, Kind.REVERSE: _reverse, Kind.SWAP: _swap}
                yield from effect[rule.kind](step, rule, used)
            for index in range(step.before.width):
                yield from _copy([step.at_least(index + 1)], step, index, index)
            yield from self._shift_tail(step)
        for first, second in pairwise(self.steps):
            yield [-first.uses[-1], second.uses[-1]]
            if self.level.match is Match.ANY:
                yield from self._work_left_to_right(first, second)
        for index, rule in enumerate(self.rules):
            if rule.limit is not None and rule.limit < len(self.steps):
                yield from self._at_most(rule.limit, [step.uses[index] for step in self.steps])

    def _choose_position(self, step: Transition) -> Cnf:
        for position, here in enumerate(step.at):
            reached, passed = step.at_least(position), step.at_least(position + 1)
            yield from ([-passed, reached], [-here, reached], [-here, -passed])
            yield [here, -reached, passed]
            if position:
                yield [-reached, -step.before.cell(position - 1, _BLANK)]
        for rule, used in zip(self.rules, step.uses, strict=True):
            if rule is _IDLE or rule.kind is not Kind.REWRITE:
                yield [-used, step.at[0]]

    def _rewrite(self, step: Transition, rule: Rule, used: int) -> Cnf:
        for position, here in enumerate(step.at):
            left = [step.before.cell(position + i, x) for i, x in enumerate(rule.left)]
            right = [step.after.cell(position + i, x) for i, x in enumerate(rule.right)]
            for cell in left + right:
                yield [-used, -here, cell]
            if self.level.match is Match.FIRST:
                yield [-used, -step.at_least(position + 1), *(-cell for cell in left)]

    def _shift_tail(self, step: Transition) -> Cnf:
        """The cells behind the left side move by the rule's growth."""
        choices = zip(self.rules, step.uses, strict=True)
        rewrites = [(rule, used) for rule, used in choices if rule.kind is Kind.REWRITE]
        growths = sorted({rule.growth for rule, _ in rewrites})
        in_tail = self._new(max(step.before.width, step.after.width - growths[0]))
        for rule, used in rewrites:
            for index, behind in enumerate(in_tail):
                covered = step.at_least(index - len(rule.left) + 1)
                yield from ([-used, covered, behind], [-used, -covered, -behind])
        for growth, shifts in zip(growths, self._new(len(growths)), strict=True):
            users = [used for rule, used in rewrites if rule.growth == growth]
            yield from ([-used, shifts] for used in users)
            yield [-shifts, *users]
            for index in range(max(0, -growth), len(in_tail)):
                yield from _copy([shifts, in_tail[index]], step, index, index + growth)

    def _work_left_to_right(self, first: Transition, second: Transition) -> Cnf:
        """No rewrite both begins before the previous one's position and ends at or before it.

        Two such moves can trade places, which lowers the first one's position. So of all chains
        of one length, the one whose list of positions sorts first has no such pair.
        """
        for rule, used in zip(self.rules[:-1], second.uses, strict=False):
            if rule.kind is Kind.REWRITE:
                for position in range(first.before.width):
                    clear_of_it = first.at_least(position + max(1, len(rule.left)))
                    yield [-used, -clear_of_it, second.at_least(position + 1)]

    def _exactly_one(self, literals: Sequence[int]) -> Cnf:
        yield list(literals)
        if len(literals) <= _PAIRWISE_UP_TO:
            yield from ([-a, -b] for a, b in combinations(literals, 2))
        else:
            yield from self._at_most(1, literals)

    def _at_most(self, limit: int, literals: Sequence[int]) -> Cnf:
        """A sequential counter: `seen[n]` holds if at least n of the literals so far do."""
        seen = [_TRUE, *[_FALSE] * limit]
        for literal in literals:
            yield [-literal, -seen[limit]]
            now = [_TRUE, *self._new(limit)]
            for count in range(1, limit + 1):
                yield from ([-seen[count], now[count]], [-literal, -seen[count - 1], now[count]])
            seen = now


def _spell(row: Spelling, string: str) -> Cnf:
    for index, symbol in enumerate([*string, _BLANK]):
        yield [row.cell(index, symbol)]


def _copy(given: list[int], step: Transition, source: int, target: int, swap: str = "") -> Cnf:
    """If all of `given` hold, the new cell `target` is the old cell `source`, after `swap`."""
    unless = [-literal for literal in given]
    partner = dict(zip(swap, reversed(swap), strict=True))
    for symbol in step.before.symbols:
        old = step.before.cell(source, symbol)
        new = step.after.cell(target, partner.get(symbol, symbol))
        yield from ([*unless, -old, new], [*unless, old, -new])


def _swap(step: Transition, rule: Rule, used: int) -> Cnf:
    for index in range(max(step.before.width, step.after.width)):
        yield from _copy([used], step, index, index, rule.left + rule.right)


def _reverse(step: Transition, rule: Rule, used: int) -> Cnf:
    for length in range(step.before.width + 1):
        ends = step.before.cell(length, _BLANK)
        yield [-used, -ends, step.after.cell(length, _BLANK)]
        for index in range(length):
            given = [used, ends, -step.before.cell(length - 1, _BLANK)]
            yield from _copy(given, step, index, length - 1 - index)
