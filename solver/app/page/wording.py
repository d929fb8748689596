"""What the page is told, as [English, Japanese]: its language may change while this is on show."""

from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.level import Level
from chainproof.puzzles.notation import format_chain
from chainproof.puzzles.tokens import excerpt
from chainproof.solver.grading.answers import Strings
from chainproof.solver.grading.judge import Fault, judge_strings
from .japanese import in_japanese

Words = tuple[str, str]


def words_of(cause: Cause) -> Words:
    english, japanese = str(cause), in_japanese(cause)
    # A sentence that begins with a value, such as a name, must keep that value's case.
    if not any(english.startswith(each) for each in cause.values.values() if _is_text(each)):
        english = english[:1].upper() + english[1:]
    return (
        english if english.endswith((".", "?")) else f"{english}.",
        japanese if japanese.endswith(("。", "？", ".")) else f"{japanese}。",
    )


def _is_text(value: object) -> bool:
    return isinstance(value, str) and not isinstance(value, Cause) and bool(value)


def words_at(where: Words, cause: Cause) -> Words:
    english, japanese = words_of(cause)
    return f"{where[0]}: {english}", f"{where[1]}：{japanese}"


def describe_error(error: LevelError) -> dict[str, Any]:
    where = str(error.place) or error.name
    words = words_at((where, where), error.cause) if where else words_of(error.cause)
    return error.to_json() | {"words": words}


def describe_problem(problem: LevelError) -> dict[str, Any]:
    """An error or a warning whose line counts within the level's own text."""
    line, cause = problem.place.line, problem.cause
    words = words_at((f"Line {line}", f"{line} 行目"), cause) if line else words_of(cause)
    return {"line": line, "words": words}


def fault_of_answer(level: Level) -> Cause | None:
    """What is wrong with the level's intended answer, if it has one."""
    if not level.answer or (ruling := judge_strings(level, Strings(level.answer))).correct:
        return None
    made = len(ruling.moves)
    at = level.answer[made : made + (2 if ruling.step else 1)]
    return Cause(
        "answer-breaks",
        name=level.name,
        fault=str(ruling.fault or Fault.ILLEGAL_MOVE),
        at=excerpt(format_chain(at)),
    )
