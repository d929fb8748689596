"""Keys that are nearly known: one slip from a key that the level lacks, or without their colon.

Unknown keys are the designer's own, so a near miss is only a warning. It is an error where the
level cannot be read without the key, and for `match: first`, which changes the verdict.
"""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, LevelWarning, Place
from chainproof.puzzles.tokens import ANY_ARROW, excerpt, fold_all
from .fields import END_OF, FIELD_OF_NAME, REQUIRED, Field, field_named, plain_key, required_among
from .text_lines import Line, LineKind, key_and_value, without_markup

# Two letters are too few to slip in: any word that shares one of them would count.
_SHORTEST_NAME = 3
_AFTER_KEY = re.compile(r"[*_`]*+(?:\s*+[;.,、]|\s++[-–—](?!>))?\s*+")
_SETTINGS = {
    Field.MATCH: r'(?i)[`*"]*(?:any|first)[`*"]*',
    Field.PAR: r"[0-9]+ ?(?:moves?|steps?|手)?",
    Field.VERSION: r"[0-9]+",
}
_NAME = r"\S+(?: \S+){0,2}(?<![.。!?])"


class NearMiss(NamedTuple):
    key: str
    field: Field
    value: object
    place: Place
    lacks_colon: bool = False

    @property
    def cause(self) -> Cause:
        code = "key-without-colon" if self.lacks_colon else "misspelt-key"
        return Cause(code, key=excerpt(self.key), meant=self.field.value)

    @property
    def changes_verdict(self) -> bool:
        word = fold_all(str(self.value)).partition("#")[0].partition("//")[0]
        return self.field is Field.MATCH and re.sub(r"[\W_]", "", word).lower() == "first"


def refusal(misses: Iterable[NearMiss], present: Collection[object]) -> LevelError | None:
    for miss in misses:
        field = END_OF.get(miss.field, miss.field)
        if miss.changes_verdict or (field in REQUIRED and field not in required_among(present)):
            return LevelError(miss.cause, miss.place)
    return None


def warnings(misses: Iterable[NearMiss], name: str) -> list[LevelWarning]:
    return [LevelWarning(miss.cause, miss.place, name) for miss in misses]


def in_keys(
    pairs: Iterable[tuple[str, object]], present: Collection[object], place: Place
) -> list[NearMiss]:
    """Among the keys of an object, or the columns of a table."""
    return [
        NearMiss(key, field, value, place)
        for key, value in pairs
        if (field := _meant(key, present))
    ]


def in_lines(lines: list[Line], present: Collection[object], file: str) -> list[NearMiss]:
    """Among all the lines of one level's text."""
    misses = []
    filled = [line for line in lines if line.role is not LineKind.BLANK]
    for line, following in zip_longest(filled, filled[1:]):
        place, below = Place(file, line.number, 1), following.text if following else ""
        text = without_markup(line.text)
        if line.role in (LineKind.OTHER, LineKind.TITLE) and plain_key(text) == Field.MATCH:
            text = f"{text} {without_markup(below)}"
        elif line.role is not LineKind.OTHER:
            continue
        if (pair := key_and_value(line.text)) and (field := _meant(pair[0], present)):
            misses.append(NearMiss(pair[0], field, pair[1] or without_markup(below), place))
        elif found := _without_colon(text, present):
            misses.append(NearMiss(*found, place, lacks_colon=True))
    return misses


def is_misspelt_field(line: Line) -> bool:
    """Such a line ends the value above it. Those that could be a rule or a string do not count."""
    found = re.match(r"(\w{1,40}+):\s++(.+)", without_markup(line.text))
    return bool(found and not ANY_ARROW.match(found[2]) and _one_slip_from(found[1]))


def could_be_setting(field: Field | None, value: str) -> bool:
    return field in _SETTINGS and bool(re.fullmatch(_SETTINGS[field], value.rstrip(".。")))


def _without_colon(text: str, present: Collection[object]) -> tuple[str, Field, str] | None:
    """A known key before what could be its value, which "Start on the left" is not."""
    words = re.match(r"(\w++)(?: (\w++))?", text)
    glued = re.match(r"(?i)match(?=first|any)|par(?=[0-9])|(?>(?![0-9a-z])\w)++", text)
    ends = [words.end(), words.end(1)] if words else []
    for end in [*ends, *([glued.end()] if glued else [])]:
        gap = _AFTER_KEY.match(text, end)
        field, value = field_named(text[:end]), text[gap.end() if gap else end :]
        value = re.split(r"\s(?:#|//)\s", value)[0].strip()
        if field and _could_be(field, value, field in (*present, *required_among(present))):
            return text[:end], field, value
    return None


def _could_be(field: Field, value: str, is_present: bool) -> bool:
    if ANY_ARROW.match(value):
        return False  # The word is the left side of a rule.
    if field in _SETTINGS:
        return could_be_setting(field, value)
    if is_present:
        return False  # Beside the real key, "Start here" is prose.
    if field in (Field.RULES, Field.ANSWER, Field.MUST_USE):
        arrow = ANY_ARROW.search(value)
        return arrow is not None and len(value[: arrow.start()].split()) == 1
    return bool(re.fullmatch(_NAME if field is Field.NAME else r'\S+|".*"', value))


def _meant(key: str, present: Collection[object]) -> Field | None:
    if len(key) > 40:
        return None
    return next((field for field in _one_slip_from(key) if field not in present), None)


@lru_cache(maxsize=1024)
def _one_slip_from(key: str) -> tuple[Field, ...]:
    """A slip is a letter added, left out or mistyped, or two neighbours in the wrong order."""
    if field_named(key):
        return ()
    from rapidfuzz.distance import OSA  # Slow to load, and most files have no unknown key.

    typed = plain_key(key)
    names = (name for name in FIELD_OF_NAME if len(name) >= _SHORTEST_NAME)
    return tuple(FIELD_OF_NAME[name] for name in names if OSA.distance(typed, name) <= 1)
