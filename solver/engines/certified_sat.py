"""Refutes "at most k moves" in the frozen encoding, with a proof from Glucose.

A short proof stays DRAT. A long one is trimmed and given hints (LRAT), so that plain Python checks
it quickly.
"""

from collections.abc import Generator, Iterable

from pysat.solvers import Solver

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.checker import certified_v1
from chainproof.puzzles.checker.certificate import MOST_DRAT_STEPS
from chainproof.solver.core.findings import Chain, GaveUp, LowerBound, packed
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings
from chainproof.solver.kernel._compiled import Trimmer
from .sat_deepening import solve_for_a_slice

_CLAUSES_PER_SLICE = 10_000
_MOST_LINES_WITHOUT_HINTS = 2000


def refute(task: Task, known: Knowledge) -> Findings:
    steps = known.horizon
    if steps is None or steps > MOST_DRAT_STEPS:
        return
    if certified_v1.memory_needed(task.level, steps) > task.memory:
        yield GaveUp(Cause("formula-too-large", logic="SAT", steps=steps))
        return
    formula = certified_v1.Formula(task.level, steps)
    # Unlike CaDiCaL's, the proofs of Glucose stay valid when it is stopped and resumed.
    with Solver(name="glucose4", with_proof=True) as solver:
        for count, clause in enumerate(formula.clauses(), start=1):
            solver.add_clause(clause)
            if count % _CLAUSES_PER_SLICE == 0:
                yield None
        while True:
            is_satisfiable = solve_for_a_slice(solver, [])
            task.counters["conflicts"] = solver.accum_stats()["conflicts"]
            if is_satisfiable is not None:
                break
            yield None
        if is_satisfiable:
            yield Chain(tuple(formula.moves(set(solver.get_model()))))
            return
        lines = solver.get_proof()
    if lines[-1:] != ["0"]:
        lines.append("0")  # The empty clause is left out if propagation alone finds it.
    evidence = {"encoding": certified_v1.NAME, "max_steps": steps}
    if len(lines) > _MOST_LINES_WITHOUT_HINTS:
        hinted = yield from with_hints(formula.clauses(), lines)
        yield LowerBound(steps + 1, {"kind": "lrat", **evidence, "proof": hinted})
    else:
        text = "\n".join([*lines, ""])
        yield LowerBound(steps + 1, {"kind": "drat", **evidence, "proof": {"text": text}})


def with_hints(formula: Iterable[list[int]], proof: Iterable[str]) -> Generator[None, None, str]:
    """The packed LRAT proof for a DRAT proof in which unit propagation implies every lemma."""
    trimmer = Trimmer()
    for clause in formula:
        trimmer.add_clause(clause)
    for line in proof:
        trimmer.add_step(line)
    while trimmer.advance():
        yield None
    return packed(iter(trimmer.read, b""))
