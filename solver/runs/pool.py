"""Runs a job for each item of a stream in local processes, and keeps the order."""

import contextlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import Connection
from typing import TypeVar

from chainproof.solver.findings import InternalFault
from chainproof.solver.runs.futures import gather_in_order

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def map_in_processes(
    job: Callable[[Item], Outcome], items: Iterable[Item], processes: int, cancel: threading.Event
) -> Iterator[Outcome]:
    """Like `map_on_cluster`, on this machine. No process outlives the call, or its caller."""
    context = multiprocessing.get_context("spawn")
    their_end, lifeline = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(processes, context, _watch, (their_end,))

    def submit(item: Item) -> Future[Outcome]:
        if hasattr(signal, "pthread_sigmask"):
            # Processes start from this thread and inherit its mask: Ctrl-C is for the parent.
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        return pool.submit(job, item)

    try:
        yield from gather_in_order(submit, items, cancel)
    except BrokenProcessPool as error:
        raise InternalFault("a worker process died, perhaps for lack of memory") from error
    finally:
        lifeline.close()
        pool.shutdown()
        their_end.close()


def _watch(lifeline: Connection) -> None:
    def exit_when_cut() -> None:
        with contextlib.suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_when_cut, daemon=True).start()
