"""The unrolling as one file for any other solver, which `encode` writes for a pattern."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from chainproof.puzzles.level import Kind, Level, Rule
from .rows import BLANK
from .unrolling import Unrolling, enough_width, literals_at_most

NAME = "pattern-rows-v1"


class AtMost:
    """One formula, with a model exactly if the level has a chain of at most `moves` moves."""

    def __init__(self, level: Level, moves: int) -> None:
        self.idling = replace(level, rules=(*level.rules, Rule(Kind.REWRITE)))
        self.moves, self.width = moves, enough_width(level, moves)

    def literals_at_most(self) -> int:
        return literals_at_most(self.idling, self.width, self.moves)

    def dimacs(self) -> Iterator[str]:
        """The lines of the file, whose comments name the literals that spell a chain."""
        formula = self.formula = Unrolling(self.idling, self.moves, width=self.width)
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
