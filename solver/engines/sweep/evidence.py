"""The sweep's estimate as evidence, where it rules out all shorter chains by itself."""

from collections.abc import Generator
from itertools import product

import numpy as np

from chainproof.puzzles.level import Level
from chainproof.solver.core.findings import Evidence, Findings, Knowledge, LowerBound, Task
from chainproof.solver.engines.sweep.directions import DIRECTIONS, Direction
from chainproof.solver.engines.sweep.estimate import Estimate, size
from chainproof.solver.engines.sweep.plans import Plan, all_sides, every_turn, unturned

_MOST_WORK = 1e11


def refute(task: Task, known: Knowledge) -> Findings:
    turns = every_turn(task.level)
    if known.horizon is None or turns is None:
        return
    bound = known.horizon + 1
    evidence: Evidence = {"kind": "distances", "bound": bound}
    parts = {"plain": turns[:1], "turned": turns} if len(turns) > 1 else {"plain": turns}
    for key, plans in parts.items():
        evidence[key] = yield from _first_that_reaches(bound, task, plans)
        if evidence[key] is None:
            return
    yield LowerBound(bound, evidence)


def _first_that_reaches(
    bound: int, task: Task, plans: list[Plan]
) -> Generator[None, None, Evidence | None]:
    for depth, direction in product(range(3), DIRECTIONS):
        level = direction.view(task.level)
        sides = all_sides(level, plans)
        # The checker knows nothing of bands, so edges may span the whole goal here.
        cells, work = size(sides, level.goal, None, depth)
        if work > _MOST_WORK or 100 * cells > task.memory:
            continue
        estimate = Estimate(sides, level.goal, bound - 1, depth, banded=False)
        yield from estimate.build()
        if all(_fewest_moves(estimate, level, plan, plans) >= bound for plan in plans):
            return _automaton(estimate, direction, level.letters())
    return None


def _fewest_moves(estimate: Estimate, level: Level, plan: Plan, plans: list[Plan]) -> int:
    """With turns, a chain that ends up unturned has spent at least two of them."""
    turns_spent = min(2, len(plan)) or (2 if len(plans) > 1 else 0)
    start = estimate.prepend(unturned(level, plan, level.start), estimate.nothing)
    return turns_spent + estimate.moves_needed(0, "", start)


def _automaton(estimate: Estimate, direction: Direction, letters: list[str]) -> Evidence:
    count = estimate.shapes.count
    states = (len(estimate.goal) + 1) * count
    # The checker's paths run from the first state to the last. A mirror turns every edge round.
    number = list(range(states))
    number[-count], number[-1] = number[-1], number[-count]
    if direction.mirrored:
        number = [states - 1 - state for state in number]
    edges: dict[str, list[list[tuple[int, int]]]] = {}
    for symbol in ["", *letters]:
        rows = edges[symbol] = [[] for _ in range(states)]
        costs = estimate.edges.get(symbol, np.empty((0, 0, 0), int))
        found = costs < estimate.beyond
        for (column, shape, offset), cost in zip(
            np.argwhere(found).tolist(), costs[found].tolist(), strict=True
        ):
            ends = number[column * count + shape], number[column * count + offset]
            source, target = ends[::-1] if direction.mirrored else ends
            rows[source].append((target, cost))
    way = "backward" if direction.backwards else "forward"
    return {"direction": way, "states": states, "edges": edges}
