"""Sed puzzles: JSON whose goal is the empty string, with rewrites at the leftmost match only."""

from typing import Any

from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.formats.fit import require, require_plain_rewrites
from chainproof.puzzles.formats.objects import literal, name_in, to_json
from chainproof.puzzles.level import Kind, Level, Match, Rule
from chainproof.puzzles.notation import check_rule_count


def is_sed_puzzle(data: dict[str, Any]) -> bool:
    return "transitions" in data and "rules" not in data


def level_from_sed(data: dict[str, Any], name: str, place: Place) -> Level:
    name = name_in(data, "problem_id") or name
    try:
        rules = _rules(data.get("transitions"), place)
        return Level(rules, literal(data, "initial_string", place), "", Match.FIRST, name)
    except LevelError as error:
        raise LevelError(error.cause, place, name) from None


def _rules(transitions: object, place: Place) -> tuple[Rule, ...]:
    if not isinstance(transitions, list) or not all(isinstance(t, dict) for t in transitions):
        raise LevelError('"transitions" must be a list like [{"src": "ab", "tgt": "c"}].', place)
    check_rule_count(len(transitions), place)
    return tuple(
        Rule(Kind.REWRITE, literal(transition, "src", place), literal(transition, "tgt", place))
        for transition in transitions
    )


def write_sed(level: Level) -> str:
    require_plain_rewrites(level, "sed", Match.FIRST)
    require(not level.goal, level, "sed", "its goal is not empty")
    transitions = [{"src": rule.left, "tgt": rule.right} for rule in level.rules]
    puzzle = {"problem_id": level.name, "initial_string": level.start, "transitions": transitions}
    return to_json(puzzle) + "\n"
