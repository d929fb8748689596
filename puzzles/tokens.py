"""The signs of the notation, the many ways in which people type them, and its tokens."""

import json
import re
import unicodedata
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from .causes import Cause
from .errors import LevelError, Place
from .level import MAX_LETTERS

# Word processors and input methods turn the hyphen of -> into any of these.
_DASH = "[-‐‑‒–—―−ー]"
SWAP_ARROW = rf"(?:<(?:{_DASH}{{1,2}}|==?)>|[⇔↔⟷⟺⇄⇆⬌][\ufe0e\ufe0f]?)"
# The long --> and ==> need a space before them: in a-->b, the first hyphen is a letter.
ARROW = rf"(?:(?<=\s)(?:--|==)>|{_DASH}>|=>|[→⇒⟶⟹➡➔➜➝➞⇨⭢↦￫][\ufe0e\ufe0f]?)"
ANY_ARROW = re.compile(f"{SWAP_ARROW}|{ARROW}")
SEPARATORS = "、､,;"
# The closing quote is optional, so that an open one is scanned once and not again and again.
QUOTED = r'"(?>[^"\\\n]++|\\.)*+"?'

_ZERO_WIDTH = (0xAD, 0x180E, *range(0x200B, 0x2010), *range(0x202A, 0x202F), 0xFEFF)
# They choose how the letter before them is drawn, and keyboards add them to emoji unasked.
_SELECTORS = (0x34F, *range(0x180B, 0x180E), *range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0))
SELECTORS = re.compile(f"[{''.join(map(chr, _SELECTORS))}]")
_FOLDED: dict[int, str | None] = {
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},
    **dict.fromkeys((0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000), " "),
    **dict.fromkeys((*_ZERO_WIDTH, *_SELECTORS, *range(0x2060, 0x206A))),
}
_STRETCH = re.compile(rf'({QUOTED})|＂([^＂"\n]*+)[＂"]|[^"＂]++|＂')
_LETTER = rf'(?!{SWAP_ARROW}|{ARROW})[^\s{SEPARATORS}\[\]"`*ε\x00-\x1f\x7f-\x9f]'
BARE = re.compile(rf"(?>[^\Wεー]++|{_LETTER})++")
_TOKEN = re.compile(
    rf"(?P<space>\s++)|(?P<markup>`++|\*\*)|(?P<swap>{SWAP_ARROW})|(?P<arrow>{ARROW})"
    rf"|(?P<separator>[{SEPARATORS}])|(?P<limit>\[[^\[\]{SEPARATORS}]*+\]?[.。]?)"
    rf"|(?P<string>{QUOTED}|ε|{BARE.pattern})|(?P<stray>.)",
    re.DOTALL,
)
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def compose(text: str) -> str:
    """`text` in NFC, where one character is one letter."""
    return unicodedata.normalize("NFC", text)


def fold_all(text: str) -> str:
    """`text` with full-width forms and odd spaces as ASCII, and no zero-width characters."""
    return text if text.isascii() else compose(text.translate(_FOLDED))


def fold(text: str) -> str:
    """Like `fold_all`, but what stands in double quotes is kept."""
    if text.isascii() or not ('"' in text or "＂" in text):
        return fold_all(text)
    return _STRETCH.sub(_fold_stretch, text)


def _fold_stretch(stretch: re.Match[str]) -> str:
    return stretch[1] or (fold_all(stretch[0]) if stretch[2] is None else f'"{stretch[2]}"')


def split_lines(text: str) -> list[str]:
    """Lines as editors count them; `str.splitlines` would also split inside quoted strings."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def excerpt(text: str, width: int = 40) -> str:
    """`text` cut short, for a message."""
    text = text.strip()
    text = text if len(text) <= width else text[: width - 1] + "…"
    return text.encode("utf-8", "backslashreplace").decode()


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
    return LevelError(Cause("stray-sign", sign=json.dumps(sign)[1:-1]), place)


def letters_of(token: Token, place: Place | None) -> str:
    """The string that a STRING token stands for."""
    string = "" if token.text == "ε" else token.text
    if string.startswith('"'):
        try:
            string = json.loads(string, strict=False)
        except json.JSONDecodeError as error:
            unclosed = error.msg.startswith("Unterminated")
            code = "open-quote" if unclosed else "bad-escape"
            where = shifted(place, token.offset + error.pos)
            raise LevelError(Cause(code, text=excerpt(string[1:])), where) from None
    return checked_letters(string, shifted(place, token.offset))


def checked_letters(string: str, place: Place | None) -> str:
    """`string` in NFC. It must hold real characters, and not too many."""
    if not string.isascii():
        if half := _SURROGATE.search(string):
            raise LevelError(Cause("half-character", point=ord(half[0])), place)
        string = compose(string)
    if len(string) > MAX_LETTERS:
        raise LevelError(Cause("string-too-long", letters=len(string), limit=MAX_LETTERS), place)
    return string
