"""Tells JSON Lines, which are read line by line, from files that are read whole."""

import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO

from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.formats.decoding import MAX_BYTES, decode, marked_encoding, too_large
from chainproof.puzzles.formats.json_values import is_blank, looks_like_json
from chainproof.puzzles.tokens import QUOTED


def lines_or_text(
    stream: io.BufferedReader, file: str, may_stream: bool = True
) -> Iterator[str | LevelError] | str:
    """The lines of JSON Lines as they arrive, or else the whole text. Raises LevelError."""
    lines = _raw_lines(stream, file)
    head: list[bytes] = []
    size = 0
    for line in lines:
        head.append(line)
        if (size := size + len(line)) > MAX_BYTES:
            raise too_large(Place(file))
        if not may_stream:
            continue
        sample = line.decode("utf-8", "replace").strip()
        if looks_like_json(sample) and _is_one_line(sample, file):
            return _decoded(chain(head, lines), file)
        may_stream = is_blank(sample)
    return decode(b"".join(head), file)


def _is_one_line(sample: str, file: str) -> bool:
    """Whether the first line is a whole object, or a broken one of a file named as JSON Lines."""
    if "\r" in sample or "\0" in sample or not sample.lstrip("\ufeff").startswith("{"):
        return False
    signs = re.sub(QUOTED, "", sample)
    if sample.endswith("}") and sum(map(signs.count, "[{")) <= sum(map(signs.count, "]}")):
        return True
    return file.endswith((".jsonl", ".ndjson")) and not sample.endswith(("{", "[", ","))


def _raw_lines(stream: io.BufferedReader, file: str) -> Iterator[bytes]:
    """UTF-16 and UTF-32 come out as UTF-8, since their line breaks are not single bytes."""
    encoding = marked_encoding(stream.peek(4))
    if encoding is None:
        while line := stream.readline(MAX_BYTES + 1):
            yield line
        return
    wide: IO[str] = io.TextIOWrapper(stream, encoding)
    try:
        while text := wide.readline(MAX_BYTES + 1):
            yield text.encode()
    except UnicodeDecodeError:
        cause = f"this is not valid {encoding.upper()}. Save it as UTF-8."
        raise LevelError(cause, Place(file)) from None


def _decoded(lines: Iterator[bytes], file: str) -> Iterator[str | LevelError]:
    for number, line in enumerate(lines, start=1):
        if len(line) > MAX_BYTES:
            raise too_large(Place(file, number))
        try:
            yield decode(line, file, number)
        except LevelError as error:
            yield error
