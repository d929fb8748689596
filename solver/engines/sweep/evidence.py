"""The sweep's estimate as evidence, where it rules out all shorter chains by itself."""

from collections.abc import Generator
from itertools import product

import numpy as np

from chainproof.puzzles.level import Level
from chainproof.puzzles.turns import Plan, every_turn, unturned
from chainproof.solver.core.findings import Evidence, LowerBound
from chainproof.solver.core.technique import Findings, Knowledge, Task
from .estimate import Estimate, size
from .plans import DIRECTIONS, MOST_TURNS, Direction, all_sides
from .stacks import EMPTY

_MOST_WORK = 1e11


def refute(task: Task, known: Knowledge) -> Findings:
    turns = every_turn(task.level, MOST_TURNS)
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
        task.counters["estimates"] += 1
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
    # The checker's paths run from its first state to its last. So the last is a new one, which is
    # entered just as the estimate's end is: with an empty goal, that end is also the first state.
    end, last = len(estimate.goal) * count + EMPTY, (len(estimate.goal) + 1) * count
    edges: dict[str, list[list[tuple[int, int]]]] = {}
    for symbol in ["", *letters]:
        rows = edges[symbol] = [[] for _ in range(last + 1)]
        costs = estimate.edges.get(symbol, np.empty((0, 0, 0), int))
        found = costs < estimate.beyond
        for (column, shape, offset), cost in zip(
            np.argwhere(found).tolist(), costs[found].tolist(), strict=True
        ):
            source, target = column * count + shape, column * count + offset
            for entered in (target, last) if target == end else (target,):
                if direction.mirrored:  # A mirror turns every edge round.
                    rows[last - entered].append((last - source, cost))
                else:
                    rows[source].append((entered, cost))
    way = "backward" if direction.backwards else "forward"
    return {"direction": way, "states": last + 1, "edges": edges}
