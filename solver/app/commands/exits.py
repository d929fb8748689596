"""Exit codes, and how Ctrl-C ends a command."""

import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import NoReturn

import typer

from chainproof.solver.result import Verdict


class Exit(IntEnum):
    OK = 0
    FAULT = 1
    BAD_INPUT = 2
    NO = 3  # Unsolvable, wrong, rejected or broken.
    BOUNDED = 4
    UNKNOWN = 5
    INTERRUPTED = 130


EXIT_OF_VERDICT = {
    Verdict.SHORTEST: Exit.OK,
    Verdict.SOLVABLE: Exit.OK,
    Verdict.UNSOLVABLE: Exit.NO,
    Verdict.BOUNDED: Exit.BOUNDED,
    Verdict.UNKNOWN: Exit.UNKNOWN,
}
_PRECEDENCE = (Exit.BAD_INPUT, Exit.FAULT, Exit.NO, Exit.BOUNDED, Exit.UNKNOWN, Exit.OK)


def finish(codes: Iterable[Exit]) -> NoReturn:
    """Exit with the weightiest of the codes that the levels gave."""
    raise typer.Exit(min(codes, key=_PRECEDENCE.index, default=Exit.OK))


@contextmanager
def interruptible() -> Iterator[threading.Event]:
    """Ctrl-C sets the event, so that the block can print what was proved; then exit 130.

    A second Ctrl-C ends the block at once.
    """
    cancel = threading.Event()
    pressed: list[int] = []

    def on_interrupt(number: int, frame: object) -> None:
        pressed.append(number)
        if len(pressed) > 1:
            raise KeyboardInterrupt
        cancel.set()

    previous = signal.signal(signal.SIGINT, on_interrupt)
    try:
        yield cancel
    finally:
        signal.signal(signal.SIGINT, previous)
    if pressed:
        raise typer.Exit(Exit.INTERRUPTED)
