"""The commands that check other people's answers and solvers."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.formats.origin import STANDARD_INPUT
from chainproof.puzzles.formats.sources import read_source, read_sources
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.technique import Engine
from chainproof.solver.grading.answer_files import pair_up
from chainproof.solver.grading.grade import Grade, describe, grade, summarize
from chainproof.solver.jobs.crosscheck import compare
from chainproof.solver.jobs.crosscheck import fuzz as fuzzing
from chainproof.solver.jobs.crosscheck.witnesses import Panel, Status
from chainproof.solver.portfolio.lineup import TECHNIQUES
from chainproof.solver.runtime.batch import run_batch
from . import options
from .output import Exit, complain, finish, interruptible, print_each, say
from .terminal import ProgressBar

_ANSWER_FILE = (
    'A reply, or - for standard input. For several levels: JSON Lines of {"name", "answer"}, '
    "or a folder with a file for each."
)
_EXIT_OF_OUTCOME = {True: Exit.OK, False: Exit.NO, None: Exit.UNKNOWN}
_INDEPENDENT = (Engine.SAT, Engine.SMT, Engine.SEARCH)
_EXIT_OF_STATUS = {Status.DISAGREE: Exit.FAULT, Status.UNANSWERED: Exit.UNKNOWN}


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


def crosscheck(
    sources: options.OptionalSources = None,
    against: Annotated[
        str | None, Option(metavar="COMMAND", help="Your solver. {} becomes a file with the level.")
    ] = None,
    against_format: Annotated[
        str, Option(metavar="FORMAT", help="The format that your solver reads.")
    ] = "jsonl",
    fuzz: Annotated[int, Option(min=0, metavar="N", help="Check N random levels.")] = 0,
    seed: Annotated[int, Option(help="The same seed gives the same random levels.")] = 0,
    engines: Annotated[
        list[Engine] | None,
        Option("--engine", help="A witness; repeat it. Default: sat, smt, search; all in --fuzz."),
    ] = None,
    save: Annotated[
        Path, Option(metavar="DIR", help="Where shrunk disagreements are saved.")
    ] = Path("disagreements"),
    timeout: Annotated[
        float | None,
        Option(
            min=0,
            callback=options.a_number,
            help="Wall seconds for each level. Default: 60; 5 in --fuzz.",
        ),
    ] = None,
    max_steps: options.MaxSteps = None,
    jobs: options.Jobs = None,
    max_memory: options.MaxMemory = None,
    format: options.Format = None,
    as_json: options.AsJson = False,
) -> None:
    """Compare SAT, SMT, search and your own solver. Exit 0 if they agree, 1 if not."""
    from chainproof.solver.jobs.crosscheck.outside import OutsideSolver

    if bool(sources) == bool(fuzz):
        raise LevelError(Cause("source-or-fuzz"), Place("crosscheck"))
    if timeout is None:
        timeout = fuzzing.TIMEOUT if fuzz else options.DEFAULT_TIMEOUT
    if fuzz and max_steps is None:
        max_steps = fuzzing.MAX_STEPS
    outsiders = {} if against is None else {"yours": OutsideSolver.parse(against, against_format)}
    panel = Panel(set(engines or _INDEPENDENT), max_steps, outsiders)
    if fuzz and not engines:
        panel = Panel((*_INDEPENDENT, Engine.AUTO), max_steps, outsiders, alone=TECHNIQUES)
    if len(panel.engines) + len(outsiders) < 2:
        raise LevelError(Cause("one-witness"), Place("--engine"))
    statuses: Counter[Status] = Counter()

    def lines(comparison: compare.Comparison) -> Iterable[str]:
        is_shown = not fuzz or comparison.status in _EXIT_OF_STATUS
        return compare.describe(comparison) if is_shown else ()

    def exit_of(comparison: compare.Comparison) -> Exit:
        statuses[comparison.status] += 1
        if comparison.shrunk and comparison.shrunk.save_error:
            complain(comparison.shrunk.save_error)
        return _EXIT_OF_STATUS.get(comparison.status, Exit.OK)

    levels = read_sources(sources, format) if sources else fuzzing.random_levels(fuzz, seed)
    with interruptible(budget := Budget(timeout, jobs, max_memory)):
        comparisons = compare.crosscheck_all(levels, panel, budget, save)
        if fuzz:
            comparisons = ProgressBar("fuzzing", lambda: fuzz).over(comparisons)
        codes = print_each(comparisons, lines, exit_of, as_json)
        if not as_json and (fuzz or statuses.total() > 1):
            say(compare.summarize(statuses))
    finish(codes)
