"""Checking a stored certificate. It loads no technique, and no reader but the checker's."""

import contextlib
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.checker.base import Meter, Rejected, as_string, field
from chainproof.puzzles.checker.certificate import (
    Proved,
    check_certificate,
    check_claim,
    check_seal,
)
from chainproof.puzzles.checker.reader import read_certificate
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget, OutOfBudget

_VERSION = 1
_BYTES_PER_COPY = 2**20


@dataclass(frozen=True, slots=True)
class Verification:
    """The fields are those of `verify --json`. The claim's are None unless it is accepted."""

    name: str
    file: str
    accepted: bool | None  # None if it ran out of time or memory, or is of a kind not taken.
    verdict: str | None
    steps: int | None
    lower_bound: int | None
    kind: str | None
    cause: Cause
    checker: str  # "compiled" or "lean".

    @property
    def reason(self) -> str:
        return str(self.cause)

    def __bool__(self) -> NoReturn:
        raise TypeError("a verification has no truth value: test .accepted")

    def to_json(self) -> dict[str, Any]:
        keys = "name", "file", "accepted", "verdict", "steps", "lower_bound", "kind", "reason"
        line = {key: getattr(self, key) for key in keys}
        return line | {"checker": self.checker, "cause": self.cause.to_json(), "version": _VERSION}


def verify_file(
    path: Path, about: Sequence[Level] | None, budget: Budget, lean: bool = False
) -> Verification:
    name, file, meter = path.stem, str(path), Meter(budget.guard())
    checker = "lean" if lean else "compiled"
    if lean:
        from . import lean_checker

        lean_checker.lake()
    try:
        with _copied(path, meter) if lean else contextlib.nullcontext(path) as source:
            data = read_certificate(source, meter)
            with contextlib.suppress(Rejected):
                name = as_string(field(field(data, "level"), "name"), "the name") or name
            if lean:  # What comes before Lean can only reject.
                proved = check_seal(check_claim(data, meter, about), data, meter)
                lean_checker.check(source, budget)
            else:
                proved = check_certificate(data, meter, about, path.parent)
    except OSError as error:
        detail = str(error.strerror).lower()
        raise LevelError(Cause("unreadable", detail=detail), Place(file)) from error
    except Rejected as rejection:
        accepted, cause = False, Cause("rejected", detail=str(rejection))
    except OutOfBudget as stop:
        accepted, cause = None, stop.cause
    except (MemoryError, RecursionError):
        accepted, cause = None, Cause("check-out-of-memory", limit=budget.memory)
    else:
        claim = proved.verdict, proved.steps, proved.lower_bound, proved.kind
        return Verification(name, file, True, *claim, _what_is_proved(proved), checker)
    return Verification(name, file, accepted, None, None, None, None, cause, checker)


@contextlib.contextmanager
def _copied(path: Path, meter: Meter) -> Iterator[Path]:
    """Two readers must see the same bytes, even of a pipe or of a file that is being replaced."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "certificate.json")
        with path.open("rb") as source, copy.open("wb") as target:
            while piece := source.read(_BYTES_PER_COPY):
                meter.reserve(target.tell())  # Lean holds the whole file.
                target.write(piece)
        yield copy


def _what_is_proved(proved: Proved) -> Cause:
    about = {"name": proved.level.name, "kind": proved.kind}
    if proved.steps is not None:
        is_shortest = proved.verdict == "shortest"
        return Cause("verified-chain", **about, shortest=is_shortest, steps=proved.steps)
    if proved.lower_bound is not None:
        return Cause("verified-bound", **about, steps=proved.lower_bound - 1)
    return Cause("verified-unsolvable", **about)
