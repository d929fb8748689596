"""A chain can be far larger than all else in a JSON object, so a long one stays in its file."""

import json
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

from .base import Meter

BYTES_PER_READ = 2**22
_OPENING = re.compile(rb'"chain"\s*+:\s*+\[(?=\s*+")')
_ITEM = re.compile(rb'\s*+("(?>[^"\\]++|\\.)*+")\s*+([,\]])')


@dataclass(frozen=True, slots=True)
class StoredChain:
    """The strings of a JSON array, which begin at `offset` in the file."""

    path: str
    offset: int

    def __iter__(self) -> Iterator[str]:
        with open(self.path, "rb") as file:
            file.seek(self.offset)
            yield from _strings(file, Meter())


def read_object(file: BinaryIO, head: bytes, finish: Callable[[bytes], Any], meter: Meter) -> Any:
    """The JSON that begins with `head`, the last read from `file`. Raises ValueError.

    `finish` reads on from the text that it is given, and parses the whole.
    """
    is_long = len(head) == BYTES_PER_READ and file.seekable()
    if not (is_long and (opening := _OPENING.search(head))):
        return finish(head)
    chain = StoredChain(file.name, file.seek(opening.end() - len(head), os.SEEK_CUR))
    for _ in _strings(file, meter):
        pass
    mark = os.urandom(16).hex()
    data = finish(head[: opening.end() - 1] + f'"{mark}"'.encode())
    if not isinstance(data, dict) or data.get("chain") != mark:
        raise ValueError('"chain" stands within another value')
    return data | {"chain": chain}


def _strings(file: BinaryIO, meter: Meter) -> Iterator[str]:
    """Leaves `file` behind the array's closing bracket."""
    text, at = b"", 0
    while True:
        while not (item := _ITEM.match(text, at)):
            meter.reserve(4 * (len(text) - at))
            if not (more := file.read(max(BYTES_PER_READ, len(text) - at))):
                raise ValueError("the chain is not a list of strings")
            text, at = text[at:] + more, 0
        yield json.loads(item[1].decode("utf-8", "surrogatepass"))
        meter.tick()
        at = item.end()
        if item[2] == b"]":
            file.seek(at - len(text), os.SEEK_CUR)
            return
