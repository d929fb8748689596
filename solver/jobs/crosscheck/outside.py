"""Someone else's solver as a witness: a program that is run without a shell, within the budget."""

import contextlib
import os
import shlex
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass, replace
from pathlib import Path

import psutil

from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.formats.reading import format_named
from chainproof.puzzles.formats.writing import write_levels
from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.jobs.crosscheck.replies import read_reply
from chainproof.solver.jobs.crosscheck.witnesses import Report

_PLACEHOLDER = "{}"
_POLL_SECONDS = 0.05
_MOST_OUTPUT = 2**24
_VERDICT_CODES = (3, 4, 5)  # As `chainproof solve` exits.


@dataclass(frozen=True, slots=True)
class OutsideSolver:
    words: tuple[str, ...]
    format: str  # Of the file that it is given.

    @staticmethod
    def parse(command: str, format: str = "jsonl") -> "OutsideSolver":
        place = Place("--against")
        try:
            words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
        except ValueError as error:
            raise LevelError(f"{str(error).lower()} in {command!r}.", place) from error
        if not words:
            raise LevelError("the command is empty. Write one like 'python solver.py {}'.", place)
        if not shutil.which(words[0]):
            raise LevelError(f"{words[0]!r} is not a program that can be run.", place)
        return OutsideSolver(tuple(words), format_named(format))

    def __call__(self, level: Level, budget: Budget, cancel: threading.Event) -> Report:
        # The designer's notes would give the answer away.
        pieces = list(write_levels([replace(level, par=None, answer=None)], self.format))
        if isinstance(pieces[0], LevelError):
            return Report(failure=f"was not asked: {pieces[0].cause}")
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            file, out, err = (Path(folder, name) for name in (f"level.{self.format}", "out", "err"))
            file.write_text("".join(map(str, pieces)), encoding="utf-8")
            try:
                process = self._start(file, out, err)
            except OSError as error:
                return Report(failure=f"could not be started: {error.strerror}")
            try:
                failure = _wait(process, budget, cancel, (out, err))
            finally:
                _kill(process)
            if failure:
                return Report(failure=failure)
            return _report(level, process.returncode, _text(out), _text(err))

    def _start(self, file: Path, out: Path, err: Path) -> "subprocess.Popen[bytes]":
        words = [word.replace(_PLACEHOLDER, str(file)) for word in self.words]
        # Files, not pipes: a child that outlives the program cannot hold those open.
        with file.open("rb") as stdin, out.open("wb") as stdout, err.open("wb") as stderr:
            return subprocess.Popen(
                words, stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True
            )


def _wait(
    process: "subprocess.Popen[bytes]",
    budget: Budget,
    cancel: threading.Event,
    outputs: tuple[Path, ...],
) -> str | None:
    """Why the program must be stopped; None if it ends by itself."""
    deadline = time.monotonic() + budget.timeout
    while True:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_POLL_SECONDS)
        if sum(file.stat().st_size for file in outputs) > _MOST_OUTPUT:
            return f"printed more than {_MOST_OUTPUT // 2**20} MiB"
        if process.returncode is not None:
            return None
        if cancel.is_set():
            return "interrupted"
        if time.monotonic() >= deadline:
            return f"no answer within {budget.timeout:g} s"
        if sum(map(_memory, _family(process))) > budget.memory:
            return f"took more than {budget.memory / 2**20:,.0f} MiB of memory"


def _family(process: "subprocess.Popen[bytes]") -> list[psutil.Process]:
    with contextlib.suppress(psutil.Error):
        if process.returncode is None:
            parent = psutil.Process(process.pid)
            return [parent, *parent.children(recursive=True)]
    return []


def _memory(member: psutil.Process) -> int:
    with contextlib.suppress(psutil.Error):
        return int(member.memory_info().rss)
    return 0


def _kill(process: "subprocess.Popen[bytes]") -> None:
    """End its process group, and the descendants that have left the group."""
    family = _family(process)
    if hasattr(os, "killpg"):
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    for member in family:
        with contextlib.suppress(psutil.Error):
            member.kill()
    process.wait()


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig", errors="replace")


def _report(level: Level, code: int, output: str, errors: str) -> Report:
    """What a program prints before it crashes may be a progress note, so that never counts."""
    said = read_reply(level, output)
    says_no_by_code = code == 1 and said.unsolvable and not errors.strip()
    has_no_chain = said.steps is None and not (said.fault or said.failure)
    if code == 0 or says_no_by_code or (code in _VERDICT_CODES and has_no_chain):
        return said
    ending = signal.strsignal(-code) if code < 0 else f"exit code {code}"
    last_words = [line.strip()[:200] for line in errors.strip().splitlines()[-1:]]
    return Report(failure=": ".join([f"crashed ({ending})", *last_words]))
