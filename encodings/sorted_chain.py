"""Sorted chains of exactly k rewrites as CNF, with a variable for each rewrite that has a window.

A row holds only the letters that can be in play. It leaves out the end of the start that no step
has read yet, and the beginning that no later step touches, which must be the goal's. So the
formula grows with the windows, and hardly with the length of the strings.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

from chainproof.puzzles.level import Move, Rule
from .clauses import FALSE, TRUE, Clauses
from .phases import Unturned
from .windows import Step, Windows

# A literal for each letter; then "written after phase 0, 1, …"; then "beyond the end".
Cell = list[int]
BLANK = -1
_Side = list[tuple[int, int, int]]  # An offset, a literal of the cell there, and its sign.


@dataclass(frozen=True, slots=True)
class Row:
    cells: dict[int, Cell]
    lengths: range  # Of all but the unread letters.
    blank: Cell

    def __getitem__(self, place: int) -> Cell:
        return self.cells.get(place, self.blank)

    def is_within(self, length: int) -> int:
        return self[length][BLANK] if length >= self.lengths.start else FALSE


@dataclass(frozen=True, slots=True)
class _Number:
    """A number within a range, by a literal for each value that it may reach."""

    values: range
    reaches: list[int]

    def at_least(self, value: int) -> int:
        return self.reaches[max(0, min(value - self.values.start, len(self.values)))]


@dataclass(frozen=True, slots=True)
class Choice:
    """What one step does."""

    moves: dict[tuple[int, int], int]  # By rule and position.
    rules: dict[int, int]
    growths: dict[int, int]
    position: _Number
    end: _Number  # Of the match.
    stayed: _Number  # So many letters are the goal's, and are not touched again.


class SortedChain:
    """`windows` must be open at every step. Nothing is added before `build`."""

    def __init__(self, case: Unturned, windows: Windows) -> None:
        self.case, self.windows, self.rules = case, windows, case.level.rules
        self.clauses = Clauses()
        self.letters = {letter: index for index, letter in enumerate(case.level.letters())}
        self.last_phase = max(origin.phase for origin in case.origins)
        self.blank = [FALSE] * (len(self.letters) + self.last_phase) + [TRUE]
        self.sides = [self.spell(r, o.phase) for r, o in zip(self.rules, case.origins, strict=True)]
        self.moves: list[dict[tuple[int, int], int]] = []

    def build(self) -> Iterator[None]:
        """Adds one step at a time."""
        level, steps = self.case.level, self.windows.steps
        firsts = [min(position for _, position in step) for step in steps]
        floors = list(accumulate(firsts[::-1], min))[::-1]
        row, read, floor = Row({}, range(1), self.blank), 0, 0
        used = {
            rule: [FALSE] * limit for rule, limit in self.case.limits.items() if limit < len(steps)
        }
        previous: Choice | None = None
        for step, now_read, now_floor in zip(steps, self.windows.read, floors, strict=True):
            row = self.append(row, level.start[read:now_read])
            self.finish(row, range(floor, now_floor))
            read, floor = now_read, now_floor
            choice = self.choose(step, floor)
            self.keep_windows(step, choice, row, len(level.start) - read)
            if previous:
                self.sort(previous, choice)
            old, row = row, self.rewrite(step, choice, row, len(level.start) - read)
            self.follow(choice, old, row)
            self.count_uses(choice, used)
            previous = choice
            yield None
        row = self.append(row, level.start[read:])
        self.finish(row, range(floor, len(level.goal)))
        self.clauses.add(row.is_within(len(level.goal)))
        yield None

    def decode(self, true: Container[int]) -> list[Move]:
        return [Move(*next(m for m, made in moves.items() if made in true)) for moves in self.moves]

    def follow(self, choice: Choice, old: Row, new: Row) -> None:
        """For a formula that asks more of each step."""

    def new_row(self, lengths: range, first: int, before: Row, floor: int = 0) -> Row:
        """It shares the cells below `first` with the row before."""
        cells = {place: cell for place, cell in before.cells.items() if floor <= place < first}
        for place in range(first, lengths.stop - 1):
            options = self.clauses.one_of(len(self.letters) + (place in lengths))
            blank = options.pop() if place in lengths else FALSE
            cells[place] = [*options, *self.clauses.variables(self.last_phase), blank]
        row = Row(cells, lengths, self.blank)
        self.clauses.extend([-row[a][BLANK], row[b][BLANK]] for a, b in pairwise(lengths))
        return row

    def append(self, row: Row, letters: str) -> Row:
        """The row with more letters of the start at its end."""
        if not letters:
            return row
        lengths = range(row.lengths.start + len(letters), row.lengths.stop + len(letters))
        longer = self.new_row(lengths, row.lengths.start, row)
        for length in row.lengths:
            within, shorter = row.is_within(length), row.is_within(length - 1)
            self.clauses.equal_if(-within, row[length][:BLANK], longer[length][:BLANK])
            self.clauses.equal_if(TRUE, [within], [longer.is_within(length + len(letters))])
            for place, letter in enumerate(letters, start=length):
                self.clauses.add(-within, shorter, longer[place][self.letters[letter]])
        return longer

    def is_finished(self, row: Row, place: int) -> int:
        goal = self.case.level.goal
        return row[place][self.letters[goal[place]]] if place < len(goal) else FALSE

    def finish(self, row: Row, places: range) -> None:
        self.clauses.extend([self.is_finished(row, place)] for place in places)

    def number(self, values: range) -> _Number:
        reaches = [TRUE, *self.clauses.variables(len(values) - 1), FALSE]
        self.clauses.extend([-more, less] for less, more in pairwise(reaches[1:-1]))
        return _Number(values, reaches)

    def grouped(self, pairs: Iterable[tuple[int, int]]) -> dict[int, int]:
        """For each key, a literal that says: one of those that are paired with it holds."""
        groups = defaultdict(list)
        for key, literal in pairs:
            groups[key].append(literal)
        return {key: self.clauses.any(literals) for key, literals in groups.items()}

    def value_of(self, pairs: Iterable[tuple[int, int]]) -> _Number:
        """A number that has a value exactly when a literal that is paired with it holds."""
        equals = self.grouped(pairs)
        number = self.number(range(min(equals), max(equals) + 1))
        for value in number.values:
            here = equals.get(value, FALSE)
            reached, passed = number.at_least(value), number.at_least(value + 1)
            self.clauses.extend([[-here, reached], [-here, -passed], [here, -reached, passed]])
        return number

    def choose(self, step: Step, floor: int) -> Choice:
        """One rule and one position, and so one move."""
        moves = dict(zip(step, self.clauses.variables(len(step)), strict=True))
        self.moves.append(moves)
        rules = self.grouped((rule, made) for (rule, _), made in moves.items())
        self.clauses.exactly_one(list(rules.values()))
        position = self.value_of((place, made) for (_, place), made in moves.items())
        end = self.value_of((p + len(self.rules[r].left), made) for (r, p), made in moves.items())
        stayed = self.number(range(floor, position.values.stop))
        growths = self.grouped((self.rules[rule].growth, made) for rule, made in rules.items())
        return Choice(moves, rules, growths, position, end, stayed)

    def keep_windows(self, step: Step, choice: Choice, row: Row, unread: int) -> None:
        stayed = choice.stayed
        for move, made in choice.moves.items():
            window = step[move]
            implied = (
                stayed.at_least(window.stayed),
                row.is_within(window.longest - unread),
                -row.is_within(window.shortest - unread - 1),
            )
            self.clauses.extend([-made, literal] for literal in implied if literal != TRUE)
        for count in stayed.values[1:]:
            self.clauses.add(-stayed.at_least(count), self.is_finished(row, count - 1))
            self.clauses.add(-stayed.at_least(count), choice.position.at_least(count))

    def sort(self, earlier: Choice, later: Choice) -> None:
        """The later match ends after the earlier position, and what has stayed stays."""
        for place in earlier.position.values:
            self.clauses.add(-earlier.position.at_least(place), later.end.at_least(place + 1))
        for count in earlier.stayed.values:
            self.clauses.add(-earlier.stayed.at_least(count), later.stayed.at_least(count))

    def rewrite(self, step: Step, choice: Choice, old: Row, unread: int) -> Row:
        """The row after a step."""
        clauses, rules, first = self.clauses, self.rules, choice.position.values.start
        shortest = max(
            first, min(w.shortest + rules[r].growth for (r, _), w in step.items()) - unread
        )
        longest = max(
            shortest, max(w.longest + rules[r].growth for (r, _), w in step.items()) - unread
        )
        new = self.new_row(range(shortest, longest + 1), first, old, choice.stayed.values.start)
        for (number, position), made in choice.moves.items():
            taken, written = self.sides[number]
            clauses.extend([-made, sign * old[position + at][x]] for at, x, sign in taken)
            clauses.extend([-made, sign * new[position + at][x]] for at, x, sign in written)
        for place in choice.position.values[:-1]:
            clauses.equal_if(choice.position.at_least(place + 1), old[place], new[place])
        for growth, grows in choice.growths.items():
            begin = min(p + len(rules[r].left) for r, p in step if rules[r].growth == growth)
            for place in range(begin, max(begin + 1, old.lengths.stop, new.lengths.stop - growth)):
                shifted = clauses.both(grows, -choice.end.at_least(place + 1))
                clauses.equal_if(shifted, old[place], new[place + growth])
            for length in old.lengths:  # Implied, but it holds before the position is chosen.
                clauses.equal_if(grows, [old.is_within(length)], [new.is_within(length + growth)])
        return new

    def spell(self, rule: Rule, phase: int) -> tuple[_Side, _Side]:
        """A rewrite takes no letter of a later phase, and marks those that it writes."""
        marks = range(len(self.letters), len(self.letters) + self.last_phase)
        taken = [(at, self.letters[letter], 1) for at, letter in enumerate(rule.left)]
        written = [(at, self.letters[letter], 1) for at, letter in enumerate(rule.right)]
        taken += [(at, mark, -1) for at in range(len(rule.left)) for mark in marks[phase:]]
        written += [(at, mark, 1) for at in range(len(rule.right)) for mark in marks[:phase]]
        return taken, written

    def count_uses(self, choice: Choice, used: dict[int, list[int]]) -> None:
        """A sequential counter for each limit: more than 0, 1, … uses so far."""
        origins = self.case.origins
        uses = ((origins[number].rule, made) for number, made in choice.rules.items())
        for rule, made in self.grouped(use for use in uses if use[0] in used).items():
            old, used[rule] = used[rule], self.clauses.variables(len(used[rule]))
            for fewer, same, new in zip([TRUE, *old], old, used[rule], strict=False):
                self.clauses.extend([[-same, new], [-fewer, -made, new]])
            self.clauses.add(-old[-1], -made)
