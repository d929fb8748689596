"""The one owner of time, cores, memory and cancellation. It keeps a container's limits."""

import contextlib
import math
import os
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import count
from pathlib import Path, PurePosixPath

from chainproof.puzzles.causes import Cause

_UNMEASURED_BYTES, _UNMEASURED_CALLS = 2**20, 50
_MEMBERSHIPS, _CONTROL_GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
_ENCLOSING: "ContextVar[Budget | None]" = ContextVar("budget", default=None)


class OutOfBudget(Exception):
    """Work was cut short from within."""

    def __init__(self, cause: Cause) -> None:
        super().__init__(cause)
        self.cause = cause


@dataclass(slots=True, eq=False)
class Budget:
    """What one level may spend. None means all cores, and half the memory.

    Its clock stands until `start`, so one budget serves every level of a run. Whatever is derived
    from a budget lies within it, and ends when it is cancelled.
    """

    timeout: float = 60
    jobs: int | None = None
    max_memory: int | None = None
    _began: float | None = field(default=None, repr=False)
    _whole: "Budget | None" = field(default_factory=_ENCLOSING.get, repr=False)
    _cancelled: bool = field(default=False, init=False, repr=False)

    def __post_init__(self) -> None:
        if math.isnan(self.timeout) or self.timeout < 0:
            raise ValueError("timeout must be 0 or more seconds")
        if self.jobs is not None and self.jobs < 1:
            raise ValueError("jobs must be 1 or more")
        if self.max_memory is not None and self.max_memory < 1:
            raise ValueError("max_memory must be a positive number of bytes")

    @property
    def cores(self) -> int:
        return self.jobs or machine_cores()

    @property
    def memory(self) -> int:
        return min(self.max_memory or machine_memory() // 2, machine_memory())

    @property
    def seconds_left(self) -> float:
        return max(0, self.timeout - self.seconds_spent)

    @property
    def seconds_spent(self) -> float:
        """Since `start`, any overrun included."""
        return 0 if self._began is None else time.monotonic() - self._began

    @property
    def cancelled(self) -> bool:
        return self._cancelled or (self._whole is not None and self._whole.cancelled)

    @property
    def ended(self) -> Cause | None:
        """Why work must stop now, if it must."""
        if self.cancelled:
            return Cause("interrupted")
        return None if self.seconds_left else Cause("out-of-time")

    def cancel(self) -> None:
        """Any thread or signal handler may call this."""
        self._cancelled = True

    @contextlib.contextmanager
    def enclosing(self) -> Iterator[None]:
        """Budgets made within the block end when this one is cancelled. By this a server stops
        a function of the public API, which makes its own."""
        token = _ENCLOSING.set(self)
        try:
            yield
        finally:
            _ENCLOSING.reset(token)

    def start(self, share: float = 1, at_most: float = math.inf, at_least: float = 0) -> "Budget":
        """A share of the seconds that are left, counted from now. `at_least` may overrun them."""
        seconds = max(at_least, min(at_most, self.seconds_left * share if share else 0))
        return Budget(seconds, self.jobs, self.max_memory, time.monotonic(), self)

    def grace(self, seconds: float) -> "Budget":
        """So many seconds from now, even if this budget has ended."""
        return Budget(seconds, self.jobs, self.max_memory, time.monotonic(), None)

    def each(self, at_most: float = math.inf) -> "Budget":
        """A budget that can be cancelled on its own, and whose clock stands."""
        return replace(self.start(at_most=at_most), _began=None)

    def split(self, items: float, cores_each: int = 1) -> tuple[int, "Budget"]:
        """How many of so many items to run at once, and the budget of each."""
        at_once = max(1, int(min(items, self.cores // cores_each)))
        return at_once, self.part(self.cores // at_once, self.memory // at_once)

    def part(self, cores: int, memory: int) -> "Budget":
        return replace(self, jobs=cores, max_memory=max(1, memory), _whole=self)

    def within(self, memory: int) -> "Budget":
        """This budget on one core of a host that allows `memory` bytes."""
        return self.part(1, min(self.max_memory or memory // 2, memory))

    def guard(self) -> Callable[[int], None]:
        """For the checker's meter: raises OutOfBudget unless so many more bytes and time are left.

        Memory is measured only once a check asks for much or goes on for long, as psutil is slow
        to load. It counts from then on.
        """
        calls, before = count(), list[int]()

        def reserve(size: int) -> None:
            if self.ended:
                raise OutOfBudget(Cause("interrupted" if self.cancelled else "check-out-of-time"))
            if before or size > _UNMEASURED_BYTES or next(calls) > _UNMEASURED_CALLS:
                before[:] = before or [resident_memory()]
                size += resident_memory() - before[0]
            if size > self.memory:
                raise OutOfBudget(Cause("check-out-of-memory", limit=self.memory))

        return reserve


@cache
def machine_memory() -> int:
    if hasattr(os, "sysconf"):
        total = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    else:
        import psutil

        total = psutil.virtual_memory().total
    caps = *_caps("", "memory.max"), *_caps("memory", "memory.limit_in_bytes")
    return min([total, *(size for (size,) in caps)])


@cache
def machine_cores() -> int:
    total = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    caps = *_caps("", "cpu.max"), *_caps("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")
    return min([total or 1, *(math.ceil(quota / period) for quota, period in caps)])


def _caps(controller: str, *files: str) -> Iterator[list[int]]:
    """The numbers in `files`, for each control group around this process that sets them.

    Version 1 of control groups has a tree for each controller, and version 2 one without a name.
    psutil reads none. loky reads only the root's cores, and distributed only the root's memory,
    and each takes longer to load than most levels take to solve.
    """
    with contextlib.suppress(OSError, ValueError):
        for line in _MEMBERSHIPS.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if controller in controllers.split(","):
                # A container sees its own group as the root, whatever the path says.
                own = PurePosixPath(path.lstrip("/"))
                for group in own, *own.parents:
                    folder = _CONTROL_GROUPS / controller / group
                    with contextlib.suppress(OSError, ValueError):  # No cap is "max", or -1.
                        words = " ".join((folder / file).read_text() for file in files).split()
                        if min(numbers := list(map(int, words))) > 0:
                            yield numbers


def resident_memory() -> int:
    """The bytes that this process holds."""
    import psutil

    return int(psutil.Process().memory_info().rss)
