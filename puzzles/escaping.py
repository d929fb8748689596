"""Users' text stays text: in JSON, on a terminal and in a file's name."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MAX_STEM_BYTES = 160  # File systems allow 255, and suffixes need room.
_DEVICE = re.compile(r"(con|prn|aux|nul|com\w|lpt\w)(\.|$)", re.IGNORECASE)


def to_json(
    value: object, separators: tuple[str, str] | None = None, default: Callable[[Any], Any] = list
) -> str:
    """JSON on one line. Letters stay readable, and everything invisible is spelled as an escape."""
    text = json.dumps(value, ensure_ascii=False, separators=separators, default=default)
    if text.isprintable():
        return text
    return "".join(sign if sign.isprintable() else json.dumps(sign)[1:-1] for sign in text)


def json_pieces(value: object, separators: tuple[str, str] = (", ", ": ")) -> Iterator[str]:
    """The same in pieces. A long chain, or any other iterable but a list, comes item by item."""
    mark, waiting = os.urandom(16).hex(), []

    def put_off(items: Iterable[object]) -> str:
        waiting.append(items)
        return mark

    first, *rest = to_json(value, separators, put_off).split(f'"{mark}"')
    yield first
    for items, after in zip(waiting, rest, strict=True):
        yield "["
        for number, item in enumerate(items):
            yield (separators[0] if number else "") + to_json(item, separators)
        yield "]" + after


def printable(text: str) -> str:
    """`text` with control characters spelled out, so that it cannot steer a terminal."""
    if text.isprintable():
        return text
    return _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)


def file_stem(name: str) -> str:
    """`name` as a file name that is safe everywhere. Other signs than `-_.` become %XX."""
    stem = ""
    for index, letter in enumerate(name):
        safe = letter.isalnum() or letter in "-_."
        if index == 0 and (letter in "-." or _DEVICE.match(name)):
            safe = False
        if not safe:
            letter = "".join(f"%{byte:02X}" for byte in letter.encode("utf-8", "surrogatepass"))
        if len((stem + letter).encode()) > _MAX_STEM_BYTES:
            break
        stem += letter
    return stem or "%"
