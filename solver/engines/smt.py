"""Deepening with Z3 on the bit-vector encoding.

Every length below the known lower bound is refuted, so a model for exactly that many moves is a
shortest chain, and a refutation raises the bound by one. Where patterns need a wide formula, a
narrow one goes first: it may find that chain, but refutes nothing.
"""

from collections.abc import Generator

import z3

from chainproof.encodings import bitvectors
from chainproof.puzzles.causes import Cause
from chainproof.solver.core.findings import Chain, GaveUp, LowerBound
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings

_CONFLICTS_PER_SLICE = 500


def deepen(task: Task, known: Knowledge) -> Findings:
    context = z3.Context()  # Its own, as a context serves one thread.
    steps, refutes = known.lower_bound, True
    while known.horizon is None or steps <= known.horizon:
        guess = bitvectors.likely_start(task.level, steps)
        for widest in ([guess] if guess else []) + ([None] if refutes else []):
            if bitvectors.memory_needed(task.level, steps, widest) > task.memory:
                yield GaveUp(Cause("formula-too-large", logic="SMT", steps=steps))
                if widest or not guess:
                    return
                refutes = False  # This length stays open, so longer ones can only give a chain.
                continue
            finding = yield from _decide(task, known, steps, widest, context)
            if not (widest and isinstance(finding, LowerBound)):
                yield finding
            if isinstance(finding, Chain | GaveUp):
                return
        if not (guess or refutes):
            return
        steps = max(steps + 1, known.lower_bound)
        yield None


def _decide(
    task: Task, known: Knowledge, steps: int, widest: int | None, context: z3.Context
) -> Generator[None, None, Chain | LowerBound | GaveUp | None]:
    """Whether a chain has exactly `steps` moves; None if another technique answers first."""
    level = task.level
    # Unlike the default solver, this one keeps its learned clauses from one slice to the next.
    solver = z3.SolverFor("QF_FD", ctx=context)
    solver.from_string("\n".join(bitvectors.formula(level, steps, exactly=True, widest=widest)))
    conflicts = _CONFLICTS_PER_SLICE
    earlier = task.counters["conflicts"]  # Those of shorter formulas.
    while known.lower_bound <= steps:
        solver.set("max_conflicts", conflicts)
        answer = solver.check()
        counts = dict(iter(solver.statistics()))
        task.counters["conflicts"] = earlier + counts.get("sat conflicts", 0)
        if answer == z3.unsat:
            return LowerBound(steps + 1)
        if answer == z3.sat:
            model = _values(solver.model())
            moves = bitvectors.read_moves(level, steps, model)
            return Chain(tuple(moves), bitvectors.read_start(level, model))
        if "conflicts" not in solver.reason_unknown():
            return GaveUp(Cause("gave-up", technique="smt", detail=solver.reason_unknown()))
        conflicts += conflicts // 10  # Every slice is a restart, and hard formulas need long runs.
        yield None
    return None


def _values(model: z3.ModelRef) -> dict[str, int]:
    values = {}
    for symbol in model.decls():
        if symbol.name().startswith(("use", "at", "row0_")):
            value = model[symbol]
            is_vector = z3.is_bv_value(value)
            # Python refuses to read long decimal numbers.
            values[symbol.name()] = (
                int(value.as_binary_string(), 2) if is_vector else z3.is_true(value)
            )
    return values
