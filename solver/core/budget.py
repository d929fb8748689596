"""What a solve may spend."""

import math
import os
from dataclasses import dataclass, replace
from functools import cache


@cache
def machine_memory() -> int:
    if hasattr(os, "sysconf"):
        return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    import psutil

    return int(psutil.virtual_memory().total)


def machine_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@dataclass(frozen=True, slots=True)
class Budget:
    """Limits for one level. None means no cap on moves, all cores, and half the memory."""

    timeout: float = 60
    max_steps: int | None = None
    jobs: int | None = None
    max_memory: int | None = None

    def __post_init__(self) -> None:
        if math.isnan(self.timeout) or self.timeout < 0:
            raise ValueError("timeout must be 0 or more seconds")
        if self.max_steps is not None and self.max_steps < 0:
            raise ValueError("max_steps must be 0 or more")
        if self.jobs is not None and self.jobs < 1:
            raise ValueError("jobs must be 1 or more")
        if self.max_memory is not None and self.max_memory < 1:
            raise ValueError("max_memory must be a positive number of bytes")

    @property
    def cores(self) -> int:
        return self.jobs or machine_cores()

    @property
    def memory(self) -> int:
        return self.max_memory or machine_memory() // 2

    def shared_by(self, levels: int) -> "Budget":
        """The part that each of so many levels gets when they run at once."""
        jobs, memory = max(1, self.cores // levels), max(1, self.memory // levels)
        return replace(self, jobs=jobs, max_memory=memory)
