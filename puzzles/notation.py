"""The notation for rules and strings."""

import json
import re
from collections.abc import Iterable

from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.level import Kind, Rule


def parse_rule(text: str, place: Place | None = None) -> Rule:
    """One rule, such as `bc→b[2]`."""
    found = re.fullmatch(r"(.*?)(→|⇔|->|<=>)(.*?)(?:\[(\d+)\])?", text.strip())
    if not found:
        raise LevelError(f"{text!r} is not a rule", place)
    left, arrow, right, limit = found.groups()
    kind = Kind.REWRITE if arrow in ("→", "->") else Kind.SWAP if left else Kind.REVERSE
    return Rule(kind, left, right, None if limit is None else int(limit))


def parse_rules(text: str, place: Place | None = None) -> tuple[Rule, ...]:
    """Rules with separators between them."""
    return tuple(parse_rule(part, place) for part in re.split("[,、]", text) if part.strip())


def parse_string(text: str, place: Place | None = None) -> str:
    """A start or a goal as level text writes it: bare, quoted, or ε."""
    return "" if text == "ε" else text


def format_string(string: str) -> str:
    """`string` as level text writes it: bare, quoted, or ε."""
    if re.fullmatch(r"\w*", string) and "ε" not in string:
        return string or "ε"
    return json.dumps(string, ensure_ascii=False)


def format_rule(rule: Rule) -> str:
    limit = "" if rule.limit is None else f"[{rule.limit}]"
    if rule.kind is Kind.REVERSE:
        return f"⇔{limit}"
    arrow = "⇔" if rule.kind is Kind.SWAP else "→"
    return f"{format_string(rule.left)}{arrow}{format_string(rule.right)}{limit}"


def format_chain(chain: Iterable[str]) -> str:
    return "→".join(map(format_string, chain))
