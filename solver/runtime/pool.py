"""Worker processes as their parent sees them. Idle ones are kept for the next job."""

import atexit
import contextlib
import logging
import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from chainproof.solver.core.budget import Budget
from .process import Child, memory_of
from .worker import READY, Done, Job, main, send

# Not multiprocessing: forking is unsafe beside threads, and spawning runs the user's script again.
_BOOT = f"import sys; sys.path[:] = sys.argv[1:]; from {main.__module__} import main; main()"
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}
_GRACE_SECONDS = 0.15
_KEEP_BELOW_BYTES = 2**28

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Died:
    detail: str


Mailbox = queue.SimpleQueue[tuple["Worker", Any]]  # Whatever a job sends, and Done or Died.


class Worker:
    def __init__(self) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (lives as long as the process)
        command = [sys.executable, "-P", "-c", _BOOT, *map(str, sys.path)]
        self._child = Child(command, subprocess.PIPE, subprocess.PIPE, self._errors, _ONE_THREAD)
        self._mailbox: Mailbox = queue.SimpleQueue()
        self._outbox: queue.SimpleQueue[object] = queue.SimpleQueue()
        self._resting = threading.Event()
        self._pid = self._child.process.pid
        _living.add(self)
        threading.Thread(target=self._read, daemon=True).start()
        threading.Thread(target=self._write, daemon=True).start()
        log.debug("started worker %d", self._child.process.pid)

    def tell(self, message: object) -> None:
        self._outbox.put(message)

    def memory(self) -> int:
        return memory_of(self._pid)

    def kill(self) -> None:
        self._child.kill()
        _living.discard(self)

    def _write(self) -> None:
        """Write from a thread, since a worker that is stuck in a back end does not read."""
        assert self._child.process.stdin
        with contextlib.suppress(OSError), self._child.process.stdin as stream:
            while (message := self._outbox.get()) is not None:
                send(stream, message)

    def _read(self) -> None:
        assert self._child.process.stdout
        with contextlib.suppress(EOFError, pickle.PickleError), self._child.process.stdout as pipe:
            next((line for line in pipe if line.endswith(READY)), None)
            self._pid = pickle.load(pipe)  # In a Windows venv, the child is only its launcher.
            while True:
                message = pickle.load(pipe)
                self._mailbox.put((self, message))
                if isinstance(message, Done):
                    self._resting.set()
        self._outbox.put(None)
        ending = self._child.ending()
        self.kill()
        with self._errors:
            self._errors.seek(0)
            last_words = self._errors.read().decode(errors="replace").strip().splitlines()[-1:]
        self._mailbox.put((self, Died(": ".join([ending, *map(str.strip, last_words)]))))


_living: set[Worker] = set()
_idle: list[Worker] = []


def hire(job: Job, mailbox: Mailbox) -> Worker:
    """A worker that has begun `job`. What it sends arrives in `mailbox`."""
    try:
        while (worker := _idle.pop()) not in _living:
            pass
    except IndexError:
        worker = Worker()
    worker._mailbox = mailbox
    worker._resting.clear()
    worker.tell(job)
    return worker


def release(workers: Iterable[Worker]) -> None:
    """End their jobs. Keep those that stop at once and hold little, and kill the others."""
    workers, grace = list(workers), Budget(_GRACE_SECONDS).start()
    for worker in workers:
        worker.tell(Done())
    for worker in workers:
        if worker._resting.wait(grace.seconds_left) and worker.memory() < _KEEP_BELOW_BYTES:
            _idle.append(worker)
        else:
            worker.kill()


@atexit.register
def _dismiss_all() -> None:
    for worker in list(_living):
        worker.kill()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_living.clear)  # They answer to the parent alone.
