"""`chainproof solve`."""

import threading
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer

from chainproof.commands import options
from chainproof.commands.long_runs import Output, Scheduler, require_distinct
from chainproof.commands.output import finish, interruptible
from chainproof.commands.screen import LiveProgress
from chainproof.commands.solve_report import Record, Reporter
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.level import Level, Match
from chainproof.puzzles.notation import parse_rules, parse_string
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.technique import Engine
from chainproof.solver.jobs.solve_sets import Order, Outcome, solve_here, solve_on_cluster, stamp_of

Entries = Iterable[Level | LevelError]


def command(
    sources: options.OptionalSources = None,
    rules: Annotated[str | None, typer.Option(help="Instead of a source: 'ab->a, a->b'.")] = None,
    start: Annotated[str | None, typer.Option(help="The start, with --rules.")] = None,
    goal: Annotated[str | None, typer.Option(help="The goal, with --rules.")] = None,
    match: Annotated[Match | None, typer.Option(help="With --rules. Default: any.")] = None,
    engine: options.EngineChoice = Engine.AUTO,
    max_steps: options.MaxSteps = None,
    timeout: options.Timeout = options.DEFAULT_TIMEOUT,
    jobs: options.Jobs = None,
    max_memory: options.MaxMemory = None,
    certificate: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each verdict's proof here.")
    ] = None,
    all_chains: Annotated[
        bool, typer.Option("--all", help="Count the shortest solutions, and list up to 1,000.")
    ] = False,
    svg: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the chain.")] = None,
    format: options.Format = None,
    output: Output = None,
    scheduler: Scheduler = None,
    as_json: options.AsJson = False,
) -> None:
    """Find a shortest chain, or prove that there is none."""
    if sources and (rules, start, goal, match) != (None, None, None, None):
        raise LevelError("give a SOURCE, or --rules, --start and --goal, but not both.")
    require_distinct(sources or (), (output, svg))
    entries: Entries
    if sources:
        entries = options.read_sources(sources, format)
    else:
        entries = [_typed_level(rules, start, goal, match)]
    several = True  # Looking ahead in standard input would hold back its first result.
    if svg or "-" not in (sources or ()):
        first_two = list(islice(entries := iter(entries), 2))
        several, entries = len(first_two) > 1, chain(first_two, entries)
    if svg and several:
        raise LevelError("--svg draws one level, and the sources hold several.")

    budget = Budget(timeout, max_steps, jobs, max_memory)
    order = Order(budget, engine, certificate is not None, all_chains)
    reporter = Reporter(order, as_json, certificate, svg)
    codes = set()
    count = partial(_count_levels, sources or [], format)
    with interruptible() as cancel, LiveProgress(several, count) as progress:
        run = partial(
            solve_here, order, several=several, cancel=cancel, on_progress=progress.report
        )
        if scheduler:
            run = partial(solve_on_cluster, order, address=scheduler, cancel=cancel)
        for record, outcome in _records(run, entries, reporter, order, output, cancel):
            with progress.level_done():
                codes.add(reporter.show(record, outcome))
    finish(codes)


def _typed_level(
    rules: str | None, start: str | None, goal: str | None, match: Match | None
) -> Level | LevelError:
    if rules is None or start is None or goal is None:
        raise LevelError("give a SOURCE such as blockll/20, or all of --rules, --start and --goal.")
    try:
        return Level(
            parse_rules(rules, Place("--rules", 1, 1)),
            parse_string(start, Place("--start", 1, 1)),
            parse_string(goal, Place("--goal", 1, 1)),
            match or Match.ANY,
        )
    except LevelError as error:
        return LevelError(error.cause, error.place, "level")


def _records(
    run: Callable[[Entries], Iterable[Outcome]],
    entries: Entries,
    reporter: Reporter,
    order: Order,
    output: Path | None,
    cancel: threading.Event,
) -> Iterator[tuple[Record, Outcome | None]]:
    def stored(rest: Entries) -> Iterator[tuple[Record, Outcome]]:
        return ((reporter.store(outcome), outcome) for outcome in run(rest))

    if output is None:
        yield from stored(entries)
        return
    from chainproof.solver.runtime.journal import Earlier, resume

    for item in resume(output, entries, partial(stamp_of, order), stored, lambda x: x[0], cancel):
        yield (item.record, None) if isinstance(item, Earlier) else item


def _count_levels(sources: list[str], format: str | None) -> int | None:
    """None if a source, such as a pipe, can be read only once."""
    paths = map(Path, sources)
    if "-" in sources or any(p.exists() and not (p.is_file() or p.is_dir()) for p in paths):
        return None
    return sum(1 for _ in options.read_sources(sources, format))
