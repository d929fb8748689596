"""A summary as a table, as CSV and as a plot. None of them holds any text of the user's."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place, require_extra
from chainproof.solver.jobs.scoring.marks import SCORE_VERSION
from chainproof.solver.jobs.scoring.summary import Figures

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
