"""Deepening with CaDiCaL: is there a chain of exactly 0, 1, 2 … moves?"""

from collections.abc import Generator

from pysat.solvers import Solver

from chainproof.encodings.unrolling import Unrolling
from chainproof.puzzles.level import Kind, Level
from chainproof.solver.findings import (
    Chain,
    Findings,
    GaveUp,
    Knowledge,
    LowerBound,
    Task,
    Unsolvable,
)
from chainproof.solver.result import counted

_CONFLICTS_PER_TURN = 1000
# Python's lists until the solver has them, and then its own clauses and watches.
_BYTES_PER_LITERAL = 50
_FIRST_REACH = 64


def deepen(task: Task, known: Knowledge) -> Findings:
    level = task.level
    if level.start == level.goal:
        yield Chain(())
        return
    yield LowerBound(1)
    if not level.usable_rules():
        yield Unsolvable("the level has no rule that may be used")
        return
    if _bytes_for_both_ends(level) > task.memory:
        yield GaveUp("the SAT formula would not fit in memory")
        return
    # A limit gets a counter only if it is below the reach, so a huge limit costs nothing.
    reach = _FIRST_REACH
    while (yield from _deepen_up_to(reach, task, known)):
        reach *= 4


def _bytes_for_both_ends(level: Level) -> int:
    swaps = sum(rule.kind is Kind.SWAP for rule in level.rules)
    bits = len(level.letters()).bit_length() + 1
    literals = (len(level.start) + len(level.goal) + 2 * swaps) * bits * (16 + 12 * swaps)
    return literals * _BYTES_PER_LITERAL


def _deepen_up_to(
    reach: int, task: Task, known: Knowledge
) -> Generator[Chain | LowerBound | Unsolvable | GaveUp | None, None, bool]:
    """Refute one length after another. Returns whether a formula of more reach must take over."""
    formula = Unrolling(task.level, reach)
    uncounted = [r.limit for r in task.level.rules if r.limit is not None and r.limit >= reach]
    literals = 0
    with Solver(name="cadical195") as solver:
        while not uncounted or formula.moves < min(uncounted):
            literals += formula.literals_to_lengthen()
            if literals * _BYTES_PER_LITERAL > task.memory:
                yield GaveUp(
                    f"the SAT formula for {formula.moves + 1} moves would not fit in memory"
                )
                return False
            formula.lengthen()
            solver.append_formula(formula.clauses.take())
            yield None
            if formula.moves < known.lower_bound:
                continue
            joined = formula.join()
            solver.append_formula(formula.clauses.take())
            answer = yield from _ask(solver, joined, formula.moves, known)
            if answer:
                yield Chain(formula.decode(set(solver.get_model())))
                return False
            yield LowerBound(formula.moves + 1)
            # The halves alone are the first and the last moves of every longer chain.
            halves_fail = answer is False and not solver.get_core()
            if halves_fail and solve_for_a_turn(solver, []) is False:
                yield Unsolvable(
                    f"no chain has fewer than {counted(formula.moves, 'move')}, and the rules "
                    "run into a dead end before a chain can be that long"
                )
                return False
            solver.add_clause([-joined])
    return True


def _ask(
    solver: Solver, joined: int, moves: int, known: Knowledge
) -> Generator[None, None, bool | None]:
    """Whether a chain of exactly `moves` moves exists; None if others refute it first."""
    while known.lower_bound <= moves:
        answer = solve_for_a_turn(solver, [joined])
        if answer is not None:
            return answer
        yield None
    return None


def solve_for_a_turn(solver: Solver, assumptions: list[int]) -> bool | None:
    # Never plain solve(): when a conflict budget runs out, that says False.
    solver.conf_budget(_CONFLICTS_PER_TURN)
    answer: bool | None = solver.solve_limited(assumptions)
    return answer
