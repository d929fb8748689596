"""Answers in JSON, wherever it stands in a reply: comments and Python's spelling are allowed."""

import json
import re
from functools import reduce
from typing import Any

from chainproof.puzzles.level import Level
from chainproof.puzzles.tokens import compose
from chainproof.solver.grading.answers import (
    NO_SOLUTION,
    Answer,
    Assertion,
    Claim,
    RuleNumbers,
    Strings,
)
from chainproof.solver.grading.reasoning import without_reasoning
from . import cues
from .claims import FLAG, claim_in

_MARKS = range(0xF0000, 0xFFFFE)  # Private-use characters, to stand for the answers in the text.
_STRING = r""""(?:[^"\\]++|\\.)*+"?|'[^'\n]*+'"""
_COMMENT = r"(?://|#)[^\n\]]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?|\([^()\n]*+\)"
# Every closing sign is optional, so that no stretch is scanned twice.
_NESTED = reduce(
    lambda inner, _: rf"[\[{{](?:[\s\w,:.+-]++|{_STRING}|{_COMMENT}|{inner})*+[\]}}]?",
    "." * 9,
    "(?!)",
)
_VALUE = re.compile(rf"""(?=[\[{{]\s*+["'{{0-9/#]){_NESTED}|\A"(?=.*\\n)(?:[^"\\]|\\.)*+"$""")
_LOOSE = re.compile(rf"({_STRING})|\b(True|False|None)\b|{_COMMENT}|,\s*+(?=[\]}}])")


def with_json_read(level: Level, text: str) -> tuple[str, dict[str, Answer]]:
    """The text with each JSON value as prose, or as a mark; and the answer that each mark is."""
    marks: dict[str, Answer] = {}
    letters = set(level.letters())

    def read(value: re.Match[str]) -> str:
        written, is_last = value[0], value.end() == len(text)
        if set(written) <= letters or len(marks) == len(_MARKS):
            return written
        try:
            plain = _LOOSE.sub(_as_json, _LOOSE.sub(_as_json, written))  # Comments, then commas.
            data = json.loads(plain, strict=False)
        except ValueError:
            is_cut = is_last and "[" not in letters and written.count("[") > written.count("]")
            return "\nFinal answer:" if is_cut else written
        found = _answer_in(level, data)
        if isinstance(data, list) and not (found and any(type(x) in (str, dict) for x in data)):
            return str(list(found.rules)) if isinstance(found, RuleNumbers) else written
        if found and not isinstance(found, str):
            marks[mark := chr(_MARKS[len(marks)])] = found
            found = mark
        if isinstance(data, dict) and found and len(written) < len(text):
            found = f"\n{'Answer' if 'answer' in str(list(data)).lower() else 'Solution'}: {found}"
        return without_reasoning(found or "")

    return _VALUE.sub(read, text), marks


def _as_json(token: re.Match[str]) -> str:
    if token[1]:
        return token[1] if token[1][0] == '"' else json.dumps(token[1][1:-1])
    return (token[2] or " ").lower().replace("none", "null")


def _answer_in(level: Level, data: Any) -> Answer | str | None:
    """The answer that `data` gives, or the text that holds it."""
    if isinstance(data, list):
        return _from_list(level, data)
    if not isinstance(data, dict):
        return data if isinstance(data, str) else None
    data = {key.lower(): value for key, value in data.items() if not cues.ASIDE_KEY.search(key)}
    named = [data[key] for key in cues.ANSWER_KEYS if key in data]
    given = next(filter(None, (_answer_in(level, value) for value in named if value)), None)
    lines = [f"{key}: {value}" for key, value in data.items() if isinstance(value, str | bool)]
    if any(map(FLAG.fullmatch, lines)):  # Beside a solution, that is a hedge.
        is_open = given in (None, NO_SOLUTION) or isinstance(given, str)
        return f"{given if isinstance(given, str) else ''}\nOr no solution." if is_open else None
    if given or data.keys() & {"verdict", "error"}:
        return given or _claim(data)
    # Any other key may hold it, and the last is the likeliest to be final.
    for key in sorted(reversed(data), key=lambda key: not re.search("answer|sol|final", key)):
        other = None if key in cues.ANSWER_KEYS or not data[key] else _answer_in(level, data[key])
        if isinstance(other, RuleNumbers | Claim) or _is_from_start(level, other):
            return other
        if other and isinstance(data[key], list) and re.search("move|dir|action|sol|ans", key):
            return other
    if not named:
        return "\n".join(lines)
    if any((found := claim_in(level, line)) and found[0] == NO_SOLUTION for line in lines):
        return NO_SOLUTION
    return RuleNumbers(()) if [] in named else None


def _is_from_start(level: Level, found: object) -> bool:
    return isinstance(found, Strings) and found.strings[0] == level.start


def _claim(data: dict[str, Any]) -> Claim | None:
    """What a line of `solve --json` says, if it has no chain."""
    verdict = data.get("verdict")
    count = data.get("steps" if verdict == "shortest" else "lower_bound")
    if type(count) is not int or not 0 <= count < 10**18:
        return None
    if verdict == "bounded" and count:
        return Claim(Assertion.NONE_WITHIN, count - 1)
    return Claim(Assertion.SHORTEST, count) if verdict == "shortest" else None


def _from_list(level: Level, items: list[Any]) -> Answer | str | None:
    if all(type(item) is int or (type(item) is float and item.is_integer()) for item in items):
        return RuleNumbers(tuple(map(int, items)))
    if all(isinstance(item, str) for item in items):
        return _from_strings(level, items)
    return _from_steps(level, items) if all(isinstance(item, dict) for item in items) else None


def _from_steps(level: Level, steps: list[dict[str, Any]]) -> Answer | str | None:
    """Steps that name the strings after them are a chain, whose start may go without saying."""

    def column(kind: type, *patterns: str) -> list[Any]:
        """What the steps hold under the first key that fits a pattern, and that all have."""
        keys = (key for pattern in patterns for key in steps[-1] if re.search(pattern, key.lower()))
        found = ([step.get(key) for step in steps] for key in keys)
        return next((values for values in found if all(type(v) is kind for v in values)), [])

    if after := column(str, *cues.AFTER_KEYS):
        before = column(str, "before|prev|old|input" + "|^from" * ("to" in steps[0]), "current")
        before = [] if before == after or ("to" in steps[0] and "result" in steps[0]) else before
        first = before[:1] or ([] if after[0] == level.start else [level.start])
        jumps = (n for n in range(1, len(before)) if before[n] != after[n - 1])
        chain = _from_strings(level, [*first, *after])
        jump = next(jumps, -1) + 1 or None
        return Strings(chain.strings, chain.gap, jump) if isinstance(chain, Strings) else chain
    if rules := column(int, "rule|transition", "^(?:index|idx|id|move|action)$"):
        positions = tuple(step.get("position", "") for step in steps)
        is_placed = all(position is None or type(position) is int for position in positions)
        return RuleNumbers(tuple(rules), positions if is_placed else None)
    return ", ".join(column(str, "dir|move|action"))


def _from_strings(level: Level, items: list[str]) -> Answer | str:
    letters = set(level.letters())
    if items[0] != level.start and items[-1] != level.goal:
        if all(re.fullmatch("[0-9]{1,4}", item) for item in items):
            return RuleNumbers(tuple(map(int, items)))
        if not set(items[0]) <= letters:
            return "\n".join(items)
    strings: list[str] = []
    gap = None
    for item in items:
        if set(item) <= letters:
            strings.append(item)
        elif re.fullmatch(cues.ELLIPSIS, item) and strings:
            gap = gap or len(strings)
        elif re.fullmatch(rf"\(?(?:{cues.EMPTY})\)?", item):
            strings.append("")
        elif re.search(r"\s|→|->", item):
            return "\n".join(items)
        else:
            strings.append(compose(item))
    return Strings(tuple(strings), gap)
