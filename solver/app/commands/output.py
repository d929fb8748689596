"""Printing that every command shares."""

import json
import re
import sys
from typing import Any

from chainproof.puzzles.errors import LevelError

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
