"""Deepening with a SAT solver: is there a chain of exactly 0, 1, 2 … moves?"""

import math
from collections.abc import Generator

from pysat.solvers import Solver

from chainproof.encodings.unrolling import Unrolling
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Kind, Level
from chainproof.solver.core.findings import (
    Chain,
    Finding,
    GaveUp,
    Knowledge,
    LowerBound,
    Task,
    Unsolvable,
)
from chainproof.solver.core.technique import Findings

# Glucose is faster while a bound takes few conflicts, and CaDiCaL from there on.
_CONFLICTS_FOR_GLUCOSE = 40_000
_CONFLICTS_PER_TURN = 1000
_DEAD_END_EVERY = 8
# Python's lists until the solver has them, and then its own clauses and watches.
_BYTES_PER_LITERAL = 50
# A limit gets a counter only once chains come this near to it, so a huge one costs nothing.
_COUNT_AHEAD = 64


def deepen(task: Task, known: Knowledge) -> Findings:
    level = task.level
    if level.start == level.goal:
        yield Chain(())
        return
    yield LowerBound(1)
    if not level.usable_rules():
        yield Unsolvable(Cause("no-usable-rule"))
    elif _bytes_for_both_ends(level) > task.memory:
        yield GaveUp(Cause("formula-too-large", logic="SAT", steps=1))
    elif (yield from _deepen_with("glucose4", _CONFLICTS_FOR_GLUCOSE, task, known)):
        while (yield from _deepen_with("cadical195", math.inf, task, known)):
            pass


def _deepen_with(
    back_end: str, most_conflicts: float, task: Task, known: Knowledge
) -> Generator[Finding | None, None, bool]:
    """Refute one length after another. Returns whether a fresh formula must take over."""
    formula = Unrolling(task.level, 2 * known.lower_bound + _COUNT_AHEAD)
    literals = 0
    with Solver(name=back_end) as solver:
        while formula.keeps_limits_if_lengthened():
            literals += formula.literals_to_lengthen()
            if literals * _BYTES_PER_LITERAL > task.memory:
                yield GaveUp(Cause("formula-too-large", logic="SAT", steps=formula.moves + 1))
                return False
            formula.lengthen()
            task.counters["rows"] += 1
            solver.append_formula(formula.clauses.take())
            yield None
            if formula.moves < known.lower_bound:
                continue
            joined = formula.join()
            solver.append_formula(formula.clauses.take())
            conflicts_before = solver.accum_stats()["conflicts"]
            answer = yield from _ask(solver, joined, formula.moves, task, known)
            if answer:
                yield Chain(formula.decode(set(solver.get_model())))
                return False
            yield LowerBound(formula.moves + 1)
            # Unjoined, the halves are the first and the last moves of every longer chain.
            if formula.moves % _DEAD_END_EVERY == 0 and solve_for_a_turn(solver, []) is False:
                yield Unsolvable(Cause("dead-end", steps=formula.moves))
                return False
            solver.add_clause([-joined])
            if solver.accum_stats()["conflicts"] - conflicts_before > most_conflicts:
                break
    return True


def _ask(
    solver: Solver, joined: int, moves: int, task: Task, known: Knowledge
) -> Generator[None, None, bool | None]:
    """Whether a chain of exactly `moves` moves exists; None if others refute it first."""
    while known.lower_bound <= moves:
        before = solver.accum_stats()["conflicts"]
        answer = solve_for_a_turn(solver, [joined])
        task.counters["conflicts"] += solver.accum_stats()["conflicts"] - before
        if answer is not None:
            return answer
        yield None
    return None


def solve_for_a_turn(solver: Solver, assumptions: list[int]) -> bool | None:
    # Never plain solve(): when a conflict budget runs out, CaDiCaL's says False.
    solver.conf_budget(_CONFLICTS_PER_TURN)
    answer: bool | None = solver.solve_limited(assumptions)
    return answer


def _bytes_for_both_ends(level: Level) -> int:
    swaps = sum(rule.kind is Kind.SWAP for rule in level.rules)
    bits = len(level.letters()).bit_length() + 1
    literals = (len(level.start) + len(level.goal) + 2 * swaps) * bits * (16 + 12 * swaps)
    return literals * _BYTES_PER_LITERAL
