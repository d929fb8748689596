"""Several techniques take turns on one core, and their evidence is checked before it counts."""

import math
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import InternalFault
from chainproof.solver.core.budget import Budget, OutOfBudget
from chainproof.solver.core.findings import Finding, GaveUp, LowerBound, Unsolvable, UpperBound
from chainproof.solver.core.technique import Knowledge, Outcome, Role, Task, Technique

if TYPE_CHECKING:
    from chainproof.solver.runtime.worker import Link

_TURN_SECONDS = 0.02  # A technique that pauses sooner goes on, so that there are few reports.
_SECONDS_TO_CHECK_AN_ENGINE = 0.5


@dataclass(frozen=True, slots=True)
class Turn:
    """What a technique did since its last report."""

    technique: str
    seconds: float = 0.0
    counters: dict[str, int] = field(default_factory=dict)
    finding: Finding | None = None
    outcome: Outcome = Outcome.STOPPED  # If nothing more is heard of it.


def take_turns(
    techniques: Sequence[Technique], known: Knowledge, budget: Budget
) -> Iterator[Turn | None]:
    """Give each turn to the technique that is furthest below its share.

    Yields a report as one takes over and after each turn, and None at every pause. The caller
    adds the findings to `known`.
    """
    counters = {technique: Counter[str]() for technique in techniques}
    running = {t: checked_findings(t, known, counters[t], budget) for t in techniques}
    total_share = sum(technique.share for technique in techniques)
    spent, last = dict.fromkeys(techniques, 0.0), None
    while running and not known.settled:
        technique = min(running, key=lambda t: t.delay / total_share + spent[t] / t.share)
        if technique.role is Role.PROVER and known.chain:
            del running[technique]
            continue
        if technique is not last:
            yield Turn((last := technique).name)
        began, finding, outcome = time.perf_counter(), None, Outcome.STOPPED
        if not spent[technique]:
            # Loading a back end does not count against a share: a small one would never recover.
            with suppress(Exception):  # Its first turn reports that.
                technique.load()
            spent[technique] = began - time.perf_counter()
        for finding, outcome in running[technique]:  # noqa: B007 (the last pair is reported)
            if finding or time.perf_counter() - began >= _TURN_SECONDS:
                break
            yield None
        else:
            outcome = Outcome.FINISHED
        seconds = time.perf_counter() - began
        spent[technique] += seconds
        yield Turn(technique.name, seconds, dict(counters[technique]), finding, outcome)
        if outcome is not Outcome.STOPPED or spent[technique] >= technique.most_seconds:
            del running[technique]
        elif not finding:
            yield None


def run_lane(
    task: Task, techniques: list[Technique], news: list[Turn], memory: int, link: "Link"
) -> None:
    """A worker's job. Its parent keeps the time."""
    known = Knowledge(task)
    turns = take_turns(techniques, known, Budget(math.inf, 1, memory))
    while True:
        while not link.inbox.empty():
            news.append(link.inbox.get())
        for turn in news:
            if not isinstance(turn, Turn):
                return
            if turn.finding:
                known.add(turn.finding, turn.technique)
        try:
            own = next(turns)
        except StopIteration:
            return
        if own:
            link.send(own)
        news = [own] if own else []


def checked_findings(
    technique: Technique, known: Knowledge, counters: Counter[str], budget: Budget
) -> Iterator[tuple[Finding | None, Outcome]]:
    """The technique's findings, once checked. If it fails, the others go on without it."""
    name = technique.name
    try:
        finder = technique.load()
        for finding in finder(replace(known.task, counters=counters), known):
            counters["turns"] += 1
            if finding and (rejection := _rejection(finding, technique.role, known, budget)):
                cause = Cause("evidence-rejected", technique=name, detail=rejection)
                yield GaveUp(cause), Outcome.CRASHED
                return
            yield finding, Outcome.STOPPED
        return
    except InternalFault:
        raise
    except OutOfBudget as stop:
        cause, outcome = budget.ended or stop.cause, Outcome.FINISHED
    except MemoryError:
        cause, outcome = Cause("too-large", technique=name), Outcome.FINISHED
    except Exception as error:
        detail = f"{type(error).__name__}: {error}"
        cause, outcome = Cause("crashed", technique=name, detail=detail), Outcome.CRASHED
    yield GaveUp(cause), outcome  # Out here, where the technique's memory has been freed.


def _rejection(finding: Finding, role: Role, known: Knowledge, budget: Budget) -> str | None:
    """Why the checker does not accept a bound or a refutation; None if it may count.

    An engine's word counts without evidence, or with more than can be checked at once: asking for
    a certificate must not cost the verdict. Chains are replayed by `Knowledge`.
    """
    if not isinstance(finding, LowerBound | UpperBound | Unsolvable):
        return None
    if role is Role.ENGINE and not (isinstance(finding, Unsolvable) and finding.evidence):
        return None
    from chainproof.puzzles.checker import length_bound
    from chainproof.puzzles.checker.base import Meter, Rejected
    from chainproof.puzzles.checker.certificate import check_evidence

    level = known.task.level
    if role is Role.ENGINE:
        budget = budget.start(at_most=_SECONDS_TO_CHECK_AN_ENGINE)
    try:
        if isinstance(finding, UpperBound):
            enough = length_bound.check(level, finding.evidence) <= finding.steps
        else:
            proved = check_evidence(level, finding.evidence, Meter(budget.guard()))
            enough = proved is None or (isinstance(finding, LowerBound) and proved >= finding.steps)
    except Rejected as rejection:
        return str(rejection)
    except OutOfBudget:
        if role is Role.ENGINE:
            return None
        raise
    return None if enough else "it shows less than is claimed"
