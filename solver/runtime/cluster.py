"""Runs a job for each item of a stream on a Dask cluster, and keeps the order."""

import logging
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from functools import partial
from typing import Any, TypeVar

from chainproof.puzzles.errors import LevelError
from chainproof.solver.core.findings import InternalFault
from chainproof.solver.runtime.extras import require_extra
from chainproof.solver.runtime.futures import Pending, gather_in_order

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_CONNECT_SECONDS = 10


def map_on_cluster(
    job: Callable[[Item], Outcome], items: Iterable[Item], address: str, cancel: threading.Event
) -> Iterator[Outcome]:
    """Like `map_in_order`, on the workers of the Dask scheduler at `address`.

    `job`, the items and the outcomes are pickled: use a module's function or a `partial` of one,
    and do not give it `cancel`. Each job takes one worker thread, so give it `Budget(jobs=1)`.
    Dask runs the jobs of a lost worker again. What a job raises is raised here. Once `cancel` is
    set, the outcomes that are ready still come, up to the first that is not.
    """
    require_extra("dask", "distributed", "--scheduler")
    from distributed import KilledWorker

    with _connect(address) as client:
        if not client.nthreads():
            logging.getLogger("chainproof").warning("The scheduler has no workers yet: waiting.")

        def submit(item: Item) -> Pending[Outcome]:
            # Bound into one callable, since Dask would take apart an argument's tuples and lists.
            pending: Pending[Outcome] = client.submit(
                partial(job, item), key=f"chainproof-{uuid.uuid4().hex}"
            )
            return pending

        try:
            yield from gather_in_order(submit, items, cancel)
        except KilledWorker as error:
            raise InternalFault("one job ended every Dask worker that tried it") from error
        except ModuleNotFoundError as error:
            raise LevelError(f"the cluster lacks a module ({error}). Install it there.") from error
        except (CancelledError, OSError, RuntimeError) as error:
            if isinstance(error, RuntimeError) and client.status == "running":
                raise
            raise LevelError(f"lost the Dask cluster at {address}.") from error


def _connect(address: str) -> Any:
    import distributed
    from distributed.comm.addressing import resolve_address

    # It logs a traceback for each broken connection, and the caller says that in one line.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    connect: Callable[..., Any] = distributed.Client
    try:
        # First, since a client that fails on a malformed address hangs as it is collected.
        resolve_address(address)
        return connect(address, timeout=_CONNECT_SECONDS, set_as_default=False, name="chainproof")
    except (OSError, ValueError, RuntimeError) as error:
        raise LevelError(
            f"no Dask scheduler answers at {address!r} ({error}). "
            "An address looks like tcp://127.0.0.1:8786."
        ) from error
