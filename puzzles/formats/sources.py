"""Where levels come from. Nothing here raises: what cannot be read appears as its error."""

import io
import os
import re
import sys
from collections.abc import Iterable, Iterator

from chainproof.puzzles.bundled import BUNDLED_NAMES, COLLECTION, bundled_level, bundled_levels
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.level import Level
from .origin import STANDARD_INPUT, Origin

# What lies beside levels in a folder: hidden files, notes, backups, pictures, contest outputs.
_NOT_LEVELS = re.compile(
    r"[.~].*|.*~|__\w+__|__macosx|(readme|licen[cs]e|copying|changelog)(\..*)?|thumbs\.db"
    r"|desktop\.ini|.*\.(bak|orig|swp|png|jpe?g|gif|svg|pdf|out|ans|py|sh)",
    re.IGNORECASE | re.DOTALL,
)


def read_text(
    text: str, file: str = "level", format: str | None = None
) -> Iterator[Level | LevelError]:
    """The levels in `text`, in order; one that cannot be read appears as its error."""
    origin = Origin.of(file)
    return _reported(_read_text(text, origin, format), origin)


def read_bytes(
    data: bytes, file: str = "level", format: str | None = None
) -> Iterator[Level | LevelError]:
    """Like `read_text`, for a file's contents in any encoding."""
    origin = Origin.of(file)
    return _reported(_read_stream(io.BufferedReader(io.BytesIO(data)), origin, format), origin)


def read_source(source: str, format: str | None = None) -> Iterator[Level | LevelError]:
    """Like `read_text`, for a file, a folder, `-` or a bundled level's name."""
    if source != STANDARD_INPUT and os.path.isdir(source):
        yield from _read_folder(source, format)
    elif os.path.lexists(source) or source.partition("/")[0] != COLLECTION:
        origin = Origin.of_source(source)
        yield from _reported(_read_file(source, origin, format), origin)
    elif source in BUNDLED_NAMES:
        yield bundled_level(source)
    elif source.rstrip("/") == COLLECTION:
        yield from bundled_levels()
    else:
        yield LevelError(Cause("not-bundled", names=list(BUNDLED_NAMES)), Place(source))


def read_sources(sources: Iterable[str], format: str | None) -> Iterator[Level | LevelError]:
    for source in sources:
        yield from read_source(source, format)


def open_source(source: str) -> io.BufferedReader:
    """A file, or standard input for `-`. Raises LevelError."""
    try:
        if source == STANDARD_INPUT:
            # Not sys.stdin's own buffer: a thread that waits in it would block the exit.
            return open(0 if sys.stdin is None else sys.stdin.fileno(), "rb", closefd=False)
        return open(source, "rb")
    except (OSError, ValueError) as error:
        raise _unreadable(error, source) from None


def files_in(folder: str) -> Iterator[str | LevelError]:
    """The files in and below `folder` that may hold levels or answers, 2.txt before 10.txt."""
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: _natural_order(entry.name))
    except OSError as error:
        yield _unreadable(error, folder)
        return
    for entry in entries:
        if _NOT_LEVELS.fullmatch(entry.name):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from files_in(entry.path)
        elif os.path.isfile(entry.path) or not os.path.exists(entry.path):
            yield entry.path


def _natural_order(name: str) -> tuple[str, str]:
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), name), name


def _unreadable(error: OSError | ValueError, file: str) -> LevelError:
    cause = getattr(error, "strerror", None) or str(error)
    return LevelError(Cause("unreadable", detail=cause.lower()), Place(file), file or '""')


def _read_folder(folder: str, format: str | None) -> Iterator[Level | LevelError]:
    is_empty = True
    for file in files_in(folder):
        is_empty = False
        if isinstance(file, LevelError):
            yield file
        else:
            origin = Origin.of(file, folder)
            yield from _reported(_read_file(file, origin, format), origin)
    if is_empty:
        yield LevelError(Cause("empty-folder"), Place(folder))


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
        yield _unreadable(error, origin.file)
