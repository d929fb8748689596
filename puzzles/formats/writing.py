"""Writes levels in a format, where they fit it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.level import Level
from . import contests, objects, sets, tables, text, xsb
from .reading import format_named


@dataclass(frozen=True, slots=True)
class _Writer:
    write: Callable[[Level], str]
    opening: str = ""
    between: str | None = ""  # None: a file holds one level.
    closing: str = ""


def _table(delimiter: str) -> _Writer:
    # Without the byte order mark, Excel reads UTF-8 as the system's own encoding.
    header = "\ufeff" + tables.header_row(delimiter)
    return _Writer(partial(tables.write_row, delimiter=delimiter), header)


_WRITERS = {
    "text": _Writer(text.write_text, between="\n"),
    "japanese": _Writer(partial(text.write_text, japanese=True), between="\n"),
    "jsonl": _Writer(lambda level: objects.level_to_line(level) + "\n"),
    "json": _Writer(objects.level_to_line, "[\n", ",\n", "\n]\n"),
    "sed": _Writer(sets.write_sed),
    "csv": _table(","),
    "tsv": _table("\t"),
    "noip": _Writer(contests.write_noip, between=None),
    "advent": _Writer(contests.write_advent, between=None),
    "xsb": _Writer(xsb.write_xsb, between="\n"),
}


def write_levels(levels: Iterable[Level | LevelError], format: str) -> Iterator[str | LevelError]:
    """The pieces of a file, and an error for each level that is unreadable or does not fit."""
    writer = _WRITERS[format_named(format)]
    is_first = True
    for level in levels:
        piece = level if isinstance(level, LevelError) else _piece(writer, level, format, is_first)
        is_first = is_first and isinstance(piece, LevelError)
        yield piece
    if not is_first:
        yield writer.closing


def _piece(writer: _Writer, level: Level, format: str, is_first: bool) -> str | LevelError:
    before = writer.opening if is_first else writer.between
    if before is None:
        return LevelError(
            Cause("one-level-a-file", name=level.name, format=format), name=level.name
        )
    try:
        return before + writer.write(level)
    except LevelError as error:
        return error.spoiling(level.name)
