"""Levels from text and files."""

import os

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, without_errors
from chainproof.puzzles.level import Level


def parse(text: str) -> Level:
    """The one level in `text`, in any format that chainproof reads. Raises LevelError."""
    from chainproof.puzzles.formats.sources import read_text

    levels = list(without_errors(read_text(text)))
    if len(levels) != 1:
        raise LevelError(Cause("text-not-one-level", count=len(levels)))
    return levels[0]


def load(source: str | os.PathLike[str]) -> list[Level]:
    """The levels of a file, a folder or a bundled name like `blockll/20`. Raises LevelError."""
    from chainproof.puzzles.formats.sources import read_source

    return list(without_errors(read_source(os.fspath(source))))
