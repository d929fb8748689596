"""What every checker uses: rejection, a budget, and readers for JSON that nobody vouches for."""

import math
import mmap
import sys
import threading
import time
from collections.abc import Callable, Mapping
from typing import Any

from chainproof.puzzles.level import Level

_WORK_PER_LOOK = 4096


class Rejected(Exception):
    """The evidence proves nothing. The message is the cause."""

    name = ""  # That of the certificate's level, where it could be read.


class Unfinished(Rejected):
    """The check outran its budget, so the evidence is not accepted, sound or not."""


class Limits:
    """What one check may spend: seconds from now, and bytes beyond what the process holds now."""

    def __init__(
        self, seconds: float = math.inf, memory: int = 2**31, cancel: threading.Event | None = None
    ) -> None:
        self.memory = memory
        self._deadline = time.monotonic() + seconds
        self._cancel = cancel
        self._baseline = _resident_bytes()
        self._work = 0

    def tick(self, work: int = 1) -> None:
        """Call this in every loop that evidence can prolong. A unit is about a microsecond."""
        self._work += work
        if self._work >= _WORK_PER_LOOK:
            self._work = 0
            self.reserve(0)

    def reserve(self, size: int) -> None:
        """Go on only if time is left and `size` more bytes would fit."""
        if self._cancel and self._cancel.is_set():
            raise Unfinished("the check was interrupted")
        if time.monotonic() >= self._deadline:
            raise Unfinished("the check ran out of time")
        if _resident_bytes() - self._baseline + size > self.memory:
            raise Unfinished(f"the check needs more than {self.memory / 2**20:,.0f} MiB of memory")


def _resident_bytes() -> int:
    if sys.platform == "win32":
        return 0  # The standard library cannot tell, which leaves the sizes given to `reserve`.
    try:
        with open("/proc/self/statm", "rb") as file:
            return int(file.read().split()[1]) * mmap.PAGESIZE
    except OSError:
        import resource

        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return peak if sys.platform == "darwin" else peak * 1024


# Returns n if no chain has fewer than n moves, or None if there is no chain of any length.
Checker = Callable[[Level, Mapping[str, Any], Limits], int | None]


def require(condition: object, cause: str) -> None:
    if not condition:
        raise Rejected(cause)


def field(data: Any, key: str) -> Any:
    """`data[key]`, where `data` must be an object with that key."""
    if not isinstance(data, Mapping) or key not in data:
        raise Rejected(f'"{key}" is missing')
    return data[key]


def as_object(value: Any, what: str) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise Rejected(f"{what} is not an object")
    return value


def as_list(value: Any, what: str, length: int | None = None) -> list[Any]:
    """`value` as a list, of `length` entries if that is given. JSON writes a tuple as one too."""
    if not isinstance(value, list | tuple):
        raise Rejected(f"{what} is not a list")
    if length is not None and len(value) != length:
        raise Rejected(f"{what} has {len(value)} entries instead of {length}")
    return value if isinstance(value, list) else list(value)


def as_string(value: Any, what: str) -> str:
    if not isinstance(value, str):
        raise Rejected(f"{what} is not a string")
    return value


def as_bool(value: Any, what: str) -> bool:
    if not isinstance(value, bool):
        raise Rejected(f"{what} is not true or false")
    return value


def as_int(value: Any, what: str, least: int | None = None, most: int | None = None) -> int:
    """`value` as a whole number from `least` to `most`. Neither `true` nor `1.0` is one."""
    if type(value) is not int:
        raise Rejected(f"{what} is not a whole number")
    if (least is not None and value < least) or (most is not None and value > most):
        raise Rejected(f"{what} is out of range")
    return value


def as_choice(value: Any, what: str, *choices: str) -> str:
    if not isinstance(value, str) or value not in choices:
        raise Rejected(f"{what} is not one of: {', '.join(choices)}")
    return value
