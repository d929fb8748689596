"""The signs of the notation, and the many ways in which people type them."""

import re
import unicodedata

# Word processors and input methods turn the hyphen of -> into any of these.
_DASH = "[-‐‑‒–—―−ー]"
SWAP_ARROW = rf"(?:<(?:{_DASH}{{1,2}}|==?)>|[⇔↔⟷⟺⇄⇆⬌][\ufe0e\ufe0f]?)"
# The long --> and ==> need a space before them: in a-->b, the first hyphen is a letter.
ARROW = rf"(?:(?<=\s)(?:--|==)>|{_DASH}>|=>|[→⇒⟶⟹➡➔➜➝➞⇨⭢↦￫][\ufe0e\ufe0f]?)"
ANY_ARROW = re.compile(f"{SWAP_ARROW}|{ARROW}")
SEPARATORS = "、､,;"
# The closing quote is optional, so that an open one is scanned once and not again and again.
QUOTED = r'"(?:[^"\\\n]++|\\.)*+"?'

_ZERO_WIDTH = (0xAD, 0x180E, *range(0x200B, 0x2010), *range(0x202A, 0x202F), 0xFEFF)
_FOLDED: dict[int, str | None] = {
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},
    **dict.fromkeys((0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000), " "),
    **dict.fromkeys((*_ZERO_WIDTH, *range(0x2060, 0x206A))),
}
_STRETCH = re.compile(rf'({QUOTED})|＂([^＂"\n]*+)[＂"]|[^"＂]++|＂')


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
    """`text` in quotes and cut short, for a message."""
    text = text.strip()
    text = text if len(text) <= width else text[: width - 1] + "…"
    return '"' + text.encode("utf-8", "backslashreplace").decode() + '"'
