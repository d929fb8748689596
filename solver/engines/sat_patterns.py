"""Deepening with a SAT solver, where the start or the goal is a pattern.

Only a start row that is provably wide enough refutes anything. Where that is wide, a narrow guess
takes turns with it, and reports nothing but chains.
"""

from collections.abc import Callable
from itertools import chain, count, zip_longest

from pysat.solvers import Solver

from chainproof.encodings.acceptors import goals_of, starts_of
from chainproof.encodings.pattern_rows import PatternUnrolling, enough_width
from chainproof.puzzles.causes import Cause
from chainproof.solver.core.findings import Chain, GaveUp, LowerBound, Unsolvable
from chainproof.solver.core.technique import Findings, Knowledge, Task
from .sat_deepening import BYTES_PER_LITERAL, solve_for_a_turn

_GUESSED_LETTERS_PER_MOVE = 4


def deepen_with_patterns(task: Task, known: Knowledge) -> Findings:
    level = task.level
    shortest_ends = starts_of(level).shortest + goals_of(level).shortest

    def enough(moves: int) -> int:
        return enough_width(level, moves)

    def guess(moves: int) -> int:
        return min(shortest_ends + _GUESSED_LETTERS_PER_MOVE * moves, enough(moves))

    def attempts(width_for: Callable[[int], int], memory: int) -> Findings:
        """A formula serves up to twice the moves of the one before."""
        fewest = 0
        for most in (2**n for n in count()):
            formula = PatternUnrolling(level, width_for(most), most)
            if formula.literals_at_most(most, most - fewest + 1) * BYTES_PER_LITERAL > memory:
                yield GaveUp(Cause("formula-too-large", logic="SAT", steps=most))
                return
            for finding in _ask(formula, range(fewest, most + 1), task, known):
                if isinstance(finding, Chain) or (finding and width_for is enough):
                    yield finding
                else:
                    yield None
                if isinstance(finding, Chain | Unsolvable):
                    return
            fewest = most + 1

    if guess(1) == enough(1):
        yield from attempts(enough, task.memory)
    else:
        both = zip_longest(attempts(guess, task.memory // 2), attempts(enough, task.memory // 2))
        yield from chain.from_iterable(both)


def _ask(formula: PatternUnrolling, lengths: range, task: Task, known: Knowledge) -> Findings:
    """Refute one length after another, within the formula's width."""
    has_every_start = formula.width == formula.start.longest
    formula.begin()
    with Solver(name="cadical195") as solver:

        def is_satisfiable(*assumed: int) -> bool | None:
            solver.append_formula(formula.clauses.take())
            before = solver.accum_stats()["conflicts"]
            answer = solve_for_a_turn(solver, list(assumed))
            task.counters["conflicts"] += solver.accum_stats()["conflicts"] - before
            return answer

        for moves in range(lengths.stop):
            if moves and not formula.level.usable_rules():
                yield Unsolvable(Cause("no-usable-rule"))
                return
            if moves:
                formula.lengthen()
                task.counters["rows"] += 1
                yield None
            if moves not in lengths:
                continue
            joined, answer = formula.join(), None
            while answer is None and known.lower_bound <= moves:
                answer = is_satisfiable(joined)
                yield None
            if answer:
                yield Chain(*formula.decode(set(solver.get_model())))
                return
            yield LowerBound(moves + 1)
            formula.clauses.add(-joined)
        if has_every_start and is_satisfiable() is False:
            yield Unsolvable(Cause("dead-end", steps=lengths[-1]))
