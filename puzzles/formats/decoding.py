"""Bytes to text: in the encoding that the user names, or else in the one that Beautiful Soup finds.

It takes the first of a few encodings that fits. Statistical detectors do worse, as a level has too
few wide letters for them. What it finds is refused or reported if in doubt, and never overruled.
"""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place

MAX_BYTES = 64 * 2**20
AUTO = "auto"

CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f]")  # All but white space.
# Models write odd characters, such as colours or the backspace of "\boxed". In a reply only those
# count that betray binary data, UTF-16 or ISO-2022-JP.
REPLY_CONTROLS = re.compile(r"\x00|\x1b\$")

# The error handler of that name writes a mark, which no text holds, for bytes that do not fit.
MARK_MISFITS, _MISFIT = "chainproof-mark-misfits", "\udfff"
codecs.register_error(MARK_MISFITS, lambda error: (_MISFIT, error.end))

# EUC-JP passes as Shift_JIS (cp932), and both often as cp1252, but seldom the other way round.
_JAPANESE = ["euc_jp", "euc_jis_2004", "cp932"]
_LIKELY = ["utf-8", *_JAPANESE, "cp1252"]
# It fits any bytes. So the library never goes on to XML declarations, to whichever detector is
# installed, or to replacing bytes.
_LAST_RESORT = "latin-1"

named_encoding = ContextVar("encoding", default=AUTO)


@contextmanager
def reading_as(encoding: str | None) -> Iterator[None]:
    """Files that are read within the block have this encoding. None changes nothing.

    A thread that reads for the block must run in a copy of its context. Raises LevelError.
    """
    name = named_encoding.get() if encoding is None else encoding
    if name != AUTO:
        try:
            b"a".decode(name, MARK_MISFITS)  # Python also has codecs that are not for text.
        except (LookupError, ValueError):
            raise LevelError(Cause("not-an-encoding", name=name)) from None
        name = codecs.lookup(name).name
    token = named_encoding.set(name)
    try:
        yield
    finally:
        named_encoding.reset(token)


def stated_encoding(head: bytes) -> str | None:
    """What the user or a byte order mark says of a file that begins so, as a codec with no mark."""
    name = named_encoding.get()
    if name == AUTO:
        from bs4.dammit import EncodingDetector  # Slow to load, and a bundled level needs none.

        return EncodingDetector.strip_byte_order_mark(head[:4])[1]
    if name in ("utf-16", "utf-32"):
        return name + ("-be" if head.startswith("\ufeff".encode(f"{name}-be")) else "-le")
    return name.removesuffix("-sig")


def decode(data: bytes, file: str, line: int = 1, controls: re.Pattern[str] = CONTROLS) -> str:
    """The text of `file` from `line` on, with plain line breaks. Raises LevelError."""
    return decode_as(data, file, line, controls)[0]


def decode_as(
    data: bytes, file: str, line: int = 1, controls: re.Pattern[str] = CONTROLS
) -> tuple[str, str]:
    """The same, and the encoding that it was in."""
    if len(data) > MAX_BYTES:
        raise too_large(Place(file, line))
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise LevelError(Cause("archive"), Place(file))
    stated = stated_encoding(data)
    encoding = stated or _found_encoding(data) or "utf-8"
    text = checked(data.decode(encoding, MARK_MISFITS), file, line, controls, stated)
    is_japanese = not stated and encoding in _JAPANESE
    if is_japanese and _MISFIT not in data.decode("cp1252", MARK_MISFITS):  # "éa" is also a kanji.
        _report_doubt(file, encoding)
    return text, encoding


def checked(text: str, file: str, line: int, controls: re.Pattern[str], stated: str | None) -> str:
    """What was decoded with MARK_MISFITS, with plain line breaks. Raises LevelError."""
    text = text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if control := controls.search(text):
        at, cause = control.start(), Cause("binary", character=f"U+{ord(control[0][0]):04X}")
    elif (at := text.find(_MISFIT)) < 0:
        return text
    elif stated:
        cause = Cause("damaged-encoding", encoding=stated.upper())
    else:
        cause = Cause("unknown-encoding")
    column = at - text.rfind("\n", 0, at)
    raise LevelError(cause, Place(file, line + text.count("\n", 0, at), column))


def too_large(place: Place) -> LevelError:
    return LevelError(Cause("file-too-large", limit=MAX_BYTES), place)


def _found_encoding(data: bytes) -> str | None:
    from bs4.dammit import UnicodeDammit

    # For no bytes, it would log that it has replaced some.
    found = UnicodeDammit(data or b" ", user_encodings=[*_LIKELY, _LAST_RESORT]).original_encoding
    return None if found == _LAST_RESORT or (found != "utf-8" and _is_damaged_utf8(data)) else found


def _is_damaged_utf8(data: bytes) -> bool:
    """One bad byte is enough for a later encoding to fit, and to make nonsense of every letter."""
    text = data.decode("utf-8", MARK_MISFITS)
    letters = len(text) - len(text.encode("ascii", "ignore")) - (misfits := text.count(_MISFIT))
    is_in_one_place = len(re.findall(f"{_MISFIT}+", text)) == 1
    return letters > (0 if is_in_one_place else 2 * misfits)  # EUC-JP makes some by chance.


@lru_cache(maxsize=1024)  # Once for a file, however many of its lines are in doubt.
def _report_doubt(file: str, encoding: str) -> None:
    import logging

    doubt = LevelError(Cause("doubtful-encoding", encoding=encoding), Place(file))
    logging.getLogger("chainproof").warning("%s", doubt)
