"""Cuts any text into pieces. What cannot be read at all is one piece, with its error."""

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.level import Level
from .json_pieces import JsonLayout
from .json_values import looks_like_json
from .origin import Origin
from .other_pieces import BoardLayout, ContestLayout
from .pieces import Layout, Span
from .reading import JSON_FORMATS, detect_other
from .table_pieces import TableLayout
from .text_pieces import TextLayout


class _Unread(TextLayout):
    def __init__(self, text: str, error: LevelError) -> None:
        Layout.__init__(self, text, [Span(0, len(text.rstrip("\n")), error)])
        self.format = "text"


def layout_of(text: str, origin: Origin, format: str | None = None) -> Layout:
    """It has at least one piece."""
    try:
        layout = _detected(text, origin) if format is None else _in_format(text, origin, format)
        if not layout.pieces:
            raise LevelError(Cause("no-level"), Place(origin.file))
    except LevelError as error:
        return _Unread(text, error.spoiling(origin.stem))
    return layout


def _detected(text: str, origin: Origin) -> Layout:
    if looks_like_json(text):
        return JsonLayout(text, origin)
    layout = TextLayout(text, origin)
    if any(isinstance(piece.entry, Level) for piece in layout.pieces):
        return layout
    format = detect_other(text, origin, has_fields=bool(layout.pieces))
    return _in_format(text, origin, format) if format else layout


def _in_format(text: str, origin: Origin, format: str) -> Layout:
    if format in JSON_FORMATS:
        return JsonLayout(text, origin)
    if format in ("csv", "tsv"):
        return TableLayout(text, origin)
    if format in ("noip", "advent"):
        return ContestLayout(text, origin, format)
    return BoardLayout(text, origin) if format == "xsb" else TextLayout(text, origin)
