"""Writes levels in a format, where they fit it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, LevelWarning
from chainproof.puzzles.level import Level
from . import cells, contests, objects, sets, tables, text, xsb
from .extras import Extras
from .fields import END_OF, UNFINISHED, Field, require_fit
from .reading import format_named

_ROWS_AHEAD = 10_000  # A table's columns are chosen from so many levels, to keep memory bounded.


@dataclass(frozen=True, slots=True)
class Carried:
    """A level on its way to another format."""

    level: Level
    extras: Extras = field(default_factory=Extras)

    @property
    def name(self) -> str:
        return self.level.name


@dataclass(frozen=True, slots=True)
class _Writer:
    write: Callable[[Level, Extras], str]
    opening: str = ""
    between: str | None = ""  # None: a file holds one level.
    closing: str = ""
    loses: Callable[[Level, Extras], list[str]] = lambda level, extras: []


def _object(level: Level, extras: Extras) -> str:
    return objects.level_to_line(level, extras.as_keys(objects.is_own_key))


def _intentions(level: Level, extras: Extras) -> list[str]:
    given = {"par": level.par is not None, "answer": level.answer, "must_use": level.must_use}
    return [key for key in given if given[key]]


def _all_but_the_puzzle(level: Level, extras: Extras) -> list[str]:
    return [*_intentions(level, extras), *extras.keys, *["comments"] * bool(extras.comments)]


_WRITERS = {
    "text": _Writer(lambda level, extras: text.write_text(level, False, extras), between="\n"),
    "japanese": _Writer(lambda level, extras: text.write_text(level, True, extras), between="\n"),
    "jsonl": _Writer(lambda level, extras: _object(level, extras) + "\n"),
    "json": _Writer(_object, "[\n", ",\n", "\n]\n"),
    "sed": _Writer(sets.write_sed, loses=_intentions),
    "noip": _Writer(
        lambda level, _: contests.write_noip(level), between=None, loses=_all_but_the_puzzle
    ),
    "advent": _Writer(
        lambda level, _: contests.write_advent(level), between=None, loses=_all_but_the_puzzle
    ),
    "xsb": _Writer(xsb.write_xsb, between="\n", loses=_intentions),
}
_DELIMITERS = {"csv": ",", "tsv": "\t"}


def _table(delimiter: str, ahead: list[Carried]) -> _Writer:
    def foreign(extras: Extras) -> dict[str, str]:
        keys = extras.as_keys(lambda key: key == UNFINISHED or tables.column_named(key))
        return {key: tables.write_foreign(value) for key, value in keys.items()}

    def row(level: Level, extras: Extras) -> str:
        known = foreign(extras) | {str(f): cell for f, cell in tables.values_of(level).items()}
        require_fit(level.ends.keys() <= columns.keys(), level, "table", Cause("has-a-pattern"))
        return cells.write_row([known.get(column, "") for column in columns], delimiter)

    def loses(level: Level, extras: Extras) -> list[str]:
        given = *_intentions(level, extras), *foreign(extras)
        return [key for key in given if key not in columns]

    keys = (key for each in ahead for key in foreign(each.extras))
    used = {key for c in ahead for key in (*c.level.ends, *_intentions(c.level, c.extras))}
    unused = {*END_OF, Field.MUST_USE} - used
    columns = dict.fromkeys([*(f for f in Field if f not in unused), *keys])
    header = cells.BYTE_ORDER_MARK + cells.write_row(map(tables.write_foreign, columns), delimiter)
    return _Writer(row, header, loses=loses)


def write_levels(levels: Iterable[Level | LevelError], format: str) -> Iterator[str | LevelError]:
    """The pieces of a file, and an error for each level that is unreadable or does not fit."""
    entries = (Carried(level) if isinstance(level, Level) else level for level in levels)
    return (part for part in write_carried(entries, format) if not isinstance(part, LevelWarning))


def write_carried(
    entries: Iterable[Carried | LevelError], format: str
) -> Iterator[str | LevelError]:
    """The same with foreign keys and comments, and a warning for each kind that is left out."""
    format, entries = format_named(format), iter(entries)
    ahead = list(islice(entries, _ROWS_AHEAD if format in _DELIMITERS else 0))
    writer = _WRITERS.get(format) or _table(
        _DELIMITERS[format], [entry for entry in ahead if isinstance(entry, Carried)]
    )
    is_first = True
    lost: set[str] = set()
    for entry in chain(ahead, entries):
        if isinstance(entry, LevelError):
            yield entry
            continue
        yield (piece := _piece(writer, entry, format, is_first))
        if isinstance(piece, LevelError):
            continue
        is_first = False
        if keys := [key for key in writer.loses(entry.level, entry.extras) if key not in lost]:
            lost.update(keys)
            cause = Cause("not-carried", format=format, keys=keys, name=entry.name)
            yield LevelWarning(cause, name=entry.name)
    if not is_first:
        yield writer.closing


def _piece(writer: _Writer, entry: Carried, format: str, is_first: bool) -> str | LevelError:
    before = writer.opening if is_first else writer.between
    if before is None:
        cause = Cause("one-level-a-file", name=entry.name, format=format)
        return LevelError(cause, name=entry.name)
    try:
        return before + writer.write(entry.level, entry.extras)
    except LevelError as error:
        return error.spoiling(entry.name)
