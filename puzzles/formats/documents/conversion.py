"""Converts files, carrying foreign keys and comments or saying that the target cannot hold them."""

import io
import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, LevelWarning, Place
from chainproof.puzzles.folders import unreadable
from chainproof.puzzles.formats.decoding import MAX_BYTES, decode
from chainproof.puzzles.formats.extras import Extras
from chainproof.puzzles.formats.origin import STANDARD_INPUT, Origin
from chainproof.puzzles.formats.reading import JSON_FORMATS, format_named
from chainproof.puzzles.formats.sources import (
    level_files,
    open_source,
    picked,
    read_source,
    split_source,
)
from chainproof.puzzles.formats.streams import lines_or_text
from chainproof.puzzles.formats.writing import Carried, write_carried
from chainproof.puzzles.level import Level
from .json_pieces import JsonLayout
from .layouts import layout_of
from .pieces import Layout

_Entries = Iterator[Carried | LevelError]


def convert_sources(
    sources: Sequence[str], to: str, format: str | None = None
) -> Iterator[bytes | LevelError]:
    """The parts of the converted file, with errors and warnings (LevelWarning) among them."""
    to, format = format_named(to), format and format_named(format)
    if len(sources) == 1 and (kept := _kept_as_it_is(sources[0], to, format)):
        yield from kept
        return
    for part in write_carried(read_carried(sources, format), to):
        yield part.encode("utf-8", "backslashreplace") if isinstance(part, str) else part


def read_carried(sources: Sequence[str], format: str | None = None) -> _Entries:
    """The sources' levels with their foreign keys and comments, among errors and warnings."""
    format = format and format_named(format)
    return chain.from_iterable(_source(source, format) for source in sources)


def _kept_as_it_is(file: str, to: str, format: str | None) -> list[bytes | LevelError]:
    """A file that is in the format already, and holds more than its levels, is not rewritten."""
    if not (whole := _whole(file, Origin.of(file), format)):
        return []
    data, layout = whole
    entries = list(_carried(layout)) if layout.format == to else []
    problems = [entry for entry in entries if isinstance(entry, LevelError)]
    levels = [entry for entry in entries if isinstance(entry, Carried)]
    return [*problems, data] if levels and (problems or any(e.extras for e in levels)) else []


def _whole(file: str, origin: Origin, format: str | None) -> tuple[bytes, Layout] | None:
    """None for a pipe, or a large or faulty file. Reading that as a stream tells each fault."""
    if file == STANDARD_INPUT or not os.path.isfile(file) or os.path.getsize(file) > MAX_BYTES:
        return None
    try:
        with open_source(file) as stream:
            data = stream.read()
        return data, layout_of(decode(data, origin.file), origin, format)
    except LevelError:
        return None


def _source(source: str, format: str | None) -> _Entries:
    pack, name = split_source(source)
    if name is not None:
        yield from picked(_source(pack, format), name, pack)
    elif pack != STANDARD_INPUT and not os.path.lexists(pack):
        yield from (Carried(e) if isinstance(e, Level) else e for e in read_source(pack))
    else:
        for found in level_files(pack):
            yield from [found] if isinstance(found, LevelError) else _file(*found, format)


def _file(file: str, origin: Origin, format: str | None) -> _Entries:
    try:
        if whole := _whole(file, origin, format):
            yield from _carried(whole[1])
        else:
            with open_source(file) as stream:
                yield from _stream(stream, origin, format)
    except LevelError as error:
        yield error.spoiling(origin.stem)
    except OSError as error:
        yield unreadable(error, origin.file)


def _stream(stream: io.BufferedReader, origin: Origin, format: str | None) -> _Entries:
    content = lines_or_text(stream, origin.file, format in (None, *JSON_FORMATS))
    if isinstance(content, str):
        yield from _carried(layout_of(content, origin, format))
    else:
        yield from _lines(content, origin)


def _lines(lines: Iterable[str | LevelError], origin: Origin) -> _Entries:
    """JSON Lines, each level before the next line is asked for."""
    count, waiting = 0, Extras()
    for number, line in enumerate(lines, start=1):
        if isinstance(line, LevelError):
            count += 1
            yield line
            continue
        layout = JsonLayout(line, origin, number, count)
        count += len(layout.pieces)
        if layout.pieces:
            yield from _carried(layout, waiting)
        waiting = Extras() if layout.pieces else waiting | layout.opening_remarks()
    if waiting:
        yield LevelWarning(Cause("last-comments-lost"), Place(origin.file))


def _carried(layout: Layout, waiting: Extras | None = None) -> _Entries:
    """Remarks between levels go to the next that can be read, and those at the end to the last."""
    waiting = (waiting or Extras()) | layout.opening_remarks()
    readable = [piece for piece in layout.pieces if isinstance(piece.entry, Level)]
    for piece in layout.pieces:
        waiting |= layout.remarks(piece.lead)
        yield from piece.warnings
        if isinstance(piece.entry, LevelError):
            yield piece.entry
            continue
        extras, waiting = waiting | layout.extras(piece) | layout.remarks(piece.trail), Extras()
        if piece is readable[-1]:
            extras |= layout.closing_remarks()
        yield Carried(piece.entry, extras)
