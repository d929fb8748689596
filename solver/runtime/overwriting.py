"""Keeps a job from writing over a file that it needs."""

from collections.abc import Iterable
from pathlib import Path

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place


def require_distinct(inputs: Iterable[str | Path | None], outputs: Iterable[Path | None]) -> None:
    """Refuse to write to a file that the job reads, to one file twice, or into no folder."""
    taken = {Path(path).resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if path.resolve() in taken or (
            path.exists() and any(p.exists() and path.samefile(p) for p in taken)
        ):
            raise LevelError(Cause("file-named-twice"), Place(str(path)))
        if not path.parent.is_dir():
            raise LevelError(Cause("no-folder"), Place(str(path)))
        taken.add(path.resolve())
