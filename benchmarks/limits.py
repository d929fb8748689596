"""Runs a program under a time and a memory limit, and measures its whole process tree."""

import contextlib
import os
import re
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parent.parent
# A look reads all of /proc, on the cores that are being timed, so after a second they get rarer.
_FIRST_POLL_SECONDS, _POLL_SECONDS = 0.05, 0.2
_START_UP_SECONDS = 60
# Lets a claim that was made just in time arrive. Later ones are dropped by their time stamps.
_GRACE_SECONDS = 0.05
# An installed program has its bytecode, so start-up must not be charged for compiling.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}


class Cancelled(Exception):
    """The benchmark was interrupted or is out of time, so this run counts for nothing."""


@dataclass(frozen=True, slots=True)
class Limits:
    seconds: float
    memory: int


@dataclass(frozen=True, slots=True)
class Finished:
    lines: list[str]
    seconds: float  # From the start of the process to the end of its output.
    peak_memory: int
    idle_memory: int  # What a staged program held at its first line.
    stopped: str | None  # "time", "memory", or what is known of a crash.


def run_limited(
    command: Sequence[str], limits: Limits, cancel: threading.Event, *, staged: bool
) -> Finished:
    """Run `command` on the calling thread's cores.

    A `staged` program gets a line in answer to its first, has its time counted from then, and is
    ended at `["done"]`.
    """
    if cancel.is_set():
        raise Cancelled
    with tempfile.TemporaryFile() as errors:
        began = time.perf_counter()
        process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE if staged else subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            cwd=ROOT,
            env=os.environ | _ENVIRONMENT,
            encoding="utf-8",
            start_new_session=True,
        )
        tree, output = _Tree(process.pid), _Output(process, staged)
        with process:
            try:
                stopped = _watch(tree, output, limits, began, cancel)
                if not (stopped or output.complete):
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        process.wait(_START_UP_SECONDS)
            finally:
                tree.kill()
                output.join()
        # Codes from 3 to 5 are chainproof's verdicts.
        if not (stopped or output.complete) and process.returncode not in (0, 3, 4, 5):
            errors.seek(0)
            last_words = errors.read().decode(errors="replace").strip().splitlines()[-1:]
            stopped = ": ".join([f"crashed with code {process.returncode}", *last_words])
    return Finished(output.lines, output.ended_at - began, tree.peak, output.idle_memory, stopped)


class _Output(threading.Thread):
    def __init__(self, process: "subprocess.Popen[str]", staged: bool) -> None:
        super().__init__(daemon=True)
        self._process, self.staged = process, staged
        self.idle_memory = 0
        self.lines: list[str] = []
        self.first_at: float | None = None
        self.ended_at = 0.0
        self.complete = False
        self.start()

    def run(self) -> None:
        for line in self._process.stdout or ():
            if self._process.stdin and not self.first_at:
                with contextlib.suppress(OSError, psutil.Error):
                    (tree := _Tree(self._process.pid)).measure()
                    self.idle_memory = tree.peak
                    os.write(self._process.stdin.fileno(), b"\n")
            self.first_at = self.first_at or time.perf_counter()
            if line.endswith("\n"):  # A kill may cut the last one short.
                self.lines.append(line)
            if self.staged and line == '["done"]\n':
                self.complete = True
                break
        self.ended_at = time.perf_counter()


class _Tree:
    """A process and its descendants, which may have left its process group."""

    def __init__(self, pid: int) -> None:
        self._root = psutil.Process(pid)
        self._members = {self._root}
        self.peak = 0

    def _living(self) -> set[psutil.Process]:
        with contextlib.suppress(psutil.Error):
            self._members.update(self._root.children(recursive=True))
        self._members = {member for member in self._members if member.is_running()}
        return self._members

    def measure(self) -> None:
        self.peak = max(self.peak, sum(_high_water_mark(member.pid) for member in self._living()))

    def kill(self) -> None:
        for member in self._living():
            with contextlib.suppress(psutil.Error):
                member.kill()


def _high_water_mark(pid: int) -> int:
    """The kernel's record of a process's peak, which also holds what came between two looks."""
    with contextlib.suppress(OSError):
        if found := re.search(rb"VmHWM:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_bytes()):
            return int(found[1]) * 1024
    return 0


def _watch(
    tree: _Tree, output: _Output, limits: Limits, began: float, cancel: threading.Event
) -> str | None:
    while True:
        output.join(_POLL_SECONDS if time.perf_counter() > began + 1 else _FIRST_POLL_SECONDS)
        tree.measure()
        if cancel.is_set():
            raise Cancelled
        if tree.peak > limits.memory:
            return "memory"
        if not output.is_alive():
            return None
        clock_start = (output.first_at or began + _START_UP_SECONDS) if output.staged else began
        if time.perf_counter() > clock_start + limits.seconds + _GRACE_SECONDS:
            return "time"
