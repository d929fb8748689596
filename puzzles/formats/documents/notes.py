"""A level's notes: the lines of its text that are no part of the level, as keys and back.

A format without lines of its own keeps `key: value` under that key, comments under `comment`, and
every other line, such as a field with a typo, under `unread_text`.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from chainproof.puzzles.errors import Place
from chainproof.puzzles.escaping import to_json
from chainproof.puzzles.formats import misspellings
from chainproof.puzzles.formats.extras import COMMENT, Extras, as_text, comments_in, from_text
from chainproof.puzzles.formats.fields import Field, field_named, parse_answer
from chainproof.puzzles.formats.text import level_to_text, write_text
from chainproof.puzzles.formats.text_lines import LineKind, classify_lines, key_and_value
from chainproof.puzzles.level import Level
from chainproof.puzzles.tokens import QUOTED

UNREAD = "unread_text"

_COMMENT = re.compile(r"\s*+(?://|#++(?=\s|$)) ?(.*)")
_QUOTED_KEY = re.compile(rf"\s*+({QUOTED})\s*+:(.*)")


def holds_remark(answer: str, level: Level | None) -> bool:
    """Whether an answer, as it is written, says more than the level's chain does."""
    return not (level and level.answer) or bool(re.search(r"（|\s\(", answer))


def with_notes(
    level: Level, notes: Sequence[str], japanese: bool = False, is_file: bool = False
) -> str:
    """Level text. Its version parts the notes from the last value, which they could lengthen."""
    if any(_answer_in(line, level) for line in notes):
        level = replace(level, answer=None)
    text = (write_text if notes or is_file else level_to_text)(level, japanese)
    return text + "".join(f"{line}\n" for line in notes)


def notes_of(keys: Mapping[str, Any], doubted: bool = False) -> Iterator[str]:
    """Lines that `keys_in` reads back. Unless `doubted`, no key is taken for a misspelt field."""
    # Unread lines come last, where one that repeats a key is again the second.
    for key, value in sorted(keys.items(), key=lambda pair: pair[0] == UNREAD):
        is_lines = isinstance(value, str) and value and value.replace("\n", "").isprintable()
        line = f"{key}: {as_text(value)}"
        if key == COMMENT and is_lines:
            yield from (f"// {line}" for line in value.split("\n"))
        elif key == UNREAD and is_lines:
            yield from value.split("\n")
        elif key.lower() == Field.ANSWER and is_lines and "\n" not in value:
            yield f"{key}: {value}"
        elif _pair_in(line) == (key, as_text(value)) and (doubted or not _is_near_miss(key)):
            yield line
        else:
            yield f"{to_json(key)}: {as_text(value)}"


def comment_lines(extras: Extras) -> list[str]:
    return [f"// {comment}" for comment in extras.comments]


def keys_in(notes: Iterable[str], level: Level, is_free: Callable[[str], bool]) -> dict[str, Any]:
    """A key that is repeated, or that is not free, stays a line."""
    extras, unread = Extras(), []
    for line in notes:
        pair = _pair_in(line)
        if comment := _COMMENT.fullmatch(line):
            extras.comments.append(comment[1])
        elif (answer := _answer_in(line, level)) and Field.ANSWER not in extras.keys:
            extras.keys[Field.ANSWER] = answer
        elif pair and pair[0] not in extras.keys and is_free(pair[0]):
            extras.keys[pair[0]] = from_text(pair[1])
        else:
            unread.append(line)
    keys = extras.as_keys(lambda key: False)
    if unread:
        keys[UNREAD] = "\n".join([*map(as_text, [keys[UNREAD]] if UNREAD in keys else []), *unread])
    return keys


def extras_in(notes: Iterable[str]) -> Extras:
    """For other formats, where all that is no key is a comment."""
    extras = Extras()
    for line in notes:
        if pair := _pair_in(line):
            extras.note(pair[0], from_text(pair[1]))
        else:
            extras |= comments_in(line)
    return extras


def _pair_in(line: str) -> tuple[str, str] | None:
    if quoted := _QUOTED_KEY.fullmatch(line):
        with suppress(ValueError):
            return json.loads(quoted[1]), quoted[2].strip()
    roles = [each.role for each in classify_lines(line)]
    return key_and_value(line) if roles in ([LineKind.OTHER], [LineKind.NOTE]) else None


def _answer_in(line: str, level: Level) -> str:
    """The value, if the line is the level's answer with a remark, or a remark in place of one."""
    key, value = key_and_value(line) or ("", "")
    is_answer = field_named(key) is Field.ANSWER
    return (
        value if is_answer and parse_answer(value, level.ends.get("start")) == level.answer else ""
    )


def _is_near_miss(key: str) -> bool:
    return bool(misspellings.in_keys([(key, "")], (), Place()))
