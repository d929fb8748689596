"""Typing habits that are valid notation, yet almost surely do not mean what they say."""

import re
from collections.abc import Sequence
from dataclasses import replace

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, LevelWarning, Place
from chainproof.puzzles.escaping import to_json
from chainproof.puzzles.level import Level, Rule
from chainproof.puzzles.notation import EMPTY_SPELLINGS, parse_rules
from chainproof.puzzles.patterns import read_pattern
from chainproof.puzzles.tokens import ANY_ARROW, BARE, QUOTED, excerpt, fold, shifted
from .fields import END_OF
from .origin import Origin
from .text_lines import Line, LineKind
from .text_values import without_bullet

Written = tuple[str, Place]  # Rules or a string in the notation, and where they stand.

_QUOTATION_MARKS = ("“”", "””", "‘’", "''", "「」", "『』")
_ONE_RULE = r"\w*+ ?(?:→|->) ?\w*+(?:\[[0-9]++\])?"
# A sign, the places where it would be punctuation, and what it would be there.
_PUNCTUATION = (
    (".", r"(?<=\w)\.$", "stop"),
    ("。", r"。$", "stop"),
    ("\\", r"(?<=\w)\\$", "break"),
    ("<", r"<(?=br ?/?>$)", "tag"),
    ("-", r"(?<![<\s-])-(?=->)", "arrow"),
    ("=", r"(?<![<\s=])=(?==>)", "arrow"),
    ("-", r"^-(?=\w++\s*+(?:→|->))", "bullet"),
    ("(", r"\((?=(?:max|最大)?[0-9]++回?(?:まで)?\))", "limit"),
    *((left, rf"\{left}(?=[0-9]++\{right})", "limit") for left, right in ("{}", "【】", "〔〕")),
    ("×", r"(?<=\w)×(?=[0-9])", "limit"),
    ("(", r"\((?=(?:empty|none|空|[ぁ-んァ-ン一-龠0-9]{2,}+)\))", "remark"),
    ("(", rf"\((?=\w{_ONE_RULE}\))", "rule"),
    ("{", r"^\{(?=\w.*(?:→|->).*[\w\]]\}$)", "rules"),
    *((sign, rf"(?<!\w){sign}(?!\w)", "empty") for sign in "ϵ∅"),
    ("“", r"“(?=[^“”]*+”)", "quote"),
    ("「", r"「(?=[^「」]*+」)", "quote"),
    ("'", r"(?<![^\s,>→])'(?=\w++')", "quote"),
)
# A file that says its version may hold these as letters.
_PUNCTUATION_BY_HAND = ((".", r"(?<=[^\s.>→])\.$", "stop"), ("｡", r"｡$", "stop"))
_AROUND_A_PATTERN = re.compile(r"""^(["'`/]).*\1$|\s(#|//)\s""")
_WORD = re.compile(f"{QUOTED}|{ANY_ARROW.pattern}|{BARE.pattern}")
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


def check_punctuation(level: Level, texts: Sequence[Written], has_version: bool = False) -> None:
    if doubt := doubtful_sign(level, [text for text, _ in texts], has_version):
        index, offset, cause = doubt
        raise LevelError(cause, shifted(texts[index][1], offset), level.name)


def check_empty_strings(level: Level, texts: Sequence[Written]) -> list[LevelWarning]:
    """Refuse a bare λ or the like that no rule could tell from the empty string.

    Where one part of the level makes it and another wants it, it works as a letter, and is one.
    That gives a warning, since `aA→λ, λ→aA` is also how a group's relations are written.
    """
    lefts, rights = [rule.left for rule in level.rules], [rule.right for rule in level.rules]
    start, goal = _ends(level)
    strings = [start, goal, *lefts, *rights]
    warnings = []
    for sign in sorted(EMPTY_SPELLINGS.intersection(strings)):
        others = "".join(string for string in strings if string != sign)
        bare = [
            shifted(place, found.start())
            for text, place in texts
            for found in _WORD.finditer(fold(text))
            if found[0] == sign
        ]
        is_quoted = any(to_json(sign) in text for text, _ in texts)
        if not bare or is_quoted or set(sign) <= set(others):
            continue
        cause = Cause("doubtful-sign", sign=sign, meaning="empty")
        if sign not in (start, *rights) or sign not in (goal, *lefts):
            raise LevelError(cause, bare[0], level.name)
        warnings.append(LevelWarning(cause, bare[0], level.name))
    return warnings


def check_patterns(level: Level, places: Sequence[Place]) -> list[LevelWarning]:
    """A pattern is taken as it stands, so quotes or a comment around it become its letters."""
    used = "".join(rule.left + rule.right for rule in level.rules)
    warnings = []
    for pattern, place in zip((level.start_pattern, level.goal_pattern), places, strict=True):
        found = _AROUND_A_PATTERN.search(pattern or "")
        if found and (sign := found[1] or found[2]) not in used:
            warnings.append(LevelWarning(Cause("sign-in-pattern", sign=sign), place, level.name))
    return warnings


def _ends(level: Level) -> tuple[str, str]:
    """The start and the goal; for a pattern, the letters that it names."""
    start, goal = (
        "".join(read_pattern(text).columns) if key in END_OF else text
        for key, text in level.ends.items()
    )
    return start, goal


def doubtful_sign(
    level: Level, texts: list[str], has_version: bool = False
) -> tuple[int, int, Cause] | None:
    """A letter that stands only where punctuation would: its text, its offset, and the doubt."""
    start, goal = _ends(level)
    letters = "".join([start, goal, *(rule.left + rule.right for rule in level.rules)])
    if letters.isascii() and letters.isalnum():
        return None
    bare = [re.sub(QUOTED, lambda quoted: '"' * len(quoted[0]), text) for text in texts]
    for sign, where, meaning in _PUNCTUATION + (() if has_version else _PUNCTUATION_BY_HAND):
        # Full stops would end the start's line too. This one is made by a rule, for the goal.
        is_made = sign in goal and sign not in start and letters.count(sign) > 1
        if sign not in letters or (meaning == "stop" and is_made):
            continue
        spots = [(n, at.start()) for n, text in enumerate(bare) for at in re.finditer(where, text)]
        if len(spots) * (2 if sign == "'" else 1) == letters.count(sign):
            return *spots[0], Cause("doubtful-sign", sign=sign, meaning=meaning)
    return None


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
