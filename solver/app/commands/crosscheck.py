"""`chainproof crosscheck`: do independent solvers agree?"""

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from chainproof.commands import options
from chainproof.commands.long_runs import with_progress
from chainproof.commands.output import (
    Exit,
    complain,
    finish,
    interruptible,
    print_error,
    print_json,
    say,
)
from chainproof.puzzles.errors import LevelError, Place
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.technique import Engine
from chainproof.solver.jobs.crosscheck.witnesses import Status

if TYPE_CHECKING:
    from chainproof.solver.jobs.crosscheck.compare import Comparison

_INDEPENDENT = (Engine.SAT, Engine.SMT, Engine.SEARCH)
_EXITS = {Status.DISAGREE: Exit.FAULT, Status.UNANSWERED: Exit.UNKNOWN}


def command(
    sources: options.OptionalSources = None,
    against: Annotated[
        str | None,
        typer.Option(metavar="COMMAND", help="Your solver. {} becomes a file with the level."),
    ] = None,
    against_format: Annotated[
        str, typer.Option(metavar="FORMAT", help="The format that your solver reads.")
    ] = "jsonl",
    fuzz: Annotated[int, typer.Option(min=0, metavar="N", help="Check N random levels.")] = 0,
    seed: Annotated[int, typer.Option(help="The same seed gives the same random levels.")] = 0,
    engines: Annotated[
        list[Engine] | None,
        typer.Option(
            "--engine", help="A witness; repeat it. Default: sat, smt, search; auto too in --fuzz."
        ),
    ] = None,
    save: Annotated[
        Path, typer.Option(metavar="DIR", help="Where shrunk disagreements are saved.")
    ] = Path("disagreements"),
    timeout: Annotated[
        float | None,
        typer.Option(min=0, help="Wall seconds for each level. Default: 60; 5 in --fuzz."),
    ] = None,
    max_steps: options.MaxSteps = None,
    jobs: options.Jobs = None,
    max_memory: options.MaxMemory = None,
    format: options.Format = None,
    as_json: options.AsJson = False,
) -> None:
    """Compare SAT, SMT, search and your own solver. Exit 0 if they agree, 1 if not."""
    from chainproof.solver.jobs.crosscheck import fuzz as fuzzing
    from chainproof.solver.jobs.crosscheck.compare import crosscheck_all
    from chainproof.solver.jobs.crosscheck.outside import OutsideSolver
    from chainproof.solver.jobs.crosscheck.witnesses import Panel

    if bool(sources) == bool(fuzz):
        raise LevelError("give either a SOURCE or --fuzz N.", Place("crosscheck"))
    if timeout is None:
        timeout = fuzzing.TIMEOUT if fuzz else options.DEFAULT_TIMEOUT
    if fuzz and max_steps is None:
        max_steps = fuzzing.MAX_STEPS
    try:
        budget = Budget(timeout, max_steps, jobs, max_memory)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from error
    witnesses = set(engines or (Engine if fuzz else _INDEPENDENT))
    outsiders = {} if against is None else {"yours": OutsideSolver.parse(against, against_format)}
    if len(witnesses) + len(outsiders) < 2:
        raise LevelError("one witness is too few. Add an --engine or --against.", Place("--engine"))
    levels = chain(options.read_sources(sources or (), format), fuzzing.random_levels(fuzz, seed))
    with interruptible() as cancel:
        comparisons = crosscheck_all(levels, Panel(witnesses, budget, outsiders, cancel), save)
        if fuzz:
            comparisons = with_progress(comparisons, "Fuzzing", fuzz)
        codes = _print(comparisons, as_json, only_trouble=bool(fuzz))
    finish(codes)


def _print(
    comparisons: Iterable["Comparison | LevelError"], as_json: bool, only_trouble: bool
) -> set[Exit]:
    from chainproof.solver.jobs.crosscheck.compare import describe, summarize

    codes, statuses = set[Exit](), Counter[Status]()
    for comparison in comparisons:
        if isinstance(comparison, LevelError):
            print_error(comparison, as_json)
            codes.add(Exit.BAD_INPUT)
            continue
        statuses[comparison.status] += 1
        codes.add(_EXITS.get(comparison.status, Exit.OK))
        if as_json:
            print_json(comparison.to_json())
        elif comparison.status in _EXITS or not only_trouble:
            say("\n".join(describe(comparison)))
        if comparison.shrunk and comparison.shrunk.save_error:
            complain(comparison.shrunk.save_error)
    if not as_json and (only_trouble or statuses.total() > 1):
        say(summarize(statuses))
    return codes
