"""Tasks for models, and the grading of their replies.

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

if TYPE_CHECKING:
    from chainproof.solver.grading.grade import Grade
    from chainproof.solver.jobs.generation.request import Request
    from chainproof.solver.jobs.scoring.study import Study

_File = str | os.PathLike[str]
_Numbers = int | str | range | tuple[int, int]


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
    key: _File | None = None,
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
    key: _File | None = None,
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
    levels: Iterable[Level] | _File,
    answers: Iterable[Mapping[str, Any] | _File] | Mapping[str, str] | _File,
    *,
    key: _File | None = None,
    strict: bool = False,
    csv: _File | None = None,
    plot: _File | None = None,
    output: _File | None = None,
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
    tasks, lines = _listed(levels), _listed(answers)
    reports = [_path(file) for file in (csv, plot, output)]
    with reading_as(encoding), guarding(_files([*tasks, *lines, key]), reports[:2], reports[2:]):
        study = read_study(list(_levels_of(tasks, format)), lines, key, strict)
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


def generate(
    *,
    steps: _Numbers,
    count: int = 1,
    seed: int = 0,
    family: Literal["blockll", "chaining", "corridor"] = "blockll",
    letters: str | None = None,
    rules: _Numbers | None = None,
    distractors: int | None = None,
    limits: float | None = None,
    reversal: float | None = None,
    swaps: float | None = None,
    unique: bool = False,
    unsolvable: float = 0.0,
    require: str | Iterable[str] = (),
    choices: float | None = None,
    goal_length: _Numbers | None = None,
    max_length: int | None = None,
    exclude: Iterable[Level | _File] | _File = (),
    encoding: str | None = None,
    key: _File | None = None,
    output: _File | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Iterator[Level]:
    """Fresh levels of proved depth, one by one: those that the command gives for these options.

    `steps`, `rules` and `goal_length` are a number, `"3..12"`, `(3, 12)` or `range(3, 13)`. A
    senseless request raises LevelError at once.
    """
    from chainproof.puzzles.formats.objects import level_from_object
    from chainproof.solver.jobs.generation.request import Family, Request, Span, Wishes
    from chainproof.solver.runtime.overwriting import guarding

    sizes, goals = (None if span is None else Span.of(span) for span in (rules, goal_length))
    wishes = Wishes.of(require, choices, goals, max_length)
    shape = letters, sizes, distractors, limits, reversal, swaps, unique, unsolvable
    request = Request(Span.of(steps), count, seed, Family(family), *shape, wishes)
    files, excluded = (_path(output), _path(key)), _listed(exclude)
    with reading_as(encoding), guarding(_files(excluded), files[1:], files[:1]):
        tasks = generate_each(request, excluded, Budget(jobs=jobs), scheduler, *files)
    return (level_from_object(task) for task in tasks)


def generate_each(
    request: Request,
    exclude: Sequence[Level | str],
    budget: Budget,
    scheduler: str | None,
    output: Path | None,
    key: Path | None,
) -> Iterator[dict[str, Any]]:
    from chainproof.solver.jobs.generation.generate import generate_set, make_slots
    from chainproof.solver.jobs.generation.likeness import fingerprint

    excluded = without_errors(_levels_of(exclude))
    taken = {fingerprint(level) for level in excluded if not level.has_patterns}  # None has any.
    slots = make_slots(request, taken, wants_key=key is not None)
    return generate_set(slots, taken, budget, scheduler, output, key)


def _require_types(function: str, level: object, reply: object = "") -> None:
    if not isinstance(level, Level):
        raise TypeError(f"{function}() takes a Level: get one from parse() or load()")
    if not isinstance(reply, str):
        raise TypeError(f"{function}() takes the reply as a string, not a {type(reply).__name__}")


def _listed(given: Any) -> list[Any]:
    """One file or level stands for a list of it. Paths become strings."""
    items = [given] if isinstance(given, str | os.PathLike | Level) else given
    return [os.fspath(item) if isinstance(item, os.PathLike) else item for item in items]


def _files(items: Iterable[object]) -> list[str]:
    return [item for item in _listed(items) if isinstance(item, str)]


def _path(file: _File | None) -> Path | None:
    return None if file is None else Path(file)


def _levels_of(items: Iterable[Any], format: str | None = None) -> Iterator[Level | LevelError]:
    from chainproof.puzzles.formats.sources import read_source

    for item in items:
        if not isinstance(item, Level | str):
            raise TypeError(f"a Level or a file of levels is needed, not a {type(item).__name__}")
        yield from [item] if isinstance(item, Level) else read_source(item, format)
