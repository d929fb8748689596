"""The marks for one reply: its grade, and how far a wrong reply got."""

from dataclasses import dataclass, replace
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.findings import InternalFault
from chainproof.solver.core.result import Result, Verdict
from chainproof.solver.grading.answers import Assertion, Claim, RuleNumbers
from chainproof.solver.grading.dead_ends import limits_left
from chainproof.solver.grading.grade import Grade, grade
from chainproof.solver.grading.judge import Fault
from chainproof.solver.jobs.scoring.skills import rule_choice, rule_use
from chainproof.solver.portfolio.solve import solve_level

SCORE_VERSION = 1

# One line of `score --json`. Plain JSON, since a resumed run reads it back from a file.
Marks = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Submission:
    level: Level
    reply: str  # Empty if none was given.
    known: Result | None = None  # From the key.


def mark(submission: Submission, budget: Budget) -> Marks:
    level, known = submission.level, submission.known
    if known is None:
        known = solve_level(level, budget)
    graded = _graded(submission, known, budget)
    depth = graded.shortest
    is_chain = graded.correct and graded.steps is not None
    needed, dead_end = _moves_needed(level, graded, known, budget)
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
    try:
        graded = grade(level, reply, budget, known=known, diagnose=False)
    except InternalFault as fault:
        if submission.known is None:
            raise
        raise LevelError(Cause("wrong-key", detail=str(fault))) from fault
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
    level: Level, graded: Grade, known: Result, budget: Budget
) -> tuple[int | None, bool | None]:
    """The fewest moves from the last valid string to the goal, and whether none lead there.

    A chain of strings may have used its limits in several ways, and the best of them counts.
    """
    if known.chain is None:
        return None, None
    if graded.correct:
        return 0, False
    if len(graded.prefix) <= 1:
        return graded.shortest, False
    moves = graded.moves if isinstance(graded.answer, RuleNumbers) else None
    ways = limits_left(level, graded.prefix, moves)
    if not ways:
        return None, None
    results = []
    for limits in ways:
        rules = tuple(replace(rule, limit=n) for rule, n in zip(level.rules, limits, strict=True))
        rest = replace(level, rules=rules, start=graded.prefix[-1])
        results.append(solve_level(rest, budget.start(1 / len(ways))))
    bounds = [result.lower_bound for result in results if result.lower_bound is not None]
    if not bounds:
        return None, True
    found = [result.steps for result in results if result.steps is not None]
    if not found:
        return None, None
    return min(found) if min(found) == min(bounds) else None, False
