"""What every command shares: printing, exit codes, and how Ctrl-C ends it."""

import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import Any, NoReturn, Protocol, TypeVar

import typer

from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.escaping import json_pieces, printable
from chainproof.solver.core.budget import Budget


class _HasJson(Protocol):
    def to_json(self) -> dict[str, Any]: ...


Printable = TypeVar("Printable", bound=_HasJson)


def say(text: str = "") -> None:
    print(printable(text), flush=True)


def complain(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def print_json(data: dict[str, Any]) -> None:
    sys.stdout.writelines(json_pieces(data))
    say()


def print_error(error: LevelError, as_json: bool) -> None:
    """Report a level that cannot be read; with `as_json` it gets its line too."""
    complain(str(error))
    if as_json:
        print_json(error.to_json())


class Exit(IntEnum):
    OK = 0
    FAULT = 1
    BAD_INPUT = 2
    NO = 3  # Unsolvable, wrong, rejected or broken.
    BOUNDED = 4
    UNKNOWN = 5
    INTERRUPTED = 130
    CLOSED_PIPE = 141


_PRECEDENCE = (Exit.BAD_INPUT, Exit.FAULT, Exit.NO, Exit.BOUNDED, Exit.UNKNOWN, Exit.OK)


def finish(codes: Iterable[Exit]) -> NoReturn:
    """Exit with the weightiest of the codes that the levels gave."""
    raise typer.Exit(min(codes, key=_PRECEDENCE.index, default=Exit.OK))


def print_each(
    outcomes: Iterable[Printable | LevelError],
    lines: Callable[[Printable], Iterable[str]],
    exit_of: Callable[[Printable], Exit],
    as_json: bool,
) -> set[Exit]:
    """Print each outcome as it comes, and give their exit codes."""
    codes = set()
    for outcome in outcomes:
        if isinstance(outcome, LevelError):
            print_error(outcome, as_json)
            codes.add(Exit.BAD_INPUT)
            continue
        if as_json:
            print_json(outcome.to_json())
        elif text := "\n".join(lines(outcome)):
            say(text)
        codes.add(exit_of(outcome))
    return codes


@contextmanager
def interruptible(budget: Budget) -> Iterator[None]:
    """Ctrl-C cancels `budget`, so that the block can print what was proved; then exit 130.

    A second Ctrl-C, or SIGTERM, leaves the block at once, and still closes its files.
    """
    pressed: list[int] = []

    def on_signal(number: int, frame: object) -> None:
        budget.cancel()
        pressed.append(number)
        if len(pressed) > 1 or number != signal.SIGINT:
            sys.exit(128 + number)

    before = {
        number: signal.signal(number, on_signal) for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        budget.cancel()
        for number, handler in before.items():
            signal.signal(number, handler)
    if pressed:
        raise typer.Exit(Exit.INTERRUPTED)
