"""Cross-checks levels: asks the witnesses, and shrinks and saves what they disagree on."""

import hashlib
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.objects import level_to_line, level_to_object
from chainproof.puzzles.formats.text import level_to_text
from chainproof.puzzles.level import Level
from chainproof.solver.core.result import counted
from chainproof.solver.jobs.crosscheck.shrink import shrink
from chainproof.solver.jobs.crosscheck.witnesses import (
    Conflict,
    Panel,
    Report,
    Status,
    conflicts,
    status_of,
)
from chainproof.solver.portfolio.store import file_stem
from chainproof.solver.runtime.batch import map_in_order

COMPARISON_VERSION = 1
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
class Comparison:
    level: Level
    reports: Sequence[Report]
    conflict: Conflict | None = None
    shrunk: Shrunk | None = None

    @property
    def status(self) -> Status:
        return status_of(self.reports)

    def to_json(self) -> dict[str, Any]:
        shrunk = self.shrunk
        return {
            "name": self.level.name,
            "agree": _AGREE.get(self.status),
            "status": self.status.value,
            "witnesses": {t.witness: t.to_json() for t in self.reports},
            "reason": self.conflict and self.conflict.reason,
            "shrunk": shrunk and level_to_object(shrunk.level),
            "minimal": shrunk and shrunk.minimal,
            "file": str(shrunk.file) if shrunk and shrunk.file else None,
            "version": COMPARISON_VERSION,
        }


def crosscheck_all(
    entries: Iterable[Level | LevelError], panel: Panel, folder: Path
) -> Iterator[Comparison | LevelError]:
    """One level to a core, in input order. Shrunk disagreements are saved in `folder`."""
    lanes = panel.budget.cores
    panel = replace(panel, budget=panel.budget.shared_by(lanes))

    def job(entry: Level | LevelError) -> Comparison | LevelError:
        if isinstance(entry, LevelError):
            return entry
        comparison = crosscheck(entry, panel)
        return replace(comparison, shrunk=comparison.shrunk and _saved(comparison.shrunk, folder))

    return map_in_order(job, entries, lanes, panel.cancel)


def crosscheck(level: Level, panel: Panel) -> Comparison:
    reports = panel.hear(level)
    if conflict := next(conflicts(reports), None):
        return Comparison(level, reports, conflict, _shrunk(level, panel, reports, conflict))
    return Comparison(level, reports)


def _shrunk(level: Level, panel: Panel, reports: Sequence[Report], conflict: Conflict) -> Shrunk:
    """Only the witnesses in conflict are asked again, with little more than they needed."""
    budget = panel.budget
    needed = sum(t.seconds for t in reports if t.witness in conflict.witnesses)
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


def describe(comparison: Comparison) -> Iterator[str]:
    """One line, with the witnesses grouped by what they say; more for a disagreement."""
    groups: dict[str, list[str]] = {}
    for report in comparison.reports:
        groups.setdefault(report.describe(), []).append(report.witness)
    said = "; ".join(f"{words} ({', '.join(names)})" for words, names in groups.items())
    yield f"{comparison.level.name}: {comparison.status}: {said}"
    if comparison.conflict and (shrunk := comparison.shrunk):
        if len(comparison.conflict.witnesses) > 1:
            yield f"  {comparison.conflict.reason}"
        yield f"  Shrunk{'' if shrunk.minimal else ', as far as time allowed,'} to:"
        yield from (f"    {line}" for line in level_to_text(shrunk.level).splitlines())
        yield f"  There, {shrunk.reason}"
        if shrunk.file:
            yield f"  Saved as {shrunk.file}; give that file to crosscheck to replay it."


def summarize(statuses: Counter[Status]) -> str:
    counts = ", ".join(f"{statuses[status]:,} {status}" for status in Status)
    return f"{counted(statuses.total(), 'level')}: {counts}"
