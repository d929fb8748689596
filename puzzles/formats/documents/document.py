"""A file as a document: opening and saving it changes only what was edited.

The readers are lenient, so a small change to a text can change how the rest of it is read. A save
therefore reads its own result back, and if that is not the levels it was given, it writes them
out afresh in a format that holds them, with their foreign keys and comments.
"""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from typing import Self

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.escaping import to_json
from chainproof.puzzles.formats import objects
from chainproof.puzzles.formats.decoding import CONTROLS, checked
from chainproof.puzzles.formats.extras import Extras
from chainproof.puzzles.formats.fields import UNFINISHED
from chainproof.puzzles.formats.origin import Origin
from chainproof.puzzles.formats.reading import format_named
from chainproof.puzzles.formats.text import write_text
from chainproof.puzzles.level import Level
from chainproof.puzzles.notation import Spell
from .layouts import layout_of
from .pieces import Layout, Piece
from .stored import StoredText
from .typed import SPELLINGS, Reading, read_typed, typed_extras, write_typed

_UNSAFE_IN_FILE_NAMES = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|]|^[.\s]+')


@dataclass(frozen=True, slots=True)
class LevelEdit:
    """A level to save: the file's number `was`, or a new one; as typed, or changed into `level`.

    With both, `level` is the later. With neither, it is untouched.
    """

    was: int | None = None
    text: str | None = None
    level: Level | None = None
    name: str = "level"  # For new text that gives none.


@dataclass(frozen=True, slots=True)
class Saved:
    name: str
    data: bytes
    notices: tuple[Cause, ...] = ()


@dataclass(frozen=True, slots=True)
class _Wanted:
    """What an edit comes to. `text` is None unless it was typed."""

    was: int | None
    name: str
    level: Level | None
    text: str | None = None
    is_changed: bool = True


class Document:
    def __init__(self, file: str, stored: StoredText, format: str | None, is_new: bool) -> None:
        self._origin, self._stored, self._format = Origin.of(file), stored, format
        self._layout = layout_of(stored.text, self._origin, format)
        self._pieces = [] if is_new else self._layout.pieces

    @classmethod
    def open(cls, data: bytes, file: str, format: str | None = None) -> Self:
        """Raises LevelError only if `data` is too large, or no text."""
        return cls(file, StoredText(data, file), format and format_named(format), is_new=False)

    @classmethod
    def new(cls) -> Self:
        return cls("levels", StoredText(b"", ""), None, is_new=True)

    @property
    def format(self) -> str:
        return self._layout.format

    def readings(self) -> list[Reading]:
        return list(map(self._reading, self._pieces))

    def _reading(self, piece: Piece) -> Reading:
        text = self._layout.typed(piece)
        if text is None or text.rstrip("\n") == piece.body:
            return Reading.of(piece, text, piece.line)
        # The text stands for the body, so only reading it again tells the lines.
        reading = read_typed(text, piece.entry.name)
        return reading if reading.level is None else Reading.of(piece, text, piece.line)

    def save(self, edits: Sequence[LevelEdit], japanese: bool = False) -> Saved:
        """The file with these levels, in this order. Raises LevelError past the size limits."""
        if not self._pieces and len(edits) == 1:
            return self.save_alone(edits[0], japanese)
        wanted = list(map(self._wanted, edits))
        for spell in SPELLINGS if self._pieces else ():
            with suppress(LevelError):
                text = self._revised(wanted, spell)
                if _holds(layout_of(text, self._origin, self._format), wanted):
                    return self._encoded(text)
        return self._rewritten(wanted, japanese)

    def save_alone(self, edit: LevelEdit, japanese: bool = False) -> Saved:
        """One level as level text, in a file named after it."""
        wanted = self._wanted(edit)
        is_text = self.format in ("text", "japanese")
        text = self._text(wanted)
        if wanted.level and text and (is_text or wanted.was is None):
            text = write_typed(wanted.level, text).text
        elif wanted.level:
            text = write_text(wanted.level, japanese, self._extras(wanted))
        stem = _UNSAFE_IN_FILE_NAMES.sub("_", wanted.name)[:80] or "level"
        return Saved(f"{stem}.txt", _utf8(text or ""))

    def _wanted(self, edit: LevelEdit) -> _Wanted:
        piece = None if edit.was is None else self._pieces[edit.was]
        old = piece.entry if piece and isinstance(piece.entry, Level) else None
        name = piece.entry.name if piece else edit.name
        text = edit.text if not piece or edit.text != self._layout.typed(piece) else None
        if edit.level and text is not None:
            text = write_typed(edit.level, text).text
        if edit.level:
            is_changed = edit.level != old or text is not None
            return _Wanted(edit.was, edit.level.name, edit.level, text, is_changed)
        if text is not None:
            reading = read_typed(text, name)
            return _Wanted(edit.was, reading.name, reading.level, text)
        return _Wanted(edit.was, name, old, is_changed=False)

    def _revised(self, wanted: list[_Wanted], spell: Spell) -> str:
        layout = copy(self._layout)  # A table may gain a column.
        return layout.join([(each.was, self._body(layout, each, spell)) for each in wanted])

    def _body(self, layout: Layout, wanted: _Wanted, spell: Spell) -> str:
        piece = None if wanted.was is None else self._pieces[wanted.was]
        if piece and not wanted.is_changed:
            return piece.body
        text, level = wanted.text or "", wanted.level
        if wanted.text is not None:
            body = layout.with_text(piece, text, wanted.name, level is not None)
            if body is not None:
                return body
        if level is None:
            raise LevelError(Cause("unfinished"), name=wanted.name)
        return layout.with_level(piece, level, typed_extras(text) if text else Extras(), spell)

    def _encoded(self, text: str) -> Saved:
        name = os.path.basename(self._origin.file)
        if (data := self._stored.encode(text)) is not None:
            return Saved(name, data)
        notice = Cause("saved-as-utf-8", encoding=self._stored.encoding)
        return Saved(name, _utf8("\ufeff" * (self.format in ("csv", "tsv")) + text), (notice,))

    def _rewritten(self, wanted: list[_Wanted], japanese: bool) -> Saved:
        kept = {each.was for each in wanted}
        extras = list(map(self._extras, wanted))
        for number, piece in enumerate(self._pieces if wanted else ()):
            if number not in kept:
                extras[-1] |= self._layout.remarks(piece.lead)
        if wanted and self._pieces:
            extras[0] = self._layout.opening_remarks() | extras[0]
            extras[-1] |= self._layout.closing_remarks()
        for format, suffix, text in self._afresh(wanted, extras, japanese):
            layout = layout_of(text, Origin("", "level"), format)
            if _holds(layout, wanted):
                notice = Cause("saved-afresh", format=self.format, instead=format)
                return Saved(
                    self._origin.stem + suffix, _utf8(text), (notice,) * bool(self._pieces)
                )
        for each, piece in zip(wanted, layout.pieces, strict=False):
            if each.level and isinstance(piece.entry, LevelError):
                raise LevelError(piece.entry.cause, name=each.name)
        raise LevelError(Cause("no-level"))

    def _afresh(
        self, wanted: list[_Wanted], extras: list[Extras], japanese: bool
    ) -> Iterator[tuple[str, str, str]]:
        """Formats to fall back on, with their suffixes and texts. The last one holds anything."""
        pairs = list(zip(wanted, extras, strict=True))
        if self._pieces and self.format in ("text", "japanese", "xsb", "noip", "advent"):
            texts = (
                write_text(each.level, japanese, more) if each.level else self._text(each) or ""
                for each, more in pairs
            )
            if all(each.level for each in wanted) or len(wanted) == 1:
                yield "text", ".txt", "\n".join(texts)
        lines = []
        for each, more in pairs:
            keys = more.as_keys(objects.is_own_key)
            unfinished = {"name": each.name, **keys, UNFINISHED: self._text(each) or "\n"}
            lines.append(
                objects.level_to_line(each.level, keys) if each.level else to_json(unfinished)
            )
        yield "jsonl", ".jsonl", "".join(f"{line}\n" for line in lines)

    def _text(self, wanted: _Wanted) -> str | None:
        if wanted.text is not None or wanted.was is None:
            return wanted.text
        return self._layout.typed(self._pieces[wanted.was])

    def _extras(self, wanted: _Wanted) -> Extras:
        typed = typed_extras(wanted.text) if wanted.text else Extras()
        if wanted.was is None:
            return typed
        layout, piece = self._layout, self._pieces[wanted.was]
        is_replaced = wanted.text is not None and (layout.typed(piece) or "").strip() == piece.body
        own = Extras() if is_replaced else layout.extras(piece)
        return layout.remarks(piece.lead) | own | typed | layout.remarks(piece.trail)


def _holds(layout: Layout, wanted: list[_Wanted]) -> bool:
    """Names may differ: a level without one is named after its place."""
    found = [piece.entry for piece in layout.pieces if isinstance(piece.entry, Level)]
    levels = [each.level for each in wanted if each.level]
    return len(found) == len(levels) and all(
        a == b or replace(a, name=b.name) == b for a, b in zip(found, levels, strict=True)
    )


def _utf8(text: str) -> bytes:
    """Raises LevelError for typed text with a control character, which would not open again."""
    data = text.encode("utf-8", "backslashreplace")
    checked(data.decode(), "", 1, CONTROLS, None)
    return data
