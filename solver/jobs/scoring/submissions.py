"""Matches tasks with their replies and their key, and marks them all."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.objects import level_to_object
from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.grading.answer_files import pair_up
from chainproof.solver.jobs.scoring.key import read_key
from chainproof.solver.jobs.scoring.marks import SCORE_VERSION, Marks, Submission, mark
from chainproof.solver.runtime.dispatch import dispatch
from chainproof.solver.runtime.journal import STAMP_KEY, Earlier, resume, stamp


def levels_by_name(entries: Iterable[Level | LevelError]) -> dict[str, Level]:
    """Raises LevelError unless every level can be read and has a name of its own."""
    levels: dict[str, Level] = {}
    for entry in entries:
        if isinstance(entry, LevelError):
            raise entry
        if levels.setdefault(entry.name, entry) is not entry:
            raise LevelError(f"several tasks are named {entry.name}, and answers go by name.")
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
    submissions: Sequence[Submission],
    budget: Budget,
    scheduler: str | None,
    output: Path | None,
    cancel: threading.Event,
) -> Iterator[Marks]:
    """The marks, in order. Those that `output` already holds are not made again."""

    def run(left: Iterable[Submission]) -> Iterator[Marks]:
        rest = list(left)
        share = replace(budget, jobs=1)
        if not scheduler:
            share = budget.shared_by(max(1, min(budget.cores, len(rest))))
        return dispatch(partial(mark, share), rest, budget.cores, scheduler, cancel)

    def stamp_of(submission: Submission) -> str:
        task, has_key = level_to_object(submission.level), submission.known is not None
        return stamp("score", SCORE_VERSION, task, submission.reply, has_key, budget.timeout)

    if output is None:
        yield from run(submissions)
        return
    for marks in resume(output, submissions, stamp_of, run, dict, cancel):
        if isinstance(marks, Earlier):
            yield {key: value for key, value in marks.record.items() if key != STAMP_KEY}
        else:
            yield marks
