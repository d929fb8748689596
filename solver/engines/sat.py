"""The SAT engine. It splits a level with turns into cases without, and deepens the lowest one.

A turn lets the next rewrite go back to the left end, which defeats the order of commuting moves,
and with it the windows. So each plan of turns (`encodings/phases.py`) is a case of its own. There
may be no end to the plans, so an *open* case stands for all the remaining ones that lead to one
image of the goal. It allows every image of every rule at any time, and so bounds them all. While
it has a chain, its shortest plans are split off.

Every chain belongs to some case, so the least of their bounds holds for the level. Where splitting
cannot go on, the formula for the level itself takes over from that bound.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace

from chainproof.encodings.phases import Unturned, in_any_order, in_phases, with_turns
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Kind, Level, Match
from chainproof.puzzles.turns import Plan, every_turn, unturned
from chainproof.solver.core.findings import Chain, LowerBound, Unsolvable
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings
from .sat_deepening import deepen
from .sat_guide import Guide

_MOST_IMAGES = _MOST_TURN_RULES = 4
_CASES_PER_IMAGE = 5  # They share the memory.


@dataclass(slots=True, eq=False)
class Case:
    plan: Plan  # Of an open case, the shortest.
    later_plans: Iterator[Plan] | None  # None unless it is open.
    known: Knowledge
    findings: Findings

    @property
    def bound(self) -> int:
        return len(self.plan) + self.known.lower_bound


def deepen_by_cases(task: Task, known: Knowledge) -> Findings:
    level = task.level
    has_cases = level.match is Match.ANY and not level.has_patterns
    if has_cases and 0 < len(_turn_rules(level)) <= _MOST_TURN_RULES:
        ways = every_turn(level, _MOST_IMAGES)
        if ways and len(ways) > 1:
            yield from _Cases(task, ways).run()
    yield from deepen(task, known)


class _Cases:
    def __init__(self, task: Task, ways: list[Plan]) -> None:
        level = self.level = task.level
        self.room = _CASES_PER_IMAGE * len(ways)
        self.task = Task(level, memory=task.memory // self.room, counters=task.counters)
        self.guides: dict[object, Guide] = {}
        self.cases: list[Case] = []
        for goal in sorted({unturned(level, way, level.goal) for way in ways}):
            plans = _plans_towards(goal, level)
            plan = next(plans)
            self._split(self._add(plan, in_any_order(level, plan, ways), plans))

    def run(self) -> Findings:
        while self.cases:
            case = min(self.cases, key=lambda case: (case.bound, case.later_plans is not None))
            yield LowerBound(case.bound)
            known = case.known
            if known.causes:
                return
            if known.unsolvable:
                self.cases.remove(case)
            elif not known.chain:
                for finding in case.findings:
                    if finding and known.add(finding, "sat"):
                        break
                    yield None
            elif case.later_plans is None:
                yield Chain(with_turns(self.level, case.plan, known.chain.moves))
                return
            elif not self._split(case):
                return
        yield Unsolvable(Cause("dead-end-in-every-image"))

    def _split(self, case: Case) -> bool:
        """Make a case of an open case's shortest plan. Says whether that was possible."""
        rewrites = (rule for _, rule in self.level.usable_rules() if rule.kind is Kind.REWRITE)
        if not self.room or (case.plan and not all(rule.left and rule.right for rule in rewrites)):
            return False
        closed = self._add(case.plan, in_phases(self.level, case.plan))
        closed.known.add(LowerBound(case.known.lower_bound))
        if plan := next(case.later_plans or iter(()), None):
            case.plan = plan
        else:
            self.cases.remove(case)
        return True

    def _add(self, plan: Plan, rewrites: Unturned, later: Iterator[Plan] | None = None) -> Case:
        level = rewrites.level
        known = Knowledge(replace(self.task, level=level))
        sides = frozenset((rule.left, rule.right) for rule in level.rules)
        guide = self.guides.setdefault((sides, level.goal), Guide(known.task))
        case = Case(plan, later, known, deepen(known.task, known, rewrites.origins, guide))
        self.cases.append(case)
        self.room -= 1
        return case


def _turn_rules(level: Level) -> dict[int, int | None]:
    return {n: rule.limit for n, rule in level.usable_rules() if rule.kind is not Kind.REWRITE}


def _plans_towards(image: str, level: Level) -> Iterator[Plan]:
    """Every plan within the limits that turns `image` into the goal, the shortest first."""
    limits = _turn_rules(level).items()
    plans: deque[Plan] = deque([()])
    while plans:
        plan = plans.popleft()
        if unturned(level, plan, level.goal) == image:
            yield plan
        plans.extend((*plan, number) for number, limit in limits if plan.count(number) != limit)
