"""Many questions to the solver, within one level's budget.

A job asks all its questions in every round. Settled ones are answered from memory, and open ones
get more time in each round, so a hard question cannot starve the easy ones behind it.
"""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NoReturn

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Level
from chainproof.puzzles.notation import format_rule
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.findings import GaveUp
from chainproof.solver.core.knowledge import Knowledge
from chainproof.solver.core.result import Result
from chainproof.solver.portfolio.lineup import TECHNIQUES
from chainproof.solver.portfolio.race import run_here
from chainproof.solver.portfolio.solve import referee_for, solve_level
from .edits import with_limits

SLICES_AT_A_GLANCE = 24
_SLICES_BEFORE_WORKERS = 400  # Sharing a core with the provers would take longer.
_FAILURES_BEFORE_SEARCH_LEADS = 16
_SECONDS_FOR_PATTERNS = 0.2
_LEAST_SECONDS = 1.0  # Less would hardly let a worker load its back ends.
_GROWTH = 3


class NoTruthValue:
    """An outcome that may be undecided, which `if` would take for a yes or a no."""

    __slots__ = ()

    def __bool__(self) -> NoReturn:
        raise TypeError(f"{type(self).__name__} has no truth value: test one of its fields")


class Queries:
    """With `mostly_unsolvable`, what a glance leaves open goes to the provers at once."""

    def __init__(self, budget: Budget, mostly_unsolvable: bool = False) -> None:
        self.budget = budget.start()
        self._seconds = 0.0  # For each question of this round. 0: a glance.
        self._settled: dict[bytes, Result] = {}
        self._open: dict[bytes, Result] = {}
        self._tried: set[bytes] = set()
        self._left_open = 0
        self._invariants_failed = 0  # So many times in a row. Questions come in like ones.
        # Seconds, the last time that each ran.
        self._race_took, self._search_wasted = 0.0, math.inf if mostly_unsolvable else 0.0

    def rounds(self) -> Iterator[int]:
        """Count rounds until one leaves no question open, or time is up. There is always one."""
        number, self._seconds = 0, 0
        while True:
            self._tried.clear()
            self._left_open = 0
            yield number
            if not self._left_open or self.budget.ended:
                return
            fair = self.budget.seconds_left / self._left_open
            number, self._seconds = number + 1, max(fair, _GROWTH * self._seconds, _LEAST_SECONDS)

    def shortest(self, level: Level) -> Result:
        return self._ask(level, None, any_chain=False)

    def any_chain(self, level: Level, max_steps: int | None = None) -> Result:
        """Like `shortest`, but the first chain settles it."""
        return self._ask(level, max_steps, any_chain=True)

    def _ask(self, level: Level, max_steps: int | None, any_chain: bool) -> Result:
        rules = list(map(format_rule, level.rules))
        question = rules, level.ends, level.match, max_steps, any_chain
        key = hashlib.blake2b(ascii(question).encode()).digest()
        evidence = None
        if key not in self._settled and key not in self._tried:
            self._tried.add(key)
            budget = self.budget.start(at_most=self._seconds)
            if self._seconds:
                result = self._solve(level, budget, max_steps, any_chain)
            else:
                is_futile = self._invariants_failed >= _FAILURES_BEFORE_SEARCH_LEADS
                result = glance(level, self.budget.start(), max_steps, search_first=is_futile)
                failed = result.engine != "invariant"
                self._invariants_failed = self._invariants_failed + 1 if failed else 0
            # Only the first to ask gets the evidence, which would fill the memory.
            evidence, result = result.evidence, replace(result, evidence=None, stats=())
            if key in self._open:
                result = max(result, self._open[key], key=_strength)
            enough = result.is_final or (any_chain and result.chain is not None)
            (self._settled if enough else self._open)[key] = result
            # A solve that ended by itself would end the same way with more time.
            self._left_open += not enough and _ran_out_of_time(result)
        result = self._settled[key] if key in self._settled else self._open[key]
        return replace(result, name=level.name, evidence=evidence)

    def _solve(
        self, level: Level, budget: Budget, max_steps: int | None, any_chain: bool
    ) -> Result:
        def on_progress(known: Knowledge) -> None:
            if any_chain and known.chain:
                budget.cancel()

        if not level.has_patterns and self._race_took >= self._search_wasted:
            result = glance(level, budget.start(0.5), max_steps, slices=_SLICES_BEFORE_WORKERS)
            if result.is_final:
                return result
            self._search_wasted = result.seconds
        result = solve_level(level, budget, max_steps=max_steps, on_progress=on_progress)
        self._race_took = result.seconds
        return result


def glance(
    level: Level,
    budget: Budget,
    max_steps: int | None = None,
    *,
    slices: int = SLICES_AT_A_GLANCE,
    search_first: bool = False,
) -> Result:
    """What the simplest invariants and a short search prove, in this process."""
    if level.has_patterns:  # Other techniques take those.
        return solve_level(level, budget.start(at_most=_SECONDS_FOR_PATTERNS), max_steps=max_steps)
    referee = referee_for(level, budget, max_steps)
    for name in ("search", "invariant") if search_first else ("invariant", "search"):
        run_here(referee, [TECHNIQUES[name]], slices)
    referee.known.add(GaveUp(budget.ended or Cause("out-of-time")))
    return referee.result("search")


def _ran_out_of_time(result: Result) -> bool:
    causes = result.cause, *result.cause.values.get("also", ())
    return any(cause.code in ("out-of-time", "interrupted") for cause in causes)


def _strength(result: Result) -> tuple[bool, bool, int, int]:
    """A later round may be cut short, and then an earlier one has proved more."""
    return result.is_final, result.chain is not None, -(result.steps or 0), result.lower_bound or 0


@dataclass(frozen=True, slots=True)
class LeastLimit:
    """The least limit is proved to lie between these two, inclusive."""

    at_least: int
    at_most: int

    @property
    def value(self) -> int | None:
        return self.at_most if self.at_least == self.at_most else None


def uses_of(number: int, result: Result) -> int:
    return sum(move.rule == number for move in result.moves or ())


def least_limit(level: Level, number: int, known: LeastLimit, queries: Queries) -> LeastLimit:
    """Narrow down what is `known` about rule `number`, with the other limits as they are."""
    low, high = known.at_least, known.at_most
    ends = iter((high - 1, low))  # The answer is most often at one end; after those, bisect.
    while low < high:
        end = next(ends, None)
        guess = (low + high) // 2 if end is None else min(max(end, low), high - 1)
        result = queries.any_chain(with_limits(level, {number: guess}))
        if result.has_chain:
            high = uses_of(number, result)
        elif result.has_chain is False:
            low = guess + 1
        elif end is None:
            break
    return LeastLimit(low, high)
