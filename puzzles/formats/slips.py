"""Typing habits that are valid notation, yet almost surely do not mean what they say."""

import re
from dataclasses import replace

from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.origin import Origin
from chainproof.puzzles.formats.text_lines import Line, Role
from chainproof.puzzles.formats.text_values import without_bullet
from chainproof.puzzles.level import Level, Rule
from chainproof.puzzles.notation import parse_rules
from chainproof.puzzles.signs import ANY_ARROW, excerpt

_QUOTATION_MARKS = ("“”", "””", "‘’", "''", "「」", "『』")
# A sign, the places where it would be punctuation, and what it would be there.
_PUNCTUATION = (
    (".", r"(?<=\w)\.$", "a full stop"),
    ("。", r"。$", "a full stop"),
    ("-", r"(?<![<\s-])-(?=->)", "part of the arrow"),
    ("=", r"(?<![<\s=])=(?==>)", "part of the arrow"),
    ("-", r"^-(?=\w++\s*+(?:→|->))", "a bullet"),
    (
        "(",
        r"\((?=(?:max ?|最大)?[0-9]++回?(?:まで)?\))",
        "the start of a limit, which is written [2]",
    ),
    ("【", r"【(?=[0-9]++】)", "the start of a limit, which is written [2]"),
    ("(", r"\((?=[ぁ-んァ-ン一-龠0-9]{2,}+\))", "the start of a remark"),
    ("“", r"“(?=[^“”]*+”)", "a quotation mark"),
    ("「", r"「(?=[^「」]*+」)", "a quotation mark"),
    ("'", r"(?<![^\s,>→])'(?=\w++')", "a quotation mark"),
)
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


def check_punctuation(level: Level, lines: list[Line], origin: Origin) -> None:
    """Refuse a sign that may be a letter, if it stands only where punctuation would."""
    strings = [level.start, level.goal, *(s for r in level.rules for s in (r.left, r.right))]
    letters = "".join(strings)
    if letters.isalnum():
        return
    for sign, where, meaning in _PUNCTUATION:
        spots = [(line, found) for line in lines for found in re.finditer(where, line.text)]
        if spots and len(spots) * (2 if sign == "'" else 1) == letters.count(sign):
            line, found = spots[0]
            raise LevelError(
                f'"{sign}" could be a letter or {meaning}. Remove it, or put the string that '
                "holds it in straight double quotes.",
                origin.at(line.number, line.column + found.start()),
            )


def check_leftovers(level: Level, lines: list[Line], origin: Origin) -> None:
    """Refuse to skip, as prose, a line that looks like a rule or like more of a string."""
    letters = set(level.letters())
    for index, line in enumerate(lines):
        if line.role in (Role.BLANK, Role.RULED):
            continue
        if line.role is not Role.OTHER:
            return
        text = without_bullet(line).text
        if index == 0 and set(text) <= letters:
            cause = "could be more of the line above. Join them, or put a blank line between."
        elif index == 0 and _RULE_WITHOUT_ARROW.fullmatch(text) and not ANY_ARROW.search(text):
            cause = "has no arrow. A rule looks like ab→c or ab->c."
        elif _is_rule_list(text, letters):
            cause = 'looks like a rule, but is not under "rules:". Move it there, or remove it.'
        else:
            continue
        raise LevelError(f"{excerpt(text)} {cause}", origin.at(line.number, 1))


def _is_rule_list(text: str, letters: set[str]) -> bool:
    if not ANY_ARROW.search(text):
        return False
    try:
        sides = "".join(rule.left + rule.right for rule in parse_rules(text))
    except LevelError:
        return False
    return ":" not in sides and len(set(sides) - letters) <= 2
