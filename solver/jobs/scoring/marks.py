"""Marks each task's reply: its grade, and how far a wrong reply got."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import InternalFault, LevelError, without_errors
from chainproof.puzzles.formats.objects import level_to_object
from chainproof.puzzles.formats.xsb import under_every_name
from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.result import Result, Verdict
from chainproof.solver.grading.answer_files import pair_up
from chainproof.solver.grading.answers import Assertion, Claim, RuleNumbers
from chainproof.solver.grading.dead_ends import levels_left
from chainproof.solver.grading.grade import Grade, grade
from chainproof.solver.grading.judge import Fault
from chainproof.solver.portfolio.solve import solve_level
from chainproof.solver.runtime.batch import run_batch
from chainproof.solver.runtime.journal import STAMP_KEY, resume, stamp
from .key import read_key
from .skills import rule_choice, rule_use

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
    if not (rests := levels_left(level, graded.prefix, moves)):
        return None, None
    results = [solve_level(rest, budget.start(1 / len(rests))) for rest in rests]
    bounds = [result.lower_bound for result in results if result.lower_bound is not None]
    if not bounds:
        return None, True
    found = [result.steps for result in results if result.steps is not None]
    if not found:
        return None, None
    return min(found) if min(found) == min(bounds) else None, False


def levels_by_name(entries: Iterable[Level | LevelError]) -> dict[str, Level]:
    """Raises LevelError unless every level can be read and has a name of its own."""
    levels: dict[str, Level] = {}
    for entry in without_errors(entries):
        if levels.setdefault(entry.name, entry) is not entry:
            raise LevelError(Cause("repeated-name", name=entry.name))
    return levels


def collect(
    entries: Sequence[Level | LevelError], answers: str, key: str | None
) -> tuple[list[Submission], list[LevelError]]:
    """A submission for every task that can be read, and all that is wrong with the files.

    A task whose answer cannot be told counts as unanswered: dropping it would raise the accuracy.
    """
    levels = levels_by_name(entry for entry in entries if isinstance(entry, Level))
    pairs = list(pair_up(entries, answers))
    replies = {pair[0].name: pair[1] for pair in pairs if not isinstance(pair, LevelError)}
    known = read_key(key, levels) if key else {}
    submissions = [
        Submission(level, replies.get(name, ""), known.get(name)) for name, level in levels.items()
    ]
    return submissions, [pair for pair in pairs if isinstance(pair, LevelError)]


def mark_all(
    submissions: Sequence[Submission], budget: Budget, scheduler: str | None, output: Path | None
) -> Iterator[Marks]:
    """The marks, in order. Those that `output` already holds are not made again."""

    def run(rest: Iterable[Submission]) -> Iterator[Marks]:
        return without_errors(run_batch(mark, rest, budget, processes=True, scheduler=scheduler))

    def stamps_of(submission: Submission) -> list[str]:
        rest = submission.reply, submission.known is not None, budget.timeout
        tasks = map(level_to_object, under_every_name(submission.level))
        return [stamp("score", SCORE_VERSION, task, *rest) for task in tasks]

    if output is None:
        yield from run(submissions)
        return
    for marks, _ in resume(output, submissions, stamps_of, run, lambda marks, _: marks, budget):
        yield {key: value for key, value in marks.items() if key != STAMP_KEY}
