"""Abstraction refinement on automata (after Bouajjani, Habermehl and Vojnar).

Grow a regular set from the start, one move at a time, and coarsen it after each so that it stops
growing. A set that no move enlarges holds every reachable string, however it was arrived at. If
the goal gets in, trace it back: to a string that only coarsening let in, which coarsening must then
keep out; or to a chain that breaks a limit or `match: first`, which is then taken into account; or
to a real chain. The same runs from the goal backwards.
"""

from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import replace
from math import prod

from chainproof.puzzles.level import Match, Move
from chainproof.puzzles.moves import apply, places, predecessors, successors
from chainproof.solver.core.findings import Chain, Unsolvable
from chainproof.solver.core.technique import Findings, Knowledge, Task
from .images import Model, Probes, one_move_more
from .machines import Counters, Machine, TooLarge, explore
from .traits import explain

_MOST_LETTERS = 600
_MOST_COUNTS = 4096
_MOST_PROBES = 1000

# Yields the size of each machine that it builds, as a measure of its work.
Refinement = Generator[int, None, Chain | Unsolvable | None]


def prove(task: Task, known: Knowledge) -> Findings:
    level = task.level
    sides = sum(1 + len(rule.left) + len(rule.right) for _, rule in level.usable_rules())
    if sides + len(level.start) + len(level.goal) > _MOST_LETTERS:
        return
    charged = {_refine(Model(level, forward, Counters(level))): 0 for forward in (True, False)}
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
    origin, target = (level.start, level.goal)[:: 1 if model.forward else -1]
    probes = Probes("".join(level.letters()))
    probes.add(target)
    # coarse[i] is exact[i] coarsened, and exact[i + 1] is coarse[i] after one more move.
    exact, coarse = [_only(origin, model)], list[Machine]()
    while len(probes) <= _MOST_PROBES:
        if not exact[-1].label(target):
            coarse.append(probes.coarsen(exact[-1]))
            yield len(exact[-1].next) + len(coarse[-1].next)
            exact.append(one_move_more(coarse[-1], model))
            yield len(exact[-1].next)
            if exact[-1] == coarse[-1]:
                return explain(level, exact[-1], model.forward, model.counters)
            continue
        depth, string, moves = _trace(target, exact, coarse, model)
        yield len(coarse)
        if depth is not None:
            probes.add(string)
            del exact[depth + 1 :], coarse[depth:]
            continue
        moves = moves[::-1] if model.forward else moves
        stricter = _heed_broken_rule(model, moves)
        if stricter is model:
            return Chain(tuple(moves))
        model = stricter
        exact, coarse = [_only(origin, model)], []
    return None


def _only(string: str, model: Model) -> Machine:
    letters = "".join(model.level.letters())
    return explore(
        letters,
        0,
        lambda at: [at + 1 if 0 <= at < len(string) and string[at] == x else -1 for x in letters],
        lambda at: model.counters.unused if at == len(string) else 0,
    )


def _trace(
    string: str, exact: list[Machine], coarse: list[Machine], model: Model
) -> tuple[int | None, str, list[Move]]:
    """Follow `string` back, to the depth at which coarsening let it in, or None for the origin."""
    moves: list[Move] = []
    affordable = model.counters.unused
    for depth in reversed(range(len(coarse))):
        options = [
            option
            for option in _sources(string, affordable, model)
            if coarse[depth].label(option[0]) & option[1]
        ]
        real = [option for option in options if exact[depth].label(option[0]) & option[1]]
        if not real:
            return depth, min((option[0] for option in options), key=len), moves
        string, affordable, move = real[0]
        moves += [move] if move else []
    return None, string, moves


def _sources(string: str, affordable: int, model: Model) -> Iterator[tuple[str, int, Move | None]]:
    """Where `string` may have come from, and with which counts that may have been reached."""
    yield string, affordable, None
    neighbours = predecessors if model.forward else successors
    for number, rule in model.level.usable_rules():
        match = Match.FIRST if number in model.leftmost else Match.ANY
        for position, source in neighbours(rule, string, match):
            yield source, model.counters.before(affordable, number), Move(number, position)


def _heed_broken_rule(model: Model, moves: list[Move]) -> Model:
    """A model that excludes this chain; the same model if the chain is legal."""
    level, string = model.level, model.level.start
    for move in moves:
        rule = level.rules[move.rule]
        if move.position not in places(rule, string, level.match):
            return replace(model, leftmost=model.leftmost | {move.rule})
        string = apply(rule, string, move.position)
    limits = {n: rule.limit for n, rule in level.usable_rules() if rule.limit is not None}
    uses = Counter(move.rule for move in moves)
    broken = [number for number, limit in limits.items() if uses[number] > limit]
    if not broken:
        return model
    groups = [*model.counters.groups, (min(broken, key=limits.__getitem__),)]
    if prod(limits[number] + 1 for (number,) in groups) > _MOST_COUNTS:
        raise TooLarge
    return replace(model, counters=Counters(level, groups))
