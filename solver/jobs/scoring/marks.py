"""Marks each task's reply: its grade, and how far a wrong reply got."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.result import Result, Verdict
from chainproof.solver.grading.answers import Assertion, Claim, RuleNumbers
from chainproof.solver.grading.dead_ends import levels_left
from chainproof.solver.grading.grade import Grade, grade
from chainproof.solver.grading.judge import Fault
from chainproof.solver.portfolio.solve import solve_level
from .skills import rule_choice, rule_use

SCORE_VERSION = 1

# One line of `score --json`. Plain JSON, since a resumed run reads it back from a file.
Marks = dict[str, Any]
_Solve = Callable[[Level, float], Result]  # Within a share of the budget.


@dataclass(frozen=True, slots=True)
class Submission:
    level: Level
    reply: str  # Empty if none was given.
    known: Result | None = None  # From the key.
    strict: bool = False


def mark_task(submissions: Sequence[Submission], budget: Budget) -> list[Marks]:
    """The marks of one task's replies. The task, and each string they stop on, is solved once."""
    level, known = submissions[0].level, submissions[0].known
    known = solve_level(level, budget) if known is None else known
    solve = cache(lambda rest, share: solve_level(rest, budget.start(share)))
    return [_mark(submission, known, budget, solve) for submission in submissions]


def _mark(submission: Submission, known: Result, budget: Budget, solve: _Solve) -> Marks:
    level, graded = submission.level, _graded(submission, known, budget)
    depth = graded.shortest
    is_chain = graded.correct and graded.steps is not None
    needed, dead_end = _moves_needed(level, graded, known, solve)
    return {
        "name": level.name,
        "correct": graded.correct,
        "fault": graded.fault and graded.fault.value,
        "step": graded.step,
        "steps": graded.steps,
        "shortest": depth,
        "unsolvable": known.verdict is Verdict.UNSOLVABLE,
        "rules": len(level.rules),
        "is_shortest": graded.steps == depth if is_chain and depth is not None else None,
        "valid_moves": len(graded.moves),
        "moves_needed": needed,
        "dead_end": dead_end,
        "rule_choice": _rounded(rule_choice(level, graded, known.moves) if known.moves else None),
        "rule_use": _rounded(rule_use(level, graded)),
        "message": graded.message,
        "version": SCORE_VERSION,
    }


def _rounded(share: float | None) -> float | None:
    return None if share is None else round(share, 4)


def _graded(submission: Submission, known: Result, budget: Budget) -> Grade:
    level, reply = submission.level, submission.reply
    graded = grade(level, reply, budget, known=known, strict=submission.strict, diagnose=False)
    if not reply.strip():
        return replace(graded, message="no answer was given")
    # `check` accepts any true claim, but a task asks for the chain.
    claim = graded.answer
    is_about_length = isinstance(claim, Claim) and claim.assertion is not Assertion.NO_SOLUTION
    if is_about_length and graded.correct is not False:
        cause = "a claim about the length is not a chain"
        return replace(graded, correct=False, fault=Fault.NO_ANSWER, message=cause)
    return graded


def _moves_needed(
    level: Level, graded: Grade, known: Result, solve: _Solve
) -> tuple[int | None, bool | None]:
    """The fewest moves from the last valid string to the goal, and whether none lead there.

    A chain of strings may have used its limits in several ways, and the best of them counts.
    """
    if known.chain is None:
        return None, None
    if graded.correct:
        return 0, False
    if not graded.prefix or (not graded.moves and level.start_pattern is None):
        return graded.shortest, False
    moves = graded.moves if isinstance(graded.answer, RuleNumbers) else None
    if not (rests := levels_left(level, graded.prefix, moves)):
        return None, None
    results = [solve(rest, 1 / len(rests)) for rest in rests]
    bounds = [result.lower_bound for result in results if result.lower_bound is not None]
    if not bounds:
        return None, True
    found = [result.steps for result in results if result.steps is not None]
    if not found:
        return None, None
    return min(found) if min(found) == min(bounds) else None, False
