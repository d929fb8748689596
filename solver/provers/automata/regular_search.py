"""Breadth-first search over automata: one for all that so many moves reach from an end.

With `a` layers from the starts and `b` from the goals, every chain of at most a+b moves passes
through a string that both sides hold, with counts that together keep the limits. So until they
meet there is no such chain, from however many starts, and the first meeting is a shortest one. A
side that stops growing holds all that it can ever reach, and no chain exists.

Limits and `match: first` make the automata larger, so each is heeded only once a chain has broken
it. Leaving one out only adds chains, and the bounds that were proved without it stand.
"""

from collections.abc import Generator
from contextlib import suppress
from dataclasses import replace

from chainproof.puzzles.level import Move
from chainproof.solver.core.findings import Chain, Evidence, Finding, LowerBound
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings
from .images import Model, loosest, one_move_more, unspent
from .machines import Counters, Machine, TooLarge, common_string, ends_of
from .tracing import heed_broken_rule, trace
from .traits import explain

_BYTES_PER_TRANSITION = 100


def search(task: Task, known: Knowledge) -> Findings:
    model: Model | None = loosest(task, forward=True)
    with suppress(TooLarge):
        while model:
            model = yield from _meet(task, known, model)


def layers_evidence(ahead: list[Machine], behind: list[Machine], counters: Counters) -> Evidence:
    return {
        "kind": "regular-layers",
        "letters": ahead[0].letters,
        "tracked": [list(group) for group in counters.groups],
        "ahead": [machine.table(counters) for machine in ahead],
        "behind": [machine.table(counters) for machine in behind],
    }


def _meet(
    task: Task, known: Knowledge, model: Model
) -> Generator[Finding | None, None, Model | None]:
    """Search under `model`. Returns a stricter one if the chain that it finds is false."""
    level, counters = task.level, model.counters
    ahead, behind = ([unspent(end, model)] for end in ends_of(level, forward=True))
    sides, growing, size = {True: ahead, False: behind}, [True, False], 0
    forward = True
    while (middle := _meeting(ahead[-1], behind[-1], counters)) is None:
        steps = len(ahead) + len(behind) - 1
        yield LowerBound(steps, layers_evidence(ahead, behind, counters))
        while growing:
            yield None
            forward = min(growing, key=lambda way: len(sides[way][-1].next))
            try:
                layer = one_move_more(sides[forward][-1], replace(model, forward=forward))
                break
            except TooLarge:
                growing.remove(forward)
        else:
            return None
        if layer == sides[forward][-1]:
            yield explain(level, layer, forward, counters)
            return None
        sides[forward].append(layer)
        task.counters["states"] += len(layer.next)
        size += len(layer.next) * len(layer.letters) * _BYTES_PER_TRANSITION
        if size > task.memory:
            raise MemoryError
    start, chain = _chain(middle, ahead, behind, model)
    if (stricter := heed_broken_rule(model, start, chain)) is not model:
        return stricter
    yield Chain(tuple(chain), start)
    return None


def _meeting(front: Machine, back: Machine, counters: Counters) -> str | None:
    rests = {label: counters.rest(label) for label in set(back.labels)}
    return common_string(front, back, lambda spent, needed: spent & rests[needed])


def _chain(
    middle: str, ahead: list[Machine], behind: list[Machine], model: Model
) -> tuple[str, list[Move]]:
    rest = model.counters.rest
    fitting = ahead[-1].label(middle) & rest(behind[-1].label(middle))
    spent = fitting & -fitting  # One way to share the limits between the two halves.
    start, before = trace(middle, spent, ahead, model)
    _, after = trace(middle, rest(spent), behind, replace(model, forward=False))
    return start, [*reversed(before), *after]
