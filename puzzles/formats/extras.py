"""Foreign keys and comments: what a file says of a level that chainproof does not read."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from chainproof.puzzles.escaping import to_json

COMMENT = "comment"  # The key or the column for comments, in formats that have none of their own.

_COMMENT_SIGNS = re.compile(r"^\s*+(?:#++(?:\s|$)|//++|;++|※|<!--)|-->\s*$")


@dataclass(slots=True)
class Extras:
    keys: dict[str, Any] = field(default_factory=dict)
    comments: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.keys or self.comments)

    def __or__(self, other: "Extras") -> "Extras":
        return Extras(self.keys | other.keys, self.comments + other.comments)

    def note(self, key: str, value: Any) -> None:
        if key in self.keys:
            self.comments.append(f"{key}: {as_text(value)}")
        else:
            self.keys[key] = value

    def as_lines(self) -> list[str]:
        """All of it as comments."""
        return [f"{as_text(key)}: {as_text(v)}" for key, v in self.keys.items()] + self.comments

    def as_keys(self, is_taken: Callable[[str], object]) -> dict[str, Any]:
        """All of it under keys. One that the format would read as its own becomes a comment."""
        keys = {key: value for key, value in self.keys.items() if not is_taken(key)}
        taken = {key: value for key, value in self.keys.items() if key not in keys}
        if lines := Extras(taken, self.comments).as_lines():
            first = [as_text(keys[COMMENT])] if COMMENT in keys else []
            keys[COMMENT] = "\n".join(first + lines)
        return keys


def comments_in(text: str) -> Extras:
    """The lines of `text` that say something, without the signs that make them comments."""
    lines = (line for line in text.split("\n") if re.search(r"\w", line) and line[:3] != "```")
    return Extras(comments=[_COMMENT_SIGNS.sub("", line).strip() for line in lines])


def as_text(value: Any) -> str:
    """A foreign value for a line or a cell: as it is, unless `from_text` would misread it."""
    is_plain = isinstance(value, str) and value.isprintable() and value
    return value if is_plain and from_text(value) == value else to_json(value)


def from_text(text: str) -> Any:
    """JSON keeps its type, but 007 and 1.10 are text."""
    text = text.strip()
    try:
        value = json.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        return text
    return value if text[0] in '"[{' or to_json(value) == text else text
