"""Colour and live progress, on a terminal only. A pipe gets plain text."""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextvars import copy_context
from typing import NamedTuple, TypeVar

from chainproof.puzzles.escaping import printable

Counted = TypeVar("Counted")


class Phrase(NamedTuple):
    text: str
    style: str = ""


Styled = Iterable[Phrase]  # A line. One with a long chain is never held whole.


def print_lines(lines: Iterable[Styled]) -> None:
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR"):
        for line in lines:
            sys.stdout.writelines(printable(phrase.text) for phrase in line)
            print()
        sys.stdout.flush()
        return
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    for line in lines:
        for phrase in line:
            console.print(Text(printable(phrase.text), phrase.style), end="")
        console.print()


class ProgressBar:
    """A line on standard error. `total` may take its time, and is None for a lone item."""

    def __init__(self, label: str, total: Callable[[], int | None] | None) -> None:
        self._label, self._bar = label, None
        if not sys.stderr.isatty():
            return
        from rich import progress
        from rich.console import Console

        counter = (
            progress.BarColumn(20),
            progress.MofNCompleteColumn(),
            progress.TimeRemainingColumn(),
        )
        self._bar = bar = progress.Progress(
            progress.SpinnerColumn(),
            progress.TimeElapsedColumn(),
            *(counter if total else ()),
            progress.TextColumn("{task.description}", markup=False),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        self._task = task = bar.add_task(label, total=None)
        if total:
            run = copy_context().run  # Counting may read files.
            threading.Thread(target=lambda: bar.update(task, total=run(total)), daemon=True).start()

    def describe(self, text: str) -> None:
        if self._bar:
            self._bar.update(self._task, description=printable(text))

    def over(self, items: Iterable[Counted]) -> Iterator[Counted]:
        """Counts `items`, and steps aside for each if the caller prints on the same screen."""
        if not self._bar:
            yield from items
            return
        with self._bar:
            for item in items:
                self._bar.update(self._task, advance=1, description=self._label)
                if sys.stdout.isatty():
                    self._bar.stop()
                yield item
                self._bar.start()
