"""Splits a level into cases without turns, and raises the lowest of their bounds.

A turn lets the next rewrite go back to the left end, which defeats the order of commuting moves.
So a case stands for some plans of turns (`encodings/phases.py`), and each of its phases has the
rules of all of them. Its chart bounds them all, and while that bound is the lowest, it is split.
A case of one plan goes to the solver, with windows from its chart. There may be no end to the
plans, so for each image of the goal, one case stands for all the long ones.

Every chain belongs to some case, so the least of their bounds holds for the level. `match: first`
is ignored until a chain breaks it, since that only adds chains.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from heapq import heappop, heappush

from chainproof.encodings.phases import Unturned, in_phases, with_turns
from chainproof.encodings.plans import Plans, Route, parts
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Kind, Level, Match, Move
from chainproof.puzzles.moves import solves
from chainproof.puzzles.turns import Plan
from chainproof.solver.core.findings import Chain, LowerBound, Unsolvable
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings
from .sat_deepening import effort
from .sat_guide import Guide
from .sat_sorted import Answer, Asker, Stuck

_MOST_LETTERS_IN_RULES = 2000
_BYTES_PER_CASE = 100_000
_FIRST_EFFORT = 20_000_000


@dataclass(slots=True, eq=False)
class _Case:
    turns: int
    bound: float  # On all moves.
    goal: str  # The image.
    routes: list[Route] | None  # None for all plans of at least so many turns.
    wider: Guide | None = None
    asker: Asker | None = None
    effort: int = 0

    def __lt__(self, other: "_Case") -> bool:
        return (self.bound, self.effort) < (other.bound, other.effort)


def has_cases(level: Level) -> bool:
    rewrites = [rule for _, rule in level.usable_rules() if rule.kind is Kind.REWRITE]
    letters = sum(len(rule.left + rule.right) for rule in rewrites)
    is_small = 0 < letters <= _MOST_LETTERS_IN_RULES
    return is_small and not level.has_patterns and all(rule.left for rule in rewrites)


def deepen_cases(task: Task, known: Knowledge) -> Findings:
    if plans := Plans.of(task.level):
        with suppress(Stuck):
            yield from _Cases(task, known, plans).run()


class _Cases:
    def __init__(self, task: Task, known: Knowledge, plans: Plans) -> None:
        self.task, self.level, self.known, self.plans = task, task.level, known, plans
        self.cases = sorted(_Case(turns, turns, goal, None) for goal, turns in plans.goals.items())

    def run(self) -> Findings:
        counters = self.task.counters
        while self.cases:
            case, before = heappop(self.cases), effort(counters)
            yield LowerBound(int(case.bound))
            if case.bound < self.known.lower_bound:
                case.bound = self.known.lower_bound
            elif case.asker is None:
                counters["cases"] += 1
                case.asker = Asker(self.task, Guide(self.task, self._unturned(case), case.wider))
                yield from self._improve(case, case.asker.guide)
            elif case.routes is None:
                yield from self._split_off_shortest(case, case.asker.guide)
            elif len(case.routes) > 1:
                for routes in parts(case.routes):
                    self._add_part(case, routes, case.asker.guide)
                case.bound = math.inf
            else:
                yield from self._solve(case, case.asker, case.routes[0].plan)
            case.effort += effort(counters) - before
            if case.bound < math.inf:
                heappush(self.cases, case)
            yield None
        if self.plans.has_any(1):
            yield Unsolvable(Cause("dead-end-in-every-image"))
        else:
            yield Unsolvable(Cause("dead-end-without-limits"))

    def _unturned(self, case: _Case) -> Unturned:
        if case.routes and len(case.routes) == 1:
            return in_phases(self.level, case.routes[0].plan)
        return self.plans.unturned(case.goal, case.routes)

    def _improve(self, case: _Case, guide: Guide) -> Iterator[None]:
        yield from guide.improve()
        case.bound = max(case.bound, case.turns + guide.bound)

    def _add_part(self, case: _Case, routes: list[Route], guide: Guide) -> None:
        if len(self.cases) * _BYTES_PER_CASE > self.task.memory:
            raise Stuck
        heappush(self.cases, _Case(case.turns, case.bound, case.goal, routes, guide))

    def _split_off_shortest(self, case: _Case, guide: Guide) -> Iterator[None]:
        if (routes := self.plans.routes(case.turns, case.goal)) is None:
            raise Stuck
        if routes:
            self._add_part(case, routes, guide)
        case.turns += 1
        if self.plans.has_any(case.turns):
            yield from self._improve(case, guide)
        else:
            case.bound = math.inf

    def _solve(self, case: _Case, asker: Asker, plan: Plan) -> Findings:
        """Works until the bound rises, or it is the turn of another case with the same bound."""
        is_alone = not self.cases or self.cases[0].bound > case.bound
        allowed = math.inf if is_alone else 2 * case.effort + _FIRST_EFFORT
        answer: Answer = case.goal == self.level.start and []
        if rewrites := int(case.bound) - case.turns:
            answer = yield from asker.ask(rewrites, effort(self.task.counters) + allowed)
        if answer is False:
            case.bound = max(case.bound + 1, case.turns + asker.guide.bound)
        elif isinstance(answer, list):
            erases = not all(rule.right for rule in asker.guide.case.level.rules)
            may_not_be_leftmost = self.level.match is Match.FIRST and not asker.keeps_leftmost
            if not (may_not_be_leftmost or (plan and erases)) or self._is_legal(plan, answer):
                yield Chain(with_turns(self.level, plan, answer))
            elif not (plan or erases):
                asker.keep_leftmost()
                return
            raise Stuck

    def _is_legal(self, plan: Plan, moves: list[Move]) -> bool:
        try:
            return solves(self.level, with_turns(self.level, plan, moves))
        except ValueError:  # Around an erased letter, the rewrites may not sort by phase.
            return False
