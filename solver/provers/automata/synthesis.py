"""Automaton invariants, found by SAT (after Endrullis and Zantema).

`encodings/automata.py` says why a model proves the relaxed level unsolvable, and
`lifting.py` how it carries over to the real one.
"""

from collections.abc import Generator, Iterator
from itertools import count, islice

from pysat.solvers import Cadical195

from chainproof.encodings.automata import CostAutomaton, InvariantFormula, Shape, estimated_clauses
from chainproof.encodings.relaxation import Relaxation, finest
from chainproof.solver.core.findings import Unsolvable
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings
from .lifting import Edges, conclude
from .machines import Counters, TooLarge

_MOST_CLAUSES = 300_000
_BYTES_PER_CLAUSE = 1500  # Over all the searches that are open at once.
_CLAUSES_PER_SLICE = 8000
_CONFLICTS_PER_SLICE = 250
_BUDGETS = (1, 2, 4, 8)

# Yields the work done since it last did, in clauses loaded or their equivalent.
Synthesis = Generator[int, None, Unsolvable | None]


def prove(task: Task, known: Knowledge) -> Findings:
    """Search both directions and several budgets side by side, the plainest with most effort."""
    relaxed = finest(task.level)
    most_clauses = min(_MOST_CLAUSES, task.memory // _BYTES_PER_CLAUSE)
    budgets = {
        _grow(relaxed, forward, budget, most_clauses, task): budget
        for budget in _useful_budgets(relaxed)
        for forward in (True, False)
    }
    charged = {search: 10_000 * budget for search, budget in budgets.items()}
    try:
        while charged:
            yield None
            search = min(charged, key=charged.__getitem__)
            try:
                charged[search] += next(search) * (1 + budgets[search])
            except StopIteration as stop:
                del charged[search]
                if stop.value:
                    yield stop.value
                    return
    finally:
        for search in budgets:
            search.close()


def _useful_budgets(relaxed: Relaxation) -> Iterator[int]:
    """Each budget that lets more rules be tracked than the one before."""
    yield 0
    limits = [relaxed.level.rules[n].limit or 0 for n in {r.rule for r in relaxed.rewrites}]
    previous = 0
    for budget in _BUDGETS:
        useful = min(budget, sum(limit for limit in limits if limit <= budget))
        if useful > previous:
            yield (previous := useful)


def _grow(
    relaxed: Relaxation, forward: bool, budget: int, most_clauses: int, task: Task
) -> Synthesis:
    """Try one more state whenever there is no automaton with fewer."""
    for states in count(1):
        shape = Shape(forward, states, budget)
        if estimated_clauses(relaxed, shape) > most_clauses:
            break
        task.counters["formulas"] += 1
        task.counters["states"] = max(task.counters["states"], states)
        if found := (yield from _solve(InvariantFormula(relaxed, shape))):
            try:
                return _conclude(relaxed, forward, found)
            except TooLarge:
                break
    return None


def _solve(formula: InvariantFormula) -> Generator[int, None, CostAutomaton | None]:
    with Cadical195() as solver:
        clauses = formula.clauses()
        while batch := list(islice(clauses, _CLAUSES_PER_SLICE)):
            solver.append_formula(batch)
            yield len(batch)
        model, work = None, 0
        spared: list[int] = []
        untried = list(formula.tracks.values())
        while True:
            solver.conf_budget(_CONFLICTS_PER_SLICE)
            answer = solver.solve_limited(assumptions=spared)
            if answer:
                model = solver.get_model()
            elif model:
                spared.pop()
            before, work = work, solver.accum_stats()["propagations"] // 10
            yield work - before + 1
            if model is None and answer is False:
                return None
            if model:
                # The fewer limits a reason names, the better: try to do without each in turn.
                if not untried:
                    return formula.decode(model)
                spared.append(-untried.pop())


def _conclude(relaxed: Relaxation, forward: bool, found: CostAutomaton) -> Unsolvable:
    counters = Counters(relaxed.level, [found.tracked] if found.tracked else [])
    edges: Edges = {symbol: [{} for _ in rows] for symbol, rows in found.costs.items()}
    for symbol, rows in found.costs.items():
        for row, targets in zip(edges[symbol], rows, strict=True):
            for target, cost in targets.items():
                if found.tracked or cost == 0:  # With nothing tracked, nothing can be paid for.
                    uses = (cost,) if found.tracked else ()
                    row[uses] = row.get(uses, 0) | 1 << target
    return conclude(relaxed, edges, forward, counters)
