"""What a designer cannot see in a level."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from chainproof.puzzles.causes import counted
from chainproof.puzzles.level import Level, Move
from chainproof.puzzles.notation import format_chain, format_whole_number
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.result import RESULT_VERSION, Result, Verdict
from chainproof.solver.grading.answers import Strings
from chainproof.solver.grading.explain import named
from chainproof.solver.grading.judge import judge_strings
from chainproof.solver.portfolio.solve import solve_level
from .all_chains import all_shortest
from .edits import with_limit
from .queries import LeastLimit, Queries, least_limit
from .reach import Reach, can_fire

# Shares of the time that is left when their turn comes. The rules get the rest.
_SHARE_OF_VERDICT = 0.6
_SHARE_OF_COUNT = 0.3


class Topic(StrEnum):
    UNSOLVABLE = "unsolvable"
    SHORTCUT = "shortcut"
    PAR_TOO_LOW = "par_too_low"
    WRONG_ANSWER = "wrong_answer"
    NEVER_FIRES = "never_fires"
    NEEDED = "needed"
    LEAST_LIMIT = "least_limit"
    SOLUTIONS = "solutions"


# These make a level unfit to ship; the others are for the designer to weigh.
FAULTS = frozenset({Topic.UNSOLVABLE, Topic.SHORTCUT, Topic.PAR_TOO_LOW, Topic.WRONG_ANSWER})


@dataclass(frozen=True, slots=True)
class Remark:
    """A finding: proved true, or undecided. What is proved false is not remarked on."""

    topic: Topic
    proved: bool
    message: str
    rule: int | None = None
    value: int | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": self.topic.value,
            "status": "proved" if self.proved else "undecided",
            "rule": self.rule,
            "value": self.value,
            "message": self.message,
        }


@dataclass(frozen=True, slots=True)
class Review:
    result: Result
    remarks: tuple[Remark, ...]

    @property
    def faults(self) -> list[Remark]:
        return [remark for remark in self.remarks if remark.topic in FAULTS]

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.result.name,
            "verdict": self.result.verdict.value,
            "steps": self.result.steps,
            "findings": [remark.to_json() for remark in self.remarks],
            "version": RESULT_VERSION,
        }


def lint(level: Level, budget: Budget) -> Review:
    queries = Queries(budget)
    result = solve_level(level, queries.budget.start(_SHARE_OF_VERDICT))
    remarks = [*_solvability(result), *_intentions(level, result)]
    count = list(_solutions(level, result, queries.budget.start(_SHARE_OF_COUNT)))
    rules = _Rules(level, result, queries)
    for _ in queries.rounds():
        about_rules = [remark for n in range(len(level.rules)) for remark in rules.remarks(n)]
    return Review(result, (*remarks, *about_rules, *count))


def _solvability(result: Result) -> Iterator[Remark]:
    if result.verdict is Verdict.UNSOLVABLE:
        yield Remark(Topic.UNSOLVABLE, True, f"the level cannot be solved: {result.reason}")
    elif result.chain is None:
        yield Remark(Topic.UNSOLVABLE, False, f"whether the level can be solved: {result.reason}")


def _intentions(level: Level, result: Result) -> Iterator[Remark]:
    """Without a par, a right intended answer states the intended length."""
    intended, source = level.par, "par"
    if level.answer:
        ruling = judge_strings(level, Strings(level.answer))
        if not ruling.correct:
            message = f"the intended answer is wrong: {ruling.message}"
            yield Remark(Topic.WRONG_ANSWER, True, message, value=ruling.step)
        elif intended is None:
            intended, source = len(level.answer) - 1, "the intended answer"
    if intended is None or result.lower_bound is None:
        return
    target = f"{source} ({format_whole_number(intended)})"
    if result.chain and result.steps is not None and result.steps < intended:
        message = f"a shortcut of {counted(result.steps, 'move')} beats {target}"
        chain = format_chain(result.chain)
        yield Remark(Topic.SHORTCUT, True, f"{message}: {chain}", value=result.steps)
    elif result.lower_bound > intended:
        message = f"{target} is too low: no chain has fewer than {result.lower_bound:,} moves"
        yield Remark(Topic.PAR_TOO_LOW, True, message, value=result.lower_bound)
    else:
        if result.lower_bound < intended:
            yield Remark(Topic.SHORTCUT, False, f"whether a shortcut beats {target}")
        if source == "par" and (result.steps is None or result.steps > intended):
            yield Remark(Topic.PAR_TOO_LOW, False, f"whether {target} can be reached")


def _solutions(level: Level, result: Result, budget: Budget) -> Iterator[Remark]:
    if result.steps is None:
        return
    count = None
    if result.verdict is Verdict.SHORTEST:
        count = all_shortest(level, result.steps, budget, most=0).count
    if count is None:
        yield Remark(Topic.SOLUTIONS, False, "how many shortest solutions there are")
    else:
        message = f"{counted(count, 'shortest solution')} of {counted(result.steps, 'move')}"
        yield Remark(Topic.SOLUTIONS, True, message, value=count)


class _Rules:
    """A chain of a stricter level solves this one too, so each tells of all the rules."""

    def __init__(self, level: Level, result: Result, queries: Queries) -> None:
        self._level, self._queries = level, queries
        self._solvable = result.moves is not None
        self._ahead = Reach(level, True, queries)
        self._fired: set[int] = set()
        self._fewest_uses: list[int] | None = None
        if result.moves is not None:
            self._learn(result.moves)

    def remarks(self, number: int) -> Iterator[Remark]:
        rule, name = self._level.rules[number], named(self._level, number)
        fires = number in self._fired or can_fire(self._level, number, self._ahead, self._queries)
        if fires is None:
            yield Remark(Topic.NEVER_FIRES, False, f"whether {name} can ever fire", number)
        elif not fires:
            yield Remark(Topic.NEVER_FIRES, True, f"{name} can never fire", number)
        if not self._solvable:
            return
        needed = self._is_needed(number)
        least = LeastLimit(int(bool(needed)), self._uses(number))
        if rule.limit and least.value is None:
            least = least_limit(self._level, number, least, self._queries)
        if least.at_least:
            yield Remark(Topic.NEEDED, True, f"every solution needs {name}", number)
        elif least.at_most:
            yield Remark(Topic.NEEDED, False, f"whether every solution needs {name}", number)
        if rule.limit:
            yield _about_limit(name, number, rule.limit, least)

    def _uses(self, number: int) -> int:
        assert self._fewest_uses is not None
        return self._fewest_uses[number]

    def _is_needed(self, number: int) -> bool | None:
        if not self._uses(number):
            return False
        without = self._queries.any_chain(with_limit(self._level, number, 0))
        if without.moves is not None:
            self._learn(without.moves)
        return None if without.has_chain is None else not without.has_chain

    def _learn(self, moves: list[Move]) -> None:
        uses = [0] * len(self._level.rules)
        for move in moves:
            uses[move.rule] += 1
            self._fired.add(move.rule)
        self._fewest_uses = list(map(min, uses, self._fewest_uses or uses))


def _about_limit(name: str, number: int, limit: int, least: LeastLimit) -> Remark:
    if least.value is None:
        message = f"the least limit of {name}: it is from {least.at_least} to {least.at_most}"
    elif least.value == limit:
        message = f"the limit of {name} cannot be lowered"
    else:
        message = f"the limit of {name} can go down to {least.value}"
    return Remark(Topic.LEAST_LIMIT, least.value is not None, message, number, least.value)
