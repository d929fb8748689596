"""What a technique may report."""

import base64
import math
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Move

# A JSON object with a "kind", as `puzzles/checker` reads it.
Evidence = dict[str, Any]


def packed(pieces: Iterable[bytes]) -> str:
    """Bulky evidence, as the checker's `unpacked` reads it."""
    stream = zlib.compressobj(level=1, wbits=31)
    return base64.b64encode(b"".join([*map(stream.compress, pieces), stream.flush()])).decode()


@dataclass(frozen=True, slots=True)
class Chain:
    moves: tuple[Move, ...]
    start: str | None = None  # Its first string, which a level with a start pattern needs.


@dataclass(frozen=True, slots=True)
class LowerBound:
    """No chain has fewer than `steps` moves."""

    steps: int
    evidence: Evidence | None = None


@dataclass(frozen=True, slots=True)
class UpperBound:
    """If there is a chain, one has at most `steps` moves. So a lower bound above that refutes."""

    steps: int
    cause: Cause  # Of that refutation.
    evidence: Evidence


@dataclass(frozen=True, slots=True)
class Unsolvable:
    """No chain of any length exists."""

    cause: Cause
    evidence: Evidence | None = None
    steps: ClassVar[float] = math.inf  # It is the highest of lower bounds.


@dataclass(frozen=True, slots=True)
class GaveUp:
    """Work stopped for a cause that the user should hear of if nothing is decided."""

    cause: Cause


Claim = LowerBound | Unsolvable  # Without evidence, it is only a technique's word.
Finding = Chain | Claim | UpperBound | GaveUp
