"""The commands for level designers."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from chainproof.puzzles.errors import LevelError, without_errors
from chainproof.puzzles.formats.sources import read_source, read_sources
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.result import Verdict
from chainproof.solver.jobs.design.diff import Change, Difference, compare, pair_sources
from chainproof.solver.jobs.design.lint import Review
from chainproof.solver.jobs.design.lint import lint as review
from chainproof.solver.jobs.design.repair import Repairs, find_repairs
from chainproof.solver.jobs.design.reports import (
    difference_lines,
    repair_lines,
    review_lines,
    tightening_lines,
)
from chainproof.solver.runtime.batch import run_batch
from . import options
from .output import Exit, finish, interruptible, print_each, say

if TYPE_CHECKING:
    from chainproof.solver.jobs.design.tighten import Tightening

# Among hundreds of edits some are nearly always hard, so repair tends to use all its time.
_REPAIR_TIMEOUT = 25.0


def _each(job: Callable[..., Any], items: Iterable[Any], budget: Budget, *printing: Any) -> None:
    def run(item: Any, budget: Budget) -> Any:
        try:
            return job(item, budget)
        except LevelError as error:  # It spoils this level alone.
            return error

    # Read these first, so that one Ctrl-C ends a wait for standard input.
    first = list(islice(items := iter(items), budget.cores))
    with interruptible(budget):
        codes = print_each(run_batch(run, chain(first, items), budget), *printing)
    finish(codes)


def diff(
    old: Annotated[str, Argument(metavar="OLD", help="A level, a set or a folder.")],
    new: Annotated[str, Argument(metavar="NEW", help="The same after the edits.")],
    format: options.Format = None,
    timeout: options.Timeout = options.DEFAULT_TIMEOUT,
    jobs: options.Jobs = None,
    max_memory: options.MaxMemory = None,
    as_json: options.AsJson = False,
) -> None:
    """Say what edits did to levels. Exit 3 if one broke, else 5 if one is undecided."""
    budget = Budget(timeout, jobs, max_memory)
    _each(compare, pair_sources(old, new, format), budget, difference_lines, _diff_exit, as_json)


def _diff_exit(difference: Difference) -> Exit:
    return {Change.BROKEN: Exit.NO, Change.UNDECIDED: Exit.UNKNOWN}.get(difference.change, Exit.OK)


def lint(
    sources: options.Sources,
    format: options.Format = None,
    timeout: options.Timeout = options.DEFAULT_TIMEOUT,
    jobs: options.Jobs = None,
    max_memory: options.MaxMemory = None,
    as_json: options.AsJson = False,
) -> None:
    """Find dead and needed rules, slack limits, shortcuts and wrong answers."""
    budget = Budget(timeout, jobs, max_memory)
    _each(review, read_sources(sources, format), budget, review_lines, _lint_exit, as_json)


def _lint_exit(found: Review) -> Exit:
    if any(fault.proved for fault in found.faults):
        return Exit.NO
    return Exit.UNKNOWN if found.faults else Exit.OK


def repair(
    source: options.Source,
    format: options.Format = None,
    timeout: options.Timeout = _REPAIR_TIMEOUT,
    jobs: options.Jobs = None,
    max_memory: options.MaxMemory = None,
    as_json: options.AsJson = False,
) -> None:
    """List the smallest edits that make an unsolvable level solvable."""
    budget = Budget(timeout, jobs, max_memory)
    _each(find_repairs, read_source(source, format), budget, repair_lines, _repair_exit, as_json)


def _repair_exit(found: Repairs) -> Exit:
    if found.repairs or found.result.chain:
        return Exit.OK
    is_proved = found.complete and found.result.verdict is Verdict.UNSOLVABLE
    return Exit.NO if is_proved else Exit.UNKNOWN


def tighten(
    sources: options.Sources,
    only: Annotated[
        Literal["limits"] | None, Option(help="Lower limits, and make no other edit.")
    ] = None,
    unique: Annotated[
        bool, Option("--unique", help="Leave no other shortest chain, up to reordering.")
    ] = False,
    format: options.Format = None,
    timeout: options.Timeout = options.DEFAULT_TIMEOUT,
    jobs: options.Jobs = None,
    max_memory: options.MaxMemory = None,
    as_json: options.AsJson = False,
) -> None:
    """Find the fewest edits that make the intended chain the shortest. Exit 3 if none will."""
    from chainproof.solver.jobs.design.tighten import find_tightening

    job = partial(find_tightening, only_limits=bool(only), unique=unique)
    budget = Budget(timeout, jobs, max_memory)
    _each(job, read_sources(sources, format), budget, tightening_lines, _tighten_exit, as_json)


def _tighten_exit(found: "Tightening") -> Exit:
    return Exit.OK if found.level else Exit.NO if found.complete else Exit.UNKNOWN


def serve(
    sources: options.OptionalSources = None,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8749,
    format: options.Format = None,
    timeout: options.Timeout = 30,
    jobs: options.Jobs = None,
    max_memory: options.MaxMemory = None,
) -> None:
    """Edit and play levels in the browser, with a verdict after each edit."""
    from chainproof.page.server import serve_page

    levels = list(without_errors(read_sources(sources or (), format)))
    budget = Budget(timeout, jobs, max_memory)
    serve_page(levels, port, budget, lambda at: say(f"The editor is at {at} (Ctrl-C stops it)"))
