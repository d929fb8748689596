"""The command that grades an answer."""

from typing import Annotated

from typer import Argument

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.origin import STANDARD_INPUT
from chainproof.puzzles.formats.sources import read_source
from chainproof.solver.core.budget import Budget
from chainproof.solver.grading.answer_files import pair_up
from chainproof.solver.grading.grade import Grade, describe, grade, summarize
from chainproof.solver.runtime.batch import run_batch
from . import options
from .output import Exit, finish, interruptible, print_each, say

_ANSWER_FILE = (
    'A reply, or - for standard input. For several levels: JSON Lines of {"name", "answer"}, '
    "or a folder with a file for each."
)
_EXIT_OF_OUTCOME = {True: Exit.OK, False: Exit.NO, None: Exit.UNKNOWN}


def check(
    source: options.Source,
    answer_file: Annotated[str, Argument(metavar="ANSWER_FILE", help=_ANSWER_FILE)],
    format: options.Format = None,
    timeout: options.Timeout = options.DEFAULT_TIMEOUT,
    jobs: options.Jobs = None,
    max_memory: options.MaxMemory = None,
    as_json: options.AsJson = False,
) -> None:
    """Grade an answer: whether it is right, and where it first goes wrong."""
    if source == answer_file == STANDARD_INPUT:
        raise LevelError(Cause("stdin-twice"))
    levels = list(read_source(source, format))
    pairs = list(pair_up(levels, answer_file))
    grades: list[Grade] = []

    def exit_of(graded: Grade) -> Exit:
        grades.append(graded)
        return _EXIT_OF_OUTCOME[graded.correct]

    with interruptible(budget := Budget(timeout, jobs, max_memory)):
        outcomes = run_batch(lambda pair, budget: grade(pair[0], pair[1], budget), pairs, budget)
        codes = print_each(outcomes, lambda graded: [describe(graded)], exit_of, as_json)
        if len(levels) > 1 and not as_json:
            say(f"\n{summarize(grades, sum(isinstance(pair, LevelError) for pair in pairs))}")
    finish(codes)
