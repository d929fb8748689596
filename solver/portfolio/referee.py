"""Keeps one level's books, and has the checker look at whatever the result is to rest on.

Most claims are soon overtaken, so they wait unchecked until one would settle the level. A finding
that proves false takes its technique out, together with all that it has claimed.
"""

import logging
import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.checker.base import Meter, Rejected, require
from chainproof.puzzles.checker.certificate import check_evidence
from chainproof.puzzles.moves import replay, solves
from chainproof.solver.core.budget import Budget, OutOfBudget
from chainproof.solver.core.findings import (
    Chain,
    Claim,
    Finding,
    GaveUp,
    LowerBound,
    Unsolvable,
    UpperBound,
)
from chainproof.solver.core.knowledge import NO_CLAIM, FalseFinding, Knowledge, Task
from chainproof.solver.core.result import Result, Verdict, conclude
from chainproof.solver.core.technique import Outcome, Role, Stats, Technique
from .scheduler import Report

_TOO_LITTLE = "it shows less than is claimed"
_SECONDS_AFTER_A_STOP = 0.05  # For a bound to show, after Ctrl-C.

Progress = Callable[[Knowledge], None]
log = logging.getLogger(__name__)


class Referee:
    """`budget` must have been started."""

    def __init__(self, task: Task, budget: Budget, on_progress: Progress | None = None) -> None:
        self.known, self.budget, self._on_progress = Knowledge(task), budget, on_progress
        self.stats: dict[str, Stats] = {}
        self.withdrawn: set[str] = set()
        self._engines: set[str] = set()
        self._features = task.level.features()
        self._checked: tuple[str, Claim] = "", NO_CLAIM
        self._word: tuple[str, Claim] | None = None  # It stands unless it proves false.
        self._bounds: dict[int, tuple[str, Claim]] = {}  # The best for each fourfold of effort.

    def enter(self, techniques: Sequence[Technique]) -> list[Technique]:
        """Those that take the level. The others are only listed."""
        for technique in (t for t in techniques if t.name not in self.stats):
            self.stats[technique.name] = Stats(technique.name, cause=self.misfit(technique))
            if technique.role is Role.ENGINE:
                self._engines.add(technique.name)
        return [technique for technique in techniques if self._features <= technique.takes]

    def misfit(self, technique: Technique) -> Cause | None:
        """Why it does not take the level."""
        if not (untaken := self._features - technique.takes):
            return None
        if self.known.task.level.has_patterns and "patterns" in untaken:
            return Cause("takes-no-patterns", what=technique.name)
        return Cause("not-taken", technique=technique.name, features=sorted(map(str, untaken)))

    def record(self, report: Report) -> bool:
        """Enter a report in the books, and say whether its finding is news."""
        by, finding, stats = report.technique, report.finding, self.stats[report.technique]
        if by in self.withdrawn:
            return False
        stats.outcome = report.outcome
        stats.seconds += report.seconds
        stats.counters |= report.counters
        if isinstance(finding, LowerBound) and finding.steps > (stats.lower_bound or 0):
            stats.lower_bound, stats.bounds[finding.steps] = finding.steps, stats.seconds
        if isinstance(finding, GaveUp):
            stats.cause = finding.cause
        if not finding or not self.admit(finding, by):
            return False
        name = self.known.task.level.name
        if report.outcome is Outcome.CRASHED:
            log.warning("%s: %s", name, stats.cause)
        elif log.isEnabledFor(logging.INFO):
            log.info("%s: %s: %s", name, by, _describe(finding))
        if isinstance(finding, LowerBound) and finding.evidence:
            effort = math.ceil(math.log(1 + 1000 * stats.seconds, 4))
            if finding.steps > self._bounds.get(effort, ("", NO_CLAIM))[1].steps:
                self._bounds[effort] = by, finding
        if self._on_progress:
            self._on_progress(self.known)
        return True

    def decide(self) -> bool:
        """Whether the level is settled, once the claim that would settle it has been checked."""
        known = self.known
        while known.settled:
            by, claim = known.claim_by, known.claim
            is_trusted = by in self._engines and not known.task.needs_evidence
            if is_trusted or known.is_settled_by(self._checked[1]):
                return True
            try:
                self._check(by, claim, self.budget)
            except OutOfBudget as stop:
                # Evidence that cannot be checked is no better than none.
                self.stats[by].cause = stop.cause
                known.add(GaveUp(self.budget.ended or stop.cause))
                known.claims[by] = replace(claim, evidence=None)
                if by not in self._engines:
                    del known.claims[by]
                    self.stats[by].outcome = Outcome.FINISHED
                known.compare_claims()
        return False

    def check_a_bound(self) -> None:
        """For a level that stays open: the best bound, or if that is slow, the cheapest upwards."""
        budget = self.budget
        if budget.seconds_left < _SECONDS_AFTER_A_STOP or budget.cancelled:
            budget = budget.grace(_SECONDS_AFTER_A_STOP)
        best = [(self.known.claim_by, self.known.claim)]
        upwards = [bound for _, bound in sorted(self._bounds.items())]
        for claims, part in (best, budget.start(1 / 2)), (upwards, budget):
            with suppress(OutOfBudget):
                for by, claim in claims:
                    is_news = claim.steps > self._checked[1].steps and by not in self.withdrawn
                    if is_news and not self.known.is_settled_by(claim):
                        self._check(by, claim, part)

    def insist_on_evidence(self) -> None:
        """Open the question again that an engine's word has settled, until there is evidence."""
        known = self.known
        most = None if self.result("").verdict is Verdict.UNSOLVABLE else known.task.max_steps
        self._word = known.claim_by, known.claim
        known.task = replace(known.task, max_steps=most, needs_evidence=True)
        known.compare_claims()

    def result(self, engine: str) -> Result:
        """`engine` is named if no technique helped."""
        self.decide()
        known, checked = self.known, self._checked
        by, claim = checked if known.task.needs_evidence else (known.claim_by, known.claim)
        if self._word and self._word[0] not in self.withdrawn:
            by, claim = self._word
        seconds, stats = self.budget.seconds_spent, [*self.stats.values()]
        return conclude(known, claim, by or engine, checked[1], seconds, stats)

    def admit(self, finding: Finding, by: str) -> bool:
        """Whether it is news. What steers the others' work must be right from the start."""
        level = self.known.task.level
        try:
            match finding:
                case LowerBound(evidence=None) | Unsolvable(evidence=None):
                    require(by in self._engines, "there is none")
                case UpperBound(steps, _, evidence):
                    from chainproof.puzzles.checker import length_bound

                    require(length_bound.check(level, evidence) <= steps, _TOO_LITTLE)
                case Chain(moves, start) if level.has_patterns and solves(level, moves, start):
                    from chainproof.puzzles.checker.ends import check_ends

                    check_ends(level, replay(level, moves, start), Meter(self.budget.guard()))
            return self.known.add(finding, by)
        except OutOfBudget:
            return False
        except Rejected as rejection:
            self._withdraw(by, Cause("evidence-rejected", technique=by, detail=str(rejection)))
            return False
        except FalseFinding as fault:
            liar = fault.technique
            may_stand = isinstance(finding, Chain) and liar in self.known.claims
            self._withdraw(liar, Cause("false-finding", technique=liar, detail=fault.detail))
            return may_stand and self.admit(finding, by)

    def _check(self, by: str, claim: Claim, budget: Budget) -> None:
        """Raises OutOfBudget."""
        began = time.perf_counter()
        try:
            proved = check_evidence(self.known.task.level, claim.evidence, Meter(budget.guard()))
            require(proved is None or proved >= claim.steps, _TOO_LITTLE)
            self._checked = by, claim
        except Rejected as rejection:
            self._withdraw(by, Cause("evidence-rejected", technique=by, detail=str(rejection)))
        except (MemoryError, RecursionError) as error:
            raise OutOfBudget(Cause("check-out-of-memory", limit=budget.memory)) from error
        finally:
            self.stats.setdefault(by, Stats(by)).seconds += time.perf_counter() - began

    def _withdraw(self, by: str, cause: Cause) -> None:
        log.warning("%s: %s", self.known.task.level.name, cause)
        self.withdrawn.add(by)
        self.known.claims.pop(by, None)
        self.known.compare_claims()
        self.known.add(GaveUp(cause))
        for stats in self.stats.values():
            if stats.outcome is Outcome.FINISHED:  # Perhaps only because it was misled.
                stats.outcome = Outcome.STOPPED
        own = self.stats.get(by, Stats(by))
        self.stats[by] = Stats(by, Outcome.CRASHED, own.seconds, counters=own.counters, cause=cause)


def _describe(finding: Finding) -> str:
    if isinstance(finding, Chain):
        return f"found a chain of length {len(finding.moves)}"
    if isinstance(finding, LowerBound):
        return str(Cause("no-shorter-chain", steps=finding.steps))
    if isinstance(finding, UpperBound):
        return f"no shortest chain is longer than {finding.steps}"
    return str(finding.cause)
