"""Whether a level can be written in a format without changing its meaning."""

from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.level import Kind, Level, Match
from chainproof.puzzles.notation import format_rule


def require(fits: bool, level: Level, format: str, why_not: str) -> None:
    if not fits:
        cause = f"{level.name} does not fit the {format} format: {why_not}."
        raise LevelError(cause, name=level.name)


def require_plain_rewrites(level: Level, format: str, match: Match) -> None:
    """For formats that have no limits, reversals or swaps, and one way to match."""
    for rule in level.rules:
        is_plain = rule.kind is Kind.REWRITE and rule.limit is None
        require(is_plain, level, format, f"it has no way to write {format_rule(rule)}")
    require(level.match is match, level, format, f"there, rules always have match: {match}")
