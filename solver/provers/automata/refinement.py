"""Abstraction refinement on automata (after Bouajjani, Habermehl and Vojnar).

Grow a regular set from the start, one move at a time, and coarsen it after each so that it stops
growing. A set that no move enlarges holds every reachable string, however it was arrived at. If
the goal gets in, trace it back: to a string that only coarsening let in, which coarsening must then
keep out; or to a chain that breaks a limit or `match: first`, which is then taken into account; or
to a real chain. The same runs from the goal backwards.
"""

from collections.abc import Generator
from operator import mul

from chainproof.solver.core.findings import Chain, Unsolvable
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings
from .images import Model, Probes, loosest, one_move_more, unspent
from .machines import Machine, TooLarge, common_string, ends_of
from .tracing import heed_broken_rule, trace
from .traits import explain

_MOST_LETTERS = 600
_MOST_PROBES = 1000

# Yields the size of each machine that it builds, as a measure of its work.
Refinement = Generator[int, None, Chain | Unsolvable | None]


def prove(task: Task, known: Knowledge) -> Findings:
    level = task.level
    sides = sum(1 + len(rule.left) + len(rule.right) for _, rule in level.usable_rules())
    if sides + sum(map(len, level.ends.values())) > _MOST_LETTERS:
        return
    charged = {_refine(loosest(task, forward)): 0 for forward in (True, False)}
    while charged:
        yield None
        search = min(charged, key=charged.__getitem__)
        try:
            states = next(search)
            charged[search] += states
            task.counters["states"] += states
        except TooLarge:
            del charged[search]
        except StopIteration as stop:
            del charged[search]
            if stop.value:
                yield stop.value
                return


def _refine(model: Model) -> Refinement:
    level = model.level
    origins, targets = ends_of(level, model.forward)
    is_pattern = (level.goal_pattern if model.forward else level.start_pattern) is not None
    probes = Probes(origins.letters, targets if is_pattern else None)
    if not is_pattern:
        probes.add(level.goal if model.forward else level.start)
    # coarse[i] is exact[i] coarsened, and exact[i + 1] is coarse[i] after one more move.
    exact, coarse = [unspent(origins, model)], list[Machine]()
    while len(probes) <= _MOST_PROBES:
        if (target := common_string(exact[-1], targets, mul)) is None:
            coarse.append(probes.coarsen(exact[-1]))
            yield len(exact[-1].next) + len(coarse[-1].next)
            exact.append(one_move_more(coarse[-1], model))
            yield len(exact[-1].next)
            if exact[-1] == coarse[-1]:
                return explain(level, exact[-1], model.forward, model.counters)
            continue
        depth, string, moves = trace(target, model.counters.unused, exact, coarse, model)
        yield len(coarse)
        if depth is not None:
            probes.add(string)
            del exact[depth + 1 :], coarse[depth:]
            continue
        start, moves = (string, moves[::-1]) if model.forward else (target, moves)
        stricter = heed_broken_rule(model, start, moves)
        if stricter is model:
            return Chain(tuple(moves), start)
        model = stricter
        exact, coarse = [unspent(origins, model)], []
    return None
