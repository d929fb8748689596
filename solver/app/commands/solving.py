"""`chainproof solve`."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

from typer import Option

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.origin import STANDARD_INPUT
from chainproof.puzzles.formats.sources import ignore, read_sources
from chainproof.puzzles.level import Level, Match
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.technique import Engine
from chainproof.solver.jobs.solve_sets import Order, solve_set
from . import options
from .output import finish, interruptible
from .solve_report import Printer, progress_text
from .terminal import ProgressBar


def solve(
    sources: options.OptionalSources = None,
    rules: Annotated[str | None, Option(help="Instead of a source: 'ab->a, a->b'.")] = None,
    start: Annotated[str | None, Option(help="The start, with --rules.")] = None,
    goal: Annotated[str | None, Option(help="The goal, with --rules.")] = None,
    start_pattern: Annotated[str | None, Option(help="In place of --start: 'N*TN*'.")] = None,
    goal_pattern: Annotated[str | None, Option(help="In place of --goal: '.*bb.*'.")] = None,
    match: Annotated[Match | None, Option(help="With --rules. Default: any.")] = None,
    engine: Annotated[Engine, Option(help="Which techniques to use.")] = Engine.AUTO,
    without: Annotated[
        list[str] | None, Option(metavar="NAME", help="Leave a technique out. May be repeated.")
    ] = None,
    max_steps: options.MaxSteps = None,
    timeout: options.Timeout = options.DEFAULT_TIMEOUT,
    jobs: options.Jobs = None,
    max_memory: options.MaxMemory = None,
    certificate: Annotated[
        Path | None, Option(metavar="DIR", help="Write each verdict's proof here.")
    ] = None,
    all_chains: Annotated[
        bool, Option("--all", help="Count the shortest solutions, and list up to 1,000.")
    ] = False,
    svg: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the chain, or the automaton.")
    ] = None,
    stats: Annotated[bool, Option("--stats", help="Say what each technique did.")] = False,
    format: options.Format = None,
    output: options.OutputFile = None,
    scheduler: options.Scheduler = None,
    as_json: options.AsJson = False,
) -> None:
    """Find a shortest chain, or prove that there is none."""
    parts = rules, start, goal, match, start_pattern, goal_pattern
    if sources and any(part is not None for part in parts):
        raise LevelError(Cause("source-and-rules"))
    typed = [] if sources else [options.typed_level(*parts)]
    entries = chain(typed, read_sources(sources or (), format))
    # Looking ahead in a pipe would hold back its first result, and it cannot be read twice.
    is_piped = any(map(_is_a_pipe, sources or ()))
    first = list(islice(entries, 0 if is_piped and not svg else 2))
    if svg and len(first) > 1:
        raise LevelError(Cause("svg-of-several"))

    def again() -> Iterator[Level | LevelError]:
        return read_sources(() if is_piped else sources or (), format, ignore)

    def count() -> int | None:
        return sum(1 for _ in again()) or None

    bar, printer = ProgressBar("solving", None if len(first) == 1 else count), Printer(as_json, svg)
    with interruptible(budget := Budget(timeout, jobs, max_memory)):
        lines = solve_set(
            chain(first, entries),
            Order(engine, max_steps, certificate, all_chains, stats, tuple(without or ())),
            budget,
            output=output,
            scheduler=scheduler,
            at_hand=bool(first),
            on_progress=lambda known: bar.describe(progress_text(known)),
            preview=again() if len(first) > 1 else (),
        )
        codes = {printer.show(*line) for line in bar.over(lines)}
    finish(codes)


def _is_a_pipe(source: str) -> bool:
    path = Path(source)
    return source == STANDARD_INPUT or (path.exists() and not (path.is_file() or path.is_dir()))
