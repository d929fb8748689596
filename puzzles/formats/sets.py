"""Level sets in JSON: JSON Lines, an array, or one object.

Sed puzzles may be among them: their goal is the empty string, and they have `match: first`.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.escaping import to_json
from chainproof.puzzles.level import Kind, Level, Match, Rule
from chainproof.puzzles.notation import check_rule_count
from .fields import require_fit, require_plain_rewrites
from .json_values import Value, read_document, read_lines
from .objects import level_from_object, literal, name_in
from .origin import Origin


def stream_set(lines: Iterable[str | LevelError], origin: Origin) -> Iterator[Level | LevelError]:
    for number, value in enumerate(_unwrapped(read_lines(lines, origin.file)), start=1):
        yield _level(value, origin.name(number))


def read_set(text: str, origin: Origin) -> Iterator[Level | LevelError]:
    values = list(_unwrapped(read_document(text, origin.file)))
    for number, value in enumerate(values, start=1):
        yield _level(value, origin.name(number, len(values)))


def _unwrapped(values: Iterable[Value | LevelError]) -> Iterator[Value | LevelError]:
    """With `{"levels": […]}` opened up, and `{"level": {…}}`, as in a certificate."""
    for value in values:
        data = value.data if isinstance(value, Value) else None
        if data == []:
            continue
        if not isinstance(data, dict) or "rules" in data:
            yield value
        elif isinstance(data.get("levels"), list):
            yield from (Value(item, value.place) for item in data["levels"])
        elif isinstance(data.get("level"), dict):
            yield Value({"name": name_in(data, "name")} | data["level"], value.place)
        else:
            yield value


def _level(value: Value | LevelError, name: str) -> Level | LevelError:
    if isinstance(value, LevelError):
        return value.spoiling(name)
    data, place = value
    try:
        if isinstance(data, dict) and "transitions" in data and "rules" not in data:
            return level_from_sed(data, name, place)
        if isinstance(data, dict) and data.keys() == {"problem_id", "solution"}:
            return LevelError(Cause("solution-as-level"), place, name)
        return level_from_object(data, name, place)
    except LevelError as error:
        return error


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


def write_sed(level: Level) -> str:
    require_plain_rewrites(level, "sed", Match.FIRST)
    require_fit(not level.goal, level, "sed", Cause("goal-not-empty"))
    transitions = [{"src": rule.left, "tgt": rule.right} for rule in level.rules]
    puzzle = {"problem_id": level.name, "initial_string": level.start, "transitions": transitions}
    return to_json(puzzle) + "\n"
