"""The command that grades an answer."""

from typing import Annotated

from typer import Argument, Option

from chainproof.api.evaluating import check_each
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.origin import STANDARD_INPUT
from chainproof.puzzles.formats.sources import read_source
from chainproof.solver.core.budget import Budget
from chainproof.solver.grading.answer_files import pair_up
from chainproof.solver.grading.grade import Grade, describe, summarize
from . import options
from .output import Exit, finish, interruptible, print_each, say

_ANSWER_FILE = (
    'A reply, or - for standard input. For several levels: JSON Lines of {"name", "answer"}, '
    "or a folder with a file for each."
)
_EXIT_OF_OUTCOME = {True: Exit.OK, False: Exit.NO, None: Exit.UNKNOWN}

KeyFile = Annotated[
    str | None, Option("--key", metavar="FILE", help="From generate. It spares solving.")
]
Strict = Annotated[
    bool, Option("--strict", help='Read only the last "Answer:" line, as the reward does.')
]


def check(
    source: options.Source,
    answer_file: Annotated[str, Argument(metavar="ANSWER_FILE", help=_ANSWER_FILE)],
    strict: Strict = False,
    key: KeyFile = None,
    format: options.Format = None,
    timeout: options.Timeout = options.DEFAULT_TIMEOUT,
    jobs: options.Jobs = None,
    max_memory: options.MaxMemory = None,
    as_json: options.AsJson = False,
) -> None:
    """Grade an answer: whether it is right, and where it first goes wrong."""
    if (source, answer_file, key).count(STANDARD_INPUT) > 1:
        raise LevelError(Cause("stdin-twice"))
    levels = list(read_source(source, format))
    pairs = list(pair_up(levels, answer_file))
    grades: list[Grade] = []

    def exit_of(graded: Grade) -> Exit:
        grades.append(graded)
        return _EXIT_OF_OUTCOME[graded.correct]

    with interruptible(budget := Budget(timeout, jobs, max_memory)):
        outcomes = check_each(pairs, budget, strict, key)
        codes = print_each(outcomes, lambda graded: [describe(graded)], exit_of, as_json)
        if len(levels) > 1 and not as_json:
            say(f"\n{summarize(grades, sum(isinstance(pair, LevelError) for pair in pairs))}")
    finish(codes)
