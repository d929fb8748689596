"""One level as somebody types it: read with all its problems, and kept in step with edits."""

from dataclasses import dataclass, replace

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.escaping import to_json
from chainproof.puzzles.formats.extras import Extras
from chainproof.puzzles.formats.origin import Origin
from chainproof.puzzles.formats.text import level_to_text, write_text
from chainproof.puzzles.level import Level
from chainproof.puzzles.notation import format_string
from chainproof.puzzles.tokens import split_lines
from .layouts import layout_of
from .pieces import Layout, Piece

SPELLINGS = (format_string, to_json)  # Quotes are tried where a bare string would be misread.


@dataclass(frozen=True, slots=True)
class Reading:
    """Without a level, the first problem is its error; the others are warnings.

    Their lines count within `text`, which is None where the level says all there is to edit.
    """

    name: str
    level: Level | None
    text: str | None
    problems: tuple[LevelError, ...] = ()

    @classmethod
    def of(cls, piece: Piece, text: str | None, first_line: int = 1) -> "Reading":
        def moved(problem: LevelError) -> LevelError:
            line = problem.place.line
            line = line - first_line + 1 if text and line and line >= first_line else None
            place = Place("", line, problem.place.column if line else None)
            return type(problem)(problem.cause, place, problem.name)

        entry = piece.entry
        if isinstance(entry, Level):
            return cls(entry.name, entry, text, tuple(map(moved, piece.warnings)))
        return cls(entry.name, None, text, tuple(map(moved, [entry, *piece.warnings])))


def read_typed(text: str, name: str = "level") -> Reading:
    """The one level in `text`, in any format; `name` stands in if it has none."""
    return Reading.of(_only_piece(text, name)[1], text)


def write_typed(level: Level, text: str | None = None, japanese: bool = False) -> Reading:
    """`text` with only what differs from `level` changed; without one, new level text."""
    if text is None:
        return Reading(level.name, level, level_to_text(level, japanese))
    layout, piece = _only_piece(text, level.name)
    for spell in SPELLINGS if isinstance(piece.entry, Level) else ():
        try:
            body = layout.with_level(piece, level, Extras(), spell)
        except LevelError:
            break
        if (reading := read_typed(layout.join([(0, body)]), level.name)).level == level:
            return reading
    return read_typed(write_text(level, japanese, typed_extras(text)), level.name)


def typed_extras(text: str) -> Extras:
    layout, piece = _only_piece(text, "level")
    if isinstance(piece.entry, LevelError):
        return Extras()
    return layout.opening_remarks() | layout.extras(piece) | layout.closing_remarks()


def _only_piece(text: str, name: str) -> tuple[Layout, Piece]:
    layout = layout_of("\n".join(split_lines(text)), Origin("", name))
    piece = layout.pieces[0]
    if len(layout.pieces) > 1:
        cause = Cause("several-levels", count=len(layout.pieces))
        piece = Piece(LevelError(cause, Place("", layout.pieces[1].line), name), text)
    elif piece.entry.name == f"{name}:1":  # A line of JSON Lines is always numbered.
        entry = piece.entry
        named = replace(entry, name=name) if isinstance(entry, Level) else entry.spoiling(name)
        piece = replace(piece, entry=named)
    return layout, piece
