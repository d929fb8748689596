"""Cross-checks levels: asks the witnesses, and shrinks and saves what they disagree on."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from chainproof.puzzles.causes import Cause, counted
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.escaping import file_stem
from chainproof.puzzles.formats.objects import level_to_line, level_to_object
from chainproof.puzzles.formats.text import level_to_text
from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.runtime.batch import run_batch
from .shrink import shrink
from .witnesses import Conflict, Panel, Report, Status, conflicts, status_of

COMPARISON_VERSION = 1
_AGREE = {Status.AGREE: True, Status.CONSISTENT: True, Status.DISAGREE: False}
_SHRINK_SECONDS = 120
_SPARE_MOVES = 2


@dataclass(frozen=True, slots=True)
class Shrunk:
    level: Level
    cause: Cause  # The disagreement on this level.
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
            "witnesses": {report.witness: report.to_json() for report in self.reports},
            "reason": self.conflict and self.conflict.cause,
            "cause": self.conflict and self.conflict.cause.to_json(),
            "shrunk": shrunk and level_to_object(shrunk.level),
            "minimal": shrunk and shrunk.minimal,
            "file": str(shrunk.file) if shrunk and shrunk.file else None,
            "version": COMPARISON_VERSION,
        }


def crosscheck_all(
    entries: Iterable[Level | LevelError], panel: Panel, budget: Budget, folder: Path
) -> Iterator[Comparison | LevelError]:
    """One level to a core, in input order. Shrunk disagreements are saved in `folder`."""

    def job(level: Level, budget: Budget) -> Comparison:
        comparison = crosscheck(level, panel, budget)
        return replace(comparison, shrunk=comparison.shrunk and _saved(comparison.shrunk, folder))

    return run_batch(job, entries, budget, look_ahead=False)


def crosscheck(level: Level, panel: Panel, budget: Budget) -> Comparison:
    reports = panel.ask(level, budget)
    if not (conflict := next(conflicts(reports), None)):
        return Comparison(level, reports)
    # Only the witnesses in conflict are asked again, with little more than they needed.
    parties = panel.only(conflict.witnesses)
    if panel.max_steps is None and conflict.steps is not None:
        parties = replace(parties, max_steps=conflict.steps + _SPARE_MOVES)
    needed = sum(report.seconds for report in reports if report.witness in conflict.witnesses)
    each = budget.each(at_most=1 + 4 * needed)
    whole, cause = budget.start(at_least=_SHRINK_SECONDS), conflict.cause

    def still_conflicts(smaller: Level) -> bool:
        nonlocal cause
        found = next(conflicts(parties.ask(smaller, each)), None)
        cause = found.cause if found else cause
        return found is not None

    smallest = shrink(level.without_intentions(), still_conflicts, whole)
    return Comparison(level, reports, conflict, Shrunk(smallest, cause, minimal=not whole.ended))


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
            yield f"  {comparison.conflict.cause}"
        yield f"  Shrunk{'' if shrunk.minimal else ', as far as time allowed,'} to:"
        yield from (f"    {line}" for line in level_to_text(shrunk.level).splitlines())
        yield f"  There, {shrunk.cause}"
        if shrunk.file:
            yield f"  Saved as {shrunk.file}; give that file to crosscheck to replay it."


def summarize(statuses: Counter[Status]) -> str:
    counts = ", ".join(f"{statuses[status]:,} {status}" for status in Status)
    return f"{counted(statuses.total(), 'level')}: {counts}"
