"""Files and levels, in the forms in which callers may give them."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.level import Level

File = str | os.PathLike[str]


def listed(given: Any) -> list[Any]:
    """One file or level stands for a list of it. Paths become strings."""
    items = [given] if isinstance(given, str | os.PathLike | Level) else given
    return [os.fspath(item) if isinstance(item, os.PathLike) else item for item in items]


def files_among(items: Iterable[object]) -> list[str]:
    return [item for item in listed(items) if isinstance(item, str)]


def optional_path(file: File | None) -> Path | None:
    return None if file is None else Path(file)


def levels_of(items: Iterable[Any], format: str | None = None) -> Iterator[Level | LevelError]:
    from chainproof.puzzles.formats.sources import read_source

    for item in items:
        if not isinstance(item, Level | str):
            raise TypeError(f"a Level or a file of levels is needed, not a {type(item).__name__}")
        yield from [item] if isinstance(item, Level) else read_source(item, format)
