"""Tells JSON Lines, which are read line by line, from files that are read whole."""

import io
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.tokens import QUOTED
from .decoding import MAX_BYTES, decode, marked_encoding, too_large
from .json_values import is_blank, looks_like_json

_MOST_BLANK_LINES = 10_000  # Before the first object of JSON Lines. Past them, all is read at once.


def lines_or_text(
    stream: io.BufferedReader, file: str, may_stream: bool = True
) -> Iterator[str | LevelError] | str:
    """The lines of JSON Lines as they arrive, or else the whole text. Raises LevelError."""
    read = _reader(stream, file)
    lines = iter(partial(read, MAX_BYTES + 1, one_line=True), b"")
    head: list[bytes] = []
    room = MAX_BYTES
    for line in islice(lines, _MOST_BLANK_LINES if may_stream else 0):
        head.append(line)
        if (room := room - len(line)) < 0:
            raise too_large(Place(file))
        sample = line.decode("utf-8", "replace").strip()
        if looks_like_json(sample) and is_one_line(sample, file):
            return _decoded(chain(head, lines), file)
        if not is_blank(sample):
            break
    if len(rest := read(room + 1, one_line=False)) > room:
        raise too_large(Place(file))
    return decode(b"".join([*head, rest]), file)


def is_one_line(sample: str, file: str) -> bool:
    """Whether the first line is a whole object, or a broken one of a file named as JSON Lines."""
    if "\r" in sample or "\0" in sample or not sample.lstrip("\ufeff").startswith("{"):
        return False
    signs = re.sub(QUOTED, "", sample)
    if sample.endswith("}") and sum(map(signs.count, "[{")) <= sum(map(signs.count, "]}")):
        return True
    return file.endswith((".jsonl", ".ndjson")) and not sample.endswith(("{", "[", ","))


def _reader(stream: io.BufferedReader, file: str) -> Callable[..., bytes]:
    """UTF-16 and UTF-32 come out as UTF-8, since their line breaks are not single bytes."""
    encoding = marked_encoding(stream.peek(4))
    source = io.TextIOWrapper(stream, encoding) if encoding else stream

    def read(most: int, one_line: bool) -> bytes:
        try:
            piece = source.readline(most) if one_line else source.read(most)
        except UnicodeDecodeError:
            cause = Cause("damaged-encoding", encoding=str(encoding).upper())
            raise LevelError(cause, Place(file)) from None
        return piece.encode() if isinstance(piece, str) else piece

    return read


def _decoded(lines: Iterator[bytes], file: str) -> Iterator[str | LevelError]:
    for number, line in enumerate(lines, start=1):
        if len(line) > MAX_BYTES:
            raise too_large(Place(file, number))
        try:
            yield decode(line, file, number)
        except LevelError as error:
            yield error
