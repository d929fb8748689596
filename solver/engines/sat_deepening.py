"""Deepening with a SAT solver: is there a chain of exactly 0, 1, 2 … moves?

Once a bound is expensive, the formula gets time windows from a chart (`sat_guide`).
"""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat

from pysat.solvers import Solver

from chainproof.encodings.phases import Provenance
from chainproof.encodings.unrolling import Unrolling
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Kind, Level
from chainproof.solver.core.findings import Chain, Finding, GaveUp, LowerBound, Unsolvable
from chainproof.solver.core.technique import Findings, Knowledge, Task
from .sat_guide import Guide

# No faster: a fresh formula for each bound, growing from one end only, one-hot cells, variables for
# the untouched tail or the finished prefix, and CaDiCaL 1.5.3 or 3.0.
# Glucose is faster while a bound takes few conflicts, and CaDiCaL from there on.
_CONFLICTS_FOR_GLUCOSE = 40_000
_CONFLICTS_PER_TURN = 1000
_DEAD_END_EVERY = 8
# Python's lists until the solver has them, and then its own clauses and watches.
BYTES_PER_LITERAL = 50
# A limit gets a counter only once chains come this near to it, so a huge one costs nothing.
_COUNT_AHEAD = 64


def deepen(
    task: Task, known: Knowledge, origins: Sequence[Provenance] = (), guide: Guide | None = None
) -> Findings:
    level, guide = task.level, guide or Guide(task)
    if level.start == level.goal:
        yield Chain(())
        return
    yield LowerBound(1)
    if not level.usable_rules():
        yield Unsolvable(Cause("no-usable-rule"))
    elif _bytes_for_both_ends(level) > task.memory:
        yield GaveUp(Cause("formula-too-large", logic="SAT", steps=1))
    else:
        for back_end, most_conflicts in chain(
            [("glucose4", _CONFLICTS_FOR_GLUCOSE)], repeat(("cadical195", math.inf))
        ):
            formula = Unrolling(level, 2 * known.lower_bound + _COUNT_AHEAD, origins)
            with Solver(name=back_end) as solver:
                deepening = _Deepening(formula, solver, task, known, guide)
                if not (yield from deepening.run(most_conflicts)):
                    return


@dataclass(frozen=True, slots=True)
class _Deepening:
    formula: Unrolling
    solver: Solver
    task: Task
    known: Knowledge
    guide: Guide

    def run(self, most_conflicts: float) -> Generator[Finding | None, None, bool]:
        """Refute one length after another. Returns whether a fresh formula must take over."""
        formula, solver, task = self.formula, self.solver, self.task
        literals = 0
        while formula.keeps_limits_if_lengthened():
            literals += formula.literals_to_lengthen()
            if literals * BYTES_PER_LITERAL + self.guide.bytes > task.memory:
                yield GaveUp(Cause("formula-too-large", logic="SAT", steps=formula.moves + 1))
                return False
            formula.lengthen()
            task.counters["rows"] += 1
            solver.append_formula(formula.clauses.take())
            yield None
            if formula.moves < self.known.lower_bound:
                continue
            joined = formula.join()
            conflicts_before = solver.accum_stats()["conflicts"]
            if (yield from self._ask(joined)):
                yield Chain(formula.decode(set(solver.get_model())))
                return False
            yield LowerBound(formula.moves + 1)
            solver.add_clause([-joined])
            # Unjoined, the halves are the first and the last moves of every longer chain.
            if formula.moves % _DEAD_END_EVERY == 0 and solve_for_a_turn(solver, []) is False:
                yield Unsolvable(Cause("dead-end", steps=formula.moves))
                return False
            if solver.accum_stats()["conflicts"] - conflicts_before > most_conflicts:
                break
        return True

    def _ask(self, joined: int) -> Generator[Finding | None, None, bool | None]:
        """Whether a chain of exactly so many moves exists; None if it is refuted in another way."""
        formula, solver, guide, heeded = self.formula, self.solver, self.guide, None
        while self.known.lower_bound <= formula.moves:
            guide.refine(formula.moves)
            if guide.chart is not heeded:
                heeded = guide.chart
                if windows := (yield from guide.windows(formula.moves)):
                    formula.confine(joined, windows)
                continue
            solver.append_formula(formula.clauses.take())
            before = solver.accum_stats()
            answer = solve_for_a_turn(solver, [joined])
            after = solver.accum_stats()
            self.task.counters["conflicts"] += after["conflicts"] - before["conflicts"]
            guide.propagations += after["propagations"] - before["propagations"]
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
    return literals * BYTES_PER_LITERAL
