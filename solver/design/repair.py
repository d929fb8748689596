"""The smallest edits that make an unsolvable level solvable: one letter, or one limit."""

import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

from chainproof.puzzles.formats.objects import level_to_object
from chainproof.puzzles.level import Level
from chainproof.solver.budget import Budget
from chainproof.solver.design.edits import Edit, RuleEdit, edited, limit_edit
from chainproof.solver.design.inquiry import Inquiry, has_chain
from chainproof.solver.design.limits import LeastLimit, least_limit, uses_of
from chainproof.solver.design.sieve import Sieve
from chainproof.solver.design.slips import letter_edits
from chainproof.solver.result import RESULT_VERSION, Result, Verdict
from chainproof.solver.solve import solve_level

_SHARE_OF_THE_LEVEL_ITSELF = 1 / 3


@dataclass(frozen=True, slots=True)
class Repair:
    edit: Edit
    level: Level
    result: Result

    def to_json(self) -> dict[str, Any]:
        return {
            "edit": str(self.edit),
            "level": level_to_object(self.level),
            "verdict": self.result.verdict.value,
            "steps": self.result.steps,
            "chain": self.result.chain,
        }


@dataclass(frozen=True, slots=True)
class Repairs:
    result: Result  # Of the level as it is. If it has a chain, no repairs are sought.
    repairs: list[Repair]
    complete: bool  # Whether every edit was settled: useless, or listed with a shortest chain.

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.result.name,
            "verdict": self.result.verdict.value,
            "reason": self.result.reason,
            "repairs": [repair.to_json() for repair in self.repairs],
            "complete": self.complete,
            "version": RESULT_VERSION,
        }


def find_repairs(level: Level, budget: Budget, cancel: threading.Event | None = None) -> Repairs:
    inquiry = Inquiry(budget, cancel)
    own_budget = inquiry.budget(_SHARE_OF_THE_LEVEL_ITSELF)
    result = solve_level(level, own_budget, wants_evidence=True, cancel=cancel)
    if has_chain(result):
        return Repairs(result, [], complete=True)
    trials = _Trials(level, inquiry)
    trials.sieve.learn(result)
    pending: Iterable[Edit] = chain(_lifted_limits(level), letter_edits(level))
    for _ in inquiry.rounds():
        pending = trials.run(pending)
    repairs = sorted(trials.found.values(), key=_rank)
    return Repairs(result, repairs, trials.complete)


def _lifted_limits(level: Level) -> Iterator[Edit]:
    """If a level stays unsolvable without a limit, no higher value of that limit helps."""
    for number, rule in enumerate(level.rules):
        if rule.limit is not None:
            yield limit_edit(level, number, None)


class _Trials:
    def __init__(self, level: Level, inquiry: Inquiry) -> None:
        self.level, self.inquiry = level, inquiry
        self.sieve = Sieve(level, inquiry)
        self.found: dict[Edit, Repair] = {}
        self.complete = False

    def run(self, edits: Iterable[Edit]) -> list[Edit]:
        """Try each edit, and return those that are not settled yet."""
        pending: list[Edit] = []
        for edit in edits:
            if self.inquiry.over:
                return pending
            if not self.sieve.rules_out(edit) and not self._settle(edit):
                pending.append(edit)
        self.complete = not pending
        return pending

    def _settle(self, edit: Edit) -> bool:
        made: Edit | None = edit
        is_least = True
        if isinstance(edit, RuleEdit) and _lifts_a_limit(edit):
            made, is_least = self._least_raise(edit)
        if made is None:
            return is_least
        level = edited(self.level, [made])
        result = self.inquiry.shortest(level, wants_evidence=True)
        self.sieve.learn(result)
        if has_chain(result):
            self.found[edit] = Repair(made, level, result)
        return is_least and result.verdict in (Verdict.SHORTEST, Verdict.UNSOLVABLE)

    def _least_raise(self, lift: RuleEdit) -> tuple[Edit | None, bool]:
        """The least raise that is known to help, if any, and whether that is the last word."""
        assert lift.number is not None and lift.before and lift.before.limit is not None
        number, low = lift.number, lift.before.limit + 1
        # One more use is the likeliest repair, and search is quicker with a limit than without.
        by_one = limit_edit(self.level, number, low)
        if has_chain(self.inquiry.any_chain(edited(self.level, [by_one]))):
            return by_one, True
        free = self.inquiry.any_chain(edited(self.level, [lift]))
        if not has_chain(free):
            return None, has_chain(free) is False
        known = LeastLimit(low, max(low, uses_of(number, free)))
        least = least_limit(self.level, number, known, self.inquiry)
        return limit_edit(self.level, number, least.at_most), least.value is not None


def _lifts_a_limit(edit: RuleEdit) -> bool:
    return bool(edit.before and edit.after and edit.before.limit != edit.after.limit)


def _rank(repair: Repair) -> tuple[int, bool, int]:
    """Nearest to the intended length first; then raised limits; then the longest chains, since
    an edit that makes the level trivial is seldom what its designer meant."""
    level, steps = repair.level, repair.result.steps or 0
    intended = level.par if level.par is not None else level.answer and len(level.answer) - 1
    distance = abs(steps - intended) if isinstance(intended, int) else 0
    is_limit = isinstance(repair.edit, RuleEdit) and _lifts_a_limit(repair.edit)
    return distance, not is_limit, -steps
