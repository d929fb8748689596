"""Runs jobs side by side, each lane pinned to a core of its own."""

import os
import queue
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import TypeVar

Outcome = TypeVar("Outcome")


def run_in_lanes(
    jobs: Sequence[Callable[[], Outcome]], lanes: int, cancel: threading.Event
) -> Generator[Outcome, None, None]:
    """The outcomes as they come. If the caller stops early, `cancel` is set."""
    cores: queue.SimpleQueue[int] = queue.SimpleQueue()
    for core in sorted(os.sched_getaffinity(0), reverse=True):
        cores.put(core)
    # On Linux this pins the calling thread alone, and the processes that it starts.
    pool = ThreadPoolExecutor(lanes, initializer=lambda: os.sched_setaffinity(0, {cores.get()}))
    try:
        for future in as_completed([pool.submit(job) for job in jobs]):
            yield future.result()
    except BaseException:
        cancel.set()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
