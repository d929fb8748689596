"""Runs the page's solves in threads, and cancels those that nobody waits for."""

import asyncio
import threading
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from starlette.requests import Request

from chainproof.solver.budget import Budget

Outcome = TypeVar("Outcome")

_AT_ONCE = 3  # A verdict or its repairs, a position in play, and one that is being cancelled.


class Jobs:
    def __init__(self, most: Budget) -> None:
        self._most = replace(most, max_memory=max(1, most.memory // _AT_ONCE))
        self._slots = asyncio.Semaphore(_AT_ONCE)
        self._running: set[threading.Event] = set()

    async def run(
        self, request: Request, seconds: float, job: Callable[[Budget, threading.Event], Outcome]
    ) -> Outcome:
        """Run `job` until `seconds` from now at most, any wait for a slot included."""
        clock = asyncio.get_running_loop().time
        deadline = clock() + min(seconds, self._most.timeout)
        cancel = threading.Event()
        self._running.add(cancel)
        # The body has been read, so the next message can only say that the page hung up.
        hang_up = asyncio.ensure_future(request.receive())
        hang_up.add_done_callback(lambda _: cancel.set())
        try:
            async with self._slots:
                budget = replace(self._most, timeout=max(0, deadline - clock()))
                return await asyncio.to_thread(job, budget, cancel)
        finally:
            hang_up.cancel()
            self._running.discard(cancel)

    def cancel_all(self) -> None:
        for cancel in list(self._running):
            cancel.set()
