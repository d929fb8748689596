"""JSON values with their lines, from JSON Lines, arrays, or objects one after another."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from .fields import Field

_ASIDE = r"(?:#|//|```)[^\n]*+"
_GAP = re.compile(rf"(?>[\s,\ufeff\u200b\x1a]++|{_ASIDE})*+")
_OPENING = re.compile(r'\{\s*+(?:["\'“}]|\w++\s*+:|\Z)|\[\s*+(?:\{|\]\s*+\Z)')
_STRING_OR_ODD_SPACE = re.compile(r'("(?>[^"\\\n]++|\\.)*+"?)|[\xa0\u3000\u200b]')
_MEANINGFUL_KEYS = frozenset(Field) | {"initial_string", "transitions", "src", "tgt"}


class Value(NamedTuple):
    data: Any
    place: Place


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data = dict(pairs)
    if len(data) < len(pairs):
        keys = [key for key, _ in pairs if key in _MEANINGFUL_KEYS]
        for key in sorted(set(keys)):
            if keys.count(key) > 1:
                raise LevelError(Cause("repeated-key", key=key))
    return data


def _integer(digits: str) -> int:
    try:
        return int(digits)
    except ValueError:
        raise LevelError(Cause("too-many-digits", limit=sys.get_int_max_str_digits())) from None


DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats, parse_int=_integer)


def skip_gap(text: str, offset: int = 0) -> int:
    gap = _GAP.match(text, offset)
    return gap.end() if gap else offset


def plain_spaces(text: str) -> str:
    """`text`, as long as it was, with plain spaces for the odd ones that stand outside strings."""
    if not re.search(r"[\xa0\u3000\u200b]", text):
        return text
    return _STRING_OR_ODD_SPACE.sub(lambda found: found[1] or " ", text)


def is_blank(text: str) -> bool:
    """Whether `text` holds nothing but space, comments and code fences."""
    return skip_gap(text) == len(text)


def looks_like_json(text: str) -> bool:
    return bool(_OPENING.match(text, skip_gap(text)))


def read_lines(lines: Iterable[str | LevelError], file: str) -> Iterator[Value | LevelError]:
    """The values of JSON Lines, each before the next line is asked for."""
    for number, line in enumerate(lines, start=1):
        if isinstance(line, LevelError):
            yield line
        else:
            yield from _read_piece(line, file, number)


def read_document(text: str, file: str, line: int = 1) -> list[Value | LevelError]:
    """The values in `text`. A broken one does not hide objects that start later lines."""
    whole = list(_read_piece(text, file, line))
    if not whole or isinstance(whole[-1], Value) or text.lstrip().startswith("["):
        return whole
    values: list[Value | LevelError] = []
    for piece in re.split(r"\n(?=\{)", text):
        values += _read_piece(piece, file, line)
        line += piece.count("\n") + 1
    return values


def _read_piece(text: str, file: str, line: int) -> Iterator[Value | LevelError]:
    """The values in `text`, which starts at `line`, up to the first error."""
    text = plain_spaces(text.rstrip())
    first_line, counted, end = line, 0, 0
    while (offset := skip_gap(text, end)) < len(text):
        line += text.count("\n", counted, offset)
        counted = offset
        place = Place(file, line)
        try:
            data, end = DECODER.raw_decode(text, offset)
        except json.JSONDecodeError as error:
            where = Place(file, first_line + error.lineno - 1, error.colno)
            cause = re.sub(r"( starting)? at$", "", error.msg)
            yield LevelError(Cause("bad-json", detail=cause[0].lower() + cause[1:]), where)
        except RecursionError:
            yield LevelError(Cause("deep-json"), place)
        except LevelError as error:
            yield LevelError(error.cause, place)
        else:
            if isinstance(data, list) and data and isinstance(data[0], dict):
                yield from _items(text, offset + 1, len(data), place)
            else:
                yield Value(data, place)
            continue
        return


def _items(text: str, end: int, count: int, place: Place) -> Iterator[Value]:
    """The items of a valid array, read again one by one to learn their lines."""
    line, counted = place.line or 1, end
    for _ in range(count):
        offset = skip_gap(text, end)
        line += text.count("\n", counted, offset)
        counted = offset
        data, end = DECODER.raw_decode(text, offset)
        yield Value(data, Place(place.file, line))
