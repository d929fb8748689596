"""Runs jobs side by side, each lane pinned to cores of its own."""

import os
import queue
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import TypeVar

Outcome = TypeVar("Outcome")


def run_in_lanes(
    jobs: Sequence[Callable[[], Outcome]], lanes: int, cores_each: int, cancel: threading.Event
) -> Generator[Outcome, None, None]:
    """The outcomes as they come. If the caller stops early, `cancel` is set."""
    cores: queue.SimpleQueue[list[int]] = queue.SimpleQueue()
    for lane in range(lanes):
        cores.put(sorted(os.sched_getaffinity(0), reverse=True)[lane * cores_each :][:cores_each])
    # On Linux this pins the calling thread alone, and the processes that it starts.
    pool = ThreadPoolExecutor(lanes, initializer=lambda: os.sched_setaffinity(0, cores.get()))
    try:
        for future in as_completed([pool.submit(job) for job in jobs]):
            yield future.result()
    except BaseException:
        cancel.set()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
