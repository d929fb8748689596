"""Level sets in JSON: JSON Lines, an array, or one object.

Sed puzzles may be among them: their goal is the empty string, and they have `match: first`.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.escaping import to_json
from chainproof.puzzles.level import Kind, Level, Match, Rule
from chainproof.puzzles.notation import check_rule_count
from . import doubts, misspellings
from .extras import Extras
from .fields import Field, require_fit, require_plain_rewrites
from .json_values import Value, read_document, read_lines
from .misspellings import NearMiss
from .objects import level_from_object, literal, name_in, own_keys
from .origin import Origin

_FIELDS = frozenset(Field)


def stream_set(lines: Iterable[str | LevelError], origin: Origin) -> Iterator[Level | LevelError]:
    for number, value in enumerate(_unwrapped(read_lines(lines, origin.file)), start=1):
        yield from entries_of(value, origin.name(number))


def read_set(text: str, origin: Origin) -> Iterator[Level | LevelError]:
    values = list(_unwrapped(read_document(text, origin.file)))
    lines = text.split("\n")
    for number, value in enumerate(values, start=1):
        yield from entries_of(value, origin.name(number, len(values)), lines)


def wrapped_key(data: object) -> str | None:
    """`levels` for `{"levels": […]}`, and `level` for `{"level": {…}}`, as in a certificate."""
    if not isinstance(data, dict) or "rules" in data:
        return None
    if isinstance(data.get("levels"), list):
        return "levels"
    return "level" if isinstance(data.get("level"), dict) else None


def is_sed(data: object) -> bool:
    return isinstance(data, dict) and "transitions" in data and "rules" not in data


def _unwrapped(values: Iterable[Value | LevelError]) -> Iterator[Value | LevelError]:
    for value in values:
        if isinstance(value, Value) and wrapped_key(value.data) == "levels":
            yield from (Value(item, value.place) for item in value.data["levels"])
        elif isinstance(value, LevelError) or value.data != []:
            yield value


def entries_of(
    value: Value | LevelError, name: str, lines: Sequence[str] = (), first_line: int = 1
) -> list[Level | LevelError]:
    """Any warnings, and then the level or its error. `lines` tell where a misspelt key is."""
    if isinstance(value, LevelError):
        return [value.spoiling(name)]
    data, place = value
    try:
        if isinstance(data, dict) and data.keys() & {"ground_truth", "rules"} == {"ground_truth"}:
            with suppress(json.JSONDecodeError, TypeError):  # A row of `dataset`.
                return [level_from_object(json.loads(data["ground_truth"]), name, place)]
        if wrapped_key(data) == "level":  # A program wrote it, and means every sign.
            data = {"name": name_in(data, "name")} | data["level"]
            return [(level_from_sed if is_sed(data) else level_from_object)(data, name, place)]
        if is_sed(data):
            return [level_from_sed(data, name, place)]
        if not isinstance(data, dict):
            return [level_from_object(data, name, place)]
        if data.keys() == {"problem_id", "solution"}:
            return [LevelError(Cause("solution-as-level"), place, name)]
        return _written_by_hand(data, name, place, lines, first_line)
    except LevelError as error:
        return [error]


def _written_by_hand(
    data: dict[str, Any], name: str, place: Place, lines: Sequence[str], first_line: int
) -> list[Level | LevelError]:
    def located(miss: NearMiss) -> NearMiss:
        plain, escaped = to_json(miss.key), json.dumps(miss.key)
        numbers = range((place.line or 1) - first_line, len(lines))
        found = (n + first_line for n in numbers if plain in lines[n] or escaped in lines[n])
        return miss._replace(place=Place(place.file, next(found, place.line)))

    own = {key: key for key in data} if data.keys() <= _FIELDS else own_keys(data)
    foreign = [pair for pair in data.items() if pair[0] not in own]
    misses = list(map(located, misspellings.in_keys(foreign, own, place)))
    if error := misspellings.refusal(misses, own):
        raise error.spoiling(name_in(data, own.get(Field.NAME, "")) or name)
    level = level_from_object(data, name, place)
    entries: list[Level | LevelError] = [level]
    if Field.VERSION not in own:
        written = data[own[Field.RULES]]
        texts = [(text, place) for text in ([written] if isinstance(written, str) else written)]
        entries = doubts.judged(doubts.without_selectors(level, list(level.ends)), texts)
    return [*misspellings.warnings(misses, level.name), *entries]


def level_from_sed(data: dict[str, Any], name: str, place: Place) -> Level:
    name = name_in(data, "problem_id") or name
    try:
        rules = _rules(data.get("transitions"), place)
        return Level(rules, literal(data, "initial_string", place), "", Match.FIRST, name)
    except LevelError as error:
        raise LevelError(error.cause, place, name) from None


def _rules(transitions: object, place: Place) -> tuple[Rule, ...]:
    if not isinstance(transitions, list) or not all(isinstance(t, dict) for t in transitions):
        raise LevelError(Cause("bad-transitions"), place)
    check_rule_count(len(transitions), place)
    return tuple(
        Rule(Kind.REWRITE, literal(transition, "src", place), literal(transition, "tgt", place))
        for transition in transitions
    )


def sed_object(level: Level) -> dict[str, Any]:
    require_plain_rewrites(level, "sed", Match.FIRST)
    require_fit(not level.goal, level, "sed", Cause("goal-not-empty"))
    transitions = [{"src": rule.left, "tgt": rule.right} for rule in level.rules]
    return {"problem_id": level.name, "initial_string": level.start, "transitions": transitions}


def write_sed(level: Level, extras: Extras | None = None) -> str:
    puzzle = sed_object(level)
    foreign = (extras or Extras()).as_keys(lambda key: key in puzzle or key == Field.RULES)
    return to_json(puzzle | foreign) + "\n"
