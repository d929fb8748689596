"""The marks of a whole set, added up by depth and by rule count."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from chainproof.solver.grading.judge import Fault
from chainproof.solver.jobs.scoring.marks import Marks

_Z = 1.959964  # For 95% confidence.
# The marks that are averaged, with the names of their means.
_MEANS = {
    "is_shortest": "shortest_share",
    "valid_moves": "valid_moves",
    "moves_needed": "moves_needed",
    "rule_choice": "rule_choice",
    "rule_use": "rule_use",
}
_OF_WRONG_REPLIES = ("valid_moves", "moves_needed")

# A group's figures, as `score --json` gives them.
Figures = dict[str, Any]


def wilson_interval(correct: int, tasks: int) -> tuple[float, float]:
    """Unlike the normal approximation, it stays honest near 0 and 1 and for few tasks."""
    if not tasks:
        return 0.0, 1.0
    centre = (correct + _Z**2 / 2) / (tasks + _Z**2)
    reach = _Z * math.sqrt(correct * (tasks - correct) / tasks + _Z**2 / 4) / (tasks + _Z**2)
    return max(0.0, centre - reach), min(1.0, centre + reach)


class _Tally:
    def __init__(self) -> None:
        self.outcomes: Counter[bool | None] = Counter()
        self.faults: Counter[str] = Counter()
        self.dead_ends = 0
        self.sums: defaultdict[str, float] = defaultdict(float)
        self.counts: Counter[str] = Counter()

    def add(self, marks: Marks) -> None:
        self.outcomes[marks["correct"]] += 1
        self.faults[marks["fault"]] += 1
        self.dead_ends += bool(marks["dead_end"])
        for key in _MEANS:
            # How far a reply got says something only where it did not get all the way.
            is_moot = key in _OF_WRONG_REPLIES and (marks["correct"] or marks["unsolvable"])
            if marks[key] is not None and not is_moot:
                self.sums[key] += marks[key]
                self.counts[key] += 1

    def row(self) -> Figures:
        tasks, correct = self.outcomes.total(), self.outcomes[True]
        low, high = wilson_interval(correct, tasks)
        means = {
            name: round(self.sums[key] / self.counts[key], 4) if self.counts[key] else None
            for key, name in _MEANS.items()
        }
        return {
            "tasks": tasks,
            "correct": correct,
            "undecided": self.outcomes[None],
            "accuracy": round(correct / tasks, 4) if tasks else None,
            "low": round(low, 4),
            "high": round(high, 4),
            **means,
            "dead_ends": self.dead_ends,
            "faults": {fault.value: self.faults[fault.value] for fault in Fault},
        }


def summarise(all_marks: Iterable[Marks]) -> dict[str, Any]:
    """`all`, and the lists `by_depth` and `by_rules`. A depth may be "unsolvable" or "unknown"."""
    whole = _Tally()
    by_depth: defaultdict[int | str, _Tally] = defaultdict(_Tally)
    by_rules: defaultdict[int, _Tally] = defaultdict(_Tally)
    for marks in all_marks:
        depth = marks["shortest"]
        if depth is None:
            depth = "unsolvable" if marks["unsolvable"] else "unknown"
        for tally in (whole, by_depth[depth], by_rules[marks["rules"]]):
            tally.add(marks)
    depths = sorted(by_depth, key=lambda depth: (isinstance(depth, str), depth))
    return {
        "all": whole.row(),
        "by_depth": [{"depth": depth, **by_depth[depth].row()} for depth in depths],
        "by_rules": [{"rules": rules, **by_rules[rules].row()} for rules in sorted(by_rules)],
    }
