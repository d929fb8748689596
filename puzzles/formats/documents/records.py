"""Formats in which a level is a record, shown as level text with its other keys as notes.

A record is made from that text alone: a key that the text lacks is removed. Text that cannot be
read is kept as it is, under `unfinished_text`.
"""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.extras import Extras, as_text
from chainproof.puzzles.formats.fields import UNFINISHED, Field, format_answer
from chainproof.puzzles.formats.origin import Origin
from chainproof.puzzles.formats.text import read_levels
from chainproof.puzzles.level import Level
from chainproof.puzzles.notation import Spell
from .notes import UNREAD, comment_lines, keys_in, notes_of, with_notes
from .pieces import GONE, Layout, Piece, Reading, spelling


class RecordLayout(Layout):
    @abstractmethod
    def keys(self, piece: Piece) -> dict[str, Any]:
        """All that the record holds beside its level."""

    @abstractmethod
    def with_keys(self, body: str, keys: dict[str, Any]) -> str:
        """The record, which is new if `body` is empty, with these keys set, or removed for GONE."""

    @abstractmethod
    def with_level(self, piece: Piece | None, level: Level, spell: Spell) -> str:
        """Also for a new record. A level whose name is empty gets none."""

    @abstractmethod
    def has_name(self, piece: Piece) -> bool: ...

    @abstractmethod
    def is_own_key(self, key: str) -> bool: ...

    @abstractmethod
    def as_written(self, piece: Piece) -> str:
        """All of a record that cannot be read, as text."""

    def extras(self, piece: Piece) -> Extras:
        return Extras({key: value for key, value in self.keys(piece).items() if key != UNFINISHED})

    def notes(self, piece: Piece) -> list[str]:
        keys = notes_of(self.extras(piece).keys, doubted=bool(piece.warnings))
        return [*keys, *self.remarks_beside(piece)]

    def remarks_beside(self, piece: Piece) -> list[str]:
        return comment_lines(self.remarks(piece.lead) | self.remarks(piece.trail))

    def text_of(self, piece: Piece) -> str | None:
        if isinstance(piece.entry, Level):
            return None
        unfinished = self.keys(piece).get(UNFINISHED)
        if not (unfinished and isinstance(unfinished, str)):
            return self.as_written(piece)
        return with_lines(unfinished, without(self.notes(piece), unfinished.split("\n")))

    def with_text(self, piece: Piece | None, typed: Reading, cautious: bool) -> Piece:
        level, lines = typed.level, (typed.text or "").split("\n")
        made, notes = self.with_remarks(piece, list(typed.notes) if level else lines)
        old = self.keys(piece) if piece else {}
        if level:
            keys = keys_in(notes, level, lambda key: key in old or not self.is_own_key(key))
        if level and (UNREAD not in keys or _reads_back(level, keys)):
            made = replace(
                made, entry=level, body=self.with_level(piece, level, spelling(cautious))
            )
        else:
            # Keys that the text still shows stay keys as well, for other programs to read.
            keys = {k: v for k, v in old.items() if not without(notes_of({k: v}, True), notes)}
            keys[UNFINISHED] = typed.text or "\n"
            if not piece and typed.name:
                made = replace(made, body=self.with_keys("", {Field.NAME: typed.name}))
        now = self.keys(made) if made.body else {}
        news = {k: v for k, v in keys.items() if k not in now or as_text(now[k]) != as_text(v)}
        for key in now.keys() - keys.keys():
            chain = level.answer if level and key.lower() == Field.ANSWER else None
            news[key] = format_answer(chain) if chain else GONE  # Only its remark is gone.
        made = replace(made, body=self.with_keys(made.body, news))
        if _as_texts(self.keys(made)) != _as_texts(keys):
            cause = Cause("not-carried", format=self.format, keys=[*news], name=typed.name)
            raise LevelError(cause)
        return made

    def with_remarks(self, piece: Piece | None, lines: list[str]) -> tuple[Piece, list[str]]:
        """The piece with those comments beside it that `lines` still show; and the other lines."""
        piece = piece or Piece(LevelError(Cause("unfinished")), "")

        def kept(line: str) -> str:
            said = comment_lines(self.remarks(line))
            if without(said, lines):
                return ""
            lines[:] = without(lines, said)
            return line

        lead = "".join(map(kept, piece.lead.splitlines(keepends=True)))
        return replace(piece, lead=lead, trail=kept(piece.trail)), lines


def without(lines: Iterable[str], others: Iterable[str]) -> list[str]:
    """Each of `others` takes away one line that is equal to it."""
    left, kept = Counter(others), []
    for line in lines:
        left[line] -= 1
        if left[line] < 0:
            kept.append(line)
    return kept


def with_lines(text: str, lines: list[str]) -> str:
    return "\n".join([text.removesuffix("\n"), *lines, ""]) if lines else text


def _as_texts(keys: dict[str, Any]) -> dict[str, str]:
    return {key: as_text(value) for key, value in keys.items()}


def _reads_back(level: Level, keys: dict[str, Any]) -> bool:
    """A line may mean something else below the level than where it was typed."""
    text = with_notes(replace(level, name="level"), list(notes_of(keys)))
    found = [each for each in read_levels(text, Origin("", "")) if isinstance(each, Level)]
    return [replace(each, name=level.name) for each in found] == [level]
