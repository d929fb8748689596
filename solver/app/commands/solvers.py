"""The commands for people who write solvers."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.escaping import to_json
from chainproof.puzzles.formats.origin import STANDARD_INPUT
from chainproof.puzzles.formats.sources import one_level, read_sources, split_source
from chainproof.puzzles.level import Level
from chainproof.puzzles.notation import format_chain
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.technique import Engine
from chainproof.solver.jobs import formulas
from chainproof.solver.jobs.crosscheck import compare
from chainproof.solver.jobs.crosscheck import fuzz as fuzzing
from chainproof.solver.jobs.crosscheck.witnesses import Panel, Status
from chainproof.solver.jobs.formulas import FormulaFormat
from chainproof.solver.portfolio.lineup import TECHNIQUES
from . import options
from .output import Exit, complain, finish, interruptible, print_each, print_error, say
from .terminal import ProgressBar

_INDEPENDENT = (Engine.SAT, Engine.SMT, Engine.SEARCH)
_EXIT_OF_STATUS = {Status.DISAGREE: Exit.FAULT, Status.UNANSWERED: Exit.UNKNOWN}


def crosscheck(
    sources: options.OptionalSources = None,
    against: Annotated[
        list[str] | None,
        Option(metavar="COMMAND", help="Your solver; repeat it. {} becomes a file with the level."),
    ] = None,
    against_format: Annotated[
        list[str] | None,
        Option(
            metavar="FORMAT",
            help="What your solvers read: one for all, or one for each. Default: jsonl.",
        ),
    ] = None,
    fuzz: Annotated[int, Option(min=0, metavar="N", help="Check N random levels.")] = 0,
    seed: Annotated[int, Option(help="The same seed gives the same random levels.")] = 0,
    patterns: Annotated[
        bool, Option("--patterns", help="Give the random levels patterns as starts and goals.")
    ] = False,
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
    from chainproof.solver.jobs.crosscheck.outside import named_solvers

    if bool(sources) == bool(fuzz):
        raise LevelError(Cause("source-or-fuzz"), Place("crosscheck"))
    if patterns and not fuzz:
        raise BadParameter("it shapes the levels of --fuzz.", param_hint="--patterns")
    if timeout is None:
        timeout = fuzzing.TIMEOUT if fuzz else options.DEFAULT_TIMEOUT
    if fuzz and max_steps is None:
        max_steps = fuzzing.MAX_STEPS
    outsiders = named_solvers(against or [], against_format or ["jsonl"])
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

    levels = (
        read_sources(sources, format) if sources else fuzzing.random_levels(fuzz, seed, patterns)
    )
    with interruptible(budget := Budget(timeout, jobs, max_memory)):
        comparisons = compare.crosscheck_all(levels, panel, budget, save)
        if fuzz:
            comparisons = ProgressBar("fuzzing", lambda: fuzz).over(comparisons)
        codes = print_each(comparisons, lines, exit_of, as_json)
        if not as_json and (fuzz or statuses.total() > 1):
            say(compare.summarize(statuses))
    finish(codes)


def encode(
    source: options.Source,
    steps: Annotated[int, Option("--steps", min=0, metavar="K", help="The most moves.")],
    format: Annotated[
        FormulaFormat, Option("--format", help="CNF, or SMT-LIB with bit-vectors.")
    ] = FormulaFormat.DIMACS,
    output: Annotated[
        Path | None, Option("--output", metavar="FILE", help="Default: standard output.")
    ] = None,
    model: Annotated[
        str | None,
        Option(metavar="FILE", help="Print the chain in a solver's model of it; - for a pipe."),
    ] = None,
    name: options.LevelName = None,
    max_memory: options.MaxMemory = None,
    as_json: Annotated[bool, Option("--json", help="With --model, print a JSON object.")] = False,
) -> None:
    """Write the formula for "a chain of at most K moves", or read another solver's model of it."""
    if model == split_source(source)[0] == STANDARD_INPUT:
        raise LevelError(Cause("stdin-twice"))
    if as_json and model is None:
        raise BadParameter("it prints the chain of a --model.", param_hint="--json")
    level, memory = one_level(source, name=name), Budget(max_memory=max_memory).memory
    if model is None:
        lines = formulas.formula_lines(level, steps, format, memory)
    else:
        lines = _model_lines(level, steps, model, memory, as_json)
    if output is None:
        sys.stdout.writelines(line + "\n" for line in lines)
        return
    with output.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(line + "\n" for line in lines)


def _model_lines(
    level: Level, steps: int, source: str, memory: int, as_json: bool
) -> Iterator[str]:
    try:
        found = formulas.read_model(level, steps, source, memory)
    except LevelError as error:
        print_error(error.spoiling(level.name), as_json)
        finish([Exit.NO if isinstance(error, formulas.WrongModel) else Exit.BAD_INPUT])
    return iter([to_json(found.to_json()) if as_json else format_chain(found.chain)])
