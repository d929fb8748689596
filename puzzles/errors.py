"""The error for input that cannot be read."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Place:
    """A place in a user's file. Lines and columns count from 1."""

    file: str = ""
    line: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part)


class LevelError(ValueError):
    """Bad input, with its cause, its place, and the name of the level that it spoils."""

    def __init__(self, cause: str, place: Place | None = None, name: str = "") -> None:
        super().__init__(cause, place, name)
        self.cause = cause
        self.place = place or Place()
        self.name = name or self.place.file

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}" if str(self.place) else self.cause
