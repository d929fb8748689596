"""Levels that are valid as they are read, and yet may be meant in another notation.

A doubt matters only if it could be why no chain exists. So a level with a chain is solved, with a
warning, and one without is refused. Quotes settle any doubt about the letters within them.
"""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, LevelWarning, Place
from chainproof.puzzles.level import Kind, Level
from chainproof.puzzles.moves import predecessors, successors
from chainproof.puzzles.notation import EMPTY_SPELLINGS
from chainproof.puzzles.patterns import read_pattern
from chainproof.puzzles.tokens import QUOTED, SELECTORS, compose, fold, shifted
from .fields import END_OF

Written = tuple[str, Place]  # Rules or a string in the notation, and where they stand.

_MOST_LETTERS_SEARCHED = 200_000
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
_POWERS = (
    ("^", r"(?:(?<=[^\W\d])|(?<=\)))\^(?=[{(]?(?:-?[0-9]|n\b))", "power"),
    *((sign, rf"(?<=[\w)]){sign}", "power") for sign in "²³⁴⁵⁶⁷⁸⁹ⁿ…"),
)
# Beside those that chainproof quotes: in any case, and within any marks.
_EMPTY_NAME = re.compile(
    r"[\W_]*+(?:(?:empty|null)[-_]?(?:word|string|str)?|(?:var)?eps(?:ilon)?|lambda|nul|nil|none|nothing"
    r"|void|blank|id(?:[-_]?word|entity)?|del(?:ete)?|erase|空(?:文字列?|列|語|白)|なし|削除)[\W_]*+",
    re.IGNORECASE,
)
_SHORT_EMPTY_NAMES = frozenset([*"10eEI_-␣□空", "()", "<>", "{}"])


def check_punctuation(level: Level, texts: Sequence[Written], has_version: bool = False) -> None:
    """In prose and in cells these are surely no letters, so a chain would be of another level."""
    habits = _PUNCTUATION + (() if has_version else _PUNCTUATION_BY_HAND)
    if doubt := _punctuation(level, texts, habits):
        raise doubt.spoiling(level.name)


def judged(
    level: Level, texts: Sequence[Written], known: LevelError | None = None
) -> list[Level | LevelError]:
    """Any warning, and then the level that somebody wrote as `texts`. Raises LevelError."""
    level = without_selectors(level, [end for end in level.ends if end in END_OF])
    return weighed(level, known or doubt_about(level, texts))


def weighed(level: Level, doubt: LevelError | None) -> list[Level | LevelError]:
    """Raises `doubt` if there is plainly no chain. If that takes the solver, then it will."""
    if doubt is None:
        return [level]
    if not level.has_patterns and any(_is_cut_off(level, forward) for forward in (True, False)):
        raise doubt.spoiling(level.name)
    warning = LevelWarning(doubt.cause, doubt.place, level.name)
    return [warning, level.with_doubt(doubt.spoiling(level.name))]


def without_selectors(level: Level, ends: Sequence[str]) -> Level:
    """The notation drops variation selectors, so `ends` that are outside it must do so too."""
    if not any(SELECTORS.search(level.ends[end]) for end in ends):
        return level
    others = [text for end, text in level.ends.items() if end not in ends]
    if SELECTORS.search("".join([*others, *(rule.left + rule.right for rule in level.rules)])):
        return level  # It was quoted, and is a letter.
    answer = level.answer and tuple(SELECTORS.sub("", string) for string in level.answer)
    changes: dict[str, Any] = {end: compose(SELECTORS.sub("", level.ends[end])) for end in ends}
    return replace(level, answer=answer, **changes)


def doubt_about(level: Level, texts: Sequence[Written]) -> LevelError | None:
    if doubt := _punctuation(level, texts, _PUNCTUATION + _PUNCTUATION_BY_HAND + _POWERS):
        return doubt
    found = suspects(level)
    quoted = _quoted(texts).intersection(_strings(level)) if found else set()
    for sign, meaning in found:
        if not (sign in quoted if meaning == "empty" else sign in "".join(quoted)):
            spots = (shifted(at, n) for text, at in texts if (n := fold(text).find(sign)) >= 0)
            shown = sign if meaning != "mark" else f"U+{ord(sign):04X}"
            place = next(spots, texts[0][1] if texts else None)
            return LevelError(Cause("doubtful-sign", sign=shown, meaning=meaning), place)
    return None


def suspects(level: Level) -> list[tuple[str, str]]:
    """The signs and words that are doubtful unless they were quoted, each with why."""
    return [*((name, "empty") for name in _empty_names(level)), *_idle_signs(level)]


def _empty_names(level: Level) -> Iterator[str]:
    """Whole sides or ends that name the empty string, in letters that stand nowhere else."""
    strings = set(_strings(level))
    names = {s for s in strings if s in EMPTY_SPELLINGS or _EMPTY_NAME.fullmatch(s)}
    names |= {name for name in strings & _SHORT_EMPTY_NAMES if _stands_for_nothing(level, name)}
    cancelled = Counter(rule.right for rule in level.rules if _cancels(rule.left))
    names |= {name for name, count in cancelled.items() if name and count > 1}
    letters = Counter("".join(strings) if names else "")
    yield from (n for n in sorted(names) if any(letters[x] == n.count(x) for x in set(n)))


def _cancels(side: str) -> bool:
    """Whether it is a letter and its inverse, as `aA` is."""
    return len(side) == 2 and side[0] != side[1] == side[0].swapcase()


def _stands_for_nothing(level: Level, name: str) -> bool:
    """As in `aa→1` or `S→e`. But beside `d` or `f`, `e` is one more letter of the alphabet."""
    if name.isalnum():
        kin = "0123456789" if name.isdigit() else chr(ord(name) - 1) + chr(ord(name) + 1)
        if not set(kin.replace(name, "")).isdisjoint(level.letters()):
            return False
    erased = [rule.left for rule in level.rules if rule.right == name]
    if any(rule.left == name and rule.right not in erased for rule in level.rules):
        return False
    if level.ends.get("goal") == name:
        if not erased:
            return any(rule.left and not rule.right for rule in level.rules)
        if len(erased) == 1 and name in "0eEI" and not _cancels(erased[0]):
            return False  # One rule wins the level.
    return any(len(left) > 1 or left.isupper() for left in erased)


def _strings(level: Level) -> list[str]:
    """The start, the goal and all sides. A pattern stands for the letters that it names."""
    ends = level.ends.items()
    strings = ["".join(read_pattern(text).columns) if key in END_OF else text for key, text in ends]
    return strings + [side for rule in level.rules for side in (rule.left, rule.right)]


def _quoted(texts: Sequence[Written]) -> set[str]:
    strings = set()
    for text, _ in texts:
        for found in re.findall(QUOTED, fold(text)):
            with suppress(ValueError):
                strings.add(compose(json.loads(found, strict=False)))
    return strings


def _punctuation(
    level: Level, texts: Sequence[Written], habits: Sequence[tuple[str, str, str]]
) -> LevelError | None:
    """A letter that stands only where punctuation would."""
    start, goal, *sides = _strings(level)
    if _is_plain(letters := "".join([start, goal, *sides])):
        return None
    bare = [(re.sub(QUOTED, lambda quoted: '"' * len(quoted[0]), text), at) for text, at in texts]
    for sign, where, meaning in habits:
        # Full stops would end the start's line too. This one is made by a rule, for the goal.
        is_made = sign in goal and sign not in start and letters.count(sign) > 1
        if sign not in letters or (meaning == "stop" and is_made):
            continue
        spots = [(at, found.start()) for text, at in bare for found in re.finditer(where, text)]
        if len(spots) * (2 if sign == "'" else 1) == letters.count(sign):
            cause = Cause("doubtful-sign", sign=sign, meaning=meaning)
            return LevelError(cause, shifted(*spots[0]))
    return None


def _idle_signs(level: Level) -> Iterator[tuple[str, str]]:
    """Signs that a rule needs and nothing supplies, or that a rule writes and nothing takes."""
    start, goal, *sides = _strings(level)
    if _is_plain(letters := "".join([start, goal, *sides])):
        return
    swapped = "".join(rule.left + rule.right for rule in level.rules if rule.kind is Kind.SWAP)
    needed, written = set("".join(sides[::2])), set("".join(sides[1::2]))
    made = {sign for rule in level.rules for sign in set(rule.right) - set(rule.left)}
    at_start = set(letters if _has_wildcard(level.start_pattern) else start + swapped)
    at_goal = set(letters if _has_wildcard(level.goal_pattern) else goal + swapped)
    only_passed_on = needed - at_start - at_goal - made
    for sign in sorted(set(letters)):
        is_supplied = sign in at_start or sign in written
        is_taken = sign in at_goal or sign in needed
        if _is_mark(sign):
            if is_supplied != is_taken:
                yield sign, "mark"
        elif not _is_sign(sign):
            continue
        elif sign in needed and not is_supplied:
            yield sign, "needed"
        elif sign in written and not is_taken:
            yield sign, "written"
        # In a.b→b.a it supplies itself. So does a marker that an edit took from the start.
        elif sign in only_passed_on and not _is_a_marker(sign, level):
            yield sign, "needed"


def _is_plain(letters: str) -> bool:
    return letters.isascii() and letters.isalnum()


def _is_sign(letter: str) -> bool:
    """Punctuation, and the signs of mathematics and money. Pictures such as ⬛ are letters."""
    kind = unicodedata.category(letter)
    is_picture = "\u25a0" <= letter <= "\u25ff"  # Some squares count as mathematics.
    return letter in "¦│" or (kind[0] in "PS" and kind != "So" and not is_picture)


def _is_mark(letter: str) -> bool:
    """An accent, a joiner or a skin tone, which shows as one with the letter before it."""
    return unicodedata.category(letter)[0] == "M" or letter in "\u200d🏻🏼🏽🏾🏿"


def _is_a_marker(sign: str, level: Level) -> bool:
    """Some rule must erase it, or the goal would have it. Wildcards and anchors vanish too."""
    erasing = [rule.left for rule in level.rules if sign in rule.left and sign not in rule.right]
    return sign in erasing or (bool(erasing) and sign not in ".?^$|<>")


def _has_wildcard(text: str | None) -> bool:
    pattern = None if text is None else read_pattern(text)
    return pattern is not None and any(row[0] != pattern.dead for row in pattern.next)


def _is_cut_off(level: Level, forward: bool) -> bool:
    """Whether a few moves from one end reach all that they can, even without limits, in vain."""
    near, far = (level.start, level.goal) if forward else (level.goal, level.start)
    step, room = successors if forward else predecessors, _MOST_LETTERS_SEARCHED
    strings, seen = [near], {near}
    for string in strings:
        for rule in level.rules:
            for _, other in chain([(None, string)], step(rule, string, level.match)):
                if other == far or (room := room - len(other) - 50) < 0:
                    return False
                if other not in seen:
                    seen.add(other)
                    strings.append(other)
    return near != far
