"""Bounded model checking as a textbook has it: one width for all rows, no symmetry breaking.

Each bound gets a fresh formula for exactly that many moves, with the least width that the rules'
growth makes safe. Cells are one-hot, and the frame clauses are shared among rules and places.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, count, pairwise

from pysat.card import CardEnc, EncType
from pysat.formula import IDPool
from pysat.solvers import Solver

from benchmarks.peers.puzzle import AtLeast, Chain, Claim, NoChain, Puzzle, Rule, Step

Cell = dict[str, int]
Row = list[Cell]
BLANK = ""


def deepen(puzzle: Puzzle) -> Iterator[Claim]:
    for moves in count():
        if _lengths_allow(puzzle, moves):
            with Solver(name="cadical195") as solver:
                formula = Formula(puzzle, moves, solver)
                if solver.solve():
                    yield Chain(formula.steps(set(solver.get_model())))
                    return
        elif not _lengths_allow(puzzle, len(puzzle.start) + len(puzzle.goal)):
            yield NoChain()  # No rule changes the length in the direction that is needed.
            return
        yield AtLeast(moves + 1)


def _lengths_allow(puzzle: Puzzle, moves: int) -> bool:
    grows_enough = puzzle.longest_after(moves) >= len(puzzle.goal)
    return grows_enough and puzzle.longest_before(moves) >= len(puzzle.start)


class Formula:
    def __init__(self, puzzle: Puzzle, moves: int, solver: Solver) -> None:
        self.puzzle, self.add, self.pool = puzzle, solver.add_clause, IDPool()
        self.width = max(
            len(puzzle.start),
            len(puzzle.goal),
            *(min(puzzle.longest_after(t), puzzle.longest_before(moves - t)) for t in range(moves)),
        )
        self.true = self.new()
        self.add([self.true])
        self.symbols = [BLANK, *puzzle.letters()]
        self.outside = {s: self.true if s == BLANK else -self.true for s in self.symbols}
        self.rows = [[self.new_cell() for _ in range(self.width)] for _ in range(moves + 1)]
        self.choices = [self.add_step(before, after) for before, after in pairwise(self.rows)]
        self.spell(self.rows[0], puzzle.start)
        self.spell(self.rows[-1], puzzle.goal)
        self.keep_limits()

    def new(self) -> int:
        return int(self.pool.id())

    def one_of(self, size: int) -> list[int]:
        literals = [self.new() for _ in range(size)]
        self.add(literals or [-self.true])
        for one, other in combinations(literals, 2):
            self.add([-one, -other])
        return literals

    def new_cell(self) -> Cell:
        return dict(zip(self.symbols, self.one_of(len(self.symbols)), strict=True))

    def cell(self, row: Row, index: int) -> Cell:
        return row[index] if index < self.width else self.outside

    def spell(self, row: Row, string: str) -> None:
        for index, cell in enumerate(row):
            self.add([cell[string[index : index + 1]]])

    def copy(self, unless: Sequence[int], source: Cell, target: Cell) -> None:
        for symbol in self.symbols:
            self.add([*unless, -source[symbol], target[symbol]])
            self.add([*unless, source[symbol], -target[symbol]])

    def add_step(self, before: Row, after: Row) -> list[int]:
        """Link two rows by one move, and return the literals that choose its rule."""
        chosen = self.one_of(len(self.puzzle.rules))
        # from_[p]: the move's place is p or later.
        from_ = [self.true, *(self.new() for _ in range(self.width)), -self.true]
        for earlier, later in pairwise(from_):
            self.add([-later, earlier])
        rewrites = []
        for literal, rule in zip(chosen, self.puzzle.rules, strict=True):
            if rule.kind == "rewrite":
                self.rewrite(literal, rule, from_, before, after)
                rewrites.append((literal, rule))
            else:
                self.add([-literal, -from_[1]])
                whole = self.swap if rule.kind == "swap" else self.reverse
                whole(literal, rule, before, after)
        for index in range(self.width):
            self.copy([-from_[index + 1]], before[index], after[index])
        self.shift_tail(rewrites, from_, before, after)
        return chosen

    def rewrite(self, chosen: int, rule: Rule, from_: list[int], before: Row, after: Row) -> None:
        for place in range(self.width + 1):
            elsewhere = [-chosen, -from_[place], from_[place + 1]]
            match = [self.cell(before, i)[letter] for i, letter in enumerate(rule.left, place)]
            result = [self.cell(after, i)[letter] for i, letter in enumerate(rule.right, place)]
            for literal in match + result:
                self.add([*elsewhere, literal])
            if place and not rule.left:
                self.add([*elsewhere, -before[place - 1][BLANK]])
            if self.puzzle.first_only:
                self.add([-chosen, -from_[place + 1], *(-literal for literal in match)])

    def shift_tail(
        self, rewrites: list[tuple[int, Rule]], from_: list[int], before: Row, after: Row
    ) -> None:
        shifts = {growth: self.new() for growth in sorted({rule.growth for _, rule in rewrites})}
        tail = [self.new() for _ in range(self.width - min([0, *shifts]))]
        for chosen, rule in rewrites:
            self.add([-chosen, shifts[rule.growth]])
            for place, in_tail in enumerate(tail[len(rule.left) :]):
                self.add([-chosen, from_[min(place, self.width) + 1], in_tail])
        for growth, shift in shifts.items():
            for index in range(max(0, -growth), self.width + max(0, -growth)):
                source, target = self.cell(before, index), self.cell(after, index + growth)
                self.copy([-shift, -tail[index]], source, target)

    def swap(self, chosen: int, rule: Rule, before: Row, after: Row) -> None:
        for source, target in zip(before, after, strict=True):
            swapped = source | {rule.left: source[rule.right], rule.right: source[rule.left]}
            self.copy([-chosen], swapped, target)

    def reverse(self, chosen: int, rule: Rule, before: Row, after: Row) -> None:
        for length in range(1, self.width + 1):
            this_long = self.new()
            ends = [before[length - 1][BLANK], -self.cell(before, length)[BLANK]]
            self.add([-chosen, *ends, this_long])
            for index in range(length):
                self.copy([-this_long], before[length - 1 - index], after[index])
        for source, target in zip(before, after, strict=True):
            self.add([-chosen, -source[BLANK], target[BLANK]])
            self.add([-chosen, source[BLANK], -target[BLANK]])

    def keep_limits(self) -> None:
        for number, rule in enumerate(self.puzzle.rules):
            if rule.limit is not None and rule.limit < len(self.choices):
                uses = [chosen[number] for chosen in self.choices]
                counter = CardEnc.atmost(
                    uses, rule.limit, vpool=self.pool, encoding=EncType.seqcounter
                )
                for clause in counter.clauses:
                    self.add(clause)

    def steps(self, model: set[int]) -> list[Step]:
        return [
            (
                next(number for number, literal in enumerate(chosen) if literal in model),
                "".join(symbol for cell in row for symbol in cell if cell[symbol] in model),
            )
            for chosen, row in zip(self.choices, self.rows[1:], strict=True)
        ]
