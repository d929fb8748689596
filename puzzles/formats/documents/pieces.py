"""A file's text, cut into a piece for each level so that joining the pieces gives it back."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import accumulate, pairwise, zip_longest
from typing import Any, NamedTuple

from chainproof.puzzles.errors import LevelError, LevelWarning
from chainproof.puzzles.escaping import to_json
from chainproof.puzzles.formats.extras import Extras, comments_in
from chainproof.puzzles.level import Level, Rule
from chainproof.puzzles.notation import Spell, format_rule, format_string
from .notes import comment_lines, notes_of

GONE = object()  # As the value of a key that is to be removed.


class Extent(NamedTuple):
    start: int
    end: int
    entry: Level | LevelError
    warnings: Sequence[LevelWarning] = ()

    @classmethod
    def of(cls, start: int, end: int, entries: Sequence[Level | LevelError]) -> "Extent":
        """`entries` are as a reader gives them: any warnings, and then the level or its error."""
        *others, entry = entries
        return cls(start, end, entry, [each for each in others if isinstance(each, LevelWarning)])


def line_spans(
    text: str, found: Iterable[tuple[range, Sequence[Level | LevelError]]]
) -> list[Extent]:
    """For levels that fill whole lines, each given with the numbers of those."""
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    spans = []
    for lines, entries in found:
        start, stop = starts[lines.start - 1], starts[lines.stop - 1]
        spans.append(Extent.of(start, start + len(text[start:stop].rstrip("\n")), entries))
    return spans


@dataclass(frozen=True, slots=True)
class Piece:
    entry: Level | LevelError
    body: str
    line: int = 1  # Where the body starts in the file.
    warnings: Sequence[LevelWarning] = ()
    lead: str = ""  # The remarks between the level before and this one.
    trail: str = ""  # A comment on the body's last line.
    joint: tuple[str, str] = ("", "")  # What follows the body, and what follows the trail.


@dataclass(frozen=True, slots=True)
class Naming:
    """What names a level whose text has no `name:`: in a pack its heading, or else `stand_in`."""

    stand_in: str = "level"
    by_title: bool = False


@dataclass(frozen=True, slots=True)
class Reading:
    """A level with all that is said of it. Without a `text`, that is the level and its `notes`.

    Without a level, the first problem is an error. The problems' lines count within `text`.
    """

    name: str
    level: Level | None
    text: str | None = None
    problems: Sequence[LevelError] = ()
    notes: Sequence[str] = ()
    naming: Naming = Naming()


class Layout(ABC):
    """A file in one format: its pieces, and how to change one without touching the rest."""

    format: str
    joint = ("", "\n")
    title = ""  # The heading above the first level.
    has_whole_levels = True  # Whether every level has its rules and both ends.
    after_body = re.compile(r"(?P<comma>)(?P<trail>)(?P<gap>(?>[^\S\n]*+\n)*+)")
    comment_signs: tuple[str, ...] = ()

    def __init__(self, text: str, spans: Sequence[Extent]) -> None:
        head, self.tail = text[: spans[0].start] if spans else text, ""
        self.pieces: list[Piece] = []
        lead, line, counted = "", 1, 0
        for span, following in zip_longest(spans, spans[1:]):
            line, counted = line + text.count("\n", counted, span.start), span.start
            end = following.start if following else len(text)
            found = self.after_body.match(text, span.end, end)
            assert found
            body, joint = text[span.start : span.end], (found["comma"], found["gap"])
            piece = Piece(span.entry, body, line, span.warnings, lead, found["trail"], joint)
            self.pieces.append(piece)
            lead = self.tail = text[found.end() : end]
        lead = self.first_lead(head) if spans else ""
        self.head = head.removesuffix(lead)
        self.pieces[:1] = [replace(piece, lead=lead) for piece in self.pieces[:1]]

    def first_lead(self, head: str) -> str:
        """The comments above the first level, unless they are about the whole file."""
        used = (s for s in self.comment_signs if any(p.lead.startswith(s) for p in self.pieces))
        signs = tuple(used) or self.comment_signs
        *lines, indent = head.split("\n")
        end = len(lines)
        while end and not lines[end - 1].strip():
            end -= 1
        start = end
        while start and lines[start - 1].lstrip().startswith(signs):
            start -= 1
        # At the very top and above a gap, they are about the file, unless others stand so too.
        is_spaced = any(piece.lead.rstrip(" \t").endswith("\n\n") for piece in self.pieces)
        is_own = start < end and not indent.strip() and (start or end == len(lines) or is_spaced)
        return "\n".join([*lines[start:], indent]).lstrip() if is_own else ""

    def usual_joint(self) -> tuple[str, str]:
        """What stands between a level and a new neighbour."""
        return self.joint

    def join(self, pieces: Sequence[tuple[int | None, Piece]]) -> str:
        """The file with these pieces, each beside the number of the one that it was, if any.

        Remarks move with the level below them, and stay behind when that level is deleted.
        """
        last, usual = len(self.pieces) - 1, self.usual_joint()
        orphans, left_behind = self._orphans({was for was, _ in pieces})
        parts = [self.head]
        for at, (was, piece) in enumerate(pieces):
            if at == len(pieces) - 1:
                comma, gap = self.pieces[-1].joint if self.pieces else ("", "\n")
            elif was is not None and pieces[at + 1][0] == was + 1 <= last:
                comma, gap = self.pieces[was].joint
            else:
                comma, gap = usual
            parts += orphans.pop(was, ""), piece.lead, piece.body, comma, piece.trail, gap
        if left_behind and not parts[-1].endswith(("\n", " ", "\t")):
            parts.append("\n")
        return "".join([*parts, left_behind, self.tail])

    def _orphans(self, kept: set[int | None]) -> tuple[dict[int | None, str], str]:
        """The leads of deleted levels, under the next level that is kept; and those after all."""
        orphans: dict[int | None, str] = {}
        waiting: list[str] = []
        for number, piece in enumerate(self.pieces):
            if number in kept:
                orphans[number], waiting = "".join(waiting), []
            else:
                waiting.append(piece.lead)
        return orphans, "".join(waiting)

    def remarks(self, text: str) -> Extras:
        """What `text`, which stands between levels, says."""
        return comments_in(text)

    def opening_remarks(self) -> Extras:
        return self.remarks(self.head)

    def closing_remarks(self) -> Extras:
        return self.remarks(self.tail)

    @abstractmethod
    def extras(self, piece: Piece) -> Extras:
        """The foreign keys and the comments in the piece's body."""

    def notes(self, piece: Piece) -> list[str]:
        """All that the piece says beside its level, as lines of level text."""
        extras = self.extras(piece)
        return [*notes_of(extras.keys), *comment_lines(extras)]

    @abstractmethod
    def text_of(self, piece: Piece) -> str | None:
        """All of the piece, as text to edit; None where its level and its notes are all."""

    @abstractmethod
    def with_level(self, piece: Piece, level: Level, spell: Spell) -> str:
        """The body, with only what differs changed. Raises LevelError if the level cannot fit."""

    @abstractmethod
    def with_text(self, piece: Piece | None, typed: Reading, cautious: bool) -> Piece:
        """A piece that says just what `typed` does, in the style of `piece`. Raises LevelError.

        If `cautious`, it departs from what was typed where that could be misread in the file.
        """


def spelling(cautious: bool) -> Spell:
    return to_json if cautious else format_string


def piece_of(typed: Reading, body: str) -> Piece:
    return Piece(typed.level or typed.problems[0], body)


def changes(old: Mapping[Any, Any], new: Mapping[Any, Any]) -> dict[Any, Any]:
    """The values that differ, with None for one that is gone."""
    return {key: new.get(key) for key in {**new, **old} if old.get(key) != new.get(key)}


def aligned(old: Sequence[Rule], new: Sequence[Rule]) -> Iterator[tuple[int | None, Rule | None]]:
    """Each old rule's number beside what takes its place; None on the side that has nothing."""
    for _, i, j, k, m in SequenceMatcher(None, old, new).get_opcodes():
        yield from zip_longest(range(i, j), new[k:m])


def rule_speller(written: Mapping[Rule, str], spell: Spell) -> Callable[[Rule], str]:
    """Keeps the spelling of the `written` rules, and gives new ones ASCII arrows if those have."""
    is_ascii = bool(written) and not re.search("[→⇔]", "".join(written.values()))

    def write(rule: Rule) -> str:
        if rule in written:
            return written[rule]
        text = format_rule(rule, spell)
        if is_ascii and text.isprintable() and not re.search('["<=-]', text):
            return text.replace("→", "->").replace("⇔", "<=>")
        return text

    return write


def relisted(text: str, spans: Sequence[tuple[int, int]], items: Sequence[str], comma: str) -> str:
    """`text` with `items` in place of the list at `spans`, and that list's own separators."""
    gaps = [text[end:start] for (_, end), (start, _) in pairwise(spans)]
    gaps = ["", *gaps, *[gaps[-1] if gaps else comma] * len(items)]
    listed = "".join(gap + item for gap, item in zip(gaps, items, strict=False))
    return text[: spans[0][0]] + listed + text[spans[-1][1] :]
