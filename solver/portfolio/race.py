"""Runs techniques in worker processes, passes their findings around, and keeps the budget."""

import queue
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from chainproof.solver.core.findings import GaveUp, InternalFault, Knowledge, LowerBound, Unsolvable
from chainproof.solver.core.technique import Member
from chainproof.solver.runtime.worker import Done, Job, News

_POLL_SECONDS = 0.02
_TURNS_IN_PROCESS = 12


@dataclass(frozen=True, slots=True)
class Watch:
    """When a run must stop, and who hears of its progress."""

    deadline: float  # On the `time.monotonic` clock.
    cancel: threading.Event | None = None
    on_progress: Callable[[Knowledge], None] | None = None

    def cause_to_stop(self) -> str | None:
        if self.cancel and self.cancel.is_set():
            return "interrupted"
        return "time ran out" if time.monotonic() >= self.deadline else None

    def report(self, known: Knowledge) -> None:
        if self.on_progress:
            self.on_progress(known)


def run_briefly(member: Member, known: Knowledge, watch: Watch) -> None:
    """Give a member a few turns in this process: most levels take less than starting a worker."""
    turns = _TURNS_IN_PROCESS
    for finding in () if known.settled else member.load()(known.task, known):
        if finding is None:
            turns -= 1
        elif known.add(finding, member.name):
            watch.report(known)
        if known.settled or not turns or watch.cause_to_stop():
            return


def run_portfolio(
    members: Sequence[Member], known: Knowledge, watch: Watch, cores: int, memory: int
) -> None:
    """Add to `known` until it is settled, the members are done, or the budget ends."""
    from chainproof.solver.runtime.process import Died, Reports, Worker, hire, release

    reports: Reports = queue.SimpleQueue()
    busy: list[Worker] = []
    lanes = share_out(members, cores)
    try:
        for lane in lanes:
            busy.append(hire())
            busy[-1].begin(Job(known.task, lane, _news_so_far(known), memory), reports)
        while busy and not known.settled:
            if cause := watch.cause_to_stop():
                known.add(GaveUp(cause), "")
                return
            if sum(worker.memory() for worker in busy) > memory:
                largest = max(busy, key=Worker.memory)
                busy.remove(largest)
                largest.kill()
                known.add(GaveUp(f"memory ran out ({memory / 2**20:,.0f} MiB)"), "")
            try:
                sender, message = reports.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if isinstance(message, InternalFault):
                raise message
            if isinstance(message, News) and known.add(message.finding, message.by):
                watch.report(known)
                for worker in busy:
                    if worker is not sender:
                        worker.tell(_without_evidence(message))
            elif isinstance(message, Done) and sender in busy:
                busy.remove(sender)
                release([sender])
            elif isinstance(message, Died) and sender in busy:
                busy.remove(sender)
                sender.kill()
                known.add(GaveUp(message.cause), "")
    finally:
        release(busy)


def share_out(members: Sequence[Member], cores: int) -> list[tuple[Member, ...]]:
    """Split the members over at most `cores` lanes of about equal total share.

    Provers are dealt separately, as they all leave when a chain is found.
    """
    lanes: list[list[Member]] = [[] for _ in range(min(cores, len(members)))]
    for member in sorted(members, key=lambda m: (m.only_without_chain, -m.share)):
        min(lanes, key=lambda lane: sum(m.share for m in lane)).append(member)
    return [tuple(sorted(lane, key=members.index)) for lane in lanes]


def _news_so_far(known: Knowledge) -> tuple[News, ...]:
    bound = News(known.bound_by, LowerBound(known.lower_bound))
    return (bound, News(known.chain_by, known.chain)) if known.chain else (bound,)


def _without_evidence(news: News) -> News:
    if isinstance(news.finding, LowerBound | Unsolvable):
        return News(news.by, replace(news.finding, evidence=None))
    return news
