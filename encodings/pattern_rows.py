"""Chains of exactly k moves as CNF, where the start or the goal is a pattern.

Rows grow from the start alone, and a pattern's automaton runs over the first or the last of them.
If the start may be of any length, `enough_width` says how long it need be.
"""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace

from chainproof.puzzles.level import Kind, Level, Match, Move, Rule
from .acceptors import Acceptor, goals_of, starts_of
from .clauses import FALSE, TRUE, Clauses
from .rows import BLANK, Cell, Row, Rows, holds
from .step import Step
from .unrolling import literals_per_move, most_change

NAME = "pattern-rows-v1"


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
        labels = len(start.next) * len(goal.next) * len(level.letters()) ** context
        widths.append(moves * taken + (moves + 1) * (context + labels - 1))
    return max(start.shortest, min(widths))


class PatternUnrolling:
    """The chains whose start has at most `width` letters. Limits below `most_moves` are counted."""

    def __init__(self, level: Level, width: int, most_moves: int) -> None:
        self.level, self.width = level, width
        self.start, self.goal = starts_of(level), goals_of(level)
        self.clauses = Clauses()
        self.rows = Rows(self.clauses, level, most_moves)
        self.steps: list[Step] = []

    def literals_at_most(self, moves: int, joins: int) -> int:
        """A generous estimate for the whole formula. Nothing is built before `begin`."""
        rows, width = self.rows, self.width + most_change(self.level, moves, sign=1) + 1
        letters = len(rows.letters)
        per_cell = (letters + 20) * (rows.bits + 3) * (1 + len(rows.swapped))

        def matching(end: Acceptor, pattern: str | None) -> int:
            runs = 0 if pattern is None else 6 * (len(end.next) + 1) * (letters + 1)
            return (width + end.shortest) * (per_cell + runs)

        first = matching(self.start, self.level.start_pattern)
        last = matching(self.goal, self.level.goal_pattern)
        return first + joins * last + (moves + 1) * literals_per_move(rows, width)

    def begin(self) -> None:
        if self.level.start_pattern is None:
            self.first = self.rows.start()
        else:
            cells = self.rows.unknown(self._lengths_after(0), last_position=0).cells
            self.first = self.rows.unturned(cells)
            self._match(self.start, self.first, TRUE)
        self._front = self.first

    def lengthen(self) -> None:
        lengths = self._lengths_after(len(self.steps) + 1)
        row = self.rows.unknown(lengths, last_position=len(self._front.cells))
        self.steps.append(Step(self.rows, self._front, row))
        self._front = row

    def join(self) -> int:
        """A literal that can be true exactly when the last row so far can be a goal."""
        if self.level.goal_pattern is None:
            return self.rows.join(self._front, self.rows.goal())
        joined = self.clauses.variable()
        self._match(self.goal, self._front, joined)
        return joined

    def decode(self, true: Container[int]) -> tuple[tuple[Move, ...], str]:
        """The moves in a model, and the first string."""
        letters, bits = self.level.letters(), range(self.rows.bits)
        cells = (cell for cell in self.first.cells if cell[BLANK] not in true)
        start = "".join(letters[sum((cell[b] in true) << b for b in bits)] for cell in cells)
        return tuple(step.decode(true) for step in self.steps), start

    def _lengths_after(self, moves: int) -> range:
        shortest = max(0, self.start.shortest - most_change(self.level, moves, sign=-1))
        return range(shortest, self.width + most_change(self.level, moves, sign=1) + 1)

    def _match(self, end: Acceptor, row: Row, condition: int) -> None:
        """Where `condition` holds, `end` accepts the row's real string."""
        cells = [(cell[BLANK], self._real_letters(row, cell)) for cell in row.cells]
        for view, reading in ((-row.mirrored, cells), (row.mirrored, cells[::-1])):
            if view != FALSE:
                self._run(end, reading, self.clauses.both(condition, view))

    def _real_letters(self, row: Row, cell: Cell) -> dict[str, int]:
        """For each letter, a literal that holds if the cell stands for it."""
        literals = {letter: self.clauses.variable() for letter in self.rows.letters}
        for letter, number in self.rows.letters.items():
            for stored, way in row.ways_to_store(number).items():
                differs = (-holds(cell[b], x) for b, x in self.rows.bits_of(stored).items())
                self.clauses.add(-way, *differs, literals[letter])
        return literals

    def _run(self, end: Acceptor, cells: list[tuple[int, dict[str, int]]], begins: int) -> None:
        """Each state that the run reaches is true, and one that can no longer accept is false."""
        clauses, to_go, states = self.clauses, _letters_to_accept(end), {0: begins}
        if to_go.get(0, len(cells) + 1) > len(cells):
            clauses.add(-begins)
            return
        for left, (blank, letters) in zip(reversed(range(len(cells))), cells, strict=True):
            targets = {t for state in states for t in (state, *end.next[state].values())}
            after = {t: clauses.variable() for t in sorted(targets) if to_go[t] <= left}
            for state, here in states.items():
                clauses.add(-here, -blank, after.get(state, FALSE))
                for letter, read in letters.items():
                    clauses.add(-here, -read, after.get(end.next[state].get(letter, -1), FALSE))
            states = after


def _letters_to_accept(end: Acceptor) -> dict[int, int]:
    """For each state, the fewest letters that lead from it to an accepting one."""
    sources: list[set[int]] = [set() for _ in end.next]
    for state, row in enumerate(end.next):
        for target in row.values():
            sources[target].add(state)
    to_go, found = dict.fromkeys(end.accepting, 0), list(end.accepting)
    for state in found:  # It grows on the way.
        for source in sources[state].difference(to_go):
            to_go[source] = to_go[state] + 1
            found.append(source)
    return to_go


class AtMost:
    """One formula, with a model exactly if the level has a chain of at most `moves` moves."""

    def __init__(self, level: Level, moves: int) -> None:
        idling = replace(level, rules=(*level.rules, Rule(Kind.REWRITE)))
        width = enough_width(level, moves)
        self.moves, self.formula = moves, PatternUnrolling(idling, width, moves)

    def literals_at_most(self) -> int:
        return self.formula.literals_at_most(self.moves, joins=1)

    def dimacs(self) -> Iterator[str]:
        """The lines of the file, whose comments name the literals that spell a chain."""
        formula = self.formula
        formula.begin()
        for _ in range(self.moves):
            formula.lengthen()
        formula.clauses.add(formula.join())
        yield f"c variable 1 is true; rule {len(formula.level.rules) - 1} is no move"
        yield _line("c letters, as code points:", map(ord, formula.level.letters()))
        for index, cell in enumerate(formula.first.cells):
            yield _line(f"c start cell {index} blank {cell[BLANK]} letter bits", cell[:BLANK])
        for time, step in enumerate(formula.steps, start=1):
            rules = " ".join(f"{rule}={chosen}" for rule, chosen in step.chosen.items())
            yield _line(f"c move {time} rules {rules} mirrored {step.before.mirrored} at", step.at)
        yield f"p cnf {formula.clauses.last_variable} {len(formula.clauses.pending)}"
        for clause in formula.clauses.take():
            yield " ".join(map(str, [*clause, 0]))


def _line(opening: str, numbers: Iterable[int]) -> str:
    return " ".join([opening, *map(str, numbers)])
