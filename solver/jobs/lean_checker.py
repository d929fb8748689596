"""Builds the Lean checker of `puzzles/checker/lean/` into the user's cache, and runs it."""

import contextlib
import hashlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from chainproof.puzzles import checker
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.checker.base import Rejected
from chainproof.puzzles.errors import LevelError
from chainproof.solver.core.budget import Budget, OutOfBudget
from chainproof.solver.runtime.process import Child

PACKAGE = Path(checker.__file__).with_name("lean")
_SOURCES = "lakefile.toml", "lean-toolchain", "Main.lean", "Checker/**/*.lean"
_SECONDS_PER_LOOK = 0.1
_BYTES_PER_BUILD_JOB = 2**30
_PROGRAM = "check.exe" if os.name == "nt" else "check"


class Undecided(OutOfBudget):
    """Lean has neither accepted nor rejected, for another cause than the check's own budget."""


def check(certificate: Path, budget: Budget) -> None:
    """Returns only if Lean accepts. Raises Rejected, OutOfBudget or LevelError."""
    try:
        code, output = _run([str(built(budget)), str(certificate)], budget)
    except OSError as error:  # The cache cannot be written, or its programs cannot be run.
        raise LevelError(Cause("lean-build-failed", detail=str(error))) from error
    word, _, detail = output.partition(f"{certificate.name}: ")[2].strip().partition(": ")
    if (code, word) == (3, "rejected"):
        raise Rejected(detail)
    if (code, word) == (5, "undecided"):
        raise Undecided(Cause("lean-untaken", detail=detail))
    if (code, word) != (0, "accepted"):
        detail = output.strip() or f"exit code {code}"
        raise Undecided(Cause("crashed", technique="the Lean checker", detail=detail))


def program() -> Path:
    """Where the checker is, once it is built. It is linked to the Lean that built it."""
    tool = lake().resolve()
    key = hashlib.sha256(repr((tool, tool.stat().st_mtime_ns, _digest())).encode()).hexdigest()
    return user_cache_path("chainproof", appauthor=False) / "lean" / key[:16] / _PROGRAM


def built(budget: Budget) -> Path:
    """Of several callers, one builds while the others wait. A build that is cut short resumes."""
    target = program()
    try:
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            lock = FileLock(target.with_name("lock"))
            while not target.exists():
                budget.guard()(0)
                with contextlib.suppress(Timeout), lock.acquire(_SECONDS_PER_LOOK):
                    if not target.exists():
                        _build(target, budget)
    except OutOfBudget as stop:
        raise Undecided(Cause("lean-unfinished", why=stop.cause)) from stop
    return target


def _build(target: Path, budget: Budget) -> None:
    folder = target.with_name("build")
    for name, content in _sources().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    jobs = max(1, min(budget.cores, budget.memory // _BYTES_PER_BUILD_JOB))
    # elan's `lake` would look for the toolchain in the working directory.
    toolchain = (folder / "lean-toolchain").read_text().strip()
    settings = {"LEAN_NUM_THREADS": str(jobs), "ELAN_TOOLCHAIN": toolchain}
    code, output = _run([str(lake()), "--dir", str(folder), "build"], budget, settings)
    if code:
        errors = [line for line in output.splitlines() if line.startswith("error")]
        detail = errors[0] if errors else output.strip() or f"exit code {code}"
        raise LevelError(Cause("lean-build-failed", detail=detail))
    (folder / ".lake" / "build" / "bin" / _PROGRAM).replace(target)
    shutil.rmtree(folder, ignore_errors=True)


def _run(
    command: list[str], budget: Budget, settings: Mapping[str, str] | None = None
) -> tuple[int, str]:
    """Its exit code and its output."""
    guard = budget.guard()
    guard(0)
    with tempfile.TemporaryFile() as output:
        child = Child(command, subprocess.DEVNULL, output, output, settings)
        try:
            while child.process.returncode is None:
                guard(child.memory())
                with contextlib.suppress(subprocess.TimeoutExpired):
                    child.process.wait(_SECONDS_PER_LOOK)
        finally:
            child.kill()
        output.seek(0)
        return child.process.returncode, output.read().decode(errors="replace")


def lake() -> Path:
    """Lean's build tool. Raises LevelError if it is not on the PATH."""
    if (found := shutil.which("lake")) is None:
        raise LevelError(Cause("no-lean"))
    return Path(found).absolute()


def _sources() -> dict[str, bytes]:
    files = sorted(file for pattern in _SOURCES for file in PACKAGE.glob(pattern))
    return {file.relative_to(PACKAGE).as_posix(): file.read_bytes() for file in files}


@cache
def _digest() -> str:
    return hashlib.sha256(repr(_sources()).encode()).hexdigest()
