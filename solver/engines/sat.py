"""Deepening with a SAT solver: is there a chain of exactly 0, 1, 2 … moves?

A level with reversals or swaps is first split into cases without any, since a turn lets the next
rewrite go back to the left end, which defeats the order of commuting moves. All turns of a chain
can be moved to its end, if its rewrites become their mirrored or renamed images. So a chain either
has no turn, or it is a few turns longer than one that leads by images of the rules to an image of
the goal. The least bound of these cases bounds the level. A case may have a chain that the level
lacks; the exact formula takes over from there.
"""

import math
from collections.abc import Generator
from dataclasses import dataclass, replace

from pysat.solvers import Solver

from chainproof.encodings.unrolling import Unrolling
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Kind, Level, Match, Rule
from chainproof.puzzles.turns import every_turn, sides_after, unturned
from chainproof.solver.core.findings import Chain, Finding, GaveUp, LowerBound, Unsolvable
from chainproof.solver.core.technique import Findings, Knowledge, Task

_MOST_IMAGES = 4
# No faster: a fresh formula for each bound, growing from one end only, one-hot cells, variables for
# the untouched tail or the finished prefix, and CaDiCaL 1.5.3 or 3.0.
# Glucose is faster while a bound takes few conflicts, and CaDiCaL from there on.
_CONFLICTS_FOR_GLUCOSE = 40_000
_CONFLICTS_PER_TURN = 1000
_DEAD_END_EVERY = 8
# Python's lists until the solver has them, and then its own clauses and watches.
_BYTES_PER_LITERAL = 50
# A limit gets a counter only once chains come this near to it, so a huge one costs nothing.
_COUNT_AHEAD = 64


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


def deepen(task: Task, known: Knowledge) -> Findings:
    level = task.level
    if level.start == level.goal:
        yield Chain(())
        return
    yield LowerBound(1)
    if not level.usable_rules():
        yield Unsolvable(Cause("no-usable-rule"))
    elif _bytes_for_both_ends(level) > task.memory:
        yield GaveUp(Cause("formula-too-large", logic="SAT", steps=1))
    elif (yield from _deepen_with("glucose4", _CONFLICTS_FOR_GLUCOSE, task, known)):
        while (yield from _deepen_with("cadical195", math.inf, task, known)):
            pass


def _deepen_with(
    back_end: str, most_conflicts: float, task: Task, known: Knowledge
) -> Generator[Finding | None, None, bool]:
    """Refute one length after another. Returns whether a fresh formula must take over."""
    formula = Unrolling(task.level, 2 * known.lower_bound + _COUNT_AHEAD)
    literals = 0
    with Solver(name=back_end) as solver:
        while formula.keeps_limits_if_lengthened():
            literals += formula.literals_to_lengthen()
            if literals * _BYTES_PER_LITERAL > task.memory:
                yield GaveUp(Cause("formula-too-large", logic="SAT", steps=formula.moves + 1))
                return False
            formula.lengthen()
            task.counters["rows"] += 1
            solver.append_formula(formula.clauses.take())
            yield None
            if formula.moves < known.lower_bound:
                continue
            joined = formula.join()
            solver.append_formula(formula.clauses.take())
            conflicts_before = solver.accum_stats()["conflicts"]
            answer = yield from _ask(solver, joined, formula.moves, task, known)
            if answer:
                yield Chain(formula.decode(set(solver.get_model())))
                return False
            yield LowerBound(formula.moves + 1)
            # Unjoined, the halves are the first and the last moves of every longer chain.
            if formula.moves % _DEAD_END_EVERY == 0 and solve_for_a_turn(solver, []) is False:
                yield Unsolvable(Cause("dead-end", steps=formula.moves))
                return False
            solver.add_clause([-joined])
            if solver.accum_stats()["conflicts"] - conflicts_before > most_conflicts:
                break
    return True


def _ask(
    solver: Solver, joined: int, moves: int, task: Task, known: Knowledge
) -> Generator[None, None, bool | None]:
    """Whether a chain of exactly `moves` moves exists; None if others refute it first."""
    while known.lower_bound <= moves:
        before = solver.accum_stats()["conflicts"]
        answer = solve_for_a_turn(solver, [joined])
        task.counters["conflicts"] += solver.accum_stats()["conflicts"] - before
        if answer is not None:
            return answer
        yield None
    return None


def solve_for_a_turn(solver: Solver, assumptions: list[int]) -> bool | None:
    # Never plain solve(): when a conflict budget runs out, CaDiCaL's says False.
    solver.conf_budget(_CONFLICTS_PER_TURN)
    answer: bool | None = solver.solve_limited(assumptions)
    return answer


def _bytes_for_both_ends(level: Level) -> int:
    swaps = sum(rule.kind is Kind.SWAP for rule in level.rules)
    bits = len(level.letters()).bit_length() + 1
    literals = (len(level.start) + len(level.goal) + 2 * swaps) * bits * (16 + 12 * swaps)
    return literals * _BYTES_PER_LITERAL
