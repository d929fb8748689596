"""Outcomes, in order, of jobs that run outside this process."""

import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol, TypeVar

from chainproof.solver.runtime.batch import map_in_order

Item = TypeVar("Item")
Outcome = TypeVar("Outcome", covariant=True)

_POLL_SECONDS = 0.1


class Pending(Protocol[Outcome]):
    def done(self) -> bool: ...

    def result(self, timeout: float | None = None) -> Outcome: ...


def gather_in_order(
    submit: Callable[[Item], Pending[Outcome]], items: Iterable[Item], cancel: threading.Event
) -> Iterator[Outcome]:
    """Submit a bounded window of items ahead, from another thread, and yield their outcomes.

    Once `cancel` is set, it ends at the first outcome that is not ready.
    """
    for pending in map_in_order(submit, items, 1, cancel):
        while not pending.done():
            if cancel.is_set():
                return
            try:
                pending.result(_POLL_SECONDS)
            except TimeoutError:
                continue
        yield pending.result()
