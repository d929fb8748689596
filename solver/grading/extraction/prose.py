"""Cuts a reply into sentences, each with what its layout says about it."""

import dataclasses
import re
import unicodedata
from collections.abc import Iterable, Iterator
from enum import IntEnum

from chainproof.puzzles.formats.fields import Field, field_named
from . import cues
from .markup import plain_text, without_notes
from .runs import Lexicon

# The number of a list's next item, in the middle of a line.
_NEXT_ITEM = re.compile(r"(?<=\S) (?=[①-⑳] ?\w|(?<=[^\s>→] )[0-9]{1,3}[.)] \w++ ?(?:→|->))")


class Label(IntEnum):
    """How firmly the words before a sentence announce the answer."""

    NONE = 0
    SOLUTION = 1
    ANSWER = 2
    FINAL = 3


@dataclasses.dataclass(frozen=True, slots=True)
class Sentence:
    text: str  # As written, without numbering and label.
    bare: str  # With each note replaced by a mark.
    line: int  # Blank lines are not counted.
    label: Label = Label.NONE
    number: int | None = None  # Of the list item or table row that it is in.
    is_row: bool = False
    field: Field | None = None  # As in "Goal: aab", which restates the level.
    _said: dict[int, bool] = dataclasses.field(default_factory=dict)

    def says(self, cue: re.Pattern[str]) -> bool:
        """It is searched once, however many chains it holds."""
        if id(cue) not in self._said:
            self._said[id(cue)] = bool(cue.search(self.text))
        return self._said[id(cue)]


def sentences_of(lexicon: Lexicon, reply: str) -> Iterator[Sentence]:
    letters, label = lexicon.letters, Label.NONE
    stops = re.escape("".join(sorted(set(".!?") - letters)))
    sentence_end = re.compile(rf"(?<=[{stops}。])(?<!\.\.)\s++(?=[A-Z\u3040-\u9fff])|(?<=。)")
    text = _NEXT_ITEM.sub("\n", plain_text(lexicon, reply))
    lines = (line.strip() for line in text.split("\n") if _has_content(line, letters))
    for count, line in enumerate(_own_lines(lexicon, lines)):
        line, number, is_row = _without_numbering(lexicon, line)
        for found, part in _labelled_parts(line):
            label = max(label, found)
            for text in _outside_brackets(sentence_end.split(part)):
                lexicon.tick()
                if _has_content(text, letters):
                    key, colon, _ = text.partition(":")
                    field = field_named(key) if colon or len(text) < 20 else None
                    bare = without_notes(lexicon, text)
                    yield Sentence(text, bare, count, label, number, is_row, field)
                    label = Label.NONE
    if label and not re.search(r"(?:my|the|our|an) (?:final )?answer\W*$", reply[-40:], re.I):
        yield Sentence("", "", count + 1, label)


def _own_lines(lexicon: Lexicon, lines: Iterable[str]) -> Iterator[str]:
    """Without what answers a worked example, or a problem that the model made up."""
    is_posing = is_foreign = was_answered = False
    for line in lines:
        if (heading := cues.HEADING.match(line)) and (was_answered or not heading["rules"]):
            is_posing = True
            is_foreign = bool(heading["example"] or (is_foreign and heading["rules"]))
        for posed in cues.POSED.finditer(line) if is_posing else ():
            own = lexicon.goal if posed["goal"] else lexicon.start
            is_other = own and own not in (posed["string"], (posed["string"] or "").strip('".'))
            is_foreign |= was_answered if posed["board"] else bool(is_other)
        if not is_foreign or {lexicon.start, lexicon.goal} <= set(re.split(r"[\s:→]|->", line)):
            yield line
        if any(label for label, _ in _labelled_parts(line)):
            is_posing, was_answered = False, was_answered or not is_foreign
            is_foreign &= was_answered


def _has_content(text: str, letters: set[str]) -> bool:
    return bool(set(text.strip()) - (set(" \t-=_|:#>【[{}↓⬇⇓") - letters))


def _without_numbering(lexicon: Lexicon, line: str) -> tuple[str, int | None, bool]:
    letters = lexicon.letters
    is_chain = line.startswith(f"{lexicon.start} |") and line.endswith(f"| {lexicon.goal}")
    if "|" not in letters and line.count("|") >= 2 and not is_chain:
        cell = re.match(r"\s*+\|?\s*+([0-9]{1,4})\s*+\|", line)
        if cell and (cell[1] != lexicon.start or line.count(lexicon.start) > 1):
            return line[cell.end() - 1 :], int(cell[1]), True
        return line, None, True
    bare = re.match(r"\s*+([0-9]{1,4})\s++(?=(\S++))", line)
    if bare and set(bare[2]) <= letters and not letters.intersection("0123456789"):
        return line[bare.end() :], int(bare[1]), False
    numbering = cues.NUMBERING.match(line)
    if numbering is None or (set(numbering[0].strip()) <= letters and not numbering.lastgroup):
        is_bullet = numbering and re.match(r"[^\s→]", line[numbering.end() :])
        return (line[numbering.end() :] if numbering and is_bullet else line), None, False
    digits = unicodedata.normalize("NFKC", numbering[numbering.lastgroup or 0])  # ① becomes 1.
    return line[numbering.end() :], int(digits) if numbering.lastgroup else None, False


def _labelled_parts(line: str) -> Iterator[tuple[Label, str]]:
    """The line cut at its labels. A label such as "the answer is" stays with what it negates."""
    label, start = Label.NONE, 0
    for found in cues.LABEL.finditer(line):
        is_denied = not found[0].endswith(":") and cues.DENIAL.match(line, found.end())
        if is_denied or cues.NOT_MINE.search(line[max(0, found.start() - 80) : found.start()]):
            continue
        yield label, line[start : found.start()]
        label, start = Label[(found.lastgroup or "").upper()], found.end()
    yield label, line[start:]


def _outside_brackets(pieces: list[str]) -> Iterator[str]:
    """The pieces, joined again where a sentence ended inside a note."""
    held = ""
    for piece in pieces:
        held = f"{held} {piece}" if held else piece
        if held.count("(") <= held.count(")") or len(held) > 300:
            yield held
            held = ""
    yield held
