"""Chooses where a long run's jobs go."""

import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def dispatch(
    job: Callable[..., Outcome],
    items: Sequence[Item],
    cores: int,
    scheduler: str | None,
    cancel: threading.Event,
) -> Iterator[Outcome]:
    """Each item's outcome, in order: from a Dask cluster, from local processes, or from this one.

    Only here does `job` get `cancel`, by that keyword. An outcome that it cut short is dropped.
    """
    if scheduler:
        from chainproof.solver.runtime.cluster import map_on_cluster

        yield from map_on_cluster(job, items, scheduler, cancel)
    elif (processes := min(cores, len(items))) > 1:
        from chainproof.solver.runtime.pool import map_in_processes

        yield from map_in_processes(job, items, processes, cancel)
    else:
        for item in items:
            outcome = job(item, cancel=cancel)
            if cancel.is_set():
                return
            yield outcome
