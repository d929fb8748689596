"""Answers in JSON, wherever it stands in a reply: comments and Python's spelling are allowed."""

import json
import re
from functools import reduce
from typing import Any

from chainproof.puzzles.tokens import compose
from chainproof.solver.grading.answers import NO_SOLUTION, Answer, RuleNumbers, Strings
from chainproof.solver.grading.reasoning import visible
from .claims import FLAG, claim_in
from .lexicon import ELLIPSIS, EMPTY, Lexicon, words

# The keys that hold the answer, those that never do, and those for a step's new string.
_KEYS = "final_answer answer 答え chain solution moves path reply response output steps"
ANSWER_KEYS = _KEYS.split()
_ASIDE_KEY = words(
    "think|thought|reasoning|draft|scratch|attempt|wrong|unused|positions|count|limit"
)
_AFTER_KEYS = (
    "after|result|new|next|output|yield|give",
    "^(?!prev|old|input|.*before).*(?:str|state)|current|^to",
)
_MARKS = range(0xF0000, 0xFFFFE)  # Private-use characters, to stand for the answers in the text.
_STRING = r""""(?>[^"\\]++|\\.)*+"?|'[^'\n]*+'"""
_COMMENT = (
    r"(?://|#|-- )(?>[^\n\[\]]++|\[[^\n\[\]]*+\]?)*+|/\*(?>[^*]|\*(?!/))*+(?:\*/)?|\([^()\n]*+\)"
)
# Every closing sign is optional, so that no stretch is scanned twice.
_LAYER = rf"[\[{{](?>{_STRING}|{_COMMENT}|[\s\w,:.+]++|-|INNER)*+[\]}}]?"
_NESTED = reduce(lambda inner, _: _LAYER.replace("INNER", inner), range(9), "(?!)")
_VALUE = re.compile(rf"""(?=[\[{{]\s*+["'{{\[0-9/#]){_NESTED}|\A"(?=.*\\n)(?>[^"\\]|\\.)*+"$""")
_LOOSE = re.compile(rf"({_STRING})|\b(True|False|None)\b|{_COMMENT}|,\s*+(?=[\]}}])")


def is_one_value(text: str) -> bool:
    return _VALUE.fullmatch(text) is not None


def with_json_read(lexicon: Lexicon, text: str) -> tuple[str, dict[str, Answer]]:
    """The text with each JSON value as prose, or as a mark; and the answer that each mark is."""
    marks: dict[str, Answer] = {}

    def read(value: re.Match[str]) -> str:
        lexicon.tick()
        if lexicon.spells(written := value[0]) or len(marks) == len(_MARKS):
            return written
        try:  # The first pass drops comments, and the second the commas that they left last.
            is_plain = re.fullmatch(r"[\[\s\d,]*+(?<![\s,])\]", written)
            strict = written if is_plain else _LOOSE.sub(_as_json, _LOOSE.sub(_as_json, written))
            data = json.loads(strict, strict=False)
            found = _answer_in(lexicon, data)
        except (ValueError, RecursionError):
            is_cut = value.end() == len(text) and written.count("[") > written.count("]")
            is_json = "[" not in lexicon.letters or '":' in written
            return "\nFinal answer:" if is_cut and is_json else written
        is_short = isinstance(data, list) and len(data) < 100
        if is_short and not (found and isinstance(data[0], str | dict | list)):
            return str(list(found.rules)) if isinstance(found, RuleNumbers) else written
        said = found if isinstance(found, str) else ""
        if found and not isinstance(found, str):
            marks[said := chr(_MARKS[len(marks)])] = found
        if isinstance(data, dict) and said and "\n" not in said:
            said = f"\n{'Answer' if 'answer' in str(list(data)).lower() else 'Solution'}: {said}\n"
        return visible(said)

    return _VALUE.sub(read, text), marks


def _as_json(token: re.Match[str]) -> str:
    if token[1]:
        return token[1] if token[1][0] == '"' else json.dumps(token[1][1:-1])
    return (token[2] or " ").lower().replace("none", "null")


def _answer_in(lexicon: Lexicon, data: Any) -> Answer | str | None:
    """The answer that `data` gives, or the text that holds it."""
    if isinstance(data, list):
        return _from_list(lexicon, data)
    if not isinstance(data, dict):
        return data if isinstance(data, str) else None
    data = {key.lower(): value for key, value in data.items() if not _ASIDE_KEY.search(key)}
    named = [data[key] for key in ANSWER_KEYS if key in data]
    given = next(filter(None, (_answer_in(lexicon, value) for value in named if value)), None)
    lines = [f"{key}: {value}" for key, value in data.items() if isinstance(value, str | bool)]
    if any(map(FLAG.fullmatch, lines)):  # Beside a solution, that is a hedge.
        is_text = isinstance(given, str) and f"{given}\nOr no solution."
        return is_text or (NO_SOLUTION if given in (None, NO_SOLUTION) else None)
    if given or data.keys() & {"verdict", "error"}:  # A line of `solve --json` may have no chain.
        shortest = f"The shortest has {data.get('steps')} moves"
        bounded = f"No solution has fewer than {data.get('lower_bound')} moves"
        return given or {"shortest": shortest, "bounded": bounded}.get(str(data.get("verdict")))
    # Any other key may hold it, and the last is the likeliest to be final.
    others = [key for key in reversed(data) if data[key] and key not in ANSWER_KEYS]
    for key in sorted(others, key=lambda key: not re.search("answer|sol|final", key)):
        other = _answer_in(lexicon, data[key])
        is_stray = isinstance(other, Strings) and not lexicon.level.is_start(other.strings[0])
        is_named = isinstance(data[key], list) and re.search("move|dir|action|sol|ans", key)
        if other and (is_named or not (is_stray or isinstance(other, str))):
            return other
    if named and any(claim_in(lexicon, x.partition(": ")[2]) == NO_SOLUTION for x in lines):
        return NO_SOLUTION
    return RuleNumbers(()) if [] in named else None if named else "\n".join(lines)


def _from_list(lexicon: Lexicon, items: list[Any]) -> Answer | str | None:
    if all(type(item) is int or (type(item) is float and item.is_integer()) for item in items):
        return RuleNumbers(tuple(map(int, items)))
    if all(isinstance(item, str) for item in items):
        return _from_strings(lexicon, items)
    if all(isinstance(item, list) and list(map(type, item)) == [int, str] for item in items):
        items = [{"result": string} for _, string in items]
    return _from_steps(lexicon, items) if all(isinstance(item, dict) for item in items) else None


def _from_steps(lexicon: Lexicon, steps: list[dict[str, Any]]) -> Answer | str:
    """Steps that name the strings after them are a chain, whose start may go without saying."""

    def column(kind: type, *patterns: str) -> list[Any]:
        """What the steps hold under the first key that fits a pattern, and that all have."""
        keys = (key for pattern in patterns for key in steps[-1] if re.search(pattern, key.lower()))
        fit = (key for key in keys if all(type(step.get(key)) is kind for step in steps))
        return next(([step[key] for step in steps] for key in fit), [])

    if after := column(str, *_AFTER_KEYS):
        before = column(str, "before|prev|old|input" + "|^from" * ("to" in steps[0]), "current")
        before = [] if before == after or {"to", "result"} <= steps[0].keys() else before
        is_implied = lexicon.level.start_pattern is None and after[0] != lexicon.start
        chain = _from_strings(lexicon, [*(before[:1] or [lexicon.start] * is_implied), *after])
        jump = next((n + 1 for n in range(1, len(before)) if before[n] != after[n - 1]), None)
        return Strings(chain.strings, chain.gap, jump) if isinstance(chain, Strings) else chain
    if rules := column(int, "rule|transition|appl", "^(?:index|idx|id|move|action)$"):
        positions = tuple(step.get("position", "") for step in steps)
        is_placed = all(position is None or type(position) is int for position in positions)
        return RuleNumbers(tuple(rules), positions if is_placed else None)
    sides = list(zip(column(str, "^src$"), column(str, "^tgt$"), strict=False))
    if sides and all(pair in lexicon.sides for pair in sides):
        return RuleNumbers(tuple(lexicon.sides[pair] for pair in sides))
    return ", ".join(column(str, "dir|move|action"))


def _from_strings(lexicon: Lexicon, items: list[str]) -> Answer | str:
    is_stray = not (lexicon.level.is_start(items[0]) or lexicon.level.is_goal(items[-1]))
    if is_stray and all(re.fullmatch("[0-9]{1,4}", item) for item in items):
        return RuleNumbers(tuple(map(int, items)))
    strings, gap = list[str](), None
    for item in items:
        if lexicon.spells(item):
            strings.append(item)
        elif re.fullmatch(ELLIPSIS, item) and strings:
            gap = gap or len(strings)
        elif re.fullmatch(rf"\(?(?:{EMPTY})\)?", item):
            strings.append("")
        elif re.search(r"\s|→|->", item) or (is_stray and not strings):
            return "\n".join(items)
        else:
            strings.append(compose(item))
    return Strings(tuple(strings), gap)
