"""Worker processes as their parent sees them. Idle ones are kept for the next level."""

import atexit
import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass

import psutil

from chainproof.solver.runtime.worker import Done, Job, Message, send

# Not multiprocessing: forking is unsafe beside threads, and spawning runs the user's script again.
_BOOT = (
    "import sys; sys.path[:] = sys.argv[1:]; import chainproof.solver.runtime.worker as w; w.main()"
)
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}
_GRACE_SECONDS = 0.15
_KEEP_BELOW_BYTES = 2**28


@dataclass(frozen=True, slots=True)
class Died:
    cause: str


Reports = queue.SimpleQueue[tuple["Worker", Message | Died]]


class Worker:
    def __init__(self) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (lives as long as the process)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _BOOT, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env=os.environ | _ONE_THREAD,
            start_new_session=True,  # Ctrl-C is for the parent, which then ends its workers.
        )
        self._reports: Reports = queue.SimpleQueue()
        self._outbox: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self._resting = threading.Event()
        _living.add(self)
        threading.Thread(target=self._read, daemon=True).start()
        threading.Thread(target=self._write, daemon=True).start()

    def begin(self, job: Job, reports: Reports) -> None:
        self._reports = reports
        self._resting.clear()
        self.tell(job)

    def tell(self, message: Message) -> None:
        self._outbox.put(message)

    def alive(self) -> bool:
        return self._process.poll() is None

    def memory(self) -> int:
        try:
            return int(psutil.Process(self._process.pid).memory_info().rss)
        except psutil.Error:
            return 0

    def rests_by(self, deadline: float) -> bool:
        return self._resting.wait(max(0, deadline - time.monotonic()))

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        _living.discard(self)

    def _write(self) -> None:
        """Write from a thread, since a worker that is stuck in a back end does not read."""
        assert self._process.stdin
        with contextlib.suppress(OSError), self._process.stdin as stream:
            while (message := self._outbox.get()) is not None:
                send(stream, message)

    def _read(self) -> None:
        assert self._process.stdout
        with contextlib.suppress(EOFError, pickle.PickleError), self._process.stdout as stream:
            while True:
                message = pickle.load(stream)
                self._reports.put((self, message))
                if isinstance(message, Done):
                    self._resting.set()
        self._outbox.put(None)
        self._reports.put((self, Died(self._cause_of_death())))

    def _cause_of_death(self) -> str:
        code = self._process.wait()
        with self._errors:
            self._errors.seek(0)
            last_words = self._errors.read().decode(errors="replace").strip().splitlines()[-1:]
        ending = signal.strsignal(-code) if code < 0 else f"exit code {code}"
        return ": ".join([f"the back end crashed ({ending})", *map(str.strip, last_words)])


_living: set[Worker] = set()
_idle: list[Worker] = []


def hire() -> Worker:
    with contextlib.suppress(IndexError):
        while not (worker := _idle.pop()).alive():
            worker.kill()
        return worker
    return Worker()


def release(workers: Sequence[Worker]) -> None:
    """End their jobs. Keep those that stop at once and hold little, and kill the others."""
    for worker in workers:
        worker.tell(Done())
    deadline = time.monotonic() + _GRACE_SECONDS
    for worker in workers:
        if worker.rests_by(deadline) and worker.memory() < _KEEP_BELOW_BYTES:
            _idle.append(worker)
        else:
            worker.kill()


@atexit.register
def dismiss_all() -> None:
    _idle.clear()
    for worker in list(_living):
        worker.kill()


def _forget_all() -> None:
    _idle.clear()
    _living.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_all)  # They answer to the parent alone.
