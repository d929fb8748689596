"""The program of a worker process: it runs techniques and reports what they find.

Back ends hold the interpreter for long, ignore Ctrl-C and abort when memory runs out, so they
run here, where they can be killed. Messages are pickles on standard input and output.
"""

import gc
import os
import pickle
import queue
import sys
import threading
from dataclasses import dataclass
from typing import IO

from chainproof.solver.core.findings import Finding, InternalFault, Knowledge, Task
from chainproof.solver.core.technique import Member
from chainproof.solver.portfolio.scheduler import take_turns

# Address space that libraries map without ever touching it.
_MAPPED_BYTES = 2**29


@dataclass(frozen=True, slots=True)
class Job:
    task: Task
    members: tuple[Member, ...]
    news: tuple["News", ...]
    memory: int


@dataclass(frozen=True, slots=True)
class News:
    by: str
    finding: Finding


@dataclass(frozen=True, slots=True)
class Done:
    """To a worker: drop the job. From a worker: the job is over, and another may follow."""


Message = Job | News | Done | InternalFault


def send(stream: IO[bytes], message: Message) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


def main() -> None:
    # A back end that prints must not garble the messages.
    outbox = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    inbox: queue.SimpleQueue[Message] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(inbox,), daemon=True).start()
    # Searches hold millions of containers without cycles, which the collector would rescan.
    gc.set_threshold(1_000_000, 50, 50)
    while True:
        job = inbox.get()
        if isinstance(job, Job):
            try:
                _run(job, inbox, outbox)
            except InternalFault as fault:
                send(outbox, fault)
            send(outbox, Done())


def _listen(inbox: queue.SimpleQueue[Message]) -> None:
    try:
        while True:
            inbox.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)  # The parent is gone, however it ended.


def _run(job: Job, inbox: queue.SimpleQueue[Message], outbox: IO[bytes]) -> None:
    _cap_address_space(job.memory + _MAPPED_BYTES)
    known = Knowledge(job.task)
    for news in job.news:
        known.add(news.finding, news.by)
    for by, finding in take_turns(job.members, known):
        if finding is not None and known.add(finding, by):
            send(outbox, News(by, finding))
        while not inbox.empty():
            message = inbox.get()
            if not isinstance(message, News):
                return
            known.add(message.finding, message.by)


def _cap_address_space(limit: int) -> None:
    """Stop a burst of allocation that would be over before the parent next looks."""
    if sys.platform == "linux":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_AS)
        ceiling = sys.maxsize if hard == resource.RLIM_INFINITY else hard
        resource.setrlimit(resource.RLIMIT_AS, (min(limit, ceiling), hard))
