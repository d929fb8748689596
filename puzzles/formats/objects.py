"""Level-set objects: a level as one JSON object."""

from typing import Any

from chainproof.puzzles import notation
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.escaping import to_json
from chainproof.puzzles.level import Level, Rule
from chainproof.puzzles.tokens import SELECTORS, checked_letters, fold_all
from . import doubts, fields
from .fields import Field

_KINDS = {str: "string", list: "list", dict: "object", bool: "boolean"}
_OWN_KEYS = frozenset([*Field, fields.UNFINISHED])


def level_from_object(data: Any, name: str = "level", place: Place | None = None) -> Level:
    """The level that `data` describes; `name` stands in if it has none. Raises LevelError."""
    if not isinstance(data, dict):
        raise LevelError(Cause("not-a-level", found=kind_of(data)), place, name)
    data = _with_plain_keys(data)
    name = name_in(data, Field.NAME) or name
    try:
        return _level(data, name, place)
    except LevelError as error:
        raise LevelError(error.cause, place, name) from None


def level_to_object(level: Level) -> dict[str, Any]:
    data: dict[str, Any] = {
        "name": level.name,
        "rules": [notation.format_rule(rule) for rule in level.rules],
        **level.ends,
        "match": level.match.value,
    }
    if level.par is not None:
        data["par"] = level.par
    if level.answer:
        data["answer"] = fields.format_answer(level.answer)
    if level.must_use:
        data["must_use"] = [notation.format_rule(rule) for rule in level.must_use]
    return data


def values_of(level: Level) -> dict[str, Any]:
    """The object for a file, which also says its version."""
    return {**level_to_object(level), Field.VERSION: fields.version_of(level)}


def level_to_line(level: Level, foreign: dict[str, Any] | None = None) -> str:
    """The level as one line of a level set, with no line break."""
    return to_json(values_of(level) | (foreign or {}))


def is_own_key(key: str) -> bool:
    return key.strip().lower() in _OWN_KEYS


def own_keys(data: dict[str, Any]) -> dict[str, str]:
    """The fields that `data` gives, each with its key as it is spelled there."""
    spelled = _with_plain_keys({key: key for key in data})
    return {field: spelled[field] for field in Field if field in spelled}


def kind_of(value: object) -> Cause:
    kinds = (name for kind, name in _KINDS.items() if isinstance(value, kind))
    return Cause("json-type", type="null" if value is None else next(kinds, "number"))


def name_in(data: dict[str, Any], key: str) -> str:
    """The name under `key`, which may be a number; empty if there is none."""
    name = data.get(key)
    if type(name) is int or isinstance(name, float):
        return str(name)
    return name.encode("utf-8", "backslashreplace").decode() if isinstance(name, str) else ""


def literal(data: dict[str, Any], key: str, place: Place | None) -> str:
    """The string under `key`, letter for letter."""
    if key not in data:
        raise LevelError(Cause("missing-key", key=str(key)), place)
    if not isinstance(data[key], str):
        raise LevelError(Cause("not-a-string", key=str(key), found=kind_of(data[key])), place)
    return checked_letters(data[key], place)


def _with_plain_keys(data: dict[Any, Any]) -> dict[str, Any]:
    """Keys count in any case. Their other names count only where a required key is missing."""
    plain = {str(key).strip().lower(): value for key, value in data.items()} | data
    if len(fields.required_among(plain)) == len(fields.REQUIRED):
        return plain
    return {fields.field_named(str(key)) or key: value for key, value in data.items()} | plain


def _level(data: dict[str, Any], name: str, place: Place | None) -> Level:
    fields.check_level_version(data.get(Field.VERSION), place)
    if data.get(fields.UNFINISHED):
        raise LevelError(Cause("unfinished"), place)
    rules = _rules(data, place)
    ends: dict[str, Any] = _end(data, Field.START, place) | _end(data, Field.GOAL, place)
    match, par = data.get(Field.MATCH), data.get(Field.PAR)
    level = Level(
        rules,
        **ends,
        match=fields.parse_match("" if match is None else _scalar(match), place),
        name=name,
        par=None if par is None else fields.parse_par(_scalar(par), place),
        answer=_answer(data.get(Field.ANSWER), ends.get(Field.START)),
        must_use=_must_use(data.get(Field.MUST_USE), place),
    )
    if SELECTORS.search("".join(data[Field.RULES])):
        level = doubts.without_selectors(level, list(level.ends))
    _check_widths(level, data[Field.RULES], place)
    return level


def _end(data: dict[str, Any], end: Field, place: Place | None) -> dict[str, str]:
    """Data frames write null for the form that a level does not have."""
    pattern = fields.PATTERN_OF[end]
    if data.get(pattern) is None:
        return {end: literal(data, end, place)}
    if data.get(end) is not None:
        raise LevelError(Cause("string-and-pattern", end=end.value), place)
    return {pattern: fields.parse_pattern(literal(data, pattern, place), place)}


def _scalar(value: object) -> str:
    return str(value) if type(value) is int or isinstance(value, str | float) else kind_of(value)


def _rules(data: dict[str, Any], place: Place | None) -> tuple[Rule, ...]:
    if Field.RULES not in data:
        raise LevelError(Cause("missing-rules"), place)
    written = data[Field.RULES]
    if isinstance(written, str):
        return notation.parse_rules(written, place)
    if not isinstance(written, list | tuple) or not all(isinstance(r, str) for r in written):
        raise LevelError(Cause("bad-rule-list"), place)
    notation.check_rule_count(len(written), place)
    return tuple(notation.parse_rule(rule, place) for rule in written)


def _must_use(written: object, place: Place | None) -> tuple[Rule, ...]:
    texts = written if isinstance(written, list | tuple) else [] if written is None else [written]
    return tuple(rule for text in texts for rule in fields.parse_must_use(_scalar(text), place))


def _answer(answer: object, start: str | None) -> tuple[str, ...] | None:
    if isinstance(answer, str):
        return fields.parse_answer(answer, start)
    if isinstance(answer, list | tuple) and all(isinstance(string, str) for string in answer):
        return tuple(checked_letters(string, None) for string in answer) or None
    return None


def _check_widths(level: Level, written: str | list[str], place: Place | None) -> None:
    """Rules are read as notation and strings literally, so one typed letter could become two."""
    if (strings := "".join(level.ends.values())).isascii():
        return
    typed = set("".join(written))
    read = {letter for rule in level.rules for letter in rule.left + rule.right}
    for letter in sorted((set(strings) & typed) - read):
        if (plain := fold_all(letter)) != letter and plain in read:
            raise LevelError(Cause("mixed-widths", letter=letter, plain=plain), place)
