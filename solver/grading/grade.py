"""Grades a reply: whether it is right, where it first goes wrong, and how short it could be."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from chainproof.puzzles.causes import Cause, counted
from chainproof.puzzles.errors import InternalFault, LevelError
from chainproof.puzzles.level import Level, Move
from chainproof.puzzles.moves import play, replay
from chainproof.puzzles.notation import format_chain
from chainproof.solver.core.budget import Budget, OutOfBudget
from chainproof.solver.core.findings import Chain
from chainproof.solver.core.result import Result, Verdict
from chainproof.solver.grading.extraction.extract import extract_answer
from chainproof.solver.portfolio.solve import solve_level
from .answers import Answer, Assertion, Claim, RuleNumbers, Strings
from .dead_ends import last_winnable
from .explain import shown
from .judge import Fault, Ruling, judge_numbers, judge_strings
from .strict import strict_answer

GRADE_VERSION = 1
_SECONDS_TO_READ = 2.0  # Reading may always take this long, so that --timeout 0 still grades.
_NOTHING_FOUND = "the reply settles on no chain, rule numbers or claim"
_NO_LAST_LINE = 'the reply does not end with one whole answer on a line that begins with "Answer:"'


@dataclass(frozen=True, slots=True)
class Grade:
    """The ruling on one reply. `correct` is None for what could be neither proved nor refuted."""

    name: str
    correct: bool | None
    steps: int | None  # The moves that the answer has, if it gives them all.
    shortest: int | None
    fault: Fault | None
    step: int | None  # The first bad move, counted from 1.
    message: str
    answer: Answer | None
    prefix: tuple[str, ...]  # The strings from the start up to the first fault; may be empty.
    moves: tuple[Move, ...]  # The moves between them.
    last_winnable: int | None  # Index of the last of them from which the goal could be reached.

    @property
    def valid_prefix(self) -> list[str]:
        return list(self.prefix)

    def __bool__(self) -> NoReturn:
        raise TypeError("a grade has no truth value: test .correct")

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "correct": self.correct,
            "steps": self.steps,
            "shortest": self.shortest,
            "fault": self.fault and self.fault.value,
            "step": self.step,
            "message": self.message,
            "valid_prefix": self.valid_prefix,
            "last_winnable": self.last_winnable,
            "version": GRADE_VERSION,
        }


def grade(
    level: Level,
    reply: str,
    budget: Budget,
    *,
    known: Result | None = None,
    strict: bool = False,
    diagnose: bool = True,
) -> Grade:
    """The grade of `reply`, within one `budget`.

    `known` is the level's result, and spares solving it. With `strict`, the reply is read as for a
    reward. Without `diagnose`, no time is spent on `last_winnable`.
    """
    budget = budget.start()
    answer, ruling = _read_and_replay(level, reply, budget, strict)
    steps = _length(answer)
    first = answer.strings[0] if isinstance(answer, Strings) else None
    if ruling.correct:
        replay(level, ruling.moves, first)
    if known is None:
        chain = Chain(ruling.moves, first) if ruling.correct else None
        known = solve_level(level, budget, chain=chain)
    if isinstance(answer, Claim):
        ruling = _judge_claim(answer, known)
    shortest = known.steps if known.verdict is Verdict.SHORTEST else None
    if ruling.correct and steps is not None:
        if known.lower_bound is None or known.lower_bound > steps:
            detail = f"{level.name}: a valid chain contradicts: {known.reason}"
            if known.cause.code == "from-key":
                raise LevelError(Cause("wrong-key", detail=detail), name=level.name)
            raise InternalFault(detail)
        shortest = steps if known.lower_bound == steps else shortest
        ruling = replace(ruling, message=_praise(steps, shortest))
    is_played = isinstance(answer, Strings | RuleNumbers) and ruling.fault is not Fault.WRONG_START
    prefix = tuple(play(level, ruling.moves, first)) if is_played else ()
    winnable = None
    if diagnose and prefix and ruling.correct is False:
        if known.chain is not None:
            moves = ruling.moves if isinstance(answer, RuleNumbers) else None
            winnable = last_winnable(
                level, prefix, moves, lambda rest: solve_level(rest, budget).has_chain
            )
        elif known.verdict is Verdict.UNSOLVABLE:
            ruling = replace(ruling, message=f"{ruling.message}. The level has no solution at all")
    return Grade(
        name=level.name,
        correct=ruling.correct,
        steps=steps,
        shortest=shortest,
        fault=ruling.fault,
        step=ruling.step,
        message=ruling.message,
        answer=answer,
        prefix=prefix,
        moves=ruling.moves,
        last_winnable=winnable,
    )


def _read_and_replay(
    level: Level, reply: str, budget: Budget, strict: bool
) -> tuple[Answer | None, Ruling]:
    reading = budget.start(at_least=_SECONDS_TO_READ)

    def tick() -> None:
        if cause := reading.ended:
            raise OutOfBudget(cause)

    try:
        answer = strict_answer(level, reply) if strict else extract_answer(level, reply, tick)
    except OutOfBudget:
        return None, Ruling(None, "the budget ended before the reply was read")
    if isinstance(answer, Strings):
        return answer, judge_strings(level, answer)
    if isinstance(answer, RuleNumbers):
        return answer, judge_numbers(level, answer, budget)
    return answer, Ruling(False, _NO_LAST_LINE if strict else _NOTHING_FOUND, Fault.NO_ANSWER)


def _length(answer: Answer | None) -> int | None:
    if isinstance(answer, RuleNumbers):
        return len(answer.rules)
    return len(answer.strings) - 1 if isinstance(answer, Strings) and not answer.gap else None


def _praise(steps: int, shortest: int | None) -> str:
    valid = f"a valid chain of {counted(steps, 'move')}"
    if shortest is None:
        return f"{valid}; the shortest was not proved in time"
    if shortest == steps:
        return f"{valid}, and none is shorter"
    return f"{valid}, {steps - shortest:,} more than the shortest"


def _judge_claim(claim: Claim, known: Result) -> Ruling:
    """The shortest length is at least `low` and at most `high`; infinity means no solution."""
    low = float("inf") if known.lower_bound is None else known.lower_bound
    high = float("inf") if known.steps is None else known.steps
    moves = counted(claim.moves, "move")
    least, most, said = {
        Assertion.NO_SOLUTION: (float("inf"), float("inf"), "there is no solution"),
        Assertion.SHORTEST: (claim.moves, claim.moves, f"the shortest chain has {moves}"),
        Assertion.NONE_WITHIN: (claim.moves + 1, float("inf"), f"no chain has at most {moves}"),
    }[claim.assertion]
    if least <= low and high <= most:
        return Ruling(True, f"it is true that {said}: {known.reason}")
    if high < least and known.chain is not None:
        example = format_chain(known.chain)
        cause = f"a chain of {counted(len(known.chain) - 1, 'move')} exists"
        cause += f", {example}" if len(example) <= 200 else ""
        return Ruling(False, f"it is false that {said}: {cause}", Fault.FALSE_CLAIM)
    if low > most:
        cause = "there is no solution, as " if known.lower_bound is None else ""
        return Ruling(False, f"it is false that {said}: {cause}{known.reason}", Fault.FALSE_CLAIM)
    return Ruling(None, f"neither proved nor refuted that {said}: {known.reason}")


def describe(grade: Grade) -> str:
    outcome = {True: "correct", False: f"wrong ({grade.fault})", None: "undecided"}[grade.correct]
    lines = [f"{grade.name}: {outcome}: {grade.message}."]
    if (index := grade.last_winnable) is not None:
        when = f"after move {index}" if index else "the start"
        if index and isinstance(grade.answer, RuleNumbers):
            when += ", with the places that were tried"
        string = shown(grade.prefix[index])
        lines.append(
            f"  The last string from which the goal could be reached is {string} ({when})."
        )
    if grade.correct is False and grade.shortest is not None:
        lines.append(f"  The shortest chain has {counted(grade.shortest, 'move')}.")
    return "\n".join(lines)


def summarize(grades: Sequence[Grade], unreadable: int) -> str:
    """A table of how many answers are correct, and how many have each fault."""
    faults = Counter(grade.fault for grade in grades)
    correct = [grade for grade in grades if grade.correct]
    rows = [
        ("correct", len(correct)),
        ("  shortest", sum(g.steps is not None and g.steps == g.shortest for g in correct)),
        ("wrong", sum(grade.correct is False for grade in grades)),
        *((f"  {fault}", faults[fault]) for fault in Fault if faults[fault]),
        ("undecided", sum(grade.correct is None for grade in grades)),
        *([("unreadable", unreadable)] if unreadable else []),
        ("total", total := len(grades) + unreadable),
    ]
    lines = (f"{label:<16}{count:>8,}{count / max(total, 1):>8.0%}" for label, count in rows)
    return "\n".join([f"{'Summary':<16}{'answers':>8}{'share':>8}", *lines])
