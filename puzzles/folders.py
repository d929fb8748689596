"""The files that are read from a folder."""

import os
import re
from collections.abc import Callable, Iterator
from contextvars import ContextVar

from .causes import Cause
from .errors import LevelError, Place

# What lies beside levels in a folder: hidden files, notes, backups, pictures, contest outputs.
_NOT_LEVELS = re.compile(
    r"[.~].*|.*~|__\w+__|__macosx|(readme|licen[cs]e|copying|changelog)(\..*)?|thumbs\.db"
    r"|desktop\.ini|.*\.(bak|orig|swp|png|jpe?g|gif|svg|pdf|out|ans|py|sh|drat)",
    re.IGNORECASE | re.DOTALL,
)

# Tells the files that the running job writes, which it must not read back from a folder.
is_output: ContextVar[Callable[[str], bool]] = ContextVar("is_output", default=lambda file: False)


def files_in(folder: str) -> Iterator[str | LevelError]:
    """The files in and below `folder` that may hold levels or answers, 2.txt before 10.txt."""
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: _natural_order(entry.name))
    except OSError as error:
        yield unreadable(error, folder)
        return
    for entry in entries:
        if _NOT_LEVELS.fullmatch(entry.name) or is_output.get()(entry.path):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from files_in(entry.path)
        elif os.path.isfile(entry.path) or not os.path.exists(entry.path):
            yield entry.path


def _natural_order(name: str) -> tuple[str, str]:
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), name), name


def unreadable(error: OSError | ValueError, file: str) -> LevelError:
    cause = getattr(error, "strerror", None) or str(error)
    return LevelError(Cause("unreadable", detail=cause.lower()), Place(file), file or '""')
