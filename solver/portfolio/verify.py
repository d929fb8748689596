"""Verifying a certificate: the checker of `puzzles/`, and for DRAT the formula that it needs."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from chainproof.puzzles.checker import certified_v1, drat
from chainproof.puzzles.checker.base import (
    Limits,
    Rejected,
    Unfinished,
    as_choice,
    as_int,
    as_string,
    field,
)
from chainproof.puzzles.checker.certificate import Proved, check_certificate
from chainproof.puzzles.checker.reader import read_certificate, read_proof
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.level import Level
from chainproof.solver.portfolio import native

# Laying out a formula's rows cannot be interrupted, so their number is capped.
MOST_DRAT_STEPS = 1_000

Levels = Level | Sequence[Level] | None


def verify_file(
    path: str | os.PathLike[str], level: Levels = None, limits: Limits | None = None
) -> Proved:
    """What the certificate at `path` proves, about `level` (or one of them) if that is given.

    Raises Rejected with the cause, or LevelError if there is no file to read.
    """
    limits = limits or Limits()
    try:
        data = read_certificate(Path(path), limits)
    except OSError as error:
        raise LevelError(error.strerror or "cannot be read", Place(os.fspath(path))) from error
    except MemoryError:
        raise Unfinished("the check ran out of memory") from None
    return verify_json(data, level, limits, Path(path).parent)


def verify_json(
    data: Any, level: Levels = None, limits: Limits | None = None, folder: Path | None = None
) -> Proved:
    """Like `verify_file`, for a certificate's JSON. Proof files are looked for in `folder`."""
    about = [level] if isinstance(level, Level) else level
    try:
        return check_certificate(data, limits or Limits(), about, partial(_check_drat, folder))
    except Rejected as rejection:
        with contextlib.suppress(Rejected):
            rejection.name = as_string(field(field(data, "level"), "name"), "the name")
        raise
    except (MemoryError, RecursionError):
        raise Unfinished("the check ran out of memory") from None


def certificate_files(paths: Iterable[str]) -> Iterator[Path | LevelError]:
    """Each file, and the `.json` files of each folder. A folder without any is an error."""
    for path in map(Path, paths):
        if not path.is_dir():
            yield path
        elif files := sorted(file for file in path.glob("*.json") if file.is_file()):
            yield from files
        else:
            yield LevelError("this folder holds no certificate (*.json).", Place(str(path)))


def _check_drat(
    folder: Path | None, level: Level, evidence: Mapping[str, Any], limits: Limits
) -> int:
    """The formula is rebuilt from the level: one that came with the proof could say anything."""
    as_choice(field(evidence, "encoding"), "the encoding", certified_v1.NAME)
    steps = as_int(field(evidence, "max_steps"), "the number of moves refuted", 0, MOST_DRAT_STEPS)
    proof = read_proof(field(evidence, "proof"), folder, limits)
    limits.reserve(certified_v1.memory_needed(level, steps))
    clauses = certified_v1.Formula(level, steps).clauses()
    checker = native if native.suits(len(proof)) else drat
    checker.check_proof(clauses, proof, limits)
    return steps + 1
