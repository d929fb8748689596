"""Automaton completion: add paths to an automaton of the start until no rule leads out of it.

Wherever a path spells a rule's left side, add one that spells its right side between the same two
states, at the same cost plus that use of the rule. Once nothing is missing, every reachable string
is accepted at no more than it costs to reach, whichever states the new paths ran through. The same
runs from the goal backwards, and on the mirrored level.

A single, limited reversal or swap cuts a chain into stages. Instead of turning the strings at each
cut, turn the rules and the target, and go on completing the same automaton.
"""

from bisect import bisect_right
from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import accumulate
from operator import mul

from chainproof.encodings.ends import End
from chainproof.encodings.relaxation import Relaxation, finest, stages
from chainproof.solver.core.findings import Unsolvable
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings
from .growing import GrowingAutomaton, PricedRule, mirror
from .lifting import Edges, conclude, conclude_stages
from .machines import Counters, TooLarge

_MOST_LETTERS = 1500
_LARGEST_ALPHABET = 64
_MOST_COUNTS = 2000
_LONGEST_NAME = 6


@dataclass(frozen=True, slots=True)
class Variant:
    stages: tuple[Relaxation, ...]
    turn: tuple[int, ...]  # The rule between the stages, if there are several.
    forward: bool
    mirrored: bool
    tracked: tuple[int, ...]  # The rewrites whose limits count.
    name_length: int = 1

    @property
    def counted(self) -> tuple[int, ...]:
        return self.turn + self.tracked


def prove(task: Task, known: Knowledge) -> Findings:
    relaxed = finest(task.level)
    if relaxed.size > _MOST_LETTERS or len(relaxed.letters) > _LARGEST_ALPHABET:
        return
    staged = stages(task.level)
    course, turn = (staged[1], (staged[0],)) if staged else ((relaxed,), ())
    searches = [
        _deepen(Variant(course, turn, forward, in_a_mirror, tracked))
        for tracked in _choices_of_limits(relaxed)
        for forward in (False, True)
        for in_a_mirror in (False, True)
    ]
    while searches:
        task.counters["open_attempts"] = len(searches)
        search = searches.pop(0)
        try:
            yield next(search)
            searches.append(search)
        except TooLarge:
            continue
        except StopIteration as stop:
            if stop.value:
                yield stop.value
                return


def _choices_of_limits(relaxed: Relaxation) -> list[tuple[int, ...]]:
    """None, the scarcest few, and as many as the evidence can count."""
    rules = relaxed.level.rules
    limits = {r.rule: limit for r in relaxed.rewrites if (limit := rules[r.rule].limit)}
    scarcest = sorted(limits, key=limits.__getitem__)
    sizes = list(accumulate((limits[number] + 1 for number in scarcest[:16]), mul))
    choices = (tuple(scarcest[: bisect_right(sizes, most)]) for most in (1, 24, _MOST_COUNTS))
    return list(dict.fromkeys(choices))


def _deepen(variant: Variant) -> Generator[None, None, Unsolvable | None]:
    while (closed := (yield from _complete(variant))) is None:
        if variant.name_length == _LONGEST_NAME:
            return None
        variant = replace(variant, name_length=variant.name_length + 1)
    for number in reversed(variant.tracked):  # The fewer limits a reason names, the better.
        fewer = replace(variant, tracked=tuple(n for n in variant.tracked if n != number))
        with suppress(TooLarge):
            if simpler := (yield from _complete(fewer)):
                variant, closed = fewer, simpler
    if variant.mirrored:
        closed = list(map(mirror, closed))
    relaxed = variant.stages[0]
    counters = Counters(relaxed.level, [(number,) for number in variant.counted])
    if variant.turn:
        return conclude_stages(relaxed, variant.turn[0], closed, variant.forward, counters)
    return conclude(relaxed, closed[0], variant.forward, counters)


def _complete(variant: Variant) -> Generator[None, None, list[Edges] | None]:
    """The closed automaton of each stage; None as soon as one accepts what it should not."""
    way, order = (1 if variant.forward else -1), (-1 if variant.mirrored else 1)
    first = variant.stages[0]
    limits = tuple(first.level.rules[number].limit or 0 for number in variant.counted)
    automaton = GrowingAutomaton(first.letters, limits, variant.name_length)

    def view(end: End) -> End:
        return end.mirrored() if variant.mirrored else end

    for origin in first.origins_and_targets(variant.forward)[0]:
        automaton.add_origin(view(origin))
    closed = []
    for stage in variant.stages:
        rules: list[PricedRule] = []
        for rewrite in stage.rewrites:
            old, new = (rewrite.left[::order], rewrite.right[::order])[::way]
            rules.append((old, new, tuple(int(n == rewrite.rule) for n in variant.counted)))
        changed = True
        while changed:
            changed = yield from automaton.sweep(rules)
            for target in stage.origins_and_targets(variant.forward)[1]:
                if (yield from automaton.accepts(view(target))):
                    return None
        closed.append(automaton.snapshot())
    return closed
