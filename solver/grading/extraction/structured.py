"""Answers in JSON: the output of `solve --json`, a sed puzzle's solution, or a bare list."""

import re
from typing import Any

from chainproof.puzzles.level import Level
from chainproof.puzzles.tokens import compose
from chainproof.solver.grading.answers import Answer, Assertion, Claim, RuleNumbers, Strings
from . import cues

ANSWER_KEYS = (
    "final_answer",
    "answer",
    "答え",
    "chain",
    "solution",
    "moves",
    "path",
    "reply",
    "response",
    "output",
    "steps",
)


def answer_in_json(level: Level, data: Any) -> Answer | str | None:
    """The answer that `data` gives, or the text that holds it."""
    if isinstance(data, list):
        return _from_list(level, data)
    if not isinstance(data, dict):
        return data if isinstance(data, str) else None
    data = {key.lower(): value for key, value in data.items()}
    for key in ANSWER_KEYS:
        value = data.get(key)
        if isinstance(value, str | list) and (answer := answer_in_json(level, value)):
            return answer
        if isinstance(value, dict) and not any(isinstance(v, dict) for v in value.values()):
            return answer_in_json(level, value)
    if data.keys() & {*ANSWER_KEYS, "verdict", "solvable", "error"}:
        return _claim(data)
    return "\n".join(value for value in data.values() if isinstance(value, str))


def _claim(data: dict[str, Any]) -> Claim | None:
    verdict, steps, bound = data.get("verdict"), data.get("steps"), data.get("lower_bound")
    if verdict == "unsolvable" or data.get("solvable") is False:
        return Claim(Assertion.NO_SOLUTION)
    if verdict == "shortest" and _is_count(steps):
        return Claim(Assertion.SHORTEST, data["steps"])
    if verdict == "bounded" and _is_count(bound) and bound:
        return Claim(Assertion.NONE_WITHIN, bound - 1)
    return None


def _is_count(value: object) -> bool:
    return type(value) is int and 0 <= value < 10**18


def _from_list(level: Level, items: list[Any]) -> Answer | str | None:
    if all(type(item) is int or (type(item) is float and item.is_integer()) for item in items):
        return RuleNumbers(tuple(map(int, items)))
    if all(isinstance(item, str) for item in items):
        return _from_strings(level, items)
    if all(isinstance(item, dict) and type(item.get("rule")) is int for item in items):
        positions = tuple(item.get("position") for item in items)
        is_placed = all("position" in item for item in items)
        is_placed &= all(position is None or type(position) is int for position in positions)
        return RuleNumbers(tuple(item["rule"] for item in items), positions if is_placed else None)
    if all(isinstance(item, dict) for item in items):
        return "\n".join(f"{number}. {_as_move(item)}" for number, item in enumerate(items, 1))
    return None


def _as_move(item: dict[str, Any]) -> str:
    before, after = (
        next((f'"{item[key]}"' for key in keys if isinstance(item.get(key), str)), "")
        for keys in (("before", "from"), ("after", "to", "result", "string"))
    )
    return f"{before} → {after}" if before else after


def _from_strings(level: Level, items: list[str]) -> Answer | str:
    letters = set(level.letters())
    is_chain = items[0] == level.start or items[-1] == level.goal
    if not is_chain and all(re.fullmatch("[0-9]{1,4}", item) for item in items):
        return RuleNumbers(tuple(map(int, items)))
    strings: list[str] = []
    gap = None
    for item in items:
        if set(item) <= letters:
            strings.append(item)
        elif re.fullmatch(cues.ELLIPSIS, item) and strings:
            gap = gap or len(strings)
        elif re.search(r"\s|→|->", item):
            return "\n".join(items)
        else:
            strings.append("" if item == "ε" else compose(item))
    return Strings(tuple(strings), gap)
