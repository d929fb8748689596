"""A JSON Lines file to which results are appended, and from which a killed run resumes.

Line n is the result of item n, so names may repeat. Each line carries a stamp of its item and of
the settings. A file whose stamps are not this run's is refused, and left as it is.
"""

import hashlib
import json
import os
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count, takewhile
from pathlib import Path
from typing import Any, Generic, NoReturn, Self

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.checker.base import Meter
from chainproof.puzzles.checker.long_chains import BYTES_PER_READ, read_object
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.escaping import json_pieces, to_json
from chainproof.solver.core.budget import Budget
from .batch import Item, Output
from .overwriting import written_at_once
from .upgrading import upgrader

Record = dict[str, Any]

STAMP_KEY = "input"


def stamp(*parts: object) -> str:
    """A digest of JSON values: all that decides one item's result."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def to_line(record: Record) -> bytes:
    return f"{to_json(record)}\n".encode()


def _pieces(record: Record) -> Iterator[bytes]:
    return map(str.encode, chain(json_pieces(record), "\n"))


class Journal:
    """`recall` each item in turn until it gives None; from then on, `append`."""

    def __init__(self, path: Path, stamp_key: str = STAMP_KEY) -> None:
        if path.exists() and not path.is_file():
            raise LevelError(Cause("not-a-regular-file"), Place(str(path)))
        self._path, self._stamp_key = path, stamp_key
        self._open()
        self.lines = self._end = 0  # The lines recalled, and the offset that follows them.
        self._appending = False
        self._replaced: dict[int, Record] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        try:
            self._rewrite()
        finally:
            self._file.close()

    def recall(self, stamps: Container[str]) -> Record | None:
        """The next line, which must bear one of `stamps`; None if the file has no more.

        Pass no stamps when the items are at an end: the file must be so too.
        """
        record = self.next_record()
        if record and record[self._stamp_key] not in stamps:
            self.refuse()
        return record

    def next_record(self) -> Record | None:
        """The same, whatever stamp it bears."""

        def finish(head: bytes) -> Any:
            return json.loads(head if head.endswith(b"\n") else head + self._file.readline())

        if self._appending:
            return None
        head = self._file.readline(BYTES_PER_READ)
        try:
            record = read_object(self._file, head, finish, Meter())
        except (ValueError, RecursionError):
            self._file.seek(self._end)
            is_torn = not any(piece.endswith(b"\n") for piece in self._rest_of_line())
            if is_torn and (self.lines > 0 or head[:1] in (b"", b"{")):
                return None
            record = None
        self.lines += 1
        if not (isinstance(record, dict) and record.get(self._stamp_key)):
            self.refuse()
        self._end = self._file.tell()
        return dict(record)

    def refuse(self) -> NoReturn:
        """The line just read is not of this run, so the file is left as it is."""
        self._replaced.clear()
        raise LevelError(Cause("foreign-line"), Place(str(self._path), self.lines))

    def replace(self, number: int, record: Record, its_stamp: str) -> None:
        """Give a recalled line, counted from 1, a new record. It is stored before any new line."""
        self._replaced[number] = record | {self._stamp_key: its_stamp}

    def append(self, record: Record, its_stamp: str) -> None:
        if not self._appending:
            self._appending = True
            self._mend_end()
            self._rewrite()
        self._file.writelines(_pieces(record | {self._stamp_key: its_stamp}))
        self._file.flush()

    def _rest_of_line(self) -> Iterator[bytes]:
        """In pieces, since it may hold a long chain."""
        while piece := self._file.readline(BYTES_PER_READ):
            yield piece
            if piece.endswith(b"\n"):
                return

    def _open(self) -> None:
        from filelock import lock_descriptor

        self._file = self._path.open("a+b")
        self._file.seek(0)
        try:
            if lock_descriptor(self._file.fileno(), blocking=False):
                return
            cause = Cause("file-in-use")
        except OSError as error:  # Some network file systems have no locks.
            cause = Cause("no-lock", detail=error.strerror or str(error))
        self._file.close()
        raise LevelError(cause, Place(str(self._path)))

    def _mend_end(self) -> None:
        """Drop a torn last line, and end one that lacks only its line feed."""
        self._file.truncate(self._end)
        self._file.seek(max(0, self._end - 1))
        last = self._file.read()
        self._file.seek(0, os.SEEK_END)
        if last not in (b"", b"\n"):
            self._file.write(b"\n")

    def _rewrite(self) -> None:
        """Put the replaced lines in, all at once, so that a kill leaves one file or the other."""
        if not self._replaced:
            return
        self._file.seek(0)
        # The old file is closed first, as Windows replaces no open one.
        with written_at_once(self._path.resolve()) as copy, self._file:
            for number in takewhile(lambda _: self._file.peek(1), count(1)):
                line = self._rest_of_line()
                if number in self._replaced:
                    deque(line, maxlen=0)
                    line = _pieces(self._replaced.pop(number))
                copy.writelines(line)
        self._open()


@dataclass(frozen=True, slots=True)
class _Line(Generic[Item]):
    item: Item
    number: int
    record: Record | None  # What the file holds for it.
    is_kept: bool


def resume(
    path: Path,
    items: Iterable[Item],
    stamp_of: Callable[[Item, str | None], str],
    run: Callable[[Iterable[Item]], Iterable[Output]],
    to_record: Callable[[Output, Record | None], Record],
    budget: Budget,
    is_stale: Callable[[Record, Item], bool] = lambda record, item: False,
    level_of: Callable[[Item], object] = lambda item: item,
) -> Iterator[tuple[Record, Output | None]]:
    """Each item's record in order: from the file, or else with its output from `run`, and stored.

    `run` maps the items that have no line, or a stale one, to one output each, in order.
    `to_record` also gets that stale line. Lines are upgraded as they are read, but not in the file.
    `stamp_of` also gets the name that the item's level had when it was stored, if that was another.
    Outputs that arrive once `budget` is cancelled may be cut short: they are yielded but not kept.
    """
    waiting: deque[_Line[Item]] = deque()  # For `run` reads ahead of its outputs.

    def recalled(item: Item) -> _Line[Item]:
        if (stored := journal.next_record()) is None:
            return _Line(item, journal.lines, None, is_kept=False)
        record = upgrader([level_of(item)])(stored)
        name = None if stored.get("name") == record.get("name") else stored["name"]
        is_same = stored[STAMP_KEY] == stamp_of(item, name)
        # An error's line may be of an item that has since been mended, or in other words.
        if not is_same and "error" not in record:
            journal.refuse()
        return _Line(item, journal.lines, record, is_same and not is_stale(record, item))

    def lines() -> Iterator[_Line[Item]]:
        yield from map(recalled, items)
        journal.recall(())

    def to_do(rest: Iterable[_Line[Item]]) -> Iterator[Item]:
        for line in rest:
            waiting.append(line)
            if not line.is_kept:
                yield line.item

    with Journal(path) as journal:
        for line in (rest := lines()):
            if not line.is_kept:
                break
            yield line.record or {}, None
        else:
            return
        for output in run(to_do(chain([line], rest))):
            while (line := waiting.popleft()).is_kept:
                yield line.record or {}, None
            record = to_record(output, line.record)
            if line.record and not budget.cancelled:
                journal.replace(line.number, record, stamp_of(line.item, None))
            elif not budget.cancelled:
                journal.append(record, stamp_of(line.item, None))
            yield record, output
        yield from ((line.record or {}, None) for line in (() if budget.cancelled else waiting))
