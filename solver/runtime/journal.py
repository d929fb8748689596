"""A JSON Lines file to which results are appended, and from which a killed run resumes.

Line n is the result of item n, so names may repeat. Each line carries a stamp of its item and of
the settings. A file whose stamps are not this run's is refused, and left as it is.
"""

import hashlib
import json
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, Self, TypeVar

from chainproof.puzzles.errors import LevelError, Place

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
Record = dict[str, Any]

STAMP_KEY = "input"


def stamp(*parts: object) -> str:
    """A digest of JSON values: all that decides one item's result."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def to_line(record: Record) -> bytes:
    line = json.dumps(record, ensure_ascii=False)
    # Some readers split lines at these as well.
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return f"{line}\n".encode(errors="backslashreplace")


class Journal:
    """`recall` each item in turn until it gives None; from then on, `append`."""

    def __init__(self, path: Path, stamp_key: str = STAMP_KEY) -> None:
        if path.exists() and not path.is_file():
            raise LevelError("is not a regular file, so no run can resume in it.", Place(str(path)))
        self._path, self._stamp_key = path, stamp_key
        self._file = path.open("a+b")
        self._file.seek(0)
        self._lines = self._end = 0  # The lines recalled, and the offset that follows them.
        self._appending = False
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                self._file.close()
                raise LevelError("another run is writing to it.", Place(str(path))) from None
            except OSError:
                pass  # Some network file systems have no locks.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        self._file.close()

    def recall(self, expected: str | None) -> Record | None:
        """The next line, which must bear the stamp `expected`; None if the file has no more.

        Pass None when the items are at an end: the file must be so too.
        """
        line = b"" if self._appending else self._file.readline()
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            torn = not line.endswith(b"\n") and (self._lines > 0 or line[:1] in (b"", b"{"))
            if torn:
                return None
            record = None
        if not (expected and isinstance(record, dict) and record.get(self._stamp_key) == expected):
            raise LevelError(
                "this line is not from a run with the same input and options, so the file is left "
                "as it is. Remove it, or choose another file.",
                Place(str(self._path), self._lines + 1),
            )
        self._lines += 1
        self._end = self._file.tell()
        return record

    def append(self, record: Record, its_stamp: str) -> None:
        if not self._appending:
            self._mend_end()
            self._appending = True
        self._file.write(to_line(record | {self._stamp_key: its_stamp}))
        self._file.flush()

    def _mend_end(self) -> None:
        """Drop a torn last line, and end one that lacks only its line feed."""
        self._file.truncate(self._end)
        self._file.seek(max(0, self._end - 1))
        last = self._file.read()
        self._file.seek(0, os.SEEK_END)
        if last not in (b"", b"\n"):
            self._file.write(b"\n")


@dataclass(frozen=True, slots=True)
class Earlier:
    """A result that an earlier run left in the file."""

    record: Record


def resume(
    path: Path,
    items: Iterable[Item],
    stamp_of: Callable[[Item], str],
    run: Callable[[Iterable[Item]], Iterable[Outcome]],
    to_record: Callable[[Outcome], Record],
    cancel: threading.Event,
) -> Iterator[Earlier | Outcome]:
    """Each item's result in order: from the file at `path`, or else from `run`, and then appended.

    `run` maps the items that are left to one outcome each, in order. Outcomes that arrive once
    `cancel` is set may be cut short, so they are yielded but not kept. For example:

        resume(
            path, levels, lambda level: stamp("solve", level_to_object(level), engine, max_steps),
            lambda rest: map_on_cluster(job, rest, address, cancel), Result.to_json, cancel,
        )
    """
    stamps: deque[str] = deque()

    def stamped(rest: Iterable[Item]) -> Iterator[Item]:
        for item in rest:
            stamps.append(stamp_of(item))
            yield item

    items = iter(items)
    with Journal(path) as journal:
        for item in items:
            if (record := journal.recall(stamp_of(item))) is None:
                break
            yield Earlier(record)
        else:
            journal.recall(None)
            return
        for outcome in run(stamped(chain([item], items))):
            if not cancel.is_set():
                journal.append(to_record(outcome), stamps.popleft())
            yield outcome
