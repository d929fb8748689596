"""The cores and the memory that this process may use: the machine's, or less in a container."""

import contextlib
import math
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path, PurePosixPath

_MEMBERSHIPS, _CONTROL_GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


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
