"""Runs a job for each item of a stream, several at a time, and keeps the order."""

import contextlib
import logging
import math
import queue
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from itertools import chain, islice, takewhile
from typing import Any, TypeVar, cast

from chainproof.puzzles.errors import InternalFault, LevelError
from chainproof.solver.core.budget import Budget

Item = TypeVar("Item")
Output = TypeVar("Output")

# How far the input may run ahead of a slow item. It bounds the memory of a long stream.
_WINDOW = 256
_POLL_SECONDS = 0.1  # On Windows, Ctrl-C cannot end a wait that has no timeout.

log = logging.getLogger("chainproof")


def run_batch(
    job: Callable[[Item, Budget], Output | None],
    items: Iterable[Item | LevelError],
    budget: Budget,
    *,
    cores_each: int = 1,
    look_ahead: bool = True,
    at_hand: bool = False,
    processes: bool = False,
    scheduler: str | None = None,
) -> Iterator[Output | LevelError]:
    """Each item's output, as soon as it and those before it are ready. Errors pass through.

    Jobs run in threads, which suits those that hand their work to workers; or in `processes`; or
    on a Dask `scheduler`'s workers. For the last two, job, items and outputs must pickle. A few
    items share all the cores, unless `look_ahead` may not wait to see that they are few. Items that
    are `at_hand` never keep the reader waiting, so one at a time they need no thread.

    Once `budget` is cancelled no job begins, and only threads still give what they had begun. A
    job that is cancelled may give None, which ends the batch.
    """
    if scheduler:
        from .cluster import connect

        with connect(scheduler) as submit:

            def send(item: Item) -> Any:
                return submit(partial(_with_its_log, log.getEffectiveLevel(), job, item), budget)

            for output in _in_order(send, items, budget, abandon=True):
                yield output if isinstance(output, LevelError) else _logged(*output)
        return
    items = iter(items)
    first = list(islice(items, budget.cores if look_ahead else 0))
    at_once, share = budget.split(len(first) if look_ahead else math.inf, cores_each)

    def run(item: Item) -> Output | None:
        if budget.cancelled:
            return None
        if not processes:
            return job(item, share)
        output = _in_a_process(job, item, share) if at_once > 1 else job(item, share)
        return None if budget.cancelled else output

    if at_hand and at_once == 1:
        outputs = (
            item if isinstance(item, LevelError) else run(item) for item in chain(first, items)
        )
        yield from cast(Iterator[Output], takewhile(lambda output: output is not None, outputs))
        return
    threads = ThreadPoolExecutor(at_once)
    try:
        yield from _in_order(lambda item: threads.submit(run, item), chain(first, items), budget)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def _in_order(
    submit: Callable[[Item], "Future[Any]"],
    items: Iterable[Item | LevelError],
    budget: Budget,
    abandon: bool = False,
) -> Iterator[Any]:
    """With `abandon`, a cancelled budget ends it at the first output that is not ready."""
    pending: queue.Queue[Future[Any] | LevelError | None] = queue.Queue(_WINDOW)
    failures: list[BaseException] = []

    def feed() -> None:
        # In its own thread, so that waiting for standard input holds back no output.
        try:
            for item in items:
                if budget.cancelled:
                    break
                pending.put(item if isinstance(item, LevelError) else submit(item))
        except BaseException as error:
            failures.append(error)
        pending.put(None)

    threading.Thread(target=copy_context().run, args=[feed], daemon=True).start()
    try:
        while not (budget.cancelled and pending.empty()):
            try:
                entry = pending.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if entry is None:
                break
            while not isinstance(entry, LevelError) and not entry.done():
                if abandon and budget.cancelled:
                    return
                with contextlib.suppress(TimeoutError):
                    entry.result(_POLL_SECONDS)
            if (output := entry if isinstance(entry, LevelError) else entry.result()) is None:
                return
            yield output
        if failures:
            raise failures[0]
    except BaseException:
        budget.cancel()
        raise


def _in_a_process(job: Callable[[Item, Budget], Output], item: Item, budget: Budget) -> Any:
    from .pool import Died, Mailbox, hire, release
    from .worker import Job

    mailbox: Mailbox = queue.SimpleQueue()
    worker = hire(Job(partial(_with_its_log, log.getEffectiveLevel(), job, item, budget)), mailbox)
    try:
        while not budget.cancelled:
            with contextlib.suppress(queue.Empty):
                _, end = mailbox.get(timeout=_POLL_SECONDS)
                if isinstance(end, Died):
                    raise InternalFault(f"a worker process died ({end.detail})")
                if end.error:
                    raise end.error
                return _logged(*end.value)
        return None
    finally:
        release([worker])


def _with_its_log(
    level: int, job: Callable[[Item, Budget], Output], item: Item, budget: Budget, *link: object
) -> tuple[Output, list[tuple[int, str]]]:
    """Run a job in another process, whose log nobody reads, and keep what it logs."""
    thread, lines = threading.get_ident(), []

    class Keeper(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread:
                lines.append((record.levelno, record.getMessage()))

    log.setLevel(level)
    log.addHandler(keeper := Keeper())
    try:
        return job(item, budget), lines
    finally:
        log.removeHandler(keeper)


def _logged(output: Output, lines: list[tuple[int, str]]) -> Output:
    for level, message in lines:
        log.log(level, "%s", message)
    return output
