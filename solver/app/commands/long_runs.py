"""The options and the progress bar of long runs."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from chainproof.puzzles.errors import LevelError, Place

Item = TypeVar("Item")

Scheduler = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers."),
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        metavar="FILE",
        help="Append JSON Lines here as they come. Run the same command again to resume.",
    ),
]


def require_distinct(inputs: Iterable[str | Path | None], outputs: Iterable[Path | None]) -> None:
    """Refuse to write to a file that the command reads, to one file twice, or into no folder."""
    taken = {Path(path).resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise LevelError("is named for two purposes. Choose another file.", Place(str(path)))
        if not path.parent.is_dir():
            raise LevelError("its folder does not exist.", Place(str(path)))
        taken.add(path.resolve())


def with_progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
    """`items`, counted in a bar on standard error if that is a terminal.

    The caller may print between items: the bar steps aside if standard output is a terminal too.
    """
    if not sys.stderr.isatty():
        yield from items
        return
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.TextColumn(label, markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    task = bar.add_task(label, total=total)
    shares_screen = sys.stdout.isatty()
    with bar:
        for item in items:
            bar.advance(task)
            if shares_screen:
                bar.stop()
            yield item
            if shares_screen:
                bar.start()
