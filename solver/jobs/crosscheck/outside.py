"""Someone else's solver as a witness: a program that is run without a shell, within the budget."""

import contextlib
import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.formats.reading import format_named
from chainproof.puzzles.formats.writing import write_levels
from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.runtime.process import Child
from .replies import read_reply
from .witnesses import Report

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
        lexer = shlex.shlex(command, posix=True)
        lexer.whitespace_split, lexer.commenters = True, ""
        lexer.escape = lexer.escape.replace(os.sep, "")  # On Windows, it is part of a path.
        try:
            words = list(lexer)
        except ValueError as error:
            cause = Cause("bad-command", detail=str(error).lower(), command=command)
            raise LevelError(cause, place) from error
        if not words:
            raise LevelError(Cause("empty-command"), place)
        if not shutil.which(words[0]):
            raise LevelError(Cause("no-such-program", program=words[0]), place)
        return OutsideSolver(tuple(words), format_named(format))

    def __call__(self, level: Level, budget: Budget) -> Report:
        # The designer's notes would give the answer away.
        pieces = list(write_levels([level.without_intentions()], self.format))
        if isinstance(pieces[0], LevelError):
            return Report(failure=f"was not asked: {pieces[0].cause}")
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            file, out, err = (Path(folder, name) for name in (f"level.{self.format}", "out", "err"))
            file.write_text("".join(map(str, pieces)), encoding="utf-8")
            try:
                child = self._start(file, out, err)
            except OSError as error:
                return Report(failure=f"could not be started: {error.strerror}")
            try:
                failure = _wait(child, budget.start(), (out, err))
            finally:
                child.kill()
            if failure:
                return Report(failure=failure)
            return _report(level, child, *(f.read_text("utf-8-sig", "replace") for f in (out, err)))

    def _start(self, file: Path, out: Path, err: Path) -> Child:
        words = [word.replace(_PLACEHOLDER, str(file)) for word in self.words]
        # Files, not pipes: a child that outlives the program cannot hold those open.
        with file.open("rb") as stdin, out.open("wb") as stdout, err.open("wb") as stderr:
            return Child(words, stdin, stdout, stderr)


def named_solvers(commands: Sequence[str], formats: Sequence[str]) -> dict[str, OutsideSolver]:
    """`yours`, `yours-2` and so on, in the order given."""
    if len(formats) not in (1, len(commands)):
        raise LevelError(Cause("formats-of-solvers"), Place("--against-format"))
    solvers = map(OutsideSolver.parse, commands, cycle(formats))
    return {f"yours-{n}" if n > 1 else "yours": solver for n, solver in enumerate(solvers, start=1)}


def _wait(child: Child, budget: Budget, outputs: tuple[Path, ...]) -> str | None:
    """Why it must be cut short; None if it ends by itself."""
    while True:
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.process.wait(_POLL_SECONDS)
        if sum(file.stat().st_size for file in outputs) > _MOST_OUTPUT:
            return f"printed more than {_MOST_OUTPUT // 2**20} MiB"
        if child.process.returncode is not None:
            return None
        if cause := budget.ended:
            return cause if budget.cancelled else f"no answer within {round(budget.timeout, 1):g} s"
        if child.memory() > budget.memory:
            return f"took more than {budget.memory / 2**20:,.0f} MiB of memory"


def _report(level: Level, child: Child, output: str, errors: str) -> Report:
    """What a program prints before it crashes may be a progress note, so that never counts."""
    said, code = read_reply(level, output), child.process.returncode
    says_no_by_code = code == 1 and said.unsolvable and not errors.strip()
    has_no_chain = said.steps is None and not (said.fault or said.failure)
    if code == 0 or says_no_by_code or (code in _VERDICT_CODES and has_no_chain):
        return said
    last_words = [line.strip()[:200] for line in errors.strip().splitlines()[-1:]]
    return Report(failure=": ".join([f"crashed ({child.ending()})", *last_words]))
