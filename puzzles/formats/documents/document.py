"""A file as a document: opening and saving it changes only what was edited.

The readers are lenient, so a small change to a text can change how the rest of it is read. A save
therefore reads its own result back, and if that is not the levels it was given, it writes them
out afresh in a format that holds them, with their foreign keys and comments.
"""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Self

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.decoding import CONTROLS, checked
from chainproof.puzzles.formats.fields import FIELD_OF_NAME, Field
from chainproof.puzzles.formats.origin import Origin
from chainproof.puzzles.formats.reading import format_named
from chainproof.puzzles.level import Level
from .json_pieces import JsonLayout
from .layouts import layout_of
from .notes import UNREAD, comment_lines, with_notes
from .pieces import Layout, Naming, Piece, Reading
from .records import RecordLayout, with_lines
from .stored import StoredText
from .text_pieces import TextLayout
from .typed import read_several, read_typed, write_typed

_ANSWER_KEY = re.compile("|".join(k for k, f in FIELD_OF_NAME.items() if f is Field.ANSWER), re.I)
_UNSAFE_IN_FILE_NAMES = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|]|^[.\s]+')


@dataclass(frozen=True, slots=True)
class LevelEdit:
    """A level to save: the file's number `was`, or a new one; as typed, or changed into `level`.

    With both, `level` is the later. With neither, it is untouched. A text is all of the level.
    """

    was: int | None = None
    text: str | None = None
    level: Level | None = None
    naming: Naming | None = None  # By default, as the level was opened.


@dataclass(frozen=True, slots=True)
class Saved:
    name: str
    data: bytes
    notices: tuple[Cause, ...] = ()
    edited: Sequence[Level] = ()  # The levels that are new or changed.


class EditError(LevelError):
    """A save has failed for one of its edits. Its name may be that of others too."""

    def __init__(self, error: LevelError, at: int) -> None:
        super().__init__(error.cause)
        self.at = at

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"at": self.at}


@dataclass(frozen=True, slots=True)
class _Wanted:
    """A level that the edit number `at` comes to."""

    at: int
    was: int | None
    reading: Reading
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
        return list(map(self._reading, range(len(self._pieces))))

    def _naming(self, number: int) -> Naming:
        layout, piece, count = self._layout, self._pieces[number], len(self._pieces)
        name, stand_in = piece.entry.name, self._origin.name(number + 1, count)
        if isinstance(piece.entry, LevelError):
            stand_in = name  # A text that was saved unfinished may lack its record's name.
        elif isinstance(layout, RecordLayout) and self._is_placed(name):
            stand_in = "level" if layout.has_name(piece) else name
        return Naming(stand_in, by_title=isinstance(layout, TextLayout) and count > 1)

    def _reading(self, number: int) -> Reading:
        """Only a text with something to mark is read again, which tells the lines."""
        layout, piece, naming = self._layout, self._pieces[number], self._naming(number)
        entry, text = piece.entry, layout.text_of(piece)
        notes = [] if isinstance(layout, TextLayout) else layout.notes(piece)
        if isinstance(entry, LevelError):
            reading = read_typed(text or "", naming)
            if reading.level:  # The fault lies in the record, or in its place in the file.
                reading = Reading(entry.name, None, text, [LevelError(entry.cause)], naming=naming)
            return replace(reading, notes=notes)
        has_unread = isinstance(layout, RecordLayout) and UNREAD in layout.keys(piece)
        has_remark = _ANSWER_KEY.search(text if text and not entry.answer else "\n".join(notes))
        if piece.warnings or has_unread or has_remark:
            with suppress(LevelError):
                return replace(write_typed(entry, text, naming, notes), notes=notes)
        return Reading(entry.name, entry, text, (), notes, naming)

    def save(self, edits: Sequence[LevelEdit], japanese: bool = False) -> Saved:
        """The file with these levels, in this order. Raises LevelError past the size limits."""
        wanted = [each for at, edit in enumerate(edits) for each in self._wanted(at, edit)]
        if not self._pieces and len(wanted) == 1:
            return self.save_alone(edits[0], japanese)
        if self._pieces and (text := self._written(self._layout, wanted, self._format)) is not None:
            saved = self._encoded(text)
        else:
            saved = self._afresh(wanted, japanese)
        return replace(saved, edited=_edited(wanted))

    def save_alone(self, edit: LevelEdit, japanese: bool = False) -> Saved:
        """One level as level text, in a file named after it."""
        wanted = self._wanted(0, edit)
        readings = list(map(self._whole, wanted))
        stem = _UNSAFE_IN_FILE_NAMES.sub("_", readings[0].name)[:80] or "level"
        texts = []
        for reading in readings:
            level, text = reading.level, reading.text
            if level and text and isinstance(layout_of(text, self._origin), TextLayout):
                text = write_typed(level, text, Naming(stem)).text
            elif level:
                text = with_notes(level, reading.notes, japanese, is_file=True)
            texts.append(text or "")
        return Saved(f"{stem}.txt", _utf8("\n".join(texts)), edited=_edited(wanted))

    def _wanted(self, at: int, edit: LevelEdit) -> list[_Wanted]:
        if edit.was is not None and edit.text is None and edit.level is None:
            entry = self._pieces[edit.was].entry
            reading = Reading(entry.name, entry if isinstance(entry, Level) else None)
            return [_Wanted(at, edit.was, reading, is_changed=False)]
        old = Reading("", None) if edit.was is None else self._reading(edit.was)
        text, naming = old.text if edit.text is None else edit.text, edit.naming or old.naming
        if text == old.text and edit.level in (None, old.level) and edit.was is not None:
            return [_Wanted(at, edit.was, old, is_changed=False)]
        try:
            _utf8(text or "")
            if edit.level and text is None:
                readings = [Reading(edit.level.name, edit.level, None, (), old.notes, naming)]
            elif edit.level:
                readings = [write_typed(edit.level, text, naming)]
            else:
                is_text = bool(self._pieces) and isinstance(self._layout, TextLayout)
                readings = read_several(text or "", naming, even_in_part=is_text)
        except LevelError as error:
            raise EditError(error, at) from None
        return [_Wanted(at, None if n else edit.was, each) for n, each in enumerate(readings)]

    def _whole(self, wanted: _Wanted) -> Reading:
        """With its text or its notes, even if it is untouched."""
        if wanted.is_changed or wanted.was is None:
            return wanted.reading
        reading = self._reading(wanted.was)
        return read_typed(reading.text, reading.naming) if reading.text else reading

    def _is_placed(self, name: str) -> bool:
        """Whether this is no name, but what a level without one is called."""
        return name == "level" or self._origin.number_in(name) is not None

    def _is_nameless(self, typed: Reading, layout: RecordLayout, piece: Piece | None) -> bool:
        is_own = piece and piece.entry.name == typed.name and layout.has_name(piece)
        return typed.name == typed.naming.stand_in and self._is_placed(typed.name) and not is_own

    def _written(self, layout: Layout, wanted: list[_Wanted], format: str | None) -> str | None:
        """The file's text, if there is one that is read back as these levels."""
        for cautious in False, True:
            with suppress(LevelError):
                text, found = self._tried(layout, wanted, format, cautious)
                if self._holds(found, wanted, by_name=False) and not self._holds(found, wanted):
                    # A heading names a level only in a pack, and not in every place.
                    wanted = [self._pinned(*pair) for pair in zip(wanted, found, strict=True)]
                    text, found = self._tried(layout, wanted, format, cautious)
                if self._holds(found, wanted):
                    return text
        return None

    def _tried(
        self, layout: Layout, wanted: list[_Wanted], format: str | None, cautious: bool
    ) -> tuple[str, list[Piece]]:
        layout = copy(layout)  # A table may gain a column.
        pieces = []
        for each in wanted:
            piece, typed = None if each.was is None else layout.pieces[each.was], each.reading
            if isinstance(layout, RecordLayout) and self._is_nameless(typed, layout, piece):
                typed = replace(typed, name="", level=typed.level and replace(typed.level, name=""))
            if piece is None or each.is_changed:
                piece = layout.with_text(piece, typed, cautious)
            pieces.append((each.was, piece))
        text = layout.join(pieces)
        return text, layout_of(text, self._origin, format).pieces

    def _holds(self, found: list[Piece], wanted: list[_Wanted], by_name: bool = True) -> bool:
        def is_same(entry: Level | LevelError, level: Level | None) -> bool:
            if level is None or isinstance(entry, LevelError):
                return level is None and isinstance(entry, LevelError)
            is_free = not by_name or self._is_placed(level.name)
            return entry == level or (is_free and replace(entry, name=level.name) == level)

        return len(found) == len(wanted) and all(
            is_same(piece.entry, each.reading.level)
            for piece, each in zip(found, wanted, strict=True)
        )

    def _pinned(self, wanted: _Wanted, found: Piece) -> _Wanted:
        """With its name said outright, if it was lost."""
        if self._holds([found], [wanted]) or not (reading := self._whole(wanted)).level:
            return wanted
        named = write_typed(reading.level, reading.text, Naming(""), reading.notes)
        return replace(wanted, reading=named, is_changed=True)

    def _encoded(self, text: str) -> Saved:
        name = os.path.basename(self._origin.file)
        if (data := self._stored.encode(text)) is not None:
            return Saved(name, data)
        notice = Cause("saved-as-utf-8", encoding=self._stored.encoding)
        return Saved(name, _utf8("\ufeff" * (self.format in ("csv", "tsv")) + text), (notice,))

    def _afresh(self, wanted: list[_Wanted], japanese: bool) -> Saved:
        """As level text, unless the levels were records; or as JSON Lines, which hold anything."""
        news = [_Wanted(each.at, None, self._whole(each)) for each in wanted]
        if news and self._pieces:
            opening, closing = self._remarks(wanted)
            news[0] = replace(news[0], reading=_between(opening, news[0].reading, []))
            news[-1] = replace(news[-1], reading=_between([], news[-1].reading, closing))
        formats: list[tuple[Layout, str, str]] = [(JsonLayout("", self._origin), "jsonl", ".jsonl")]
        if self._pieces and not isinstance(self._layout, RecordLayout):
            formats.insert(0, (TextLayout("", self._origin, japanese), "text", ".txt"))
        for layout, format, suffix in formats:
            if (text := self._written(layout, news, format)) is not None:
                notices = [Cause("saved-afresh", format=self.format, instead=format)]
                return Saved(
                    self._origin.stem + suffix, _utf8(text), (*notices,) * bool(self._pieces)
                )
        for each in news:
            try:
                _, (found, *_) = self._tried(layout, [each], format, cautious=True)
                if each.reading.level and isinstance(found.entry, LevelError):
                    raise found.entry
            except LevelError as error:
                raise EditError(error, each.at) from None
        raise LevelError(Cause("no-level"))

    def _remarks(self, wanted: list[_Wanted]) -> tuple[list[str], list[str]]:
        """What the file says outside the texts of these levels: above them all, and elsewhere."""
        layout, kept = self._layout, {each.was for each in wanted}
        between = [piece.lead for number, piece in enumerate(self._pieces) if number not in kept]
        is_shown = isinstance(layout, TextLayout) and len(self._pieces) - 1 in kept
        others = layout.remarks("".join([*between, layout.tail * (not is_shown)]))
        return comment_lines(layout.opening_remarks()), comment_lines(others)


def _between(above: list[str], reading: Reading, below: list[str]) -> Reading:
    if not (above or below):
        return reading
    if reading.level:
        return replace(reading, text=None, notes=[*above, *reading.notes, *below])
    return replace(reading, text=with_lines("\n".join([*above, reading.text or ""]), below))


def _edited(wanted: list[_Wanted]) -> list[Level]:
    return [each.reading.level for each in wanted if each.is_changed and each.reading.level]


def _utf8(text: str) -> bytes:
    """Raises LevelError for typed text with a control character, which would not open again."""
    data = text.encode("utf-8", "backslashreplace")
    checked(data.decode(), "", 1, CONTROLS, None)
    return data
