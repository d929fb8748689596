"""Level sets in JSON as documents: an edit rewrites one member, or one rule of the list."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.escaping import to_json
from chainproof.puzzles.formats import objects, sets
from chainproof.puzzles.formats.extras import Extras, as_text
from chainproof.puzzles.formats.fields import UNFINISHED, Field
from chainproof.puzzles.formats.json_values import (
    DECODER,
    Value,
    looks_like_json,
    plain_spaces,
    read_document,
    skip_gap,
)
from chainproof.puzzles.formats.origin import Origin
from chainproof.puzzles.formats.streams import is_one_line
from chainproof.puzzles.level import Level
from chainproof.puzzles.notation import Spell, parse_rule
from .notes import holds_remark
from .pieces import GONE, Extent, Piece, Reading, changes, relisted, rule_speller
from .records import RecordLayout, with_lines

_UNDECODABLE = (ValueError, RecursionError)
_BEFORE_VALUE = re.compile(r"[\s,:]*+")
_INDENTED_ITEM = re.compile(r'(?:\{[^\[]*?"levels"\s*+:\s*+)?\[\s*?\n([ \t]*+)(?=\{)')
_SED_KEYS = ("problem_id", "initial_string", "transitions")


class _Part(NamedTuple):
    start: int
    end: int
    data: Any


def _parts(text: str, start: int) -> list[_Part]:
    """The items of the valid array at `start`; or an object's keys and values, in turn."""
    parts: list[_Part] = []
    end = start + 1
    while (gap := _BEFORE_VALUE.match(text, end)) and text[gap.end()] not in "]}":
        data, end = DECODER.raw_decode(text, gap.end())
        parts.append(_Part(gap.end(), end, data))
    return parts


def _members(text: str, start: int = 0) -> list[tuple[_Part, _Part]]:
    parts = _parts(text, start)
    return list(zip(parts[::2], parts[1::2], strict=True))


def _member(text: str, start: int, key: str) -> _Part:
    return [value for name, value in _members(text, start) if name.data == key][-1]


class JsonLayout(RecordLayout):
    after_body = re.compile(
        r"(?P<comma>(?:\s*+,)?)(?P<trail>(?:[ \t]*+(?:#|//)[^\n]*+)?)(?P<gap>\s*+)"
    )
    comment_signs = ("#", "//")

    def __init__(self, text: str, origin: Origin, line: int = 1, before: int = 0) -> None:
        """`text` may be one `line` of a file, with so many levels `before` it."""
        self._about_all = Extras()
        self._is_array = False
        plain = plain_spaces(text)
        first = skip_gap(plain)
        is_lines = before > 0 or is_one_line(plain[first:].partition("\n")[0].strip(), origin.file)
        parts = list(self._find(plain, first, is_lines))
        spans = []
        counted = 0
        for number, part in enumerate(parts, start=before + 1):
            line, counted = line + text.count("\n", counted, part.start), part.start
            name = origin.name(number, None if is_lines else len(parts))
            spans.append(_span(part, plain[part.start : part.end], name, origin, line))
        super().__init__(text, spans)
        self.joint = (",", "\n") if self._is_array else ("", "\n")
        is_sed = any(sets.is_sed(part.data) for part in parts)
        self.format = "sed" if is_sed else "jsonl" if is_lines else "json"

    def _find(self, text: str, first: int, is_lines: bool) -> Iterator[_Part]:
        """Where the levels are. A broken one reaches to where the next begins, and has no data."""
        whole = [] if is_lines else list(self._values(text, first))
        if not is_lines and all(part.data is not ... for part in whole):
            yield from whole
            return
        boundary, start, end = "\n" if is_lines else r"\n(?=\{)", first, len(text)
        if not is_lines and (item := _INDENTED_ITEM.match(text, first)):
            self._is_array = True
            boundary, start = rf"\n(?={item[1]}\{{)", item.end()
            end = text.rfind("]") if re.search(r"\n\s*+\][\s}]*+\Z", text) else end
        for chunk in re.split(boundary, text[start:end]):
            for part in self._values(chunk, 0):
                yield _Part(start + part.start, start + part.end, part.data)
            start += len(chunk) + 1

    def _values(self, text: str, end: int) -> Iterator[_Part]:
        while (start := skip_gap(text, end)) < len(text):
            try:
                data, end = DECODER.raw_decode(text, start)
            except _UNDECODABLE:
                yield _Part(start, len(text.rstrip().removesuffix("," * self._is_array)), ...)
                return
            if sets.wrapped_key(data) == "levels":
                self._about_all.keys |= {k: v for k, v in data.items() if k != "levels"}
                start = _member(text, start, "levels").start
            elif not isinstance(data, list) or (data and not isinstance(data[0], dict)):
                yield _Part(start, end, data)
                continue
            self._is_array = True
            yield from _parts(text, start)

    def usual_joint(self) -> tuple[str, str]:
        joints = Counter(piece.joint for piece in self.pieces[:-1])
        comma, gap = joints.most_common(1)[0][0] if joints else self.joint
        return (comma, gap) if self._is_array or "\n" in gap else self.joint

    def opening_remarks(self) -> Extras:
        return self.remarks(self.head) | Extras(comments=self._about_all.as_lines())

    def remarks(self, text: str) -> Extras:
        return super().remarks("\n".join(re.findall(r"(?m)^[\s,\[\]]*?((?:#|//).*)", text)))

    def keys(self, piece: Piece) -> dict[str, Any]:
        part = _level_part(plain_spaces(piece.body))
        if part is None:
            return {}
        keys = objects.own_keys(part.data)
        answer = part.data.get(keys.get(Field.ANSWER))
        if isinstance(piece.entry, Level) and answer and holds_remark(as_text(answer), piece.entry):
            del keys[Field.ANSWER]
        own = _SED_KEYS if sets.is_sed(part.data) else keys.values()
        return {key: value for key, value in part.data.items() if key not in own}

    def has_name(self, piece: Piece) -> bool:
        part = _level_part(plain_spaces(piece.body))
        return bool(part and (Field.NAME in objects.own_keys(part.data) or sets.is_sed(part.data)))

    def is_own_key(self, key: str) -> bool:
        return objects.is_own_key(key) or (self.format == "sed" and key in _SED_KEYS)

    def as_written(self, piece: Piece) -> str:
        return with_lines(piece.body, self.remarks_beside(piece))

    def with_text(self, piece: Piece | None, typed: Reading, cautious: bool) -> Piece:
        """JSON that was typed stands as it is, where it can."""
        made, lines = self.with_remarks(piece, (typed.text or "").split("\n"))
        text = "\n".join(lines).strip()
        if not cautious and looks_like_json(text) and (self.format == "json" or "\n" not in text):
            return replace(made, body=text)
        is_new = self.format == "sed" and not typed.level  # A sed puzzle is never unfinished.
        return super().with_text(None if is_new else piece, typed, cautious)

    def with_keys(self, body: str, keys: dict[str, Any]) -> str:
        return _with_members(body if _level_part(plain_spaces(body)) else "{}", keys)

    def with_level(self, piece: Piece | None, level: Level, spell: Spell) -> str:
        part = _level_part(plain_spaces(piece.body)) if piece else None
        if piece is None or part is None:
            with suppress(LevelError):
                if self.format == "sed" and level == level.without_intentions():
                    return sets.write_sed(level).strip()
            return _with_members(objects.level_to_line(level), {} if level.name else {"name": GONE})
        data = {key: value for key, value in part.data.items() if key != UNFINISHED}
        *_, old = sets.entries_of(Value(data, Origin("", "").at(1)), "")
        members = _changed_members(data, old, level, spell)
        return _with_members(piece.body, {k: GONE if v is None else v for k, v in members.items()})


def _span(part: _Part, body: str, name: str, origin: Origin, line: int) -> Extent:
    value: Value | LevelError = Value(part.data, origin.at(line))
    if part.data is ...:
        value = next(v for v in read_document(body, origin.file, line) if isinstance(v, LevelError))
        name = found[1] if (found := re.search(r'"name"\s*:\s*"([^"\\]+)"', body)) else name
    return Extent.of(part.start, part.end, sets.entries_of(value, name, body.split("\n"), line))


def _level_part(body: str) -> _Part | None:
    """The object that holds the level, if the body is valid JSON."""
    try:
        data, end = DECODER.raw_decode(body)
    except _UNDECODABLE:
        return None
    if sets.wrapped_key(data) == "level":
        return _member(body, 0, "level")
    return _Part(0, end, data) if isinstance(data, dict) else None


def _changed_members(
    data: dict[str, Any], old: Level | LevelError, level: Level, spell: Spell
) -> dict[str, Any]:
    """The members of `data` to set, under their keys as they are spelled there."""
    if sets.is_sed(data):
        with suppress(LevelError):
            if isinstance(old, Level) and level == level.without_intentions():
                return changes(sets.sed_object(old), sets.sed_object(level))
        return dict.fromkeys(_SED_KEYS) | objects.level_to_object(level)
    keys = objects.own_keys(data)
    before = objects.values_of(old) if isinstance(old, Level) else dict.fromkeys(keys, ...)
    members = changes(before, objects.values_of(level))
    if not members.get(Field.NAME, True):
        members[Field.NAME] = None
    if Field.RULES in members:
        written = data.get(keys.get(Field.RULES, ""))
        texts = written if isinstance(old, Level) and isinstance(written, list) else []
        write = rule_speller({parse_rule(text): text for text in texts}, spell)
        rules = list(map(write, level.rules))
        members[Field.RULES] = ", ".join(rules) if isinstance(written, str) else rules
    if Field.ANSWER in members and isinstance(data.get(keys.get(Field.ANSWER, "")), list):
        members[Field.ANSWER] = level.answer and list(level.answer)
    return {keys.get(field, str(field)): value for field, value in members.items()}


def _with_members(body: str, values: dict[str, Any]) -> str:
    """The object with these members set, or removed for GONE, in the style that it has."""
    plain = plain_spaces(body)
    part = _level_part(plain)
    assert part
    members = _members(plain, part.start)
    colon = body[members[0][0].end : members[0][1].start] if members else ": "
    comma = "," + colon.partition(":")[2]

    def write(value: Any) -> str:
        if body.isascii() and "\\u" in body:
            return json.dumps(value, separators=(comma, colon))
        return to_json(value, (comma, colon))

    def rewrite(old: _Part, value: Any) -> str:
        items = _parts(plain, old.start) if isinstance(old.data, list) else []
        if not (items and value and isinstance(value, list)):
            return write(value)
        known = {to_json(item.data): body[item.start : item.end] for item in items}
        spans = [(item.start - old.start, item.end - old.start) for item in items]
        texts = [known.get(to_json(item)) or write(item) for item in value]
        return relisted(body[old.start : old.end], spans, texts, comma)

    texts = []
    for key, old in members:
        if key.data not in values:
            texts.append(body[key.start : old.end])
        elif values[key.data] is not GONE:
            texts.append(body[key.start : old.start] + rewrite(old, values[key.data]))
    added = {k: v for k, v in values.items() if k not in part.data and v is not GONE}
    texts += [write(key) + colon + write(value) for key, value in added.items()]
    spans = [(key.start, value.end) for key, value in members]
    return relisted(body, spans or [(part.start + 1, part.start + 1)], texts, comma)
