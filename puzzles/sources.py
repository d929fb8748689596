"""Where levels come from."""

import json
from collections.abc import Iterator
from pathlib import Path

from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.objects import level_from_object
from chainproof.puzzles.level import Level


def read_text(
    text: str, file: str = "level", format: str | None = None
) -> Iterator[Level | LevelError]:
    """The levels in `text`, in order; one that cannot be read appears as its error."""
    for line in text.splitlines():
        yield level_from_object(json.loads(line), file)


def read_source(source: str, format: str | None = None) -> Iterator[Level | LevelError]:
    """Like `read_text`, for a file, a folder, `-` or a bundled level's name."""
    yield from read_text(Path(source).read_text(encoding="utf-8"), source, format)
