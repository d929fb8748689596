"""Several techniques share one core, a slice at a time."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from chainproof.puzzles.causes import Cause
from chainproof.solver.core.findings import Finding, GaveUp
from chainproof.solver.core.knowledge import FalseFinding, Knowledge, Task
from chainproof.solver.core.technique import Outcome, Technique

if TYPE_CHECKING:
    from chainproof.solver.runtime.worker import Link

_LEAST_SECONDS = 0.02  # A technique that pauses sooner goes on, so that there are few reports.
_FAVOURITES_FACTOR = 8  # On the share.
_SECONDS_TO_SHOW_A_BOUND = 0.3


@dataclass(frozen=True, slots=True)
class Report:
    """What a technique did since its last one."""

    technique: str
    seconds: float = 0.0
    counters: dict[str, int] = field(default_factory=dict)
    finding: Finding | None = None
    outcome: Outcome = Outcome.STOPPED  # If nothing more is heard of it.


def share_a_core(
    techniques: Sequence[Technique], known: Knowledge, must_stop: Callable[[], bool]
) -> Iterator[Report]:
    """Give each slice to the technique that is furthest below its share, while any is wanted.

    Yields a report as one takes over and after its slices. The caller adds the findings to
    `known`. `must_stop` is asked after each slice.
    """
    counters = {technique: Counter[str]() for technique in techniques}
    running = {t: _findings(t, known, counters[t]) for t in techniques}
    total_share = sum(t.share for t in techniques if t.is_wanted(known))
    spent, last, is_over = dict.fromkeys(techniques, 0.0), None, False
    due = {technique: technique.delay / (total_share or 1) for technique in techniques}
    while not (is_over or known.settled) and (wanted := [t for t in running if t.is_wanted(known)]):
        technique = min(wanted, key=due.__getitem__)
        if technique is not last:
            yield Report((last := technique).name)
        began, finding, outcome, loading = time.perf_counter(), None, Outcome.STOPPED, 0.0
        if not spent[technique]:
            # Loading a back end does not count against a share: a small one would never recover.
            with suppress(Exception):  # Its first slice reports that.
                technique.load()
            loading = time.perf_counter() - began
        for finding, outcome in running[technique]:  # noqa: B007 (the last pair is reported)
            is_over = not finding and must_stop()
            if finding or is_over or time.perf_counter() - began >= _LEAST_SECONDS:
                break
        else:
            outcome = Outcome.FINISHED
        seconds = time.perf_counter() - began
        spent[technique] += seconds - loading
        factor = _FAVOURITES_FACTOR if technique in _favourites(wanted, spent, known) else 1
        due[technique] += (seconds - loading) / (technique.share * factor)
        if outcome is Outcome.STOPPED and spent[technique] >= technique.most_seconds:
            outcome = Outcome.FINISHED
        yield Report(technique.name, seconds, dict(counters[technique]), finding, outcome)
        if outcome is not Outcome.STOPPED:
            del running[technique]


def _favourites(
    techniques: Sequence[Technique], spent: dict[Technique, float], known: Knowledge
) -> list[Technique]:
    """The one whose bound would first meet the chain, if each further move doubled its time, and
    those that have had too little time to show any."""
    if not known.chain:
        return []
    promise = {
        technique: claim.steps - math.log2(_LEAST_SECONDS + spent[technique])
        for technique in techniques
        if (claim := known.claims.get(technique.name)) and claim.evidence
    }
    untried = [t for t in techniques if t not in promise and spent[t] < _SECONDS_TO_SHOW_A_BOUND]
    return untried + sorted(promise, key=promise.__getitem__)[-1:]


def run_lane(task: Task, techniques: list[Technique], news: list[Report], link: "Link") -> None:
    """A worker's job. Its parent keeps the time, and meets any false finding too."""
    known = Knowledge(task)

    def take_in(report: Report) -> None:
        if report.finding:
            known.add(report.finding, report.technique)

    def must_stop() -> bool:
        while not link.inbox.empty():
            if not isinstance(message := link.inbox.get(), Report):
                return True
            take_in(message)
        return known.settled

    with suppress(FalseFinding):
        for report in news:
            take_in(report)
        for report in share_a_core(techniques, known, must_stop):
            link.send(report)
            take_in(report)


def _findings(
    technique: Technique, known: Knowledge, counters: Counter[str]
) -> Iterator[tuple[Finding | None, Outcome]]:
    """If the technique fails, the others go on without it."""
    name = technique.name
    try:
        for finding in technique.load()(replace(known.task, counters=counters), known):
            counters["slices"] += finding is None
            yield finding, Outcome.STOPPED
        return
    except MemoryError:
        cause, outcome = Cause("too-large", technique=name), Outcome.FINISHED
    except Exception as error:
        detail = f"{type(error).__name__}: {error}"
        cause, outcome = Cause("crashed", technique=name, detail=detail), Outcome.CRASHED
    yield GaveUp(cause), outcome  # Out here, where the technique's memory has been freed.
