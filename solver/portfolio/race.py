"""Runs techniques on one level, here or in worker processes, and passes their findings around."""

import queue
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from chainproof.puzzles.causes import Cause
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.findings import GaveUp, LowerBound, Unsolvable
from chainproof.solver.core.technique import Outcome, Role, Technique
from .referee import Referee
from .scheduler import Report, run_lane, share_a_core

if TYPE_CHECKING:
    from chainproof.solver.runtime.pool import Mailbox, Worker

_POLL_SECONDS = 0.02
_OPENING_SLICES = 12
_UNFINISHED = Outcome.NOT_RUN, Outcome.STOPPED


def run_here(
    referee: Referee, techniques: Sequence[Technique], slices: int = _OPENING_SLICES
) -> None:
    """Give each a few slices in this process. Only our own code can be trusted to pause."""
    left = 0

    def must_stop() -> bool:
        nonlocal left
        left -= 1
        return left <= 0 or referee.budget.ended is not None

    for technique in referee.enter(techniques):
        if referee.decide() or referee.budget.ended:
            return
        if referee.stats[technique.name].outcome in _UNFINISHED:
            left = slices
            for report in share_a_core([technique], referee.known, must_stop):
                referee.record(report)
                if technique.name in referee.withdrawn:
                    break


def run_in_workers(referee: Referee, techniques: Sequence[Technique], budget: Budget) -> None:
    """Go on until the level is settled, the techniques are done, or `budget` has ended."""
    techniques, was_misled = referee.enter(techniques), True
    while not referee.decide() and not budget.ended and was_misled:
        before = len(referee.withdrawn)
        _Race(referee, techniques, budget).run()
        was_misled = referee.known.settled or len(referee.withdrawn) > before
    if not referee.known.settled and (cause := budget.ended):
        referee.known.add(GaveUp(cause))


@dataclass(slots=True)
class _Lane:
    """The techniques of one worker."""

    techniques: list[Technique]
    running: str | None = None
    heard: float = field(default_factory=time.perf_counter)


class _Race:
    """It ends at a claim that would settle the level, so that the checker gets the cores and the
    memory; and at a false finding, which the workers have believed."""

    def __init__(self, referee: Referee, techniques: list[Technique], budget: Budget) -> None:
        self._referee, self._techniques, self._budget = referee, techniques, budget
        self._lanes: dict[Worker, _Lane] = {}
        self._mailbox: Mailbox = queue.SimpleQueue()

    def run(self) -> None:
        from chainproof.solver.runtime.pool import release

        referee, budget, withdrawn = self._referee, self._budget, len(self._referee.withdrawn)
        poll = budget.start(at_most=_POLL_SECONDS)
        try:
            while not (referee.known.settled or budget.ended or len(referee.withdrawn) > withdrawn):
                self._fill_free_cores()
                if not self._lanes:
                    return
                if poll.ended:
                    poll = budget.start(at_most=_POLL_SECONDS)
                    self._keep_within(budget.memory)
                try:
                    sender, message = self._mailbox.get(timeout=_POLL_SECONDS)
                except queue.Empty:
                    continue
                if sender in self._lanes:
                    self._receive(sender, message)
        finally:
            workers = list(self._lanes)
            for worker in workers:
                self._close(worker)
            release(workers)

    def _fill_free_cores(self) -> None:
        from chainproof.solver.runtime.pool import hire
        from chainproof.solver.runtime.worker import Job

        if not (cores := self._budget.cores - len(self._lanes)):
            return
        known, busy = self._referee.known, [lane.techniques for lane in self._lanes.values()]
        idle = [t for t in self._unfinished(self._techniques) if not any(t in b for b in busy)]
        news = [_bare(Report(by, finding=claim)) for by, claim in known.claims.items()]
        news += [Report(known.chain_by, finding=known.chain)]
        news += [Report(known.upper_bound_by, finding=known.upper_bound)]
        for lane in share_out(idle, cores):
            if any(technique.is_wanted(known) for technique in lane):
                job = Job(partial(run_lane, known.task, lane, news), self._budget.memory)
                self._lanes[hire(job, self._mailbox)] = _Lane(lane)

    def _unfinished(self, techniques: list[Technique]) -> list[Technique]:
        return [t for t in techniques if self._referee.stats[t.name].outcome in _UNFINISHED]

    def _keep_within(self, memory: int) -> None:
        held = {worker: worker.memory() for worker in self._lanes}
        if sum(held.values()) > memory:
            lane = self._close(largest := max(held, key=held.__getitem__))
            largest.kill()
            # Which of several was greedy is not known, so the one that has proved most goes on.
            spared = self._referee.known.claim_by if len(lane.techniques) > 1 else None
            out = [technique for technique in lane.techniques if technique.name != spared]
            self._techniques = [t for t in self._techniques if t not in out]
            self._referee.known.add(GaveUp(Cause("out-of-memory", limit=memory)))

    def _receive(self, sender: "Worker", message: object) -> None:
        from chainproof.solver.runtime.pool import Died, release
        from chainproof.solver.runtime.worker import Done

        lane = self._lanes[sender]
        if isinstance(message, Report):
            lane.running, lane.heard = message.technique, time.perf_counter()
            if self._referee.record(message) and not isinstance(message.finding, GaveUp):
                for worker in self._lanes.keys() - {sender}:
                    worker.tell(_bare(message))
        elif isinstance(message, Done):
            self._close(sender)
            release([sender])
            if message.error:
                raise message.error
        elif isinstance(message, Died):
            self._close(sender)
            # The technique that was running is to blame, and the others begin again without it.
            for name in [lane.running] if lane.running else [t.name for t in lane.techniques]:
                cause = Cause("crashed", technique=name, detail=message.detail)
                self._referee.record(Report(name, finding=GaveUp(cause), outcome=Outcome.CRASHED))

    def _close(self, worker: "Worker") -> _Lane:
        lane = self._lanes.pop(worker)
        if lane.running:
            self._referee.stats[lane.running].seconds += time.perf_counter() - lane.heard
        return lane


def share_out(techniques: Sequence[Technique], cores: int) -> list[list[Technique]]:
    """Split the techniques over at most `cores` lanes of about equal total share.

    Provers are dealt late, as they all leave when a chain is found. A certifier seldom runs.
    """
    lanes: list[list[Technique]] = [[] for _ in range(min(cores, len(techniques)))]
    late = {Role.PROVER: 1, Role.CERTIFIER: 2}
    for technique in sorted(techniques, key=lambda t: (late.get(t.role, 0), -t.share)):
        min(lanes, key=lambda lane: sum(t.share for t in lane)).append(technique)
    return lanes


def _bare(report: Report) -> Report:
    """A claim's evidence may be large, and is of no use to another technique."""
    finding = report.finding
    if isinstance(finding, LowerBound | Unsolvable):
        finding = replace(finding, evidence=None)
    return Report(report.technique, finding=finding)
