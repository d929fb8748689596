"""Matches tasks with their replies and their key, and marks them all."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, without_errors
from chainproof.puzzles.formats.objects import level_to_object
from chainproof.puzzles.formats.xsb import under_every_name
from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.grading.answer_files import pair_up
from chainproof.solver.jobs.scoring.key import read_key
from chainproof.solver.jobs.scoring.marks import SCORE_VERSION, Marks, Submission, mark
from chainproof.solver.runtime.batch import run_batch
from chainproof.solver.runtime.journal import STAMP_KEY, resume, stamp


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
