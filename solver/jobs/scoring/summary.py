"""The marks of a set, added up by depth and by rule count, as a table, as CSV and as a plot.

None of those holds any text of the user's.
"""

import csv
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place, require_extra
from chainproof.solver.grading.judge import Fault
from .marks import SCORE_VERSION, Marks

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
Summary = dict[str, Any]

_PLOT_SUFFIXES = (".png", ".svg", ".pdf")
# Each column's heading, key and format.
_COLUMNS = (
    ("tasks", "tasks", ","),
    ("accuracy", "accuracy", ".0%"),
    ("95% from", "low", ".0%"),
    ("to", "high", ".0%"),
    ("shortest", "shortest_share", ".0%"),
    ("valid moves", "valid_moves", ".1f"),
    ("needed", "moves_needed", ".1f"),
    ("choice", "rule_choice", ".0%"),
    ("use", "rule_use", ".0%"),
)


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


def _groups(summary: Summary) -> Iterator[tuple[str, int | str, Figures]]:
    for group in ("depth", "rules"):
        for row in summary[f"by_{group}"]:
            yield group, row[group], row
    yield "all", "", summary["all"]


def as_table(summary: Summary) -> str:
    rows = [["", *(heading for heading, _, _ in _COLUMNS)]]
    for group, value, row in _groups(summary):
        cells = ("-" if row[key] is None else format(row[key], form) for _, key, form in _COLUMNS)
        rows.append([value if value == "unsolvable" else f"{group} {value}", *cells])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        for label, *cells in rows
    ]
    counts = summary["all"]["faults"] | {"undecided": summary["all"]["undecided"]}
    faults = ", ".join(f"{kind} {count:,}" for kind, count in counts.items() if count)
    return "\n".join([*lines, "", f"Faults: {faults or 'none'}"])


def write_csv(summary: Summary, path: Path) -> None:
    figures = [key for key in summary["all"] if key != "faults"]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["group", "value", *figures, *summary["all"]["faults"], "version"])
        for group, value, row in _groups(summary):
            cells = [*(row[key] for key in figures), *row["faults"].values()]
            writer.writerow([group, value, *cells, SCORE_VERSION])


def require_plot(path: Path) -> None:
    """Raise now what `write_plot` would raise only after a long run."""
    require_extra("plot", "matplotlib", "--plot")
    if path.suffix.lower() not in _PLOT_SUFFIXES:
        raise LevelError(Cause("bad-plot-name", suffixes=list(_PLOT_SUFFIXES)), Place(str(path)))


def write_plot(summary: Summary, path: Path) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator, PercentFormatter

    rows = [row for row in summary["by_depth"] if isinstance(row["depth"], int)]
    depths, accuracy, low, high = (
        [row[key] for row in rows] for key in ("depth", "accuracy", "low", "high")
    )
    figure = Figure(figsize=(7, 4), dpi=150, layout="constrained")
    axes = figure.subplots()
    axes.vlines(depths, low, high, alpha=0.3, linewidth=4, label="95% interval")
    axes.plot(depths, accuracy, marker="o", label="accuracy")
    for row in summary["by_depth"]:
        if row["depth"] == "unsolvable":
            axes.axhline(row["accuracy"], color="grey", linestyle="--", label="unsolvable levels")
    axes.set(xlabel="Moves in the shortest chain", ylabel="Correct answers", ylim=(-0.03, 1.03))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.2)
    axes.legend()
    figure.savefig(path)
