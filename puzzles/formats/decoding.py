"""Bytes to text, in the encodings that editors and spreadsheets save.

This guesses by hand only because stored levels must keep opening, and no library reads them all:
a level has too few wide letters for statistics. chardet 7.8, held to these encodings, misread 235
of 3,388 small levels that this module reads, most in Shift_JIS or EUC-JP. Add nothing here.
"""

import codecs
import re

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place

MAX_BYTES = 64 * 2**20

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_BINARY = re.compile(r"[\x00-\x06\x0e-\x19]")


def marked_encoding(data: bytes) -> str | None:
    """UTF-16 or UTF-32, if `data` starts with its byte order mark."""
    return next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)


def decode(data: bytes, file: str, line: int = 1) -> str:
    """The text of `file` from `line` on, with plain line breaks. Raises LevelError."""
    return decode_as(data, file, line)[0]


def decode_as(data: bytes, file: str, line: int = 1) -> tuple[str, str]:
    """The same, and the encoding that it was in."""
    if len(data) > MAX_BYTES:
        raise too_large(Place(file, line))
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise LevelError(Cause("archive"), Place(file))
    encoding = marked_encoding(data) or _unmarked_utf16(data) or "utf-8"
    try:
        text = data.decode(used := "iso2022_jp" if b"\x1b$B" in data else encoding)
    except UnicodeDecodeError as error:
        legacy = _decode_legacy(data) if encoding == "utf-8" else None
        if legacy is None and b"\0" in data and encoding == "utf-8":
            raise _binary(file, line) from None
        if legacy is None:
            before = data[: error.start].decode(encoding, "replace")
            place = Place(file, line + before.count("\n"), len(before) - before.rfind("\n"))
            raise LevelError(Cause("unknown-encoding"), place) from None
        text, used = legacy
    if _BINARY.search(text):
        raise _binary(file, line)
    text = text.lstrip("\ufeff").removesuffix("\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n"), used


def too_large(place: Place) -> LevelError:
    return LevelError(Cause("file-too-large", limit=MAX_BYTES), place)


def _binary(file: str, line: int) -> LevelError:
    return LevelError(Cause("binary"), Place(file, line if line > 1 else None))


def _unmarked_utf16(data: bytes) -> str | None:
    """In UTF-16, ASCII characters have a zero byte, always on the same side."""
    if b"\0" not in data or len(data) % 2:
        return None
    even, odd = data[::2].count(0), data[1::2].count(0)
    if max(even, odd) * 40 < len(data) or even == odd:
        return None
    return "utf-16-be" if even > odd else "utf-16-le"


def _decode_legacy(data: bytes) -> tuple[str, str] | None:
    """EUC-JP goes first: its bytes pass as Shift_JIS, and seldom the other way round."""
    as_utf8 = data.decode("utf-8", "replace")
    broken = as_utf8.count("\ufffd")
    if "→" in as_utf8 or len(re.findall(r"[\u0800-\ufffc]", as_utf8)) > broken:
        return None  # Damaged UTF-8: another encoding would make nonsense of all of it.
    for encoding in ("euc_jp", "euc_jis_2004", "cp932"):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if _is_japanese(text):
            return text, encoding
    if len(re.findall(rb"[\x80-\xff]{3}", data)) * 6 > broken:
        return None  # Western text has its accents one or two at a time.
    try:
        return data.decode("cp1252"), "cp1252"
    except UnicodeDecodeError:
        return None


def _is_japanese(text: str) -> bool:
    """Whether it is mostly kana, signs and common kanji. Western accents give rare kanji."""
    wide = [letter for letter in text[:100_000] if not letter.isascii()]
    codes = [letter.encode("euc_jp", "replace") for letter in wide]
    common = sum(0xA1 <= code[0] <= 0xCF for code in codes)
    has_signs = any(0xA1 <= code[0] <= 0xA5 for code in codes)
    if has_signs:
        return common * 4 > len(wide)
    # In Shift_JIS, a Western quotation mark or dash and the letter after it pass as a kanji.
    pairs = (letter.encode("cp932", "replace") for letter in wide)
    doubtful = sum(0x91 <= pair[0] <= 0x97 and pair[-1] < 0x80 for pair in pairs)
    return (common - doubtful) * 2 > len(wide)
