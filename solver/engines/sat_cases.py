"""SAT deepening that first splits a level with reversals or swaps into cases without any.

A turn lets the next rewrite go back to the left end, which defeats the order of commuting moves.
But all turns of a chain can be moved to its end, if its rewrites become their mirrored or renamed
images. So a chain either has no turn, or it is a few turns longer than one that leads by images of
the rules to an image of the goal. The least bound of these cases bounds the level. A case may have
a chain that the level lacks; the exact formula takes over from there.
"""

from dataclasses import dataclass, replace

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Kind, Level, Match, Rule
from chainproof.puzzles.turns import every_turn, sides_after, unturned
from chainproof.solver.core.findings import Knowledge, LowerBound, Task, Unsolvable
from chainproof.solver.core.technique import Findings
from chainproof.solver.engines.sat import deepen

_MOST_IMAGES = 4


@dataclass(frozen=True, slots=True)
class Case:
    turns: int
    known: Knowledge
    findings: Findings

    @property
    def bound(self) -> int:
        return self.turns + self.known.lower_bound


def deepen_by_cases(task: Task, known: Knowledge) -> Findings:
    if levels := turn_free_levels(task.level):
        yield from _bound_by_cases(levels, task)
    yield from deepen(task, known)


def turn_free_levels(level: Level) -> list[tuple[int, Level]]:
    """Each case after the fewest turns in its chains; none if splitting would not pay."""
    plans = every_turn(level, _MOST_IMAGES)
    if plans is None or len(plans) == 1 or level.match is Match.FIRST:
        return []
    rewrites = (
        rule if rule.kind is Kind.REWRITE else replace(rule, limit=0) for rule in level.rules
    )
    # Each image gets the whole limit of its rule, which only adds chains.
    images = tuple(
        Rule(Kind.REWRITE, left, right, level.rules[number].limit)
        for number, left, right in sorted({side for p in plans for side in sides_after(level, p)})
    )
    return [(0, replace(level, rules=tuple(rewrites)))] + [
        # Turns that cancel out are at least two.
        (len(plan) or 2, replace(level, rules=images, goal=unturned(level, plan, level.goal)))
        for plan in plans
    ]


def _bound_by_cases(levels: list[tuple[int, Level]], task: Task) -> Findings:
    cases = []
    for turns, level in levels:
        known = Knowledge(Task(level, memory=task.memory // len(levels), counters=task.counters))
        cases.append(Case(turns, known, deepen(known.task, known)))
    while open_cases := [case for case in cases if not case.known.unsolvable]:
        case = min(open_cases, key=lambda case: case.bound)
        yield LowerBound(case.bound)
        if case.known.chain and not case.turns:
            yield case.known.chain
        if case.known.chain or case.known.causes:
            return
        for finding in case.findings:
            if finding:
                case.known.add(finding, "sat")
                break
            yield None
    yield Unsolvable(Cause("dead-end-in-every-image"))
