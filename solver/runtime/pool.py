"""Runs a job for each item of a stream in local processes, and keeps the order.

Not multiprocessing: forking is unsafe beside threads, and spawning runs the user's script again.
Jobs and outcomes are pickles on a process's standard input and output.
"""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from chainproof.solver.core.findings import InternalFault
from chainproof.solver.runtime.futures import gather_in_order

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_BOOT = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


def map_in_processes(
    job: Callable[[Item], Outcome], items: Iterable[Item], processes: int, cancel: threading.Event
) -> Iterator[Outcome]:
    """Like `map_on_cluster`, on this machine. No process outlives the call, or its caller."""
    workers = [_Process() for _ in range(processes)]
    idle: queue.SimpleQueue[_Process] = queue.SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def run(item: Item) -> Outcome:
        worker = idle.get()
        try:
            return worker.call(partial(job, item))
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(processes)
    try:
        yield from gather_in_order(lambda item: threads.submit(run, item), items, cancel)
    finally:
        for worker in workers:
            worker.kill()
        threads.shutdown(cancel_futures=True)
        for worker in workers:
            worker.close()


class _Process:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _BOOT, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the parent.
        )

    def call(self, job: Callable[[], Outcome]) -> Outcome:
        assert self._process.stdin and self._process.stdout
        try:
            self._process.stdin.write(pickle.dumps(job))
            self._process.stdin.flush()
            answer: tuple[Outcome, Exception | None] = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise InternalFault("a worker process died, perhaps for lack of memory") from error
        outcome, raised = answer
        if raised:
            raise raised
        return outcome

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        # Leaving the block closes the pipes and waits.
        with contextlib.suppress(OSError), self._process:
            pass


def serve() -> None:
    """The program of a worker process."""
    outbox = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # A job that prints must garble nothing.
    jobs: queue.SimpleQueue[Callable[[], Any]] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                jobs.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)  # The parent is gone, however it ended.

    threading.Thread(target=listen, daemon=True).start()
    while True:
        answer: tuple[Any, Exception | None]
        try:
            answer = jobs.get()(), None
        except Exception as error:
            error.add_note(traceback.format_exc())
            answer = None, error
        try:
            outbox.write(pickle.dumps(answer))
            outbox.flush()
        except OSError:
            os._exit(0)
