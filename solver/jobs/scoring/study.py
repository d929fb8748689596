"""A study: tasks, and the replies of any number of models, each sampled any number of times."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from pathlib import Path
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place, without_errors
from chainproof.puzzles.formats.json_values import Value
from chainproof.puzzles.formats.objects import level_to_object
from chainproof.puzzles.formats.origin import Origin
from chainproof.puzzles.level import Level
from chainproof.puzzles.tokens import compose
from chainproof.solver.core.budget import Budget
from chainproof.solver.grading.answer_files import (
    Reply,
    only_reply,
    replies_to,
    reply_in,
    under_own_names,
)
from chainproof.solver.runtime.batch import run_batch
from chainproof.solver.runtime.journal import STAMP_KEY, resume, stamp
from .key import read_key
from .marks import SCORE_VERSION, Marks, Submission, mark_task

_LINES = "answers"  # What lines that come from no file are called.


@dataclass(frozen=True, slots=True)
class Attempt:
    """What one line of `score` is about."""

    submission: Submission
    reply: Reply | None  # None if it is missing, doubled or unreadable.
    labels: dict[str, Any]  # Its `model` and `sample`, if the study has any.


@dataclass(frozen=True, slots=True)
class Study:
    attempts: list[Attempt]  # Task by task.
    errors: list[LevelError]  # All that is wrong with the files.


def levels_by_name(entries: Iterable[Level | LevelError]) -> dict[str, Level]:
    """Raises LevelError unless every level can be read and has a name of its own."""
    levels: dict[str, Level] = {}
    for level in without_errors(entries):
        if compose(level.name) in levels:
            raise LevelError(Cause("repeated-name", name=level.name))
        levels[compose(level.name)] = level
    return {level.name: level for level in levels.values()}


def read_study(
    tasks: Sequence[Level | LevelError],
    answers: Sequence[str | Mapping[str, Any]],
    key: str | os.PathLike[str] | None,
    strict: bool,
) -> Study:
    """`answers` are files or folders, or the lines themselves.

    A task whose answer cannot be told counts as unanswered: dropping it would raise the accuracy.
    """
    levels = levels_by_name(task for task in tasks if isinstance(task, Level))
    errors = [task for task in tasks if isinstance(task, LevelError)]
    sources = _read_sources(tasks, answers)
    replies = [reply for entries in sources.values() for reply in _replies(entries)]
    is_labelled = len(sources) > 1 or any(r.model or r.sample is not None for r in replies)
    given: dict[str, dict[str, dict[object, list[Reply]]]] = {}  # By model, task and sample.
    for source, entries in sources.items():
        errors += (entry for entry in entries if isinstance(entry, LevelError))
        for reply in _replies(entries):
            samples = given.setdefault(reply.model or source, {}).setdefault(reply.name, {})
            samples.setdefault(reply.sample, []).append(reply)
        if not _replies(entries):
            given.setdefault(source, {})
    known = read_key(os.fspath(key), levels) if key else {}
    attempts = []
    for name, level in levels.items():
        for model, by_task in given.items():
            for sample, same in by_task.get(name, {None: []}).items():
                only = only_reply(same) if same else None
                if isinstance(only, LevelError):
                    errors.append(only)
                    only = None
                submission = Submission(level, only.text if only else "", known.get(name), strict)
                labels = {"model": model, "sample": sample} if is_labelled else {}
                attempts.append(Attempt(submission, only, labels))
    return Study(attempts, errors)


def _replies(entries: Iterable[Reply | LevelError]) -> list[Reply]:
    return [entry for entry in entries if isinstance(entry, Reply)]


def _read_sources(
    tasks: Sequence[Level | LevelError], answers: Sequence[str | Mapping[str, Any]]
) -> dict[str, list[Reply | LevelError]]:
    """What each source holds, under the name that stands for the model where a line names none."""
    files = [file for file in answers if isinstance(file, str)]
    stems = [Origin.of_source(os.path.normpath(file)).stem for file in files]
    sources: dict[str, list[Reply | LevelError]] = {}
    for file, stem in zip(files, stems, strict=True):
        entries = sources.setdefault(stem if stems.count(stem) == 1 else file, [])
        try:
            entries += replies_to(tasks, file)
        except LevelError as error:
            entries.append(error)
    if len(files) < len(answers) or not files:
        lines = (line for line in answers if not isinstance(line, str))
        values = (Value(line, Place(_LINES, number)) for number, line in enumerate(lines, 1))
        sources.setdefault(_LINES, []).extend(under_own_names(tasks, map(reply_in, values)))
    return sources


def mark_all(
    study: Study, budget: Budget, scheduler: str | None, output: Path | None
) -> Iterator[Marks]:
    """The marks, in order. Those that `output` already holds are not made again."""

    def run(rest: Iterable[Attempt]) -> Iterator[Marks]:
        tasks = (list(task) for _, task in groupby(rest, lambda a: a.submission.level.name))
        marked = run_batch(_mark_attempts, tasks, budget, processes=True, scheduler=scheduler)
        return chain.from_iterable(without_errors(marked))

    def stamp_of(attempt: Attempt, name: str | None) -> str:
        submission = attempt.submission
        reply = (attempt.reply and attempt.reply.line) or submission.reply
        rest = [reply, submission.known is not None, float(budget.timeout)]
        rest += ["strict"] * submission.strict
        task = level_to_object(submission.level) | {"name": name or submission.level.name}
        return stamp("score", SCORE_VERSION, task, *rest)

    if output is None:
        yield from run(study.attempts)
        return
    stored = resume(
        output,
        study.attempts,
        stamp_of,
        run,
        lambda marks, _: marks,
        budget,
        level_of=lambda attempt: attempt.submission.level,
    )
    for (marks, _), attempt in zip(stored, study.attempts, strict=False):
        yield _labelled({key: marks[key] for key in marks if key != STAMP_KEY}, attempt)


def _mark_attempts(attempts: list[Attempt], budget: Budget) -> list[Marks]:
    marked = mark_task([attempt.submission for attempt in attempts], budget)
    return list(map(_labelled, marked, attempts))


def _labelled(marks: Marks, attempt: Attempt) -> Marks:
    return marks | attempt.labels | {"missing": attempt.reply is None}
