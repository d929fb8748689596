"""Keeps a job from spoiling files: no input is written over, no output is read back as input, and
none is half written."""

import os
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, combinations, product
from pathlib import Path
from typing import BinaryIO

from chainproof.puzzles import folders
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place

_File = str | Path | int  # A path, or the descriptor of a standard stream.
_STREAMS = {0: "<stdin>", 1: "<stdout>", 2: "<stderr>"}


@contextmanager
def guarding(
    sources: Iterable[str | None],
    replaced: Iterable[Path | None] = (),
    resumed: Iterable[Path | None] = (),
    filled: Iterable[Path | None] = (),
    streams: Sequence[int] = (),
) -> Iterator[None]:
    """For a job that reads `sources` within the block. Raises LevelError if it would harm one.

    The job writes over the files `replaced`, appends to those `resumed` (a `Journal` refuses any
    other file itself), adds files to the folders `filled`, and prints to `streams`. All of these
    may lie in a folder that it reads, where they are passed over.
    """
    inputs = [_file_of(source) for source in sources if source]
    overwritten, journals, stores = ([*filter(None, p)] for p in (replaced, resumed, filled))
    files, printed = [*overwritten, *journals], [n for n in streams if _size(n) is not None]
    outputs: list[_File] = [*files, *printed]
    named: list[_File] = [*files, *stores]
    pairs = chain(product(inputs, outputs), combinations(named, 2), product(printed, journals))
    for other, output in pairs:
        if _is_same(other, output):
            raise _refusal(Cause("file-named-twice"), output)
    for file in files:
        if not file.parent.is_dir():
            raise _refusal(Cause("no-folder"), file)
    for source in inputs:
        if isinstance(source, str) and _is_in(source, stores) and _is_certificate(source):
            raise _refusal(Cause("file-named-twice"), source)
    if at_stake := [file for file in outputs if file not in journals and _size(file)]:
        _require_unread(at_stake, [s for s in inputs if isinstance(s, str) and os.path.isdir(s)])
    older = {name for store in stores if store.is_dir() for name in os.listdir(store)}

    def is_output(file: str) -> bool:
        if _is_in(file, stores) and (os.path.basename(file) not in older or _is_certificate(file)):
            return True
        return any(_is_same(file, output) for output in outputs)

    token = folders.is_output.set(is_output)
    try:
        yield
    finally:
        folders.is_output.reset(token)


def _require_unread(outputs: list[_File], sources: list[str]) -> None:
    for source in sources:
        for file in folders.files_in(source):
            if isinstance(file, str) and any(_is_same(file, output) for output in outputs):
                raise _refusal(Cause("file-in-source", source=source), file)


def _file_of(source: str) -> _File:
    """A source may name one level of its file, and all of that file is an input."""
    if "#" in source:  # Otherwise `verify` must load no lenient reader.
        from chainproof.puzzles.formats.sources import split_source

        source = split_source(source)[0]
    return 0 if source == "-" else source


def _size(file: _File) -> int | None:
    """None unless it is a regular file."""
    with suppress(OSError, ValueError):
        if stat.S_ISREG((status := os.stat(file)).st_mode):
            return status.st_size
    return None


def _is_same(one: _File, other: _File) -> bool:
    """Under any spelling or link. A terminal, a pipe or /dev/null holds nothing to lose."""
    try:
        ours, theirs = os.stat(one), os.stat(other)
    except (OSError, ValueError):
        if isinstance(one, int) or isinstance(other, int):
            return False
        return os.path.realpath(one) == os.path.realpath(other)
    is_stored = stat.S_ISREG(ours.st_mode) or stat.S_ISDIR(ours.st_mode)
    return is_stored and os.path.samestat(ours, theirs)


def _is_in(file: str, stores: list[Path]) -> bool:
    return any(_is_same(os.path.dirname(os.path.realpath(file)), store) for store in stores)


def _is_certificate(file: str) -> bool:
    from chainproof.puzzles.checker.certificate import FORMAT

    if _size(file):
        with suppress(OSError), open(file, "rb") as stream:
            return f'"format": "{FORMAT}"'.encode() in stream.read(64)
    return False


def _refusal(cause: Cause, file: _File) -> LevelError:
    return LevelError(cause, Place(_STREAMS[file] if isinstance(file, int) else str(file)))


@contextmanager
def written_at_once(path: Path, replacing: bool = True) -> Iterator[BinaryIO]:
    """A file that appears whole at `path` when the block ends, with the mode of any old one.

    Unless `replacing`, raises FileExistsError if another process has taken the name by then.
    """
    draft = path.with_name(f".{os.urandom(16).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # There is no old file, or this file system has no modes.
            draft.chmod(path.stat().st_mode)
        if not replacing:
            try:
                os.link(draft, path)
                return
            except FileExistsError:
                raise
            except OSError:
                pass  # This file system has no hard links.
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
