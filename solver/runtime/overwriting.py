"""Keeps a job from spoiling files: none that it needs is written over, and none is half written."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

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
