"""Sends jobs to a Dask cluster, once it is known to have this very chainproof and Python."""

import logging
import pickle
import sys
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pkgutil import resolve_name
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import InternalFault, LevelError, require_extra
from chainproof.solver.core.budget import Budget, machine_memory

VERSION = f"{version('chainproof')} (Python {sys.version_info.major}.{sys.version_info.minor})"
_CONNECT_SECONDS = 10

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Sealed:
    """A job that is run by unpickling it, so that Dask's task needs only the standard library.

    A worker that joins later may be unfit. It then reports an error, where it would die of a task
    that does not unpickle, or of a local function, which Dask sends as this Python's bytecode.
    """

    job: Callable[[Budget], Any]
    budget: Budget

    def __reduce__(self) -> tuple[Any, ...]:
        return _run_on_worker, (VERSION, self.job, self.budget)


@contextmanager
def connect(address: str) -> Iterator[Callable[[Callable[[Budget], Any], Budget], Any]]:
    """A function that submits a job with its budget, and gives its future.

    Each job takes one worker thread. Dask runs the jobs of a lost worker again.
    """
    require_extra("dask", "distributed", "--scheduler")
    from distributed import KilledWorker

    with _client(address) as client:

        def submit(job: Callable[[Budget], Any], budget: Budget) -> Any:
            sealed = pickle.dumps(_Sealed(job, budget))
            return client.submit(pickle.loads, sealed, key=f"chainproof-{uuid.uuid4().hex}")

        try:
            _check_versions(client)
            yield submit
        except KilledWorker as error:
            raise InternalFault("one job ended every Dask worker that tried it") from error
        except ImportError as error:
            raise _unfit("a Dask worker", error) from error
        except (CancelledError, OSError, RuntimeError) as error:
            if isinstance(error, RuntimeError) and client.status == "running":
                raise
            raise LevelError(Cause("cluster-lost", address=address)) from error


def _client(address: str) -> Any:
    import distributed
    from distributed.comm.addressing import resolve_address

    # It logs a traceback for each broken connection, and the caller says that in one line.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    client: Callable[..., Any] = distributed.Client
    try:
        # First, since a client that fails on a malformed address hangs as it is collected.
        resolve_address(address)
        return client(address, timeout=_CONNECT_SECONDS, set_as_default=False, name="chainproof")
    except (OSError, ValueError, RuntimeError) as error:
        raise LevelError(Cause("no-scheduler", address=address, detail=str(error))) from error


def _check_versions(client: Any) -> None:
    """Ask with a function of the standard library, which every machine can unpickle."""
    question = resolve_name, f"{__name__}:VERSION"
    try:
        answers = {"the Dask scheduler": client.run_on_scheduler(*question)}
    except (ImportError, AttributeError) as error:
        answers = {"the Dask scheduler": error}
    try:
        workers = client.run(*question, on_error="return", callback_timeout=_CONNECT_SECONDS)
        if not workers:
            log.warning("the scheduler has no workers yet: waiting.")
    except TimeoutError:
        workers = {}  # One hangs. Each job checks its own worker too.
    answers |= {f"the Dask worker at {address}": found for address, found in workers.items()}
    for node, found in answers.items():
        # A worker that is lost just now is Dask's to deal with.
        if found != VERSION and not isinstance(found, OSError):
            raise _unfit(node, found)


def _unfit(node: str, found: str | Exception, wanted: str = VERSION) -> LevelError:
    if isinstance(found, str):
        return LevelError(Cause("cluster-version", node=node, found=found, version=wanted))
    detail = str(found)
    return LevelError(Cause("cluster-lacks-chainproof", node=node, version=wanted, detail=detail))


def _run_on_worker(expected: str, job: Callable[[Budget], Any], budget: Budget) -> Any:
    from distributed import get_worker

    worker = get_worker()
    if expected != VERSION:
        raise _unfit(f"the Dask worker at {worker.address}", VERSION, expected)
    # Dask watches only the worker's own memory, and not that of the processes which it starts.
    allowed = worker.memory_manager.memory_limit or sys.maxsize
    return job(budget.within(min(allowed, machine_memory()) // worker.state.nthreads))
