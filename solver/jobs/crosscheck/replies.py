"""Reads what a solver printed. A chain or a number without a verdict claims to be the shortest."""

import contextlib
import json
import re
from dataclasses import replace
from typing import Any

from chainproof.puzzles.causes import counted
from chainproof.puzzles.level import Level
from chainproof.puzzles.moves import replay
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.result import Verdict
from chainproof.solver.grading.answers import Answer, Assertion, Claim, RuleNumbers, Strings
from chainproof.solver.grading.extraction.extract import extract_answer
from chainproof.solver.grading.judge import judge_numbers, judge_strings
from .witnesses import Report

_LENGTH = re.compile(
    r"(?:(?:steps|moves|length|distance|shortest|answer|solved in|found in)\s*[:=]?\s*)?"
    r"(-1|[0-9]{1,9})(?:\s*(?:moves?|steps?))?\.?",
    re.IGNORECASE,
)
_ARROW = re.compile(r"\s*(?:→|->|=>)\s*")
_NOIP_NO_ANSWER, _NOIP_MOVES = "NO ANSWER!", 10
_TO_PLACE_RULES = Budget(5, max_memory=2**30)


def read_reply(level: Level, output: str) -> Report:
    if not (lines := output.strip().splitlines()):
        return Report(failure="printed nothing")
    last = lines[-1].strip()
    data = _json_object(output) or _json_object(last)
    if data.get("verdict") in list(Verdict):
        return _from_result(level, data)
    if last == _NOIP_NO_ANSWER:
        return Report(lower_bound=_NOIP_MOVES + 1, bounded=True)
    if output.strip() in ("None", "null", "none"):  # What a search function gives for no chain.
        return Report(unsolvable=True)
    text = json.dumps(data) if data else output
    answer = _plain_chain(level, output) or extract_answer(level, text)
    length = _count(data.get("steps"))
    if number := _LENGTH.fullmatch(last):
        length = int(number[1])
    if length is not None and not _outweighs_a_number(level, answer):
        return Report(unsolvable=True) if length < 0 else _shortest(Report(steps=length))
    if answer is None:
        return Report(failure=f"printed no answer that could be read: {last[:200]}")
    return _from_claim(answer) if isinstance(answer, Claim) else _shortest(_replayed(level, answer))


def _json_object(text: str) -> dict[str, Any]:
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(data := json.loads(text), dict):
            return data
    return {}


def _count(value: object) -> int | None:
    return value if type(value) is int and 0 <= value < 10**18 else None


def _plain_chain(level: Level, output: str) -> Strings | None:
    """A chain as a program joins it, where the empty string may be printed as nothing."""
    last = output.strip().splitlines()[-1]
    letters = set(level.letters())
    for parts in (_ARROW.split(last.strip()), output.splitlines()):
        strings = tuple("" if part == "ε" and part not in letters else part for part in parts)
        links_the_ends = level.is_start(strings[0]) and level.is_goal(strings[-1])
        if links_the_ends and set("".join(strings)) <= letters:
            return Strings(strings)
    return None


def _outweighs_a_number(level: Level, answer: Answer | None) -> bool:
    """Whether it is a chain, and not a heading that restates the task as "start → goal"."""
    if not isinstance(answer, Strings):
        return False
    return len(answer.strings) > 2 or bool(judge_strings(level, answer).correct)


def _shortest(report: Report) -> Report:
    return replace(report, lower_bound=report.steps or 0)


def _from_claim(claim: Claim) -> Report:
    if claim.assertion is Assertion.NO_SOLUTION:
        return Report(unsolvable=True)
    if claim.assertion is Assertion.NONE_WITHIN:
        return Report(lower_bound=claim.moves + 1, bounded=True)
    return _shortest(Report(steps=claim.moves))


def _replayed(level: Level, answer: Strings | RuleNumbers) -> Report:
    start = None
    if isinstance(answer, Strings):
        if answer.gap:
            return Report(failure="printed only a part of its chain")
        ruling = judge_strings(level, answer)
        start = None if level.start_pattern is None else answer.strings[0]
    elif level.start_pattern is not None:
        return Report(failure="printed rule numbers, which do not say where its chain starts")
    else:
        ruling = judge_numbers(level, answer, _TO_PLACE_RULES)
    if ruling.correct is None:
        return Report(failure=f"its rule numbers were not checked: {ruling.message}")
    if not ruling.correct:
        return Report(fault=f"its chain is wrong: {ruling.message}")
    return Report(steps=len(ruling.moves), chain=tuple(replay(level, ruling.moves, start)))


def _from_result(level: Level, data: dict[str, Any]) -> Report:
    """A line like those of `solve --json`; only its verdict is required."""
    verdict, steps = Verdict(data["verdict"]), _count(data.get("steps"))
    said = Report(steps=steps if verdict in (Verdict.SHORTEST, Verdict.SOLVABLE) else None)
    if data.get("chain") or data.get("moves"):
        shown = {key: data[key] for key in ("chain", "moves") if key in data}
        answer = extract_answer(level, json.dumps(shown))
        if isinstance(answer, Strings | RuleNumbers):
            said = _replayed(level, answer)
    if said.fault or said.failure:
        return said
    if said.chain and steps not in (None, said.steps):
        return Report(fault=f"it counts {steps} for a chain of {counted(said.steps or 0, 'move')}")
    bound = _count(data.get("lower_bound")) or 0
    said = replace(
        said,
        lower_bound=max(bound, said.steps or 0) if verdict is Verdict.SHORTEST else bound,
        unsolvable=verdict is Verdict.UNSOLVABLE,
        bounded=verdict is Verdict.BOUNDED and bound > 0,
    )
    if not said.says_something:
        return Report(failure=f"said {verdict}, with no chain, length or bound")
    return said
