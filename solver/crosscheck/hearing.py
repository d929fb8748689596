"""Cross-checks levels: hears the panel, and shrinks and saves what it disagrees on."""

import hashlib
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.objects import level_to_line, level_to_object
from chainproof.puzzles.level import Level
from chainproof.solver.certificates.store import file_stem
from chainproof.solver.crosscheck.panel import Panel
from chainproof.solver.crosscheck.shrink import shrink
from chainproof.solver.crosscheck.testimony import Conflict, Status, Testimony, conflicts, status_of
from chainproof.solver.ordered import map_in_order

HEARING_VERSION = 1
_AGREE = {Status.AGREE: True, Status.CONSISTENT: True, Status.DISAGREE: False}
_SHRINK_SECONDS = 120
_SPARE_MOVES = 2


@dataclass(frozen=True, slots=True)
class Shrunk:
    level: Level
    reason: str  # The disagreement on this level.
    minimal: bool  # False if shrinking was cut short.
    file: Path | None = None
    save_error: str | None = None


@dataclass(frozen=True, slots=True)
class Hearing:
    level: Level
    testimonies: Sequence[Testimony]
    conflict: Conflict | None = None
    shrunk: Shrunk | None = None

    @property
    def status(self) -> Status:
        return status_of(self.testimonies)

    def to_json(self) -> dict[str, Any]:
        shrunk = self.shrunk
        return {
            "name": self.level.name,
            "agree": _AGREE.get(self.status),
            "status": self.status.value,
            "witnesses": {t.witness: t.to_json() for t in self.testimonies},
            "reason": self.conflict and self.conflict.reason,
            "shrunk": shrunk and level_to_object(shrunk.level),
            "minimal": shrunk and shrunk.minimal,
            "file": str(shrunk.file) if shrunk and shrunk.file else None,
            "version": HEARING_VERSION,
        }


def crosscheck_all(
    entries: Iterable[Level | LevelError], panel: Panel, folder: Path
) -> Iterator[Hearing | LevelError]:
    """One level to a core, in input order. Shrunk disagreements are saved in `folder`."""
    lanes = panel.budget.cores
    panel = replace(panel, budget=panel.budget.shared_by(lanes))

    def job(entry: Level | LevelError) -> Hearing | LevelError:
        if isinstance(entry, LevelError):
            return entry
        hearing = crosscheck(entry, panel)
        return replace(hearing, shrunk=hearing.shrunk and _saved(hearing.shrunk, folder))

    return map_in_order(job, entries, lanes, panel.cancel)


def crosscheck(level: Level, panel: Panel) -> Hearing:
    testimonies = panel.hear(level)
    if conflict := next(conflicts(testimonies), None):
        return Hearing(level, testimonies, conflict, _shrunk(level, panel, testimonies, conflict))
    return Hearing(level, testimonies)


def _shrunk(
    level: Level, panel: Panel, testimonies: Sequence[Testimony], conflict: Conflict
) -> Shrunk:
    """Only the witnesses in conflict are asked again, with little more than they needed."""
    budget = panel.budget
    needed = sum(t.seconds for t in testimonies if t.witness in conflict.witnesses)
    budget = replace(budget, timeout=min(budget.timeout, 1 + 4 * needed))
    if budget.max_steps is None and conflict.steps is not None:
        budget = replace(budget, max_steps=conflict.steps + _SPARE_MOVES)
    parties = replace(panel.only(conflict.witnesses), budget=budget)
    deadline = time.monotonic() + max(_SHRINK_SECONDS, panel.budget.timeout)
    reason = conflict.reason

    def still_conflicts(smaller: Level) -> bool:
        nonlocal reason
        found = next(conflicts(parties.hear(smaller)), None)
        reason = found.reason if found else reason
        return found is not None

    def must_stop() -> bool:
        return panel.cancel.is_set() or time.monotonic() > deadline

    smallest = shrink(replace(level, par=None, answer=None), still_conflicts, must_stop)
    return Shrunk(smallest, reason, minimal=not must_stop())


def _saved(shrunk: Shrunk, folder: Path) -> Shrunk:
    """The content's digest is in the file's name, so no other level's file is overwritten."""
    content = (level_to_line(shrunk.level) + "\n").encode()
    file = (
        folder / f"{file_stem(shrunk.level.name)}-{hashlib.sha256(content).hexdigest()[:8]}.jsonl"
    )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
    except OSError as error:
        return replace(shrunk, save_error=f"{file}: could not be saved: {error.strerror}")
    return replace(shrunk, file=file)
