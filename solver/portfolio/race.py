"""One level's race: runs techniques here and in workers, shares their findings, keeps the books."""

import logging
import math
import queue
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from chainproof.puzzles.causes import Cause
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.findings import Chain, Finding, GaveUp, LowerBound, UpperBound
from chainproof.solver.core.result import Result, conclude
from chainproof.solver.core.technique import Knowledge, Outcome, Role, Stats, Task, Technique
from .scheduler import Turn, checked_findings, run_lane

if TYPE_CHECKING:
    from chainproof.solver.runtime.pool import Mailbox, Worker

_POLL_SECONDS = 0.02
_TURNS_IN_PROCESS = 12

Progress = Callable[[Knowledge], None]
log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Lane:
    """The techniques of one worker."""

    techniques: list[Technique]
    running: str | None = None
    heard: float = field(default_factory=time.perf_counter)


class Race:
    """`budget` must have been started."""

    def __init__(self, task: Task, budget: Budget, on_progress: Progress | None = None) -> None:
        self.known, self._budget, self._on_progress = Knowledge(task), budget, on_progress
        self._stats: dict[str, Stats] = {}
        self._lanes: dict[Worker, _Lane] = {}

    def result(self, engine: str) -> Result:
        return conclude(self.known, engine, self._budget.seconds_spent, [*self._stats.values()])

    def run_here(self, techniques: Sequence[Technique], turns: int = _TURNS_IN_PROCESS) -> None:
        """Give each a few turns in this process. Only our own code can be trusted to pause."""
        for technique in self._entered(techniques):
            if self.known.settled or self._budget.ended:
                return
            stats, counters, left = self._stats[technique.name], Counter[str](), turns
            stats.outcome, began = Outcome.STOPPED, time.perf_counter()
            for finding, outcome in checked_findings(technique, self.known, counters, self._budget):
                if finding:
                    before, began = began, time.perf_counter()
                    self._record(Turn(technique.name, began - before, {}, finding, outcome))
                left -= finding is None
                if self.known.settled or not left or (finding is None and self._budget.ended):
                    break
            else:
                if stats.outcome is not Outcome.CRASHED:
                    stats.outcome = Outcome.FINISHED
            stats.seconds += time.perf_counter() - began
            stats.counters |= counters

    def run_in_workers(self, techniques: Sequence[Technique], at_most: float = math.inf) -> None:
        """Go on until the task is settled, the techniques are done, or the seconds are spent."""
        if (techniques := self._entered(techniques)) and not self._budget.ended:
            self._supervise(techniques, self._budget.start(at_most=at_most))
        if not self.known.settled and (cause := self._budget.ended):
            self.known.add(GaveUp(cause))

    def _entered(self, techniques: Sequence[Technique]) -> list[Technique]:
        """Those that have work to do. The others are only listed."""
        self._stats |= {t.name: Stats(t.name) for t in techniques if t.name not in self._stats}
        level = self.known.task.level
        for name in (t.name for t in techniques if not t.takes(level)):
            self._stats[name].cause = Cause("takes-no-patterns", what=name)
        if self.known.settled:
            return []
        techniques = [t for t in techniques if t.takes(level)]
        return [t for t in techniques if self._stats[t.name].outcome is not Outcome.CRASHED]

    def _supervise(self, techniques: list[Technique], budget: Budget) -> None:
        from chainproof.solver.runtime.pool import release

        mailbox: Mailbox = queue.SimpleQueue()
        poll = budget.start(at_most=_POLL_SECONDS)
        try:
            for lane in share_out(techniques, budget.cores):
                self._hire(lane, mailbox)
            while self._lanes and not self.known.settled and not budget.ended:
                if poll.ended:
                    poll = budget.start(at_most=_POLL_SECONDS)
                    self._keep_within(budget.memory)
                try:
                    sender, message = mailbox.get(timeout=_POLL_SECONDS)
                except queue.Empty:
                    continue
                if sender in self._lanes:
                    self._receive(sender, message, mailbox)
        finally:
            workers = list(self._lanes)
            for worker in workers:
                self._close(worker)
            release(workers)

    def _keep_within(self, memory: int) -> None:
        held = {worker: worker.memory() for worker in self._lanes}
        if sum(held.values()) > memory:
            self._close(largest := max(held, key=held.__getitem__))
            largest.kill()
            self.known.add(GaveUp(Cause("out-of-memory", limit=memory)))

    def _hire(self, techniques: list[Technique], mailbox: "Mailbox") -> None:
        from chainproof.solver.runtime.pool import hire
        from chainproof.solver.runtime.worker import Job

        known, memory = self.known, self._budget.memory
        news = [_for_others(Turn(known.bound_by, finding=known.bound))]
        news += [Turn(known.chain_by, finding=known.chain)] if known.chain else []
        job = Job(partial(run_lane, known.task, techniques, news, memory), memory)
        self._lanes[hire(job, mailbox)] = _Lane(techniques)

    def _receive(self, sender: "Worker", message: object, mailbox: "Mailbox") -> None:
        from chainproof.solver.runtime.pool import Died, release
        from chainproof.solver.runtime.worker import Done

        lane = self._lanes[sender]
        if isinstance(message, Turn):
            lane.running, lane.heard = message.technique, time.perf_counter()
            if self._record(message) and isinstance(message.finding, Chain | LowerBound):
                for worker in self._lanes.keys() - {sender}:
                    worker.tell(_for_others(message))
        elif isinstance(message, Done):
            self._close(sender)
            release([sender])
            if message.error:
                raise message.error
        elif isinstance(message, Died):
            self._close(sender)
            # The technique whose turn it was is to blame, and the others begin again without it.
            for name in [lane.running] if lane.running else [t.name for t in lane.techniques]:
                cause = Cause("crashed", technique=name, detail=message.detail)
                self._record(Turn(name, finding=GaveUp(cause), outcome=Outcome.CRASHED))
            unfinished = Outcome.NOT_RUN, Outcome.STOPPED
            if rest := [t for t in lane.techniques if self._stats[t.name].outcome in unfinished]:
                self._hire(rest, mailbox)

    def _close(self, worker: "Worker") -> None:
        lane = self._lanes.pop(worker)
        if lane.running:
            self._stats[lane.running].seconds += time.perf_counter() - lane.heard

    def _record(self, turn: Turn) -> bool:
        """Enter a report in the books, and say whether its finding is news."""
        stats, finding, name = self._stats[turn.technique], turn.finding, self.known.task.level.name
        stats.outcome = turn.outcome
        stats.seconds += turn.seconds
        stats.counters |= turn.counters
        if isinstance(finding, LowerBound) and finding.steps > (stats.lower_bound or 0):
            stats.lower_bound, stats.bounds[finding.steps] = finding.steps, stats.seconds
        if isinstance(finding, GaveUp):
            stats.cause = finding.cause
        if not finding or not self.known.add(finding, turn.technique):
            return False
        if turn.outcome is Outcome.CRASHED:
            log.warning("%s: %s", name, stats.cause)
        elif log.isEnabledFor(logging.INFO):
            log.info("%s: %s: %s", name, turn.technique, _describe(finding))
        if self._on_progress:
            self._on_progress(self.known)
        return True


def share_out(techniques: Sequence[Technique], cores: int) -> list[list[Technique]]:
    """Split the techniques over at most `cores` lanes of about equal total share.

    Provers are dealt last, as they all leave when a chain is found.
    """
    lanes: list[list[Technique]] = [[] for _ in range(min(cores, len(techniques)))]
    for technique in sorted(techniques, key=lambda t: (t.role is Role.PROVER, -t.share)):
        min(lanes, key=lambda lane: sum(t.share for t in lane)).append(technique)
    return lanes


def _for_others(turn: Turn) -> Turn:
    """Evidence may be large, and is of no use to another technique."""
    bare = LowerBound(turn.finding.steps) if isinstance(turn.finding, LowerBound) else turn.finding
    return Turn(turn.technique, finding=bare)


def _describe(finding: Finding) -> str:
    if isinstance(finding, Chain):
        return f"found a chain of length {len(finding.moves)}"
    if isinstance(finding, LowerBound):
        return Cause("no-shorter-chain", steps=finding.steps)
    if isinstance(finding, UpperBound):
        return f"no shortest chain is longer than {finding.steps}"
    return finding.cause
