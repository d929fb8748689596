"""What stands around a level's strings in level text, and could belong to them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, LevelWarning, Place
from chainproof.puzzles.level import Level, Rule
from chainproof.puzzles.notation import parse_rules
from chainproof.puzzles.tokens import ANY_ARROW, excerpt
from .origin import Origin
from .text_lines import Line, LineKind
from .text_values import without_bullet

_QUOTATION_MARKS = ("“”", "””", "‘’", "''", "「」", "『』")
_AROUND_A_PATTERN = re.compile(r"""^(["'`/]).*\1$|\s(#|//)\s""")
_RULE_WITHOUT_ARROW = re.compile(r"\w++\s?[-=>?←~]++\s?\w*+(?:\[\w*\])?", re.ASCII)


def without_quotation_marks(line: Line, rules: tuple[Rule, ...]) -> Line:
    """Marks around a start or a goal are not letters, unless a rule mentions them."""
    text = line.text.strip()
    marks = text[:1] + text[-1:]
    if len(text) < 2 or marks not in _QUOTATION_MARKS:
        return line
    if any(mark in rule.left + rule.right for rule in rules for mark in marks):
        return line
    return replace(line, text=text[1:-1], column=line.column + 1)


def doubtful_bullet(
    level: Level, values: Sequence[Line], below: Iterable[Line], origin: Origin
) -> LevelError | None:
    """In "+ → a" or "●○ → ○●" under a key, one of the level's letters was taken for a bullet."""
    whole = {line.number: line.text for line in below}
    letters = set(level.letters() if whole else ())
    for value in values:
        dropped = whole.get(value.number, "")[: value.column - 1]
        sign = dropped.strip()
        if (
            sign
            and set(sign) <= letters
            and (dropped.endswith(sign) or ANY_ARROW.match(value.text))
        ):
            cause = Cause("doubtful-sign", sign=sign, meaning="bullet")
            return LevelError(cause, origin.at(value.number, dropped.index(sign) + 1))
    return None


def check_patterns(level: Level, places: Sequence[Place]) -> list[LevelWarning]:
    """A pattern is taken as it stands, so quotes or a comment around it become its letters."""
    used = "".join(rule.left + rule.right for rule in level.rules)
    warnings = []
    for pattern, place in zip((level.start_pattern, level.goal_pattern), places, strict=True):
        found = _AROUND_A_PATTERN.search(pattern or "")
        if found and (sign := found[1] or found[2]) not in used:
            warnings.append(LevelWarning(Cause("sign-in-pattern", sign=sign), place, level.name))
    return warnings


def check_leftovers(level: Level, lines: list[Line], origin: Origin) -> None:
    """Refuse to skip, as prose, a line that looks like a rule or like more of a string."""
    letters = set(level.letters())
    for index, line in enumerate(lines):
        if line.role in (LineKind.BLANK, LineKind.RULED):
            continue
        if line.role is not LineKind.OTHER:
            return
        text = without_bullet(line).text
        if index == 0 and set(text) <= letters:
            code = "continued-line"
        elif index == 0 and _RULE_WITHOUT_ARROW.fullmatch(text) and not ANY_ARROW.search(text):
            code = "no-arrow"
        elif re.fullmatch(r"\w+ ?: ?first", text):
            code = "unknown-match-key"
        elif _is_rule_list(text, letters):
            code = "stray-rule"
        else:
            continue
        raise LevelError(Cause(code, text=excerpt(text)), origin.at(line.number, 1))


def _is_rule_list(text: str, letters: set[str]) -> bool:
    if not ANY_ARROW.search(text):
        return False
    try:
        sides = "".join(rule.left + rule.right for rule in parse_rules(text))
    except LevelError:
        return False
    return ":" not in sides and len(set(sides) - letters) <= 2
