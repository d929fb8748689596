"""The program of a worker process: it runs one job after another for its parent.

Back ends hold the interpreter for long, ignore Ctrl-C and abort when memory runs out, so they
run here, where they can be killed. Messages are pickles on standard input and output.
"""

import gc
import os
import pickle
import queue
import sys
import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO, Any

# Its id and its messages follow this line. What Python runs at start-up may print before it.
READY = b"\0the worker is ready\n"
# Address space that libraries map without ever touching it.
_MAPPED_BYTES = 2**29


@dataclass(frozen=True, slots=True)
class Job:
    run: Callable[["Link"], Any]
    memory: int | None = None


@dataclass(frozen=True, slots=True)
class Done:
    """To a worker: drop the job. From a worker: the job is over, and another may follow."""

    value: Any = None
    error: Exception | None = None


class Link:
    """A job's line to the parent."""

    def __init__(self) -> None:
        # On duplicates: a back end that prints must garble nothing, and on Windows a thread that
        # waits on descriptor 0 hangs the loading of a library.
        source, self._sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._sink.write(READY)
        self.send(os.getpid())
        self.inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=self._listen, args=(source,), daemon=True).start()

    def send(self, message: object) -> None:
        send(self._sink, message)

    def _listen(self, source: IO[bytes]) -> None:
        try:
            while True:
                self.inbox.put(pickle.load(source))
        except EOFError:
            os._exit(0)  # The parent is gone.
        except BaseException:
            traceback.print_exc()
            os._exit(1)


def send(stream: IO[bytes], message: object) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


def main() -> None:
    link, cap_memory = Link(), _memory_capper()
    # Searches hold millions of containers without cycles, which the collector would rescan.
    gc.set_threshold(1_000_000, 50, 50)
    while True:
        if isinstance(job := link.inbox.get(), Job):
            cap_memory(job.memory)
            try:
                link.send(Done(job.run(link)))
            except Exception as error:
                error.add_note(traceback.format_exc())
                link.send(Done(error=error))


def _memory_capper() -> Callable[[int | None], None]:
    """A cap stops a burst of allocation that would be over before the parent next looks."""
    if sys.platform != "linux":
        return lambda memory: None  # Elsewhere, address space has no cap.
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    ceiling = sys.maxsize if soft == resource.RLIM_INFINITY else soft
    # What is mapped already is not the job's. Under AddressSanitizer it is terabytes.
    with open("/proc/self/statm", "rb") as sizes:
        mapped = int(sizes.read().split()[0]) * resource.getpagesize() + _MAPPED_BYTES

    def cap(memory: int | None) -> None:
        limit = soft if memory is None else min(memory + mapped, ceiling)
        resource.setrlimit(resource.RLIMIT_AS, (limit, hard))

    return cap
