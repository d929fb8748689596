"""The SAT engine: two formulas take turns, and share their bounds.

The unrolling (`sat_deepening`) takes every level, and is quick on small ones. Sorted chains
(`sat_cases`) go much further wherever a chart comes near the truth.
"""

from dataclasses import dataclass, replace

from chainproof.solver.core.findings import GaveUp
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings
from .sat_cases import deepen_cases, has_cases
from .sat_deepening import deepen, effort

# In effort, so that an easy level builds no chart. A chart grows with both ends' lengths.
_HEAD_START, _HEAD_START_PER_CELL = 50_000_000, 300
_SHARE_OF_CASES = 6


@dataclass(slots=True, eq=False)
class _Strand:
    findings: Findings
    share: int
    effort: int


def deepen_by_cases(task: Task, known: Knowledge) -> Findings:
    if not has_cases(task.level):
        yield from deepen(task, known)
        return
    half = replace(task, memory=task.memory // 2)
    cells = len(task.level.start) * len(task.level.goal)
    strands = [
        _Strand(deepen(half, known), 1, -_HEAD_START - _HEAD_START_PER_CELL * cells),
        _Strand(deepen_cases(half, known), _SHARE_OF_CASES, 0),
    ]
    gave_up = None  # It is said only once neither can go on.
    while strands:
        strand = min(strands, key=lambda strand: strand.effort / strand.share)
        before = effort(task.counters)
        try:
            finding = next(strand.findings)
        except StopIteration:
            strands.remove(strand)
            continue
        strand.effort += effort(task.counters) - before
        if isinstance(finding, GaveUp):
            gave_up = finding
        else:
            yield finding
    yield gave_up
