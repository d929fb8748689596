"""What went wrong with a move, in the player's terms."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from chainproof.puzzles.causes import counted
from chainproof.puzzles.level import Kind, Level, Match, Rule
from chainproof.puzzles.moves import successors
from chainproof.puzzles.notation import format_rule, format_string
from chainproof.puzzles.tokens import excerpt
from .assignment import fitting_rules, shared_ends

_SHOWN_LETTERS = 60
_WORK_FOR_TWO_MOVES = 20_000_000


def shown(string: str) -> str:
    if len(string) > _SHOWN_LETTERS:
        return f"`{format_string(string[:25])}…{format_string(string[-25:])}`"
    return f"`{format_string(string)}`"


def shown_end(level: Level, end: str) -> str:
    """The level's "start" or "goal", to follow words like "not on"."""
    if (pattern := level.ends.get(f"{end}_pattern")) is not None:
        return f"a string that matches `{excerpt(pattern)}`"
    return shown(level.start) if end == "start" else f"the goal {shown(level.goal)}"


def named(level: Level, number: int) -> str:
    return f"rule {number} ({format_rule(level.rules[number])})"


def illegal_step(level: Level, before: str, after: str) -> str:
    """Why no rule leads from `before` to `after`."""
    prefix, suffix = shared_ends(before, after)
    text = f"no rule turns {shown(before)} into {shown(after)}"
    if max(len(before), len(after)) > _SHOWN_LETTERS and before != after:
        suffix = min(suffix, len(before) - prefix, len(after) - prefix)
        old, new = (string[prefix : len(string) - suffix] for string in (before, after))
        text += f" (at position {prefix:,}, {shown(old)} becomes {shown(new)})"
    hint = _hint(level, before, after)
    return f"{text}: {hint}" if hint else text


def _hint(level: Level, before: str, after: str) -> str:
    if before == after:
        return "the string is only repeated"
    if foreign := sorted(set(after) - set(level.letters())):
        return f"the level has no letter {shown(foreign[0])}"
    for number in fitting_rules(replace(level, match=Match.ANY), before, after):
        return f"{named(level, number)} applies only at its leftmost match"
    if middle := _string_between(level, before, after):
        return f"that is two moves in one, by way of {middle}"
    for number, rule in enumerate(level.rules):
        if _replaces_all(rule, before, after):
            return f"{named(level, number)} changes one occurrence in a move, not all of them"
    for number in fitting_rules(level, after, before):
        return f"that is {named(level, number)} backwards"
    return ""


def _replaces_all(rule: Rule, before: str, after: str) -> bool:
    if rule.kind is not Kind.REWRITE or not rule.left:
        return False
    grown = len(before) + rule.growth * before.count(rule.left)
    return grown == len(after) and before.replace(rule.left, rule.right) == after


def _string_between(level: Level, before: str, after: str) -> str:
    middles = (
        middle
        for _, rule in level.usable_rules()
        for _, middle in successors(rule, before, level.match)
    )
    tries = _WORK_FOR_TWO_MOVES // (10 * len(before) + 100 * len(level.rules) + 1000)
    for middle in islice(middles, tries):
        if any(level.rules[number].limit != 0 for number in fitting_rules(level, middle, after)):
            return shown(middle)
    return ""


def over_limit(level: Level, exhausted: Sequence[int]) -> str:
    """Why a move finds no use left among the `exhausted` rules."""
    if len(exhausted) > 1:
        rules = ", ".join(named(level, number) for number in exhausted[:5])
        more = ", …" if len(exhausted) > 5 else ""
        return f"however the moves so far are shared among {rules}{more}, one goes over its limit"
    limit = level.rules[exhausted[0]].limit
    cause = f"may be used only {counted(limit, 'time')}" if limit else "is disabled"
    return f"it needs {named(level, exhausted[0])}, which {cause}"
