"""What each line of level text is: a field, a title, a note or something else."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto

from chainproof.puzzles.level import MAX_RULES
from chainproof.puzzles.tokens import ANY_ARROW, QUOTED, fold, split_lines
from .fields import END_OF, PATTERN_OF, REQUIRED, Field, field_named

_BULLET = r"(?:[-+*–—]\s|[・•●○■□◆◇▪‣]|[①-⑳]|\(?[0-9]{1,5}[.)]\s)"
BULLET = re.compile(rf"\s*+(?>>\s)*+\s*+{_BULLET}?\s*+")
_LEAD = rf"\s*+(?>>\s*+)*+{_BULLET}?\s*+(?P<heading>#++)?\s*+"
_KEY = re.compile(
    rf"{_LEAD}(?P<open>[*_`]*+)(?:[【\[](?P<boxed>[^】\]]{{1,30}})[】\]]\s*+:?"
    r"|(?P<key>\w[\w #-]{0,30}?)(?P<close>[*_`]*+) *+(?:\([^()]{0,60}\)[*_`]*+ *+)?"
    r"(?P<sign>\t*+:|=(?!>)|\t|$))"
)
_NEXT_KEY = re.compile(
    rf"{QUOTED}|(?:[;,、]? {{1,9}}|[;、\t])"
    r"(?P<key>rules|(?:start|goal)(?:[ _]pattern)?|変換規則|元文字列|目的文字列) ?: *+(?![→⇔])",
    re.IGNORECASE,
)
_TABLE_ROW = re.compile(r"\s*+\|([^|]{1,40}+)\|(.*)\|\s*+")
_NOTE_KEYS = re.compile(
    r"notes?|hints?|comments?|explanation|解説|説明|メモ|ヒント|注意?|備考", re.I
)
_RULED = re.compile(r"[\s>]*+(?:(?:```|~~~)\w*+|[-=_*|: ]{3,}+)?\s*+")
_WIDE_SIGNS = str.maketrans("：　", ": ")
_DECORATION = " \t#>*_-=■●◆[]()【】〈〉<>:"
_PROBLEM = re.compile(r"問題|problem|question|puzzle", re.I)
_EXAMPLE = re.compile(r"(?:例題?|(?:worked )?example) ?[0-9]*", re.I)
_NUMBERED = re.compile(
    r"(?:問題?|レベル|ステージ|level|problem|puzzle|stage|q) ?#?[0-9]+(?:[-.]?[0-9a-z]{1,2}\b)?"
    r"|第[0-9]+問",
    re.I,
)


class LineKind(Enum):
    BLANK = auto()
    RULED = auto()  # A code fence or a horizontal line.
    FIELD = auto()
    TITLE = auto()
    PROBLEM = auto()
    EXAMPLE = auto()
    NOTE = auto()
    OTHER = auto()


@dataclass(frozen=True, slots=True)
class Line:
    """`text` is a field's value, a title's name or else the whole line. It starts at `column`."""

    role: LineKind
    number: int
    text: str = ""
    column: int = 1
    field: Field | None = None
    typed: str = ""  # Before full-width forms were folded.
    adds_rule: bool = False  # As in "Rule 2: ab→c", which may repeat.
    is_pattern: bool = False  # Its field is the start or the goal all the same.

    @property
    def key(self) -> Field | None:
        return PATTERN_OF[self.field] if self.field and self.is_pattern else self.field


def classify_lines(text: str) -> list[Line]:
    lines = []
    in_a_row = 0
    for number, line in enumerate(split_lines(text), start=1):
        is_rule = ("→" in line or "->" in line) and ":" not in line and "：" not in line
        in_a_row = in_a_row + 1 if is_rule else 0
        # So long a list is refused anyway, and passing over its end makes that quick.
        if in_a_row <= 2 * MAX_RULES:
            lines += _split_fields(_classify(line, number))
    return lines


def without_markup(text: str) -> str:
    """A line without its bullet or its quotation sign."""
    return BULLET.sub("", text, count=1).lstrip("*_`")


def key_and_value(text: str) -> tuple[str, str] | None:
    """The parts of a line like "author: Kim", whatever its key."""
    if row := _TABLE_ROW.fullmatch(text):
        return row[1].strip(" *_`"), row[2].strip()
    key = _KEY.match(text.translate(_WIDE_SIGNS))
    if not key or key["sign"] == "" or key["heading"] or "(" in key[0]:
        return None
    value = text[key.end() :]
    if value.startswith("//"):
        return None  # A web address.
    return (key["boxed"] or key["key"]).strip(), value.removeprefix(key["open"]).strip()


def _split_fields(line: Line) -> list[Line]:
    """A level may stand on one line, as in "rules: a→b; start: a; goal: b"."""
    if line.field not in REQUIRED or line.is_pattern or ":" not in line.text:
        return [line]
    keys = [key for key in _NEXT_KEY.finditer(line.text) if key["key"]]
    ends = [key.start() for key in keys] + [len(line.text)]
    return [replace(line, text=line.text[: ends[0]])] + [
        _field_line(field_named(key["key"]), line.number, line.text[at:end], line.column + at)
        for key, end in zip(keys, ends[1:], strict=True)
        if (at := key.end())
    ]


def _field_line(field: Field | None, number: int, value: str, column: int) -> Line:
    end = END_OF.get(field)
    return Line(LineKind.FIELD, number, value, column, end or field, is_pattern=bool(end))


def _classify(typed: str, number: int) -> Line:
    text = fold(typed).rstrip()
    if not text:
        return Line(LineKind.BLANK, number)
    if _RULED.fullmatch(text):
        return Line(LineKind.RULED, number, text)
    if row := _TABLE_ROW.fullmatch(text):
        if field := field_named(row[1]):
            return _field_line(field, number, row[2], row.start(2) + 1)
    elif (key := _KEY.match(text)) and (line := _keyed(key, text, typed, number)):
        return line
    return _heading(text, number) or Line(LineKind.OTHER, number, text, typed=typed)


def _keyed(key: re.Match[str], text: str, typed: str, number: int) -> Line | None:
    name = (key["boxed"] or key["key"]).strip()
    field = field_named(name)
    if field is None:
        return Line(LineKind.NOTE, number) if _NOTE_KEYS.fullmatch(name) else None
    if key["sign"] == "" and END_OF.get(field, field) not in REQUIRED:
        return None  # "Solution" alone on its line heads prose.
    offset, value = key.end(), text[key.end() :]
    if (mark := key["open"]) and not key["close"]:
        if value.startswith(mark[::-1]):
            offset, value = offset + len(mark), value[len(mark) :]
        else:
            value = value.removesuffix(mark[::-1])
    offset += len(value) - len(value.lstrip())
    value = value.strip()
    if field in END_OF:
        if key["sign"].endswith(":") and not mark:
            value = re.split("[:：]", typed, maxsplit=1)[-1].strip()
        return _field_line(field, number, value, offset + 1)
    if field in (Field.NAME, Field.ANSWER) and key["sign"] == ":" and not mark:
        value = re.split("[:：]", typed, maxsplit=1)[-1].strip()  # These keep their widths.
    adds_rule = field is Field.RULES and bool(re.search(r"(?i)(rule|[0-9])$", name))
    return Line(LineKind.FIELD, number, value, offset + 1, field, adds_rule=adds_rule)


def _heading(text: str, number: int) -> Line | None:
    if len(text) > 80 or ANY_ARROW.search(text):
        return None
    bare = text.strip(_DECORATION)
    if _PROBLEM.fullmatch(bare):
        return Line(LineKind.PROBLEM, number)
    if re.fullmatch(r"\s*[(【](?:問題?|problem) ?[0-9]+[)】]", text, re.IGNORECASE):
        return Line(LineKind.PROBLEM, number, bare)
    if _EXAMPLE.fullmatch(bare):
        return Line(LineKind.EXAMPLE, number, bare)
    if heading := re.fullmatch(r"\s*#+\s+(.*)", text):
        return Line(LineKind.TITLE, number, heading[1].strip("#*` "))
    numbered = _NUMBERED.match(bare)
    if numbered and len(bare) <= 40 and not re.search(r"[。、]|[.!?]$", bare[numbered.end() + 1 :]):
        return Line(LineKind.TITLE, number, numbered[0])
    return None
