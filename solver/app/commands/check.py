"""`chainproof check`"""

from typing import Annotated

import typer

from chainproof.commands import options
from chainproof.commands.output import Exit, finish, interruptible, print_error, print_json, say
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.sources import STANDARD_INPUT, read_source
from chainproof.solver.core.budget import Budget

_ANSWER_FILE = (
    'A reply, or - for standard input. For several levels: JSON Lines of {"name", "answer"}, '
    "or a folder with a file for each."
)
_EXIT_OF_OUTCOME = {True: Exit.OK, False: Exit.NO, None: Exit.UNKNOWN}


def command(
    source: options.Source,
    answer_file: Annotated[str, typer.Argument(metavar="ANSWER_FILE", help=_ANSWER_FILE)],
    format: options.Format = None,
    timeout: options.Timeout = options.DEFAULT_TIMEOUT,
    jobs: options.Jobs = None,
    max_memory: options.MaxMemory = None,
    as_json: options.AsJson = False,
) -> None:
    """Grade an answer: whether it is right, and where it first goes wrong."""
    from chainproof.solver.grading.answer_files import pair_up
    from chainproof.solver.grading.grade import grade_all
    from chainproof.solver.grading.grade_report import describe, summarize

    if source == answer_file == STANDARD_INPUT:
        raise LevelError("the levels and the answers cannot both come from standard input.")
    levels = list(read_source(source, format))
    pairs = list(pair_up(levels, answer_file))
    grades = []
    unreadable = 0
    with interruptible() as cancel:
        for outcome in grade_all(pairs, Budget(timeout, None, jobs, max_memory), cancel):
            if isinstance(outcome, LevelError):
                print_error(outcome, as_json)
                unreadable += 1
                continue
            grades.append(outcome)
            if as_json:
                print_json(outcome.to_json())
            else:
                say(describe(outcome))
        if len(levels) > 1 and not as_json:
            say(f"\n{summarize(grades, unreadable)}")
    finish([Exit.BAD_INPUT] if unreadable else (_EXIT_OF_OUTCOME[g.correct] for g in grades))
