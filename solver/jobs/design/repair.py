"""The smallest edits that make an unsolvable level solvable: one letter, or one limit."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

from chainproof.puzzles.checker.base import Meter, Rejected
from chainproof.puzzles.checker.certificate import check_evidence
from chainproof.puzzles.formats.objects import level_to_object
from chainproof.puzzles.level import Kind, Level
from chainproof.solver.core.budget import Budget, OutOfBudget
from chainproof.solver.core.findings import Evidence
from chainproof.solver.core.result import RESULT_VERSION, Result, Verdict
from chainproof.solver.portfolio.solve import solve_level
from .edits import Edit, Part, PartEdit, RuleEdit, edited, letter_edits, limit_edit
from .queries import LeastLimit, Queries, least_limit, uses_of
from .reach import Reach

_SHARE_OF_THE_LEVEL_ITSELF = 1 / 3
# These list one level's states or refute its formula, so they are large and fit no other level.
_PARTICULAR = ("closed-set", "length-bound")
_SECONDS_PER_CHECK = 0.02
_MOST_PROOFS = 32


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
            "cause": self.result.cause.to_json(),
            "repairs": [repair.to_json() for repair in self.repairs],
            "complete": self.complete,
            "version": RESULT_VERSION,
        }


def find_repairs(level: Level, budget: Budget) -> Repairs:
    queries = Queries(budget)
    own_budget = queries.budget.start(_SHARE_OF_THE_LEVEL_ITSELF)
    result = solve_level(level, own_budget)
    if result.has_chain:
        return Repairs(result, [], complete=True)
    trials = _Trials(level, queries)
    trials.sieve.learn(result)
    pending: Iterable[Edit] = chain(_lifted_limits(level), letter_edits(level))
    for _ in queries.rounds():
        pending = trials.run(pending)
    repairs = sorted(trials.found.values(), key=_rank)
    return Repairs(result, repairs, trials.complete)


def _lifted_limits(level: Level) -> Iterator[Edit]:
    """If a level stays unsolvable without a limit, no higher value of that limit helps."""
    for number, rule in enumerate(level.rules):
        if rule.limit is not None:
            yield limit_edit(level, number, None)


class _Trials:
    def __init__(self, level: Level, queries: Queries) -> None:
        self.level, self.queries = level, queries
        self.sieve = Sieve(level, queries)
        self.found: dict[Edit, Repair] = {}
        self.complete = False

    def run(self, edits: Iterable[Edit]) -> list[Edit]:
        """Try each edit, and return those that are not settled yet."""
        pending: list[Edit] = []
        for edit in edits:
            if self.queries.budget.ended:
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
        result = self.queries.shortest(level)
        self.sieve.learn(result)
        if result.has_chain:
            self.found[edit] = Repair(made, level, result)
        return is_least and result.verdict in (Verdict.SHORTEST, Verdict.UNSOLVABLE)

    def _least_raise(self, lift: RuleEdit) -> tuple[Edit | None, bool]:
        """The least raise that is known to help, if any, and whether that is the last word."""
        assert lift.number is not None and lift.before and lift.before.limit is not None
        number, low = lift.number, lift.before.limit + 1
        # One more use is the likeliest repair, and search is quicker with a limit than without.
        by_one = limit_edit(self.level, number, low)
        if self.queries.any_chain(edited(self.level, [by_one])).has_chain:
            return by_one, True
        free = self.queries.any_chain(edited(self.level, [lift]))
        if not free.has_chain:
            return None, free.has_chain is False
        known = LeastLimit(low, max(low, uses_of(number, free)))
        least = least_limit(self.level, number, known, self.queries)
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


class Sieve:
    def __init__(self, level: Level, queries: Queries) -> None:
        self._level, self._queries = level, queries
        self._ahead, self._behind = (Reach(level, way, queries) for way in (True, False))
        self._proofs: list[Evidence] = []

    def learn(self, result: Result) -> None:
        """Keep the proof of one unsolvable version: most edits leave an invariant standing."""
        proof = result.evidence
        if result.verdict is Verdict.UNSOLVABLE and proof and proof["kind"] not in _PARTICULAR:
            self._proofs = [proof, *(p for p in self._proofs if p != proof)][:_MOST_PROOFS]

    def rules_out(self, edit: Edit) -> bool:
        return self._is_out_of_reach(edit) or self._has_proof(edited(self._level, [edit]))

    def _is_out_of_reach(self, edit: Edit) -> bool:
        """A solution must use an edited rule, as there is none without it. Up to its first use,
        and after its last, the moves are those of the level as it is."""
        ahead, behind = self._ahead, self._behind
        closed_ahead = ahead.complete and self._level.goal not in ahead.strings
        closed_behind = behind.complete and self._level.start not in behind.strings
        if isinstance(edit, PartEdit):
            if edit.part is Part.GOAL:
                return closed_ahead and edit.after not in ahead.strings
            return edit.part is Part.START and closed_behind and edit.after not in behind.strings
        if edit.after is None or edit.after.kind is not Kind.REWRITE:
            return False
        return (closed_ahead and not ahead.shows(edit.after.left)) or (
            closed_behind and not behind.shows(edit.after.right)
        )

    def _has_proof(self, level: Level) -> bool:
        for index, proof in enumerate(self._proofs):
            budget = self._queries.budget.start(at_most=_SECONDS_PER_CHECK)
            try:
                if not budget.ended and check_evidence(level, proof, Meter(budget.guard())) is None:
                    # The next edit is a neighbour of this one, and likely has the same proof.
                    self._proofs.insert(0, self._proofs.pop(index))
                    return True
            except (Rejected, OutOfBudget):
                continue
        return False
