"""The symbolic state between two moves.

A row's cells hold the string, left-aligned and padded with blanks. Reversals and swaps leave the
cells alone: they change the row's *view*, which says whether the real string is the cells read
backwards, and which cell letter stands for each real letter.
"""

from collections.abc import Container
from dataclasses import dataclass
from itertools import pairwise

from chainproof.puzzles.level import Kind, Level
from .clauses import FALSE, TRUE, Clauses
from .ends import End

# A cell has the bits of its letter's number, and then this literal.
BLANK = -1
Cell = list[int]


@dataclass(frozen=True, slots=True)
class Row:
    cells: list[Cell]
    blank_cell: Cell
    mirrored: int
    stored_as: dict[int, dict[int, int]]  # For each letter that swaps move: cell letter → literal.
    used: dict[int, list[int]]  # For each counted rule: more than 0, 1, … uses so far.
    last_from: list[int]  # The last move was at position 1, 2, … or later.

    def padded(self, width: int) -> list[Cell]:
        return self.cells + [self.blank_cell] * (width - len(self.cells))

    def ways_to_store(self, letter: int) -> dict[int, int]:
        return self.stored_as.get(letter) or {letter: TRUE}

    def view(self) -> list[int]:
        return [self.mirrored, *(x for ways in self.stored_as.values() for x in ways.values())]


class Rows:
    """Makes the rows of one level. Limits of `most_moves` or more cannot bind, and get no count."""

    def __init__(self, clauses: Clauses, level: Level, most_moves: int) -> None:
        self.clauses, self.level = clauses, level
        self.letters = {letter: index for index, letter in enumerate(level.letters())}
        rules = level.usable_rules()
        self.reverses = any(rule.kind is Kind.REVERSE for _, rule in rules)
        swaps = "".join(rule.left + rule.right for _, rule in rules if rule.kind is Kind.SWAP)
        self.swapped = sorted({self.letters[letter] for letter in swaps})
        self.limits = {
            n: rule.limit for n, rule in rules if rule.limit is not None and rule.limit < most_moves
        }
        self.bits = max(0, len(self.letters) - 1).bit_length()
        self._blank_cell = [FALSE] * self.bits + [TRUE]

    def bits_of(self, letter: int) -> dict[int, int]:
        """The values that a letter gives to the literals of its cell."""
        values = {bit: TRUE if letter >> bit & 1 else FALSE for bit in range(self.bits)}
        return values | {BLANK: FALSE}

    def cell_of(self, letter: int) -> Cell:
        """The constant cell that holds a letter of the start."""
        return list(self.bits_of(letter).values())

    def start(self, starts: End, lengths: range) -> Row:
        """A row before any move, whose string is a start of one of these lengths."""
        if self.level.start_pattern is None:
            return self._unturned([self.cell_of(self.letters[x]) for x in starts.string])
        row = self._unturned(self.unknown(lengths, last_position=0).cells)
        self.match(starts, row, TRUE)
        return row

    def _unturned(self, cells: list[Cell]) -> Row:
        return Row(
            cells,
            self._blank_cell,
            FALSE,
            {a: {b: TRUE if a == b else FALSE for b in self.swapped} for a in self.swapped},
            {number: [FALSE] * limit for number, limit in self.limits.items()},
            [],
        )

    def unknown(self, lengths: range, last_position: int) -> Row:
        clauses = self.clauses
        cells = [self._unknown_cell(index in lengths) for index in range(lengths[-1])]
        clauses.extend([-a[BLANK], b[BLANK]] for a, b in pairwise(cells[lengths[0] :]))
        last_from = clauses.variables(last_position)
        clauses.extend([-later, earlier] for earlier, later in pairwise(last_from))
        count = len(self.swapped)
        return Row(
            cells,
            self._blank_cell,
            clauses.variable() if self.reverses else FALSE,
            {a: dict(zip(self.swapped, clauses.one_of(count), strict=True)) for a in self.swapped},
            {number: clauses.variables(limit) for number, limit in self.limits.items()},
            last_from,
        )

    def _unknown_cell(self, may_be_blank: bool) -> Cell:
        """A blank has no bits set, and no number is above the last letter's."""
        cell = [
            *self.clauses.variables(self.bits),
            self.clauses.variable() if may_be_blank else FALSE,
        ]
        last = len(self.letters) - 1
        higher_ones: list[int] = []
        for bit in reversed(range(self.bits)):
            if may_be_blank:
                self.clauses.add(-cell[BLANK], -cell[bit])
            if last >> bit & 1:
                higher_ones.append(-cell[bit])
            else:
                self.clauses.add(-cell[bit], *higher_ones)
        return cell

    def goal(self) -> Row:
        """A row whose real string is the goal, in any view."""
        goal = self.level.goal
        row = self.unknown(range(len(goal), len(goal) + 1), last_position=len(goal))
        for mirrored, string in ((-row.mirrored, goal), (row.mirrored, goal[::-1])):
            for cell, letter in zip(row.cells, string, strict=True):
                for stored, way in row.ways_to_store(self.letters[letter]).items():
                    bits = self.bits_of(stored).items()
                    self.clauses.extend([-mirrored, -way, holds(cell[b], x)] for b, x in bits)
        return row

    def join(self, earlier: Row, later: Row) -> int:
        """A new literal that makes two rows the same state."""
        clauses, joined = self.clauses, self.clauses.variable()
        width = max(len(earlier.cells), len(later.cells))
        for mine, theirs in zip(earlier.padded(width), later.padded(width), strict=True):
            clauses.equal_if(joined, mine, theirs)
        clauses.equal_if(joined, earlier.view(), later.view())
        for number in self.limits:
            clauses.equal_if(joined, earlier.used[number], later.used[number])
        shared = min(len(earlier.last_from), len(later.last_from))
        clauses.equal_if(joined, earlier.last_from[:shared], later.last_from[:shared])
        return joined

    def match(self, end: End, row: Row, condition: int) -> None:
        """Where `condition` holds, the row's real string is one of a pattern's."""
        cells = [(cell[BLANK], self._real_letters(row, cell)) for cell in row.cells]
        for view, reading in ((-row.mirrored, cells), (row.mirrored, cells[::-1])):
            if view != FALSE:
                self._run(end, reading, self.clauses.both(condition, view))

    def _real_letters(self, row: Row, cell: Cell) -> dict[str, int]:
        """For each letter, a literal that holds if the cell stands for it."""
        literals = {letter: self.clauses.variable() for letter in self.letters}
        for letter, number in self.letters.items():
            for stored, way in row.ways_to_store(number).items():
                differs = (-holds(cell[b], x) for b, x in self.bits_of(stored).items())
                self.clauses.add(-way, *differs, literals[letter])
        return literals

    def _run(self, end: End, cells: list[tuple[int, dict[str, int]]], begins: int) -> None:
        """Each state that the run reaches is true, and one that can no longer accept is false."""
        clauses, to_go, states = self.clauses, end.to_go, {0: begins}
        if to_go.get(0, len(cells) + 1) > len(cells):
            clauses.add(-begins)
            return
        rows = list(map(dict, end.onward))
        for left, (blank, letters) in zip(reversed(range(len(cells))), cells, strict=True):
            targets = {t for state in states for t in (state, *rows[state].values())}
            after = {t: clauses.variable() for t in sorted(targets) if to_go[t] <= left}
            for state, here in states.items():
                clauses.add(-here, -blank, after.get(state, FALSE))
                for letter, read in letters.items():
                    clauses.add(-here, -read, after.get(rows[state].get(letter, -1), FALSE))
            states = after

    def read(self, row: Row, true: Container[int]) -> str:
        """The string that a model puts in a row's cells."""
        letters, bits = list(self.letters), range(self.bits)
        cells = (cell for cell in row.cells if cell[BLANK] not in true)
        return "".join(letters[sum((cell[b] in true) << b for b in bits)] for cell in cells)


def holds(literal: int, value: int) -> int:
    """The literal that says: `literal` equals the constant `value`."""
    return literal if value == TRUE else -literal
