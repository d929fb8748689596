"""Users' text stays text: in JSON, on a terminal and in a file's name."""

import json
import re

_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MAX_STEM_BYTES = 160  # File systems allow 255, and suffixes need room.
_DEVICE = re.compile(r"(con|prn|aux|nul|com\w|lpt\w)(\.|$)", re.IGNORECASE)


def to_json(value: object, separators: tuple[str, str] | None = None) -> str:
    """JSON on one line. Letters stay readable, and everything invisible is spelled as an escape."""
    text = json.dumps(value, ensure_ascii=False, separators=separators)
    if text.isprintable():
        return text
    return "".join(sign if sign.isprintable() else json.dumps(sign)[1:-1] for sign in text)


def printable(text: str) -> str:
    """`text` with control characters spelled out, so that it cannot steer a terminal."""
    return _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)


def file_stem(name: str) -> str:
    """`name` as a file name that is safe everywhere. Other signs than `-_.` become %XX."""
    stem = ""
    for index, letter in enumerate(name):
        safe = letter.isalnum() or letter in "-_."
        if index == 0 and (letter in "-." or _DEVICE.match(name)):
            safe = False
        if not safe:
            letter = "".join(f"%{byte:02X}" for byte in letter.encode("utf-8", "surrogatepass"))
        if len((stem + letter).encode()) > _MAX_STEM_BYTES:
            break
        stem += letter
    return stem or "%"
