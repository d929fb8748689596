"""A single move, for a model that plays a level through tools."""

from dataclasses import replace
from typing import Any

from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.text import level_to_text
from chainproof.puzzles.level import Kind, Level
from chainproof.puzzles.moves import apply, places
from chainproof.puzzles.notation import format_rule

_PLACES_LISTED = 20


def make_move(level: Level, number: int, position: int | None) -> dict[str, Any]:
    """The new string, and the level that is left: it starts there, with one use spent.

    `position` may be left out if the rule applies in one place only.
    """
    if not 0 <= number < len(level.rules):
        raise LevelError(f"there is no rule {number}: the {len(level.rules)} rules count from 0.")
    rule = level.rules[number]
    named = f"rule {number}, {format_rule(rule)},"
    if rule.limit == 0:
        raise LevelError(f"{named} has no use left.")
    options = list(places(rule, level.start, level.match))
    if not options:
        raise LevelError(f"{named} applies nowhere in the string.")
    if rule.kind is not Kind.REWRITE or (position is None and len(options) == 1):
        position = options[0]
    if position not in options:
        listed = ", ".join(map(str, options[:_PLACES_LISTED]))
        more = ", …" if len(options) > _PLACES_LISTED else ""
        raise LevelError(f"{named} needs one of these positions: {listed}{more}.")
    rules = list(level.rules)
    rules[number] = replace(rule, limit=None if rule.limit is None else rule.limit - 1)
    string = apply(rule, level.start, position)
    rest = Level(tuple(rules), string, level.goal, level.match)
    return {"string": string, "solved": string == level.goal, "level": level_to_text(rest)}
