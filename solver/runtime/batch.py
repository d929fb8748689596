"""Runs a job for each item of a stream, several at a time, and keeps the order."""

import queue
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# How far the input may run ahead of a slow item. It bounds the memory of a long stream.
_WINDOW = 256


def map_in_order(
    job: Callable[[Item], Outcome], items: Iterable[Item], threads: int, cancel: threading.Event
) -> Iterator[Outcome]:
    """Each item's outcome, as soon as it and those before it are ready.

    Once `cancel` is set, jobs that have begun still give their outcomes, and no others begin.
    """
    pending: queue.Queue[Future[list[Outcome]] | BaseException | None] = queue.Queue(_WINDOW)
    pool = ThreadPoolExecutor(threads)

    def run(item: Item) -> list[Outcome]:
        return [] if cancel.is_set() else [job(item)]

    def feed() -> None:
        # In its own thread, so that waiting for standard input holds back no outcome.
        try:
            for item in items:
                if cancel.is_set():
                    break
                pending.put(pool.submit(run, item))
            pending.put(None)
        except BaseException as error:
            pending.put(error)

    threading.Thread(target=feed, daemon=True).start()
    try:
        while True:
            try:
                entry = pending.get(timeout=0.1)
            except queue.Empty:
                if cancel.is_set():
                    return
                continue
            if entry is None:
                return
            if isinstance(entry, BaseException):
                raise entry
            yield from entry.result()
    except BaseException:
        cancel.set()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
