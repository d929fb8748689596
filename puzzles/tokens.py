"""Splits a line of notation into strings, arrows, limits and separators."""

import json
import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.level import MAX_LETTERS
from chainproof.puzzles.signs import ARROW, QUOTED, SEPARATORS, SWAP_ARROW, compose, excerpt

_LETTER = rf'(?!{SWAP_ARROW}|{ARROW})[^\s{SEPARATORS}\[\]"`*ε\x00-\x1f\x7f-\x9f]'
BARE = re.compile(rf"(?:[^\Wεー]++|{_LETTER})++")
_TOKEN = re.compile(
    rf"(?P<space>\s++)|(?P<markup>`++|\*\*)|(?P<swap>{SWAP_ARROW})|(?P<arrow>{ARROW})"
    rf"|(?P<separator>[{SEPARATORS}])|(?P<limit>\[[^\[\]{SEPARATORS}]*+\]?[.。]?)"
    rf"|(?P<string>{QUOTED}|ε|{BARE.pattern})|(?P<stray>.)",
    re.DOTALL,
)
_SURROGATE = re.compile(r"[\ud800-\udfff]")


class Sign(StrEnum):
    STRING = "string"
    ARROW = "arrow"
    SWAP = "swap"
    LIMIT = "limit"
    SEPARATOR = "separator"


class Token(NamedTuple):
    sign: Sign
    text: str
    offset: int

    @property
    def end(self) -> int:
        return self.offset + len(self.text)


def shifted(place: Place | None, offset: int) -> Place | None:
    """The place `offset` characters to the right, if `place` has a column."""
    if place is None or place.column is None:
        return place
    return Place(place.file, place.line, place.column + offset)


def tokens(text: str, place: Place | None) -> Iterator[Token]:
    """The tokens of folded `text`, without white space and Markdown's bold and backticks."""
    open_marks: dict[str, int] = {}
    for found in _TOKEN.finditer(text):
        if found.lastgroup == "markup":
            if open_marks.pop(found[0], None) is None:
                open_marks[found[0]] = found.start()
        elif found.lastgroup == "stray":
            raise _stray(found[0], shifted(place, found.start()))
        elif found.lastgroup != "space":
            yield Token(Sign(found.lastgroup or ""), found[0], found.start())
    for mark, offset in open_marks.items():
        raise _stray(mark[0], shifted(place, offset))


def _stray(sign: str, place: Place | None) -> LevelError:
    return LevelError(
        f"stray {json.dumps(sign)}. To use it as a letter, put the whole string in double "
        f"quotes, like {json.dumps(f'a{sign}b')}.",
        place,
    )


def letters_of(token: Token, place: Place | None) -> str:
    """The string that a STRING token stands for."""
    string = "" if token.text == "ε" else token.text
    if string.startswith('"'):
        try:
            string = json.loads(string, strict=False)
        except json.JSONDecodeError as error:
            unclosed = error.msg.startswith("Unterminated")
            cause = "has no closing quote" if unclosed else r"has a bad escape. Write \ as \\"
            where = shifted(place, token.offset + error.pos)
            raise LevelError(f"the string {excerpt(string[1:])} {cause}.", where) from None
    return checked_letters(string, shifted(place, token.offset))


def checked_letters(string: str, place: Place | None) -> str:
    """`string` in NFC. It must hold real characters, and not too many."""
    if not string.isascii():
        if half := _SURROGATE.search(string):
            raise LevelError(f"\\u{ord(half[0]):04x} is only half of a character.", place)
        string = compose(string)
    if len(string) > MAX_LETTERS:
        cause = f"a string has {len(string):,} letters, and the limit is {MAX_LETTERS:,}."
        raise LevelError(cause, place)
    return string
