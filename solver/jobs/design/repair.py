"""The smallest edits that make an unsolvable level solvable: a letter or a limit, or two such."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from chainproof.puzzles.formats.objects import level_to_object
from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget, OutOfBudget
from chainproof.solver.core.result import RESULT_VERSION, Result, Verdict
from chainproof.solver.portfolio.solve import solve_level
from .edits import Edit, RuleEdit, edited, limit_edit, with_limits
from .queries import LeastLimit, NoTruthValue, Queries, least_limit, uses_of
from .sieve import Refutations
from .trials import Trial, pairs, singles

_SHARE_OF_THE_LEVEL_ITSELF = 1 / 3


@dataclass(frozen=True, slots=True)
class Repair:
    edits: tuple[Edit, ...]
    level: Level
    result: Result

    @property
    def edit(self) -> Edit:
        """The only one, unless pairs were asked for."""
        return self.edits[0]

    def __str__(self) -> str:
        return ", and ".join(map(str, self.edits))

    def to_json(self) -> dict[str, Any]:
        return {
            "edit": str(self),
            "edits": list(map(str, self.edits)),
            "level": level_to_object(self.level),
            "verdict": self.result.verdict.value,
            "steps": self.result.steps,
            "chain": self.result.to_json()["chain"],
        }


@dataclass(frozen=True, slots=True)
class Repairs(NoTruthValue):
    """What `repair` found."""

    result: Result  # Of the level as it is. If it has a chain, no repairs are sought.
    repairs: tuple[Repair, ...]
    complete: bool  # Whether every edit was settled: useless, or listed with a shortest chain.
    edits: int = 1  # The most that were combined.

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


def find_repairs(level: Level, budget: Budget, *, edits: int = 1) -> Repairs:
    """With `edits=2`, also pairs of edits of which neither is a repair alone."""
    level.require_strings("repair")
    budget = budget.start()
    result = solve_level(level, budget.start(_SHARE_OF_THE_LEVEL_ITSELF))
    if result.has_chain:
        return Repairs(result, (), True, edits)
    search = _RepairSearch(level, budget)
    search.refutations.learn(result)
    complete = search.run(singles(level, budget), Queries(budget.start(1 / edits)))
    if edits > 1:
        complete &= search.run(pairs(level, set(search.found), budget), Queries(budget))
    return Repairs(result, tuple(sorted(search.found.values(), key=_rank)), complete, edits)


class _RepairSearch:
    def __init__(self, level: Level, budget: Budget) -> None:
        self.level, self.refutations = level, Refutations(budget)
        self.found: dict[Trial, Repair] = {}

    def run(self, trials: Iterable[Trial], queries: Queries) -> bool:
        """Whether all were settled."""
        with suppress(OutOfBudget):
            for _ in queries.rounds():
                trials = [trial for trial in trials if not self._settle(trial, queries)]
            return not trials
        return False

    def _settle(self, trial: Trial, queries: Queries) -> bool:
        if cause := queries.budget.ended:
            raise OutOfBudget(cause)
        if self.refutations.refute(trial.loosest(self.level)):
            return True
        level = edited(self.level, trial.letters)
        limits, is_least = self._least_raises(level, trial.raised, queries)
        if limits is None:
            return is_least
        result = queries.shortest(repaired := with_limits(level, limits))
        self.refutations.learn(result)
        if result.has_chain:
            raises = (limit_edit(level, number, limit) for number, limit in limits.items())
            self.found[trial] = Repair((*trial.letters, *raises), repaired, result)
        return is_least and result.verdict in (Verdict.SHORTEST, Verdict.UNSOLVABLE)

    def _least_raises(
        self, level: Level, numbers: Sequence[int], queries: Queries
    ) -> tuple[dict[int, int] | None, bool]:
        """The least limits that are known to help, if any, and whether that is the last word."""
        lows = {number: (level.rules[number].limit or 0) + 1 for number in numbers}
        # One more use is the likeliest repair, and search is quicker with a limit than without.
        if not lows or queries.any_chain(with_limits(level, lows)).has_chain:
            return lows, True
        free = queries.any_chain(with_limits(level, dict.fromkeys(numbers)))
        self.refutations.learn(free)
        if not free.has_chain:
            return None, free.has_chain is False
        limits, is_least = {n: max(low, uses_of(n, free)) for n, low in lows.items()}, True
        for number, low in lows.items():
            known = LeastLimit(low, limits[number])
            least = least_limit(with_limits(level, limits), number, known, queries)
            limits[number] = max(low, least.at_most)
            is_least &= least.at_most <= least.at_least
        return limits, is_least


def _rank(repair: Repair) -> tuple[int, int, int, int]:
    """Single edits first; then those nearest to the intended length; then raised limits; then the
    longest chains, since an edit that makes the level trivial is seldom what its designer meant."""
    level, steps = repair.level, repair.result.steps or 0
    intended = level.par if level.par is not None else level.answer and len(level.answer) - 1
    distance = abs(steps - intended) if isinstance(intended, int) else 0
    raises = sum(isinstance(edit, RuleEdit) and edit.changes_limit for edit in repair.edits)
    return len(repair.edits), distance, -raises, -steps
