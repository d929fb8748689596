"""Where levels come from. Nothing here raises: what cannot be read appears as its error."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol, TypeVar

from chainproof.puzzles.bundled import BUNDLED_NAMES, COLLECTION, bundled_level, bundled_levels
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, LevelWarning, Place, without_errors
from chainproof.puzzles.folders import files_in, unreadable
from chainproof.puzzles.level import Level
from chainproof.puzzles.tokens import compose
from .origin import STANDARD_INPUT, Origin


class _Named(Protocol):
    @property
    def name(self) -> str: ...


_Entry = TypeVar("_Entry", bound=_Named)
Warn = Callable[[LevelWarning], None]  # Called just before the level that it is about is given.


def log_warning(warning: LevelWarning) -> None:
    import logging

    logging.getLogger("chainproof").warning("%s", warning)


def ignore(warning: LevelWarning) -> None:
    """For a source that has been read before."""


def read_text(
    text: str, file: str = "level", format: str | None = None, warn: Warn = log_warning
) -> Iterator[Level | LevelError]:
    """The levels in `text`, in order; one that cannot be read appears as its error."""
    origin = Origin.of(file)
    return _warned(_reported(_read_text(text, origin, format), origin), warn)


def read_source(
    source: str, format: str | None = None, warn: Warn = log_warning, name: str | None = None
) -> Iterator[Level | LevelError]:
    """Like `read_text`, for a file, a folder, `-` or a bundled level's name.

    With a `name`, or for `PACK#NAME`, only the level of that name.
    """
    pack, name = split_source(source) if name is None else (source, name)
    entries = _read_pack(pack, format)
    return _warned(entries if name is None else picked(entries, name, pack), warn)


def read_sources(
    sources: Iterable[str], format: str | None, warn: Warn = log_warning
) -> Iterator[Level | LevelError]:
    for source in sources:
        yield from read_source(source, format, warn)


def one_level(source: str, format: str | None = None, name: str | None = None) -> Level:
    """For a job that takes a single level. Raises LevelError."""
    entries = list(read_source(source, format, name=name))
    if len(entries) != 1:
        raise LevelError(Cause("not-one-level", count=len(entries)), Place(source))
    return next(without_errors(entries))


def split_source(source: str) -> tuple[str, str | None]:
    """The pack and the name in `PACK#NAME`. A file that really has such a name wins."""
    cuts = [] if os.path.lexists(source) else [sign.start() for sign in re.finditer("#", source)]
    for at in reversed(cuts):
        if source[:at] in (STANDARD_INPUT, COLLECTION) or os.path.lexists(source[:at]):
            return source[:at], source[at + 1 :]
    return source, None


def picked(entries: Iterable[_Entry], name: str, pack: str) -> Iterator[_Entry | LevelError]:
    """The one level of that name, after its warnings. Faults in other levels do not matter."""
    wanted = {compose(name), f"{COLLECTION}/{name}"} if pack == COLLECTION else {compose(name)}
    found, names, fault = [], [], None
    for entry in entries:
        if compose(entry.name) in wanted:
            found.append(entry)
        elif isinstance(entry, LevelError) and not isinstance(entry, LevelWarning):
            fault = fault or entry
        elif not isinstance(entry, LevelError):
            names.append(entry.name)
    count = sum(not isinstance(entry, LevelWarning) for entry in found)
    if count == 1:
        yield from found
    elif count:
        yield LevelError(Cause("name-of-several", name=name, count=count), Place(pack), name)
    else:
        from difflib import get_close_matches

        yield from [fault] if fault else []  # It may be the level that is meant.
        nearest = get_close_matches(name, names, cutoff=0.6) or names
        yield LevelError(Cause("unknown-level-name", name=name, names=nearest), Place(pack), name)


def level_files(source: str) -> Iterator[tuple[str, Origin] | LevelError]:
    """The file that `source` is, or those of the folder, each with how its levels are named."""
    if source == STANDARD_INPUT or not os.path.isdir(source):
        yield source, Origin.of_source(source)
        return
    is_empty = True
    for file in files_in(source):
        is_empty = False
        yield file if isinstance(file, LevelError) else (file, Origin.of(file, source))
    if is_empty:
        yield LevelError(Cause("empty-folder"), Place(source))


def open_source(source: str) -> io.BufferedReader:
    """A file, or standard input for `-`. Raises LevelError."""
    try:
        if source == STANDARD_INPUT:
            # Not sys.stdin's own buffer: a thread that waits in it would block the exit.
            return open(0 if sys.stdin is None else sys.stdin.fileno(), "rb", closefd=False)
        return open(source, "rb")
    except (OSError, ValueError) as error:
        raise unreadable(error, source) from None


def _read_pack(source: str, format: str | None) -> Iterator[Level | LevelError]:
    if os.path.lexists(source) or source.partition("/")[0] != COLLECTION:
        for found in level_files(source):
            if isinstance(found, LevelError):
                yield found
            else:
                yield from _reported(_read_file(*found, format), found[1])
    elif source in BUNDLED_NAMES:
        yield bundled_level(source)
    elif source.rstrip("/") == COLLECTION:
        yield from bundled_levels()
    else:
        yield LevelError(Cause("not-bundled", names=list(BUNDLED_NAMES)), Place(source))


def _warned(entries: Iterable[Level | LevelError], warn: Warn) -> Iterator[Level | LevelError]:
    logged: dict[Cause, Place] = {}  # A table's header is about each row, but is logged once.
    for entry in entries:
        if not isinstance(entry, LevelWarning):
            yield entry
        elif warn is not log_warning or logged.get(entry.cause) != entry.place:
            logged[entry.cause] = entry.place
            warn(entry)


def _read_file(source: str, origin: Origin, format: str | None) -> Iterator[Level | LevelError]:
    with open_source(source) as stream:
        yield from _read_stream(stream, origin, format)


def _read_stream(
    stream: io.BufferedReader, origin: Origin, format: str | None
) -> Iterator[Level | LevelError]:
    from .reading import JSON_FORMATS, format_named
    from .streams import lines_or_text

    content = lines_or_text(stream, origin.file, not format or format_named(format) in JSON_FORMATS)
    if isinstance(content, str):
        yield from _read_text(content, origin, format)
    else:
        from .sets import stream_set

        yield from stream_set(content, origin)


def _read_text(text: str, origin: Origin, format: str | None) -> Iterator[Level | LevelError]:
    from .reading import format_named, read_format

    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    yield from read_format(text, origin, format_named(format) if format else None)


def _reported(
    entries: Iterator[Level | LevelError], origin: Origin
) -> Iterator[Level | LevelError]:
    """`entries`, and then the fault that ended them, if any. Holding no level is a fault."""
    is_empty = True
    try:
        for entry in entries:
            is_empty = False
            yield entry
        if is_empty:
            raise LevelError(Cause("no-level"), Place(origin.file))
    except LevelError as error:
        yield error.spoiling(origin.stem)
    except OSError as error:
        yield unreadable(error, origin.file)
