"""`chainproof score`: how well a model answered a set of tasks."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from chainproof.commands import options
from chainproof.commands.long_runs import Output, Scheduler, require_distinct, with_progress
from chainproof.commands.output import Exit, complain, finish, interruptible, print_json, say
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.sources import STANDARD_INPUT, read_source
from chainproof.solver.core.budget import Budget

_ANSWERS = 'JSON Lines of {"name", "answer"}, or a folder with a file for each task.'


def command(
    tasks: Annotated[str, typer.Argument(metavar="TASKS", help="The level set.")],
    answers: Annotated[str, typer.Argument(metavar="ANSWERS", help=_ANSWERS)],
    key: Annotated[
        str | None, typer.Option(metavar="FILE", help="From generate. It spares solving the tasks.")
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the summary as CSV.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Plot accuracy against depth.")
    ] = None,
    output: Output = None,
    as_json: options.AsJson = False,
    format: options.Format = None,
    timeout: options.Timeout = options.DEFAULT_TIMEOUT,
    jobs: options.Jobs = None,
    max_memory: options.MaxMemory = None,
    scheduler: Scheduler = None,
) -> None:
    """Score a model's answers: accuracy by depth and by rule count, and faults by kind."""
    from chainproof.solver.jobs.scoring import report
    from chainproof.solver.jobs.scoring.marks import SCORE_VERSION
    from chainproof.solver.jobs.scoring.submissions import collect, mark_all
    from chainproof.solver.jobs.scoring.summary import summarise

    if (tasks, answers, key).count(STANDARD_INPUT) > 1:
        raise LevelError("only one of the files can come from standard input.")
    require_distinct((tasks, answers, key), (csv, plot, output))
    if plot:
        report.require_plot(plot)
    submissions, errors = collect(list(read_source(tasks, format)), answers, key)
    for error in errors:
        complain(str(error))
    if not submissions:
        finish([Exit.BAD_INPUT])
    budget = Budget(timeout, None, jobs, max_memory)
    with interruptible() as cancel:
        marked = mark_all(submissions, budget, scheduler, output, cancel)
        marked = with_progress(marked, "Scoring", len(submissions))
        summary = summarise(_printed(marked) if as_json else marked)
        if as_json:
            print_json({"name": tasks, "summary": summary, "version": SCORE_VERSION})
        else:
            say(report.as_table(summary))
    if csv:
        report.write_csv(summary, csv)
    if plot:
        report.write_plot(summary, plot)
    finish([Exit.BAD_INPUT if errors else Exit.UNKNOWN if summary["all"]["undecided"] else Exit.OK])


def _printed(lines: Iterator[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for line in lines:
        print_json(line)
        yield line
