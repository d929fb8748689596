"""Prompts for models, and the grading of their replies.

A function whose name ends in `_each` is for the commands and servers: it gives results as they
come, under a budget that its caller can cancel.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from chainproof.puzzles.errors import LevelError, without_errors
from chainproof.puzzles.formats.decoding import reading_as
from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.grading import rewards
from .arguments import File, files_among, levels_of, listed, optional_path

if TYPE_CHECKING:
    from chainproof.solver.grading.grade import Grade
    from chainproof.solver.jobs.scoring.study import Study


class Scores(NamedTuple):
    """What `score --json` prints: a line for each reply, and the `summary` of its last line."""

    lines: list[dict[str, Any]]
    summary: dict[str, Any]


def reward(level: Level, reply: str, *, solvable: bool = True, shaped: bool = False) -> float:
    """1.0 if the last answer outside the reasoning is right, and otherwise 0.0.

    `Answer: no solution` is right only with `solvable=False`. With `shaped`, a longer chain earns
    from 0.5 to under 1, and a wrong one under 0.5, by how much nearer to the goal it came.
    """
    _require_types("reward", level, reply)
    if solvable not in (True, False):  # None would pay for giving up, and "unsolvable" never.
        raise TypeError("solvable must be True or False")
    return rewards.reward(level, reply, solvable, shaped)


def check(
    level: Level,
    reply: str,
    *,
    strict: bool = False,
    key: File | None = None,
    timeout: float = 60,
    jobs: int | None = None,
    max_memory: int | None = None,
) -> Grade:
    """Whether `reply` is right, where it first goes wrong, and how short it could be."""
    _require_types("check", level, reply)
    budget = Budget(timeout, jobs, max_memory)
    (graded,) = without_errors(check_each([(level, reply)], budget, strict, key))
    return graded


def check_each(
    pairs: Sequence[tuple[Level, str] | LevelError],
    budget: Budget,
    strict: bool = False,
    key: File | None = None,
) -> Iterator[Grade | LevelError]:
    from chainproof.solver.grading.grade import grade
    from chainproof.solver.jobs.scoring.key import read_key
    from chainproof.solver.runtime.batch import run_batch

    levels = {pair[0].name: pair[0] for pair in pairs if not isinstance(pair, LevelError)}
    known = read_key(os.fspath(key), levels) if key else {}

    def job(pair: tuple[Level, str], budget: Budget) -> Grade | LevelError:
        try:
            return grade(*pair, budget, known=known.get(pair[0].name), strict=strict)
        except LevelError as error:
            return error

    return run_batch(job, pairs, budget, at_hand=True)


def prompt(
    level: Level,
    *,
    language: Literal["en", "ja"] = "en",
    answer_format: Literal["line", "tags", "boxed"] = "line",
) -> str:
    """The task for a language model, with worked examples. It asks for what `reward` reads."""
    from chainproof.solver.jobs.scoring.prompt_texts import AnswerFormat, Language
    from chainproof.solver.jobs.scoring.prompts import write_prompt

    _require_types("prompt", level)
    return write_prompt(level, Language(language), AnswerFormat(answer_format))


def score(
    levels: Iterable[Level] | File,
    answers: Iterable[Mapping[str, Any] | File] | Mapping[str, str] | File,
    *,
    key: File | None = None,
    strict: bool = False,
    csv: File | None = None,
    plot: File | None = None,
    output: File | None = None,
    format: str | None = None,
    encoding: str | None = None,
    timeout: float = 60,
    jobs: int | None = None,
    max_memory: int | None = None,
    scheduler: str | None = None,
) -> Scores:
    """The marks of every reply, and their summary. Raises LevelError for any bad line.

    `answers` are lines like `{"name": …, "answer": …, "model": …, "sample": …}`, or files of them,
    or a mapping from each level's name to its reply.
    """
    from chainproof.solver.jobs.scoring.study import read_study
    from chainproof.solver.runtime.overwriting import guarding

    if isinstance(answers, Mapping):
        answers = [{"name": name, "answer": reply} for name, reply in answers.items()]
    tasks, lines = listed(levels), listed(answers)
    reports = [optional_path(file) for file in (csv, plot, output)]
    with (
        reading_as(encoding),
        guarding(files_among([*tasks, *lines, key]), reports[:2], reports[2:]),
    ):
        study = read_study(list(levels_of(tasks, format)), lines, key, strict)
    if study.errors:
        raise study.errors[0]
    *marks, last = score_each(study, Budget(timeout, jobs, max_memory), scheduler, *reports)
    return Scores(marks, last["summary"])


def score_each(
    study: Study,
    budget: Budget,
    scheduler: str | None,
    csv: Path | None,
    plot: Path | None,
    output: Path | None,
) -> Iterator[dict[str, Any]]:
    """Each reply's marks, and last the `summary`."""
    from chainproof.solver.jobs.scoring import presentation
    from chainproof.solver.jobs.scoring.marks import SCORE_VERSION
    from chainproof.solver.jobs.scoring.study import mark_all
    from chainproof.solver.jobs.scoring.summary import summarise

    if plot:
        presentation.require_plot(plot)
    lines = []
    for marks in mark_all(study, budget, scheduler, output):
        lines.append(marks)
        yield marks
    summary = summarise(lines, len(study.errors), len(study.attempts) - len(lines))
    yield {"summary": summary, "version": SCORE_VERSION}
    if csv and not budget.cancelled:
        presentation.write_csv(summary, csv)
    if plot and not budget.cancelled:
        presentation.write_plot(summary, plot)


def marker(
    levels: Mapping[str, Level], key: str | None, strict: bool, budget: Budget
) -> Callable[[str, str], dict[str, Any]]:
    """For replies that come one by one: gives the line of `score` for a task's name and a reply."""
    from chainproof.solver.jobs.scoring.key import read_key
    from chainproof.solver.jobs.scoring.marks import Submission, mark_task

    known = read_key(key, levels) if key else {}

    def mark(name: str, reply: str) -> dict[str, Any]:
        return mark_task([Submission(levels[name], reply, known.get(name), strict)], budget)[0]

    return mark


def _require_types(function: str, level: object, reply: object = "") -> None:
    if not isinstance(level, Level):
        raise TypeError(f"{function}() takes a Level: get one from parse() or load()")
    if not isinstance(reply, str):
        raise TypeError(f"{function}() takes the reply as a string, not a {type(reply).__name__}")
