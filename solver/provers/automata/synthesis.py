"""Automaton invariants, found by SAT (after Endrullis and Zantema).

`encodings/automata.py` says why a model proves the relaxed level unsolvable, and
`lifting.py` how it carries over to the real one. Where no plain automaton is soon found, most of
the time goes to those with weights of either sign, which can count: `encodings/scores.py`.
"""

from collections.abc import Generator, Iterator
from itertools import count, islice, product

from pysat.solvers import Cadical195

from chainproof.encodings.automata import CostAutomaton, InvariantFormula, Shape, estimated_clauses
from chainproof.encodings.relaxation import Relaxation, finest
from chainproof.encodings.scores import ScoreFormula
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import ON_REWRITES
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
# States and the largest weight. A formula with a model seldom takes long, so all run side by side.
_SCORINGS = ((2, 4), (3, 2), (4, 1))
_HEAD_START = 60_000  # A plain automaton gives the plainer reason.

# Yields the work done since it last did, in clauses loaded or their equivalent.
Synthesis = Generator[int, None, Unsolvable | None]


def prove(task: Task, known: Knowledge) -> Findings:
    """Search both directions and several budgets side by side, the plainest with most effort."""
    relaxed = finest(task.level)
    most_clauses = min(_MOST_CLAUSES, task.memory // _BYTES_PER_CLAUSE)
    rates, charged = dict[Synthesis, int](), dict[Synthesis, int]()
    for budget, forward in product(_useful_budgets(relaxed), (True, False)):
        search = _grow(relaxed, forward, budget, most_clauses, task)
        rates[search], charged[search] = 2 * (1 + budget), 20_000 * budget
    for formula in _scorings(task, most_clauses):
        rates[search := _score(formula)], charged[search] = 1, _HEAD_START
    try:
        while charged:
            yield None
            search = min(charged, key=charged.__getitem__)
            try:
                charged[search] += next(search) * rates[search]
            except StopIteration as stop:
                del charged[search]
                if stop.value:
                    yield stop.value
                    return
    finally:
        for search in rates:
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


def _scorings(task: Task, most_clauses: int) -> Iterator[ScoreFormula]:
    if task.level.features() <= ON_REWRITES:
        for shape, forward in product(_SCORINGS, (True, False)):
            formula = ScoreFormula(task.level, forward, *shape)
            if formula.estimated_clauses() <= most_clauses // len(_SCORINGS):
                yield formula


def _score(formula: ScoreFormula) -> Synthesis:
    if not (model := (yield from _solve(formula.clauses(), []))):
        return None
    direction, edges = "forward" if formula.forward else "backward", formula.edges(model)
    cause = Cause("scores", states=len({edge[0] for edge in edges}), direction=direction)
    return Unsolvable(cause, {"kind": "scores", "direction": direction, "edges": edges})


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
        formula = InvariantFormula(relaxed, shape)
        if model := (yield from _solve(formula.clauses(), list(formula.tracks.values()))):
            try:
                return _conclude(relaxed, forward, formula.decode(model))
            except TooLarge:
                break
    return None


def _solve(clauses: Iterator[list[int]], untried: list[int]) -> Generator[int, None, list[int]]:
    """A model, or an empty list. It makes as few of `untried` true as it readily can."""
    with Cadical195() as solver:
        while batch := list(islice(clauses, _CLAUSES_PER_SLICE)):
            solver.append_formula(batch)
            yield len(batch)
        model, work = list[int](), 0
        spared: list[int] = []
        while True:
            solver.conf_budget(_CONFLICTS_PER_SLICE)
            answer = solver.solve_limited(assumptions=spared)
            if answer:
                model = solver.get_model()
            elif model:
                spared.pop()
            before, work = work, solver.accum_stats()["propagations"] // 10
            yield work - before + 1
            if not model and answer is False:
                return []
            if model:
                # The fewer limits a reason names, the better: try to do without each in turn.
                if not untried:
                    return model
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
