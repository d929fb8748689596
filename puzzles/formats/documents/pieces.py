"""A file's text, cut into a piece for each level so that joining the pieces gives it back."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate, pairwise, zip_longest
from typing import Any, NamedTuple

from chainproof.puzzles.errors import LevelError, LevelWarning
from chainproof.puzzles.formats.extras import Extras, comments_in
from chainproof.puzzles.level import Level, Rule
from chainproof.puzzles.notation import Spell, format_rule

_TRAIL = r"(?P<trail>(?:[ \t]*+(?:#|//)[^\n]*+)?)"
_AFTER_JSON = re.compile(rf"(?P<comma>(?:\s*+,)?){_TRAIL}(?P<gap>\s*+)")
_AFTER_LINES = re.compile(r"(?P<comma>)(?P<trail>)(?P<gap>(?>[^\S\n]*+\n)*+)")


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


class Layout(ABC):
    """A file in one format: its pieces, and how to change one without touching the rest."""

    format: str
    joint = ("", "\n")

    def __init__(self, text: str, spans: Sequence[Extent], is_json: bool = False) -> None:
        after = _AFTER_JSON if is_json else _AFTER_LINES
        self.head, self.tail = text[: spans[0].start] if spans else text, ""
        self.pieces: list[Piece] = []
        lead, line, counted = "", 1, 0
        for span, following in zip_longest(spans, spans[1:]):
            line, counted = line + text.count("\n", counted, span.start), span.start
            end = following.start if following else len(text)
            found = after.match(text, span.end, end)
            assert found
            body, joint = text[span.start : span.end], (found["comma"], found["gap"])
            piece = Piece(span.entry, body, line, span.warnings, lead, found["trail"], joint)
            self.pieces.append(piece)
            lead = self.tail = text[found.end() : end]

    def usual_joint(self) -> tuple[str, str]:
        """What stands between a level and a new neighbour."""
        return self.joint

    def join(self, bodies: Sequence[tuple[int | None, str]]) -> str:
        """The file with these bodies, each beside the number of the piece that it was, if any.

        Remarks move with the level below them, and stay behind when that level is deleted.
        """
        last, usual = len(self.pieces) - 1, self.usual_joint()
        leads, left_behind = self._leads({was for was, _ in bodies})
        parts = [self.head]
        for at, (was, body) in enumerate(bodies):
            if at == len(bodies) - 1:
                comma, gap = self.pieces[-1].joint if self.pieces else ("", "\n")
            elif was is not None and bodies[at + 1][0] == was + 1 <= last:
                comma, gap = self.pieces[was].joint
            else:
                comma, gap = usual
            trail = "" if was is None else self.pieces[was].trail
            parts += leads.pop(was, ""), body, comma, trail, gap
        if left_behind and not parts[-1].endswith(("\n", " ", "\t")):
            parts.append("\n")
        return "".join([*parts, left_behind, self.tail])

    def _leads(self, kept: set[int | None]) -> tuple[dict[int | None, str], str]:
        leads: dict[int | None, str] = {}
        waiting: list[str] = []
        for number, piece in enumerate(self.pieces):
            waiting.append(piece.lead)
            if number in kept:
                leads[number], waiting = "".join(waiting), []
        return leads, "".join(waiting)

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

    def typed(self, piece: Piece) -> str | None:
        """Text to edit the piece as, where its level alone does not say all."""
        return piece.body if isinstance(piece.entry, LevelError) else None

    @abstractmethod
    def with_level(self, piece: Piece | None, level: Level, more: Extras, spell: Spell) -> str:
        """The body, with only what differs changed. Raises LevelError if the level cannot fit."""

    def with_text(self, piece: Piece | None, text: str, name: str, is_read: bool) -> str | None:
        """The body for what somebody typed, if the format can hold it as it is."""
        return None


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
