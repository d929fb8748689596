"""The commands for level designers."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, BadParameter, Option

from chainproof.api import authoring
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.formats.objects import level_to_line
from chainproof.puzzles.formats.sources import read_source, read_sources
from chainproof.puzzles.level import Level, Match
from chainproof.puzzles.notation import parse_rules
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.result import Verdict
from chainproof.solver.jobs.design import reports
from chainproof.solver.jobs.design.diff import Change, Difference
from chainproof.solver.jobs.design.difficulty import hardness
from chainproof.solver.jobs.design.members import Member, members
from chainproof.solver.jobs.design.pairing import Pair, pair_sources
from chainproof.solver.jobs.design.remarks import Review, Topic, required
from chainproof.solver.jobs.design.repair import Repairs
from chainproof.solver.runtime.batch import run_batch
from . import options
from .output import Exit, complain, finish, interruptible, print_each, print_error, say

if TYPE_CHECKING:
    from chainproof.solver.jobs.design.compose import Composition
    from chainproof.solver.jobs.design.tighten import Tightening

# Among hundreds of edits some are nearly always hard, so repair tends to use all its time.
_REPAIR_TIMEOUT = 25.0


@contextmanager
def _outcomes(job: Callable[..., Any], items: Iterable[Any], budget: Budget) -> Iterator[Any]:
    """`job` takes an item, and its share of the budget as the public functions do."""

    def run(item: Any, share: Budget) -> Any:
        try:
            with share.enclosing():
                return job(
                    item, timeout=share.timeout, jobs=share.jobs, max_memory=share.max_memory
                )
        except LevelError as error:  # It spoils this level alone.
            return error

    # Read these first, so that one Ctrl-C ends a wait for standard input.
    first = list(islice(items := iter(items), budget.cores))
    with interruptible(budget):
        yield run_batch(run, chain(first, items), budget)


def _each(job: Callable[..., Any], items: Iterable[Any], budget: Budget, *printing: Any) -> None:
    with _outcomes(job, items, budget) as outcomes:
        codes = print_each(outcomes, *printing)
    finish(codes)


def _required(names: list[str] | None) -> frozenset[Topic]:
    try:
        return required(names or ())
    except ValueError as error:
        raise BadParameter(str(error), param_hint="--require") from None


def compose(
    sources: options.OptionalSources = None,
    rules: Annotated[str | None, Option(help="Instead of a source: 'ab->ba, aa->b'.")] = None,
    start: Annotated[str | None, Option(help="The start, with --rules.")] = None,
    goal: Annotated[str | None, Option(help="The goal, with --rules.")] = None,
    start_pattern: Annotated[str | None, Option(help="In place of --start: '[ab]{1,6}'.")] = None,
    goal_pattern: Annotated[str | None, Option(help="In place of --goal: '[ab]{1,2}'.")] = None,
    match: Annotated[Match | None, Option(help="With --rules. Default: any.")] = None,
    name: Annotated[str | None, Option(help="What to call the levels.")] = None,
    count: Annotated[int, Option(min=1, help="How many levels to print.")] = 1,
    by: Annotated[
        Literal["moves", "chance"],
        Option(help="The most moves, or the least chance that a random player wins in the fewest."),
    ] = "moves",
    require: Annotated[
        list[str] | None,
        Option(metavar="unique,needed,distinct", help="Only levels that pass lint with these."),
    ] = None,
    must_use: Annotated[
        list[str] | None,
        Option(metavar="RULE", help="Only levels that need this rule. May be repeated."),
    ] = None,
    format: options.Format = None,
    timeout: options.Timeout = options.DEFAULT_TIMEOUT,
    jobs: options.Jobs = None,
    max_memory: options.MaxMemory = None,
    as_json: Annotated[bool, Option("--json", help="Give bad levels a line too.")] = False,
) -> None:
    """Print the hardest levels whose ends match finite patterns. Exit 3 if there is none."""
    parts = rules, start, goal, match, start_pattern, goal_pattern
    if sources and any(part is not None for part in parts):
        raise LevelError(Cause("source-and-rules"))
    _required(require)
    for text in must_use or ():
        parse_rules(text, Place("--must-use", 1, 1))
    levels = read_sources(sources, format) if sources else [options.typed_level(*parts)]
    asked = partial(
        authoring.compose, count=count, by=by, require=require or (), must_use=must_use or ()
    )

    def job(level: Level, **limits: Any) -> "Composition":
        return asked(replace(level, name=name or level.name), **limits)

    with _outcomes(job, levels, Budget(timeout, jobs, max_memory)) as outcomes:
        codes = {_print_composed(found, as_json) for found in outcomes}
    finish(codes)


def _print_composed(found: "Composition | LevelError", as_json: bool) -> Exit:
    if isinstance(found, LevelError):
        print_error(found, as_json)
        return Exit.BAD_INPUT
    for level in found.levels:
        say(level_to_line(level, {"complete": found.complete}))
    if not (found.levels and found.complete):
        complain(f"{found.name}: {found.cause}")
    return Exit.OK if found.levels else Exit.NO if found.complete else Exit.UNKNOWN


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

    def job(pair: Pair, **limits: Any) -> Difference:
        return authoring.diff(pair.old, pair.new, **limits)

    pairs, budget = pair_sources(old, new, format), Budget(timeout, jobs, max_memory)
    _each(job, pairs, budget, reports.difference_lines, _diff_exit, as_json)


def _diff_exit(difference: Difference) -> Exit:
    return {Change.BROKEN: Exit.NO, Change.UNDECIDED: Exit.UNKNOWN}.get(difference.change, Exit.OK)


def lint(
    sources: options.Sources,
    require: Annotated[
        list[str] | None,
        Option(
            metavar="unique,needed,distinct,keys",
            help="Also errors: a second solution, an optional rule, a duplicate level; and with "
            "any of these, a misspelt key.",
        ),
    ] = None,
    sort: Annotated[
        Literal["moves", "choices", "losing", "chance"] | None,
        Option(help="Order the table, or the JSON lines, from easy to hard by this measure."),
    ] = None,
    quiet: Annotated[
        bool, Option("--quiet", help="Look for errors only, which is quicker.")
    ] = False,
    since: Annotated[
        str | None,
        Option(metavar="COMMIT", help="An error if a level without a par got shorter since then."),
    ] = None,
    staged: Annotated[
        bool, Option("--staged", help="Read the files as git would commit them.")
    ] = False,
    format: options.Format = None,
    timeout: Annotated[
        float | None,
        Option(
            min=0,
            callback=options.a_number,
            help="Wall seconds for each level. Default: 60 for errors, and a few for notes.",
        ),
    ] = None,
    jobs: options.Jobs = None,
    max_memory: options.MaxMemory = None,
    as_json: options.AsJson = False,
) -> None:
    """Find shortcuts, wrong answers, idle rules and slack limits, and measure difficulty."""
    from chainproof.solver.jobs.design.revisions import committed_levels, staged_levels

    topics = _required(require)
    if sort and quiet:
        raise BadParameter("--quiet measures nothing to sort by.", param_hint="--sort")
    olds = [] if since is None else committed_levels(sources, since, format)
    read = partial(staged_levels if staged else read_sources, sources, format)
    pack = members(read, olds, keep_slips=bool(topics))
    review = partial(authoring.lint, require=require or (), quiet=quiet, timeout=timeout)
    table: list[Review] = []

    def job(member: Member, timeout: float, **limits: Any) -> Review:
        found = member.added_to(review(member.level, since=member.earlier, **limits))
        return found.errors_only() if quiet else found

    def lines(found: Review) -> Iterable[str]:
        if not quiet:
            table.append(found)
        return () if quiet and found.passed else reports.review_lines(found)

    def rank(found: Review | LevelError) -> float:
        return hardness(found.difficulty, sort) if sort and isinstance(found, Review) else 0

    budget = Budget(options.DEFAULT_TIMEOUT if timeout is None else timeout, jobs, max_memory)
    with _outcomes(job, pack, budget) as outcomes:
        in_order = sorted(outcomes, key=rank) if sort and as_json else outcomes
        codes = print_each(in_order, lines, _lint_exit, as_json)
        if len(table) > 1:
            say("\n".join(["", *reports.table_lines(sorted(table, key=rank))]))
        if names := [found.result.name for found in table if found.lacked_time]:
            say(Cause("questions-left-open", names=names))
    finish(codes)


def _lint_exit(found: Review) -> Exit:
    return {True: Exit.OK, False: Exit.NO, None: Exit.UNKNOWN}[found.passed]


def repair(
    source: options.Source,
    edits: Annotated[int, Option(min=1, max=2, help="2 also tries pairs of edits.")] = 1,
    format: options.Format = None,
    timeout: options.Timeout = _REPAIR_TIMEOUT,
    jobs: options.Jobs = None,
    max_memory: options.MaxMemory = None,
    as_json: options.AsJson = False,
) -> None:
    """List the smallest edits that make an unsolvable level solvable."""
    job, budget = partial(authoring.repair, edits=edits), Budget(timeout, jobs, max_memory)
    _each(job, read_source(source, format), budget, reports.repair_lines, _repair_exit, as_json)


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
    job = partial(authoring.tighten, only=only, unique=unique)
    levels, budget = read_sources(sources, format), Budget(timeout, jobs, max_memory)
    _each(job, levels, budget, reports.tightening_lines, _tighten_exit, as_json)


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
    from chainproof.page.file_routes import Opening
    from chainproof.page.server import serve_page

    opening = Opening.of_sources(sources or (), format)
    budget = Budget(timeout, jobs, max_memory)
    serve_page(opening, port, budget, lambda at: say(f"The editor is at {at} (Ctrl-C stops it)"))
