"""The file that levels come from: it gives errors their place and levels their default name."""

import os
import re
from dataclasses import dataclass

from chainproof.puzzles.errors import Place
from chainproof.puzzles.tokens import compose

STANDARD_INPUT = "-"


@dataclass(frozen=True, slots=True)
class Origin:
    file: str
    stem: str

    @classmethod
    def of(cls, file: str, folder: str = "") -> "Origin":
        """Inside `folder`, names are relative to it, so that two folders match by name."""
        path = os.path.relpath(file, folder) if folder else os.path.basename(file)
        stem = os.path.splitext(path)[0].replace(os.sep, "/")
        return cls(file, stem.encode("utf-8", "backslashreplace").decode() or "level")

    @classmethod
    def of_source(cls, source: str) -> "Origin":
        return cls("<stdin>", "stdin") if source == STANDARD_INPUT else cls.of(source)

    def name(self, number: int, count: int | None = None) -> str:
        """The name of the `number`th of the file's `count` levels, if it has none of its own."""
        return self.stem if count == 1 else f"{self.stem}:{number}"

    def number_in(self, name: str) -> str | None:
        """The place that `name` stands for, if the method above gives such a name."""
        found = re.fullmatch(rf"{re.escape(compose(self.stem))}(?::(\d+))?", compose(name))
        return (found[1] or "1") if found else None

    def at(self, line: int, column: int | None = None) -> Place:
        return Place(self.file, line, column)
