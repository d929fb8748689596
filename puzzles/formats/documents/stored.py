"""How a file's text is stored: its encoding and its line breaks, kept line by line."""

import re
from collections import Counter, defaultdict
from contextlib import suppress

from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.decoding import decode_as, stated_encoding
from chainproof.puzzles.formats.json_values import looks_like_json

_LINE = r"([^\r\n]*+)(\r\n?|\n|\Z)"


class StoredText:
    """`text` has plain line breaks. `encode` gives each unchanged line its own bytes back."""

    def __init__(self, data: bytes, file: str) -> None:
        """Raises LevelError if `data` is no text."""
        self._file = file
        self.text, encoding = _decode(data, file)
        self.encoding = encoding
        mark = "\ufeff".encode(encoding, "ignore")
        self._mark = mark if data.startswith(mark) else b""
        data = data.removeprefix(self._mark)
        if "\n".encode(encoding) != b"\n":
            found = re.findall(_LINE, data.decode(encoding))
            lines = [(line.encode(encoding), end.encode(encoding)) for line, end in found]
        else:
            lines = re.findall(_LINE.encode(), data)
        ends = Counter(end for _, end in lines if end) or Counter(["\n".encode(encoding)])
        self._break = ends.most_common(1)[0][0]
        self._lines = list(zip(self.text.split("\n"), lines, strict=False))

    def encode(self, text: str) -> bytes | None:
        """None if the encoding cannot hold `text`, or would not be known again."""
        stored = defaultdict(list)
        for line, as_stored in reversed(self._lines):
            stored[line].append(as_stored)
        parts = [self._mark]
        with suppress(UnicodeEncodeError, LevelError):
            for line in text.split("\n"):
                data, end = (
                    stored[line].pop() if stored[line] else (line.encode(self.encoding), b"")
                )
                parts += data, end or self._break
            if _decode(data := b"".join(parts[:-1]), self._file)[0] == text:
                return data
        return None


def _decode(data: bytes, file: str) -> tuple[str, str]:
    """JSON Lines are decoded line by line, so a damaged line spoils no other."""
    try:
        return decode_as(data, file)
    except LevelError as error:
        is_damaged = error.cause.code in ("unknown-encoding", "damaged-encoding")
        if not (is_damaged and looks_like_json(data[:10_000].decode("utf-8-sig", "replace"))):
            raise
    lines = []
    for line in re.split(rb"\r\n?|\n", data):
        try:
            lines.append(decode_as(line, file)[0])
        except LevelError:
            lines.append("\ufffd" + line.decode("utf-8", "replace"))  # The sign keeps it unread.
    return "\n".join(lines), stated_encoding(data) or "utf-8"
