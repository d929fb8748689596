"""Refutes "at most k moves" in the frozen encoding, with a DRAT proof from CaDiCaL."""

from pysat.solvers import Solver

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.checker import certified_v1
from chainproof.puzzles.checker.certificate import MOST_DRAT_STEPS
from chainproof.solver.core.findings import Chain, GaveUp, LowerBound
from chainproof.solver.core.technique import Findings, Knowledge, Task

_CLAUSES_PER_TURN = 10_000


def refute(task: Task, known: Knowledge) -> Findings:
    steps = known.horizon
    if steps is None or steps > MOST_DRAT_STEPS:
        return
    if certified_v1.memory_needed(task.level, steps) > task.memory:
        yield GaveUp(Cause("formula-too-large", logic="SAT", steps=steps))
        return
    formula = certified_v1.Formula(task.level, steps)
    with Solver(name="cadical195", with_proof=True) as solver:
        for count, clause in enumerate(formula.clauses(), start=1):
            solver.add_clause(clause)
            if count % _CLAUSES_PER_TURN == 0:
                yield None
        # One call without a budget: checkers reject the proofs of runs that were resumed.
        if solver.solve():
            yield Chain(tuple(formula.moves(set(solver.get_model()))))
            return
        lines = solver.get_proof()
        task.counters["conflicts"] = solver.accum_stats()["conflicts"]
    if lines[-1:] != ["0"]:
        lines.append("0")  # CaDiCaL leaves the empty clause out if propagation alone finds it.
    proof = {"text": "\n".join([*lines, ""])}
    evidence = {"kind": "drat", "encoding": certified_v1.NAME, "max_steps": steps, "proof": proof}
    yield LowerBound(steps + 1, evidence)
