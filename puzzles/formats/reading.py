"""Which format a text is in. Each format's module is imported only when it is tried."""

from collections.abc import Iterator
from importlib import import_module

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.level import Level
from .json_values import looks_like_json
from .origin import Origin

_READERS = {
    "text": ("text", "read_levels"),
    "japanese": ("text", "read_levels"),
    "jsonl": ("sets", "read_set"),
    "json": ("sets", "read_set"),
    "sed": ("sets", "read_set"),
    "csv": ("tables", "read_table"),
    "tsv": ("tables", "read_table"),
    "noip": ("contests", "read_noip"),
    "advent": ("contests", "read_advent"),
    "xsb": ("xsb", "read_xsb"),
}
_OTHER_NAMES = {"aoc": "advent", "luogu": "noip", "ndjson": "jsonl", "txt": "text"}
JSON_FORMATS = ("jsonl", "json", "sed")


def format_named(name: str) -> str:
    format = _OTHER_NAMES.get(name.lower(), name.lower())
    if format not in _READERS:
        raise LevelError(Cause("unknown-format", format=name, formats=list(_READERS)))
    return format


def read_format(text: str, origin: Origin, format: str | None) -> Iterator[Level | LevelError]:
    """The levels in `text`. Raises LevelError for a fault that spoils the whole file."""
    if format is None and not looks_like_json(text):
        return _read_detected(text, origin)
    module, function = _READERS[format or "json"]
    reader = getattr(import_module(f"chainproof.puzzles.formats.{module}"), function)
    levels: Iterator[Level | LevelError] = reader(text, origin)
    return levels


def _read_detected(text: str, origin: Origin) -> Iterator[Level | LevelError]:
    """Level text goes first, since its keys are the surest sign."""
    from .text import read_levels

    as_text = list(read_levels(text, origin))
    is_text = any(isinstance(entry, Level) for entry in as_text)
    format = None if is_text else detect_other(text, origin, has_fields=bool(as_text))
    yield from read_format(text, origin, format) if format else as_text


def detect_other(text: str, origin: Origin, has_fields: bool) -> str | None:
    """The format of what gave no level as level text; None if it is level text all the same."""
    from .contests import looks_like_advent, looks_like_noip
    from .tables import looks_like_table
    from .xsb import looks_like_xsb

    if looks_like_table(text):
        return "csv"
    if has_fields or not text.strip():
        return None
    if looks_like_xsb(text):
        return "xsb"
    if looks_like_advent(text):
        return "advent"
    if looks_like_noip(text) or origin.file.endswith(".in"):
        return "noip"
    if origin.file.lower().endswith((".csv", ".tsv")):
        return "csv"
    if origin.file.lower().endswith((".json", ".jsonl")) or '\n{"' in text:
        return "json"
    raise LevelError(Cause("undetected-format"), origin.at(1, 1))
