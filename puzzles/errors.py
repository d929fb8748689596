"""What can go wrong: bad input, a machine that lacks something, or a fault of our own."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any, TypeVar

from .causes import Cause

_Entry = TypeVar("_Entry")


@dataclass(frozen=True, slots=True)
class Place:
    """A place in a user's file. Lines and columns count from 1."""

    file: str = ""
    line: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part)


class LevelError(ValueError):
    """A request that cannot be met, with its cause, its place, and the level that it spoils."""

    def __init__(self, cause: Cause, place: Place | None = None, name: str = "") -> None:
        super().__init__(cause, place, name)
        self.cause = cause
        self.place = place or Place()
        self.name = name or self.place.file

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}" if str(self.place) else str(self.cause)

    def spoiling(self, name: str) -> "LevelError":
        return LevelError(self.cause, self.place, name)

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "error": str(self), "cause": self.cause.to_json()}


class LevelWarning(LevelError):
    """A doubt about input that can still be read. It is reported, and never raised."""


class InternalFault(RuntimeError):
    """Our own code has contradicted itself: a bug, never a verdict."""

    @property
    def cause(self) -> Cause:
        return Cause("internal-fault", detail=str(self))


def without_errors(entries: Iterable[_Entry | LevelError]) -> Iterator[_Entry]:
    """Raises the first error among `entries`."""
    for entry in entries:
        if isinstance(entry, LevelError):
            raise entry
        yield entry


def require_extra(extra: str, module: str, purpose: str) -> None:
    """Say what to install if `module`, which the optional `extra` brings, is missing."""
    if find_spec(module) is None:
        raise LevelError(Cause("missing-extra", extra=extra, purpose=purpose))
