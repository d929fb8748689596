"""Replays an answer, and finds its first fault. Nothing here solves the level."""

from collections import Counter
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise

from chainproof.puzzles.level import Kind, Level, Match, Move
from chainproof.puzzles.moves import apply, places, play, solves
from chainproof.solver.core.budget import Budget
from . import explain
from .answers import RuleNumbers, Strings
from .assignment import Fits, assign, fitting_rules
from .explain import named, shown, shown_end
from .placing import Placing, place_rules

# Looking for places may always take this long, so that --timeout 0 still grades a short list.
_SECONDS_TO_PLACE = 1.0
_SECONDS_FOR_A_HINT = 0.2


class Fault(StrEnum):
    NO_ANSWER = "no_answer"
    WRONG_START = "wrong_start"
    ILLEGAL_MOVE = "illegal_move"
    OVER_LIMIT = "over_limit"
    WRONG_GOAL = "wrong_goal"
    ABBREVIATED = "abbreviated"
    FALSE_CLAIM = "false_claim"


@dataclass(frozen=True, slots=True)
class Ruling:
    """`moves` are the valid ones before the first fault; `correct` is None if undecided."""

    correct: bool | None
    message: str = ""
    fault: Fault | None = None
    step: int | None = None
    moves: tuple[Move, ...] = ()


def _bad_move(fault: Fault, moves: tuple[Move, ...], cause: str) -> Ruling:
    return Ruling(False, f"move {len(moves) + 1}: {cause}", fault, len(moves) + 1, moves)


def judge_strings(level: Level, answer: Strings) -> Ruling:
    strings = answer.strings
    if not level.is_start(strings[0]):
        cause = f"the chain starts on {shown(strings[0])}, not on {shown_end(level, 'start')}"
        return Ruling(False, cause, Fault.WRONG_START)
    steps: list[Fits] = []
    for before, after in pairwise(strings):
        is_broken = len(steps) + 1 in (answer.gap, answer.jump)
        if is_broken or not (fits := fitting_rules(level, before, after)):
            break
        steps.append(fits)
    assignment = assign(level, steps)
    moves, last = assignment.moves, strings[len(assignment.moves)]
    if assignment.exhausted:
        return _bad_move(Fault.OVER_LIMIT, moves, explain.over_limit(level, assignment.exhausted))
    if answer.gap == len(moves) + 1:
        cause = f"the moves after {shown(last)} are left out, and only a complete chain counts"
        return _bad_move(Fault.ABBREVIATED, moves, cause)
    if answer.jump == len(moves) + 1:
        return _bad_move(Fault.ILLEGAL_MOVE, moves, f"it cannot be made from {shown(last)}")
    if len(moves) + 1 < len(strings):
        cause = explain.illegal_step(level, last, strings[len(moves) + 1])
        return _bad_move(Fault.ILLEGAL_MOVE, moves, cause)
    if not level.is_goal(last):
        cause = f"the chain ends on {shown(last)}, not on {shown_end(level, 'goal')}"
        if (reached := next(filter(level.is_goal, strings), None)) is not None:
            cause += f", which it had reached after move {strings.index(reached)}"
        return Ruling(False, cause, Fault.WRONG_GOAL, moves=moves)
    return Ruling(True, moves=moves)


def judge_numbers(level: Level, answer: RuleNumbers, budget: Budget) -> Ruling:
    if level.start_pattern is not None:
        cause = "the start is a pattern, and rule numbers do not say on which string to begin"
        return Ruling(False, cause, Fault.WRONG_START)
    budget = budget.start(at_least=_SECONDS_TO_PLACE)
    ruling = _judge_numbers(level, answer, budget)
    if ruling.correct is not False or answer.positions is not None:
        return ruling
    if ruling.fault is Fault.ILLEGAL_MOVE and _wins_by_skipping(level, answer):
        hint = "The rest is right: a checker that skips such moves would accept it"
        return replace(ruling, message=f"{ruling.message}. {hint}")
    from_one = RuleNumbers(tuple(number - 1 for number in answer.rules))
    if _judge_numbers(level, from_one, budget.start(0, at_least=_SECONDS_FOR_A_HINT)).correct:
        hint = "Rules count from 0; counted from 1, the list would be right"
        return replace(ruling, message=f"{ruling.message}. {hint}")
    return ruling


def _judge_numbers(level: Level, answer: RuleNumbers, budget: Budget) -> Ruling:
    rules = answer.rules[: _allowed_count(level, answer.rules)]
    is_whole = len(rules) == len(answer.rules)
    # The first move that is not allowed is placed too: if it does not apply, that is its fault.
    if not is_whole and 0 <= answer.rules[len(rules)] < len(level.rules):
        rules = answer.rules[: len(rules) + 1]
    if answer.positions is not None:
        placing = _place_as_given(level, rules, answer.positions)
    else:
        placing = place_rules(level, rules, budget)
    allowed = _allowed_count(level, rules)
    moves = placing.moves[:allowed]
    if not placing.is_farthest and len(placing.moves) < len(rules):
        return _undecided(placing, is_whole, moves)
    if len(placing.moves) < len(rules):
        where = "there" if answer.positions else "to any string that the moves before it can give"
        if level.match is Match.FIRST or not moves:
            where = where if answer.positions else f"to {shown(play(level, moves)[-1])}"
        cause = f"{named(level, rules[len(moves)])} does not apply {where}"
        return _bad_move(Fault.ILLEGAL_MOVE, moves, cause)
    if allowed < len(rules):
        return _bad_move(Fault.OVER_LIMIT, moves, explain.over_limit(level, [rules[allowed]]))
    if not is_whole:
        cause = f"there is no such rule: they are numbered from 0 to {len(level.rules) - 1}"
        return _bad_move(Fault.ILLEGAL_MOVE, moves, cause)
    if placing.reaches_goal is None:
        return _undecided(placing, is_whole, moves)
    if not placing.reaches_goal:
        is_fixed = level.match is Match.FIRST or answer.positions
        cause = (
            f"the moves end on {shown(play(level, moves)[-1])}, not on"
            if is_fixed
            else "no choice of places ends on"
        )
        return Ruling(False, f"{cause} {shown_end(level, 'goal')}", Fault.WRONG_GOAL, moves=moves)
    return Ruling(True, moves=moves)


def _undecided(placing: Placing, is_whole: bool, moves: tuple[Move, ...]) -> Ruling:
    if is_whole and placing.reaches_goal is None:
        return Ruling(None, "the budget ended before every choice of places was tried", moves=moves)
    cause = "no choice of places reaches the goal; the budget ended before a bad move was found"
    return Ruling(False, cause, Fault.WRONG_GOAL, moves=moves)


def _allowed_count(level: Level, rules: tuple[int, ...]) -> int:
    """How many of the first moves name a rule that exists and has a use left."""
    uses: Counter[int] = Counter()
    for done, number in enumerate(rules):
        if not 0 <= number < len(level.rules) or uses[number] == level.rules[number].limit:
            return done
        uses[number] += 1
    return len(rules)


def _place_as_given(
    level: Level, rules: tuple[int, ...], positions: tuple[int | None, ...]
) -> Placing:
    string = level.start
    moves: list[Move] = []
    for number, given in zip(rules, positions, strict=False):
        rule = level.rules[number]
        position = given if rule.kind is Kind.REWRITE else None
        if position not in places(rule, string, level.match):
            return Placing(tuple(moves), False)
        string = apply(rule, string, position)
        moves.append(Move(number, position))
    return Placing(tuple(moves), level.is_goal(string))


def _wins_by_skipping(level: Level, answer: RuleNumbers) -> bool:
    """Whether the list is right at leftmost places, without the moves that do not apply."""
    string, moves = level.start, []
    for number in answer.rules:
        if 0 <= number < len(level.rules):
            for position in places(level.rules[number], string, Match.FIRST):
                string = apply(level.rules[number], string, position)
                moves.append(Move(number, position))
    return solves(level, moves)
