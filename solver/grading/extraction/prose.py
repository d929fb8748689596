"""Cuts a reply into sentences, each with what its layout and its label say about it."""

import re
import unicodedata
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from itertools import islice
from typing import NamedTuple

from chainproof.puzzles.formats.fields import Field, field_named
from .lexicon import Lexicon, words
from .markup import plain_text, without_notes

_LABEL = re.compile(
    # Each case is spelled out, since a search that ignores case is many times slower.
    r"(?:Answer|answer|ANSWER|Ans|答え?|回答|解答|正解|Solution|solution|SOLUTION|Chain|chain|結論"
    r"|Sequence|sequence|Conclusion|conclusion|Final [Rr]esult|最終(?:結果|手順)|\\boxed)"
    r"(?:(?<=boxed)|[*_\"]*+ ?(?:\([^()\n]{0,40}\))?(?:(?:is|would be)\b:?|は[、:]?"
    r"|(?P<colon>\*{0,2}(?:[:：]|=(?!>)|[】\]>][:：]?|(?=[ \t\r]*+$)))))",
    re.MULTILINE,
)
# A label opens its clause, but for these words. So "a wrong answer is" is none.
_BEFORE_LABEL = words(
    r"(?:^|[.!?:;。：\n{]|,(?= so |\s*+\"))[\s#*_<>$\\\"【\[✅-]*+(?>(?:so|therefore|thus|hence"
    r"|here is|the|my|our|final|correct|corrected|revised|full|shortest|optimal)[ ,*_]++)*+"
    r"(?:(?:したがって|よって)、?)?(?:最終的?な?)?\Z"
)
_PROMISES = words("ans|final|答|正解|最終")
_NUMBERING = re.compile(
    r"\s*+(?>[>#]++\s++)*+(?:[-+•]\s++(?![→⇒]|[-=]>)|[・●](?![・●]))?\s*+"
    r"(?:(?i:step|move|ステップ|手順|操作)\s?#?(?P<a>[0-9]{1,6})\b\s?[.:)]?"
    r"|第?(?P<b>[0-9]{1,6})(?:手目|回目|手(?=:)):?"
    r"|[(\[]?(?P<c>[0-9]{1,6})(?:[.:)\]](?:\s|(?=[^\x00-\x7f]))|[.)](?=[A-Za-z]))|(?P<d>[①-⑳])"
    r"|[sSwW]_?(?P<e>[0-9]{1,4})\s?[=:](?!>))?"
)
_LABELS_TRIED = 1000


class Label(IntEnum):
    NONE = 0
    HEADING = 1  # "Solution:" or "the answer is", which working or a remark may follow.
    ANSWER = 2  # "Answer:", which promises one.


class Sentence(NamedTuple):
    text: str  # As written, without numbering and label.
    bare: str  # With each note replaced by a mark.
    line: int  # Blank lines are not counted.
    label: Label = Label.NONE
    number: int | None = None  # Of the list item or table row that it is in.
    is_row: bool = False
    field: Field | None = None  # As in "Goal: aab", which restates the level.


def labels(text: str, backwards: bool = False) -> Iterator[tuple[int, int, Label]]:
    """Where each label begins and ends."""
    found = list(_LABEL.finditer(text))
    for label in islice(reversed(found) if backwards else found, _LABELS_TRIED):
        begin = max(0, label.start() - 60)
        if opening := _BEFORE_LABEL.search(text[begin : label.start()]):
            is_promise = label["colon"] is not None and _PROMISES.search(opening[0] + label[0])
            start = begin + opening.start() + (opening[0][:1] in (".", "!", "?", "。"))
            yield start, label.end(), Label.ANSWER if is_promise else Label.HEADING


def sentences_of(lexicon: Lexicon, reply: str) -> list[Sentence]:
    stops = re.escape("".join(sorted(set(".!?") - lexicon.letters)))
    end = re.compile(rf"(?<=[{stops}。])(?<!\.\.)\s++(?=[A-Z(\u3040-\u9fff])|(?<=。)")
    layout = set(" \t-=_|:#>【[{}↓⬇⇓") - lexicon.letters

    @cache
    def parts_of(line: str) -> list[tuple[str, str, Label, int | None, bool, Field | None]]:
        lexicon.tick()
        line, number, is_row = _without_numbering(lexicon, line.strip())
        parts = []
        for label, part in _labelled_parts(line):
            for text in _outside_brackets(end.split(part)):
                text = "" if layout.issuperset(text) else text.strip()
                key, colon, _ = text.partition(":")
                field = field_named(key) if colon or len(text) < 20 else None
                parts.append((text, without_notes(lexicon, text), label, number, is_row, field))
                label = Label.NONE
        return [part for part in parts if part[0] or part[2]]

    sentences, label, count = list[Sentence](), Label.NONE, 0
    for parts in filter(None, map(parts_of, plain_text(lexicon, reply).split("\n"))):
        count += 1
        for text, bare, own, number, is_row, field in parts:
            label = max(label, own) if label else own
            if text:
                sentences.append(Sentence(text, bare, count, label, number, is_row, field))
                label = Label.NONE
    return [*sentences, Sentence("", "", count + 1, label)] if label else sentences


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
    numbering = _NUMBERING.match(line)
    if numbering is None or (set(numbering[0].strip()) <= letters and not numbering.lastgroup):
        is_bullet = numbering and re.match(r"[^\s→]", line[numbering.end() :])
        return (line[numbering.end() :] if numbering and is_bullet else line), None, False
    digits = unicodedata.normalize("NFKC", numbering[numbering.lastgroup or 0])  # ① becomes 1.
    return line[numbering.end() :], int(digits) if numbering.lastgroup else None, False


def _labelled_parts(line: str) -> Iterator[tuple[Label, str]]:
    label, start = Label.NONE, 0
    for begin, end, found in labels(line):
        yield label, line[start:begin]
        label, start = found, end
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
