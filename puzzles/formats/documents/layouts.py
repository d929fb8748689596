"""Cuts any text into pieces. What cannot be read at all is one piece, with its error.

Sokoban boards and contest inputs hold little beside the puzzle, so their layouts are here too.
"""

import re

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.formats import contests, xsb
from chainproof.puzzles.formats.extras import Extras, comments_in, from_text
from chainproof.puzzles.formats.json_values import looks_like_json
from chainproof.puzzles.formats.origin import Origin
from chainproof.puzzles.formats.reading import JSON_FORMATS, detect_other
from chainproof.puzzles.formats.text_lines import key_and_value
from chainproof.puzzles.level import Level
from chainproof.puzzles.notation import Spell
from .json_pieces import JsonLayout
from .notes import extras_in
from .pieces import Extent, Layout, Piece, Reading, line_spans, piece_of, spelling
from .table_pieces import TableLayout
from .text_pieces import TextLayout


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


class _Unread(TextLayout):
    def __init__(self, text: str, error: LevelError) -> None:
        Layout.__init__(self, text, [Extent(0, len(text.rstrip("\n")), error)])
        self.format = "text"


class BoardLayout(Layout):
    format = "xsb"
    joint = ("", "\n\n")
    comment_signs = (";",)

    def __init__(self, text: str, origin: Origin) -> None:
        boards = zip(xsb.find_boards(text), xsb.read_xsb(text, origin), strict=False)
        super().__init__(text, line_spans(text, ((b.extent, [entry]) for b, entry in boards)))

    def extras(self, piece: Piece) -> Extras:
        extras, (board, *_) = Extras(), xsb.find_boards(piece.body)
        for number, line in enumerate(piece.body.split("\n"), start=1):
            if number in board.lines or number == board.title_line:
                continue
            if pair := key_and_value(line.lstrip("; ")):
                extras.note(pair[0], from_text(pair[1]))
            else:
                extras |= comments_in(line)
        return extras

    def text_of(self, piece: Piece) -> str:
        return f"{piece.lead}{piece.body}\n"

    def with_text(self, piece: Piece | None, typed: Reading, cautious: bool) -> Piece:
        if typed.text and xsb.looks_like_xsb(typed.text):
            return piece_of(typed, typed.text.rstrip("\n"))
        if not typed.level:
            raise typed.problems[0]
        return piece_of(typed, xsb.write_xsb(typed.level, extras_in(typed.notes)).rstrip("\n"))

    def with_level(self, piece: Piece, level: Level, spell: Spell) -> str:
        title, *rows = xsb.write_xsb(level).rstrip("\n").split("\n")
        lines, (board, *_) = piece.body.split("\n"), xsb.find_boards(piece.body)
        is_renamed = level.name != piece.entry.name
        if is_renamed and board.title:
            line = lines[board.title_line - 1]
            lines[board.title_line - 1] = line[: line.rindex(board.title)] + title[2:]
        if isinstance(piece.entry, Level) and piece.entry.same_puzzle(level):
            rows = lines[board.lines.start - 1 : board.lines.stop - 1]
        added = [title] if is_renamed and not board.title else []
        lines[board.lines.start - 1 : board.lines.stop - 1] = added + rows
        return "\n".join(lines)


class ContestLayout(Layout):
    def __init__(self, text: str, origin: Origin, format: str) -> None:
        self.format = format
        read = contests.read_noip if format == "noip" else contests.read_advent
        try:
            entries: list[Level | LevelError] = list(read(text, origin))
        except LevelError as error:
            entries = [error.spoiling(origin.stem)]
        super().__init__(text, [Extent.of(0, len(text.rstrip("\n")), entries)] if entries else [])

    def extras(self, piece: Piece) -> Extras:
        return Extras()

    def text_of(self, piece: Piece) -> str | None:
        return piece.body if isinstance(piece.entry, LevelError) else None

    def with_text(self, piece: Piece | None, typed: Reading, cautious: bool) -> Piece:
        if piece and typed.level and not typed.notes:
            return piece_of(typed, self.with_level(piece, typed.level, spelling(cautious)))
        if piece and typed.text and not typed.level and isinstance(piece.entry, LevelError):
            return piece_of(typed, typed.text.rstrip("\n"))
        raise LevelError(Cause("one-level-a-file", name=typed.name, format=self.format))

    def with_level(self, piece: Piece, level: Level, spell: Spell) -> str:
        def words(line: str) -> tuple[str, ...]:
            return tuple(re.split(r"\s*+=>\s*+|\s++", line.strip()))

        write = contests.write_noip if self.format == "noip" else contests.write_advent
        known = {words(line): line for line in piece.body.split("\n")}
        lines = write(level).rstrip("\n").split("\n")
        return "\n".join(known.get(words(line), line) for line in lines)
