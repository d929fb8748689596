"""Level-set objects: a level as one JSON object."""

from typing import Any

from chainproof.puzzles.errors import Place
from chainproof.puzzles.level import Level, Match
from chainproof.puzzles.notation import format_rule, parse_rule


def level_from_object(data: Any, name: str = "level", place: Place | None = None) -> Level:
    """The level that `data` describes; `name` stands in if it has none. Raises LevelError."""
    rules = tuple(parse_rule(rule, place) for rule in data["rules"])
    match = Match(data.get("match", "any"))
    return Level(rules, data["start"], data["goal"], match, data.get("name", name))


def level_to_object(level: Level) -> dict[str, Any]:
    return {
        "name": level.name,
        "rules": [format_rule(rule) for rule in level.rules],
        "start": level.start,
        "goal": level.goal,
        "match": level.match.value,
    }
