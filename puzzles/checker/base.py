"""What every checker uses: rejection, a meter, and readers for JSON that nobody vouches for."""

import base64
import zlib
from collections.abc import Callable, Iterator, Mapping
from typing import Any

MOST_DIGITS = 100  # Python takes quadratic time to convert a number to or from text.
_TOO_LARGE = 10**MOST_DIGITS
_WORK_PER_LOOK = 4096
_BYTES_PER_PIECE = 2**16


class Rejected(Exception):
    """The evidence proves nothing. The message says why."""


class Meter:
    """Lets the caller end a check: `reserve` hears of bytes that are needed, and may raise."""

    def __init__(self, reserve: Callable[[int], None] = lambda size: None) -> None:
        self.reserve = reserve
        self._work = 0

    def tick(self, work: int = 1) -> None:
        """Call this in every loop that evidence can prolong. A unit is about a microsecond."""
        self._work += work
        if self._work >= _WORK_PER_LOOK:
            self._work = 0
            self.reserve(0)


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
    if abs(value) >= _TOO_LARGE:
        raise Rejected(f"{what} has more digits than the limit of {MOST_DIGITS}")
    if (least is not None and value < least) or (most is not None and value > most):
        raise Rejected(f"{what} is out of range")
    return value


def as_choice(value: Any, what: str, *choices: str) -> str:
    if not isinstance(value, str) or value not in choices:
        raise Rejected(f"{what} is not one of: {', '.join(choices)}")
    return value


def read_direction(evidence: Any) -> str:
    return as_choice(field(evidence, "direction"), '"direction"', "forward", "backward")


def unpacked(value: Any, what: str, meter: Meter) -> Iterator[bytes]:
    """Bulky evidence is gzip in base64. This gives its bytes, a small piece at a time."""
    text, stream = as_string(value, what), zlib.decompressobj(wbits=31)
    try:
        for start in range(0, len(text), _BYTES_PER_PIECE):
            rest = base64.b64decode(text[start : start + _BYTES_PER_PIECE], validate=True)
            while piece := stream.decompress(rest, _BYTES_PER_PIECE):
                meter.tick(_WORK_PER_LOOK)
                yield piece
                rest = stream.unconsumed_tail
    except (ValueError, zlib.error) as error:
        raise Rejected(f"{what} cannot be unpacked: {error}") from error
    require(stream.eof and not stream.unused_data, f"{what} is cut short, or has more at its end")
