"""Levels as somebody types them: read with all their problems, and kept in step with edits."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, LevelWarning, Place
from chainproof.puzzles.formats.fields import END_OF, Field
from chainproof.puzzles.formats.origin import Origin
from chainproof.puzzles.formats.text_lines import classify_lines
from chainproof.puzzles.level import Level
from chainproof.puzzles.tokens import excerpt, split_lines
from .layouts import layout_of
from .notes import comment_lines, with_notes
from .pieces import Layout, Naming, Piece, Reading, spelling
from .text_pieces import TextLayout

_NAMELESS = Origin("", "\0")  # No text can give a name like this one's.
_MOST_ERRORS = 10
_SURPLUS = "second-field", "string-and-pattern"
_STAND_INS: dict[str | None, str] = {Field.RULES: "a→b", Field.START: "a", Field.GOAL: "b"}


def read_typed(text: str, naming: Naming | None = None) -> Reading:
    """The one level in `text`, in any format."""
    return _read(text, _layout(text), naming or Naming())


def read_several(text: str, naming: Naming, even_in_part: bool = False) -> list[Reading]:
    """A reading for each level in `text`, once none is in the middle of being typed."""
    layout = _layout(text)
    if isinstance(layout, TextLayout) and layout.has_whole_levels and "\n{" in text:
        spelt_out = re.sub(r"(?<=\n)\{.*", lambda line: _as_level_text(line[0]), text)
        if len(_layout(spelt_out).pieces) > len(layout.pieces):
            text, layout = spelt_out, _layout(spelt_out)
    if len(layout.pieces) == 1 or not (even_in_part or layout.has_whole_levels):
        return [_read(text, layout, naming)]
    readings = []
    for number, piece in enumerate(layout.pieces):
        own = Naming("level" if number else naming.stand_in, by_title=True)
        if isinstance(layout, TextLayout):
            part = layout.head * (not number) + layout.text_of(piece)
            if piece is layout.pieces[-1] and not text.endswith("\n"):
                part = part.removesuffix("\n")  # Typing goes on at its end.
        elif isinstance(entry := _named(piece.entry, own.stand_in), Level):
            part = with_notes(entry, _notes(layout, piece))
        else:
            part = layout.text_of(piece) or ""
        readings.append(read_typed(part, own))
    return readings


def write_typed(
    level: Level,
    text: str | None = None,
    naming: Naming | None = None,
    notes: Sequence[str] = (),
    japanese: bool = False,
) -> Reading:
    """`text` with only what differs from `level` changed; without one, new text with `notes`."""
    naming = naming or Naming()
    if text is None:
        shown = replace(level, name="level") if level.name == naming.stand_in else level
        text = with_notes(shown, notes, japanese)
    layout = _layout(text)
    old = _read(text, layout, naming)
    if old.level == level or not old.level:
        return old
    # Only a heading that names the level is renamed with it.
    keeps_title = old.name != level.name and not naming.by_title
    piece = replace(
        layout.pieces[0], entry=replace(old.level, name="" if keeps_title else old.name)
    )
    for cautious in False, True:
        try:
            body = layout.with_level(piece, level, spelling(cautious))
        except LevelError:
            break
        reading = read_typed(layout.join([(0, replace(piece, body=body))]), naming)
        if reading.level == level:
            return reading
    return read_typed(with_notes(level, old.notes, japanese, is_file=True), naming)


def _as_level_text(line: str) -> str:
    """For a line of a level set that was pasted below level text."""
    pasted = read_typed(line)
    return f"\n{with_notes(pasted.level, pasted.notes)}" if pasted.level else line


def _layout(text: str) -> Layout:
    return layout_of("\n".join(split_lines(text)), _NAMELESS)


def _named(entry: Level | LevelError, stand_in: str) -> Level | LevelError:
    if not entry.name.startswith(_NAMELESS.stem):
        return entry
    return replace(entry, name=stand_in) if isinstance(entry, Level) else entry.spoiling(stand_in)


def _notes(layout: Layout, piece: Piece) -> list[str]:
    """With what opens the text for the first piece, and what closes it for the last."""
    opening = comment_lines(layout.opening_remarks()) if piece is layout.pieces[0] else []
    closing = comment_lines(layout.closing_remarks()) if piece is layout.pieces[-1] else []
    return [*opening, *layout.notes(piece), *closing]


def _read(text: str, layout: Layout, naming: Naming) -> Reading:
    piece, *others = layout.pieces
    entry = _named(piece.entry, (naming.by_title and layout.title) or naming.stand_in)
    if isinstance(entry, Level) and not others:
        problems = *piece.warnings, *_remark_for_answer(text, entry)
        return Reading(entry.name, entry, text, problems, _notes(layout, piece), naming)
    errors = _errors(layout) or [
        LevelError(Cause("several-levels", count=len(layout.pieces)), Place("", others[0].line))
    ]
    if isinstance(layout, TextLayout):
        errors += list(_further_errors(text, errors))
    warnings = [warning for each in layout.pieces for warning in each.warnings]
    once = {(each.place.line, each.cause): each for each in [*errors, *warnings]}
    return Reading(entry.name, None, text, tuple(once.values()), naming=naming)


def _errors(layout: Layout) -> list[LevelError]:
    return [piece.entry for piece in layout.pieces if isinstance(piece.entry, LevelError)]


def _remark_for_answer(text: str, level: Level) -> Iterator[LevelWarning]:
    """The readers let it pass, since no verdict reads the answer. It may well be a typo."""
    for line in classify_lines(text) if not level.answer else ():
        if line.field is Field.ANSWER and line.text.strip("-? "):
            cause = Cause("answer-is-no-chain", text=excerpt(line.text))
            yield LevelWarning(cause, Place("", line.number, line.column))


def _further_errors(text: str, errors: list[LevelError]) -> Iterator[LevelError]:
    """A reader stops at its first error. With that line put right, it goes on to the next."""
    lines, error = list(split_lines(text)), errors[0]
    seen = {each.place.line for each in errors}
    while len(seen) < _MOST_ERRORS and error.place.line and error.cause.code != "missing-field":
        at = error.place.line - 1
        field = error.cause.values.get("meant") or classify_lines(lines[at])[0].field
        field = END_OF.get(field, field)
        is_needed = field in _STAND_INS and error.cause.code not in _SURPLUS
        lines[at] = f"{field}: {_STAND_INS[field]}" if is_needed else "// mended"
        fresh = [each for each in _errors(_layout("\n".join(lines))) if each.place.line not in seen]
        if not fresh:
            return
        yield (error := fresh[0])
        seen.add(error.place.line)
