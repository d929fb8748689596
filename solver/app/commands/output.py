"""What every command shares: printing, exit codes, and how Ctrl-C ends it."""

import json
import re
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import Any, NoReturn

import typer

from chainproof.puzzles.errors import LevelError
from chainproof.solver.core.result import Verdict

_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """`text` with control characters spelled out, so that it cannot steer a terminal."""
    return _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)


def say(text: str = "") -> None:
    print(printable(text), flush=True)


def complain(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def print_json(data: dict[str, Any]) -> None:
    line = json.dumps(data, ensure_ascii=False)
    # Some readers split lines at these two as well.
    say(line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029"))


def print_error(error: LevelError, as_json: bool) -> None:
    """Report a level that cannot be read; with `as_json` it gets its line too."""
    complain(str(error))
    if as_json:
        print_json({"name": error.name, "error": str(error)})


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
