"""Tells JSON Lines, which are read line by line, from files that are read whole."""

import io
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from typing import IO, AnyStr

from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.tokens import QUOTED
from .decoding import CONTROLS, MARK_MISFITS, MAX_BYTES, checked, decode, stated_encoding, too_large
from .json_values import is_blank, looks_like_json

_MOST_BLANK_LINES = 10_000  # Before the first object of JSON Lines. Past them, all is read at once.

_Content = Iterator[str | LevelError] | str


def lines_or_text(
    stream: io.BufferedReader,
    file: str,
    may_stream: bool = True,
    controls: re.Pattern[str] = CONTROLS,
) -> _Content:
    """The lines of JSON Lines as they arrive, or else the whole text. Raises LevelError."""
    stated = stated_encoding(stream.peek(4))
    if stated is None:
        return _content(stream, file, may_stream, partial(decode, controls=controls))
    # Decoded before it is cut into lines, since a line break may be several bytes.
    text = io.TextIOWrapper(stream, stated, MARK_MISFITS)
    return _content(text, file, may_stream, partial(checked, controls=controls, stated=stated))


def is_one_line(sample: str, file: str) -> bool:
    """Whether the first line is a whole object, or a broken one of a file named as JSON Lines."""
    if "\r" in sample or "\0" in sample or not sample.lstrip("\ufeff").startswith("{"):
        return False
    signs = re.sub(QUOTED, "", sample)
    if sample.endswith("}") and sum(map(signs.count, "[{")) <= sum(map(signs.count, "]}")):
        return True
    return file.endswith((".jsonl", ".ndjson")) and not sample.endswith(("{", "[", ","))


def _content(
    source: IO[AnyStr], file: str, may_stream: bool, as_text: Callable[[AnyStr, str, int], str]
) -> _Content:
    nothing = source.read(0)
    lines = iter(partial(source.readline, MAX_BYTES + 1), nothing)
    head: list[AnyStr] = []
    room = MAX_BYTES
    for line in islice(lines, _MOST_BLANK_LINES if may_stream else 0):
        head.append(line)
        if (room := room - len(line)) < 0:
            raise too_large(Place(file))
        sample = (line if isinstance(line, str) else line.decode("utf-8", "replace")).strip()
        if looks_like_json(sample) and is_one_line(sample, file):
            return _decoded(chain(head, lines), file, as_text)
        if not is_blank(sample):
            break
    if len(rest := source.read(room + 1)) > room:
        raise too_large(Place(file))
    return as_text(nothing.join(head) + rest, file, 1)


def _decoded(
    lines: Iterator[AnyStr], file: str, as_text: Callable[[AnyStr, str, int], str]
) -> Iterator[str | LevelError]:
    for number, line in enumerate(lines, start=1):
        if len(line) > MAX_BYTES:
            raise too_large(Place(file, number))
        try:
            yield as_text(line, file, number)
        except LevelError as error:
            yield error
