"""Where `solve` writes: plain text into a pipe, colour and live progress on a terminal."""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple, Self

from chainproof.commands.output import printable, say
from chainproof.solver.core.findings import Knowledge
from chainproof.solver.core.result import counted

if TYPE_CHECKING:
    from rich.progress import Progress


class Phrase(NamedTuple):
    text: str
    style: str = ""


Styled = list[Phrase]


def print_lines(lines: Iterable[Styled]) -> None:
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR"):
        say("\n".join("".join(span.text for span in line) for line in lines))
        return
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    for line in lines:
        console.print(Text.assemble(*((printable(span.text), span.style) for span in line)))


def progress_text(known: Knowledge) -> str:
    bound = known.lower_bound
    text = f"no chain within {counted(max(0, bound - 1), 'move')}, trying {bound}"
    if known.chain:
        text += f"; best so far {len(known.chain.moves)}"
    return f"{known.task.level.name}: {text}"


class LiveProgress:
    """A line on standard error, if that is a terminal. For a set it has a bar."""

    def __init__(self, several: bool, count_levels: Callable[[], int | None]) -> None:
        self._bar = _new_bar(several) if sys.stderr.isatty() else None
        if self._bar and several:
            threading.Thread(target=self._set_total, args=(count_levels,), daemon=True).start()

    def __enter__(self) -> Self:
        if self._bar:
            self._bar.start()
        return self

    def __exit__(self, *raised: object) -> None:
        if self._bar:
            self._bar.stop()

    def report(self, known: Knowledge) -> None:
        if self._bar:
            self._bar.update(self._bar.task_ids[0], description=printable(progress_text(known)))

    @contextmanager
    def level_done(self) -> Iterator[None]:
        """Count a level, and step aside while the block prints its result."""
        if self._bar:
            self._bar.update(self._bar.task_ids[0], advance=1, description="solving")
        self.__exit__()
        yield
        self.__enter__()

    def _set_total(self, count_levels: Callable[[], int | None]) -> None:
        assert self._bar
        self._bar.update(self._bar.task_ids[0], total=count_levels())


def _new_bar(several: bool) -> "Progress":
    from rich import progress
    from rich.console import Console

    counter = (progress.BarColumn(20), progress.MofNCompleteColumn()) if several else ()
    bar = progress.Progress(
        progress.SpinnerColumn(),
        *counter,
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("solving", total=None)
    return bar
