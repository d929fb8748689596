"""The cactus plot: how long each contestant needs to decide a given share of a set."""

from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from benchmarks.contestant import CONTESTANTS
from benchmarks.results import Results, Roster
from benchmarks.tables import TABLE_SETS, complete_runs, label, seconds_charged

# Okabe and Ito's palette, which colour-blind readers can tell apart.
_COLOURS = ("#000000", "#D55E00", "#E69F00", "#0072B2", "#CC79A7", "#009E73", "#999999", "#56B4E9")
_STYLES = dict(zip(CONTESTANTS, zip(_COLOURS, "osv^D<>P", strict=True), strict=True))
_SHORTEST_TIME = 1e-4


def draw_cactus(results: Results, file: Path) -> None:
    rosters = [results.rosters[name] for name in TABLE_SETS if name in results.rosters]
    columns, rows = min(2, max(1, len(rosters))), max(1, (len(rosters) + 1) // 2)
    figure = Figure(figsize=(10, 3.6 * rows + 0.8), layout="constrained")
    for place, roster in enumerate(rosters, start=1):
        _draw_set(figure.add_subplot(rows, columns, place), results, roster)
    keys = [Line2D([], [], color=c, marker=m, label=label(n)) for n, (c, m) in _STYLES.items()]
    keys.append(Line2D([], [], color="black", linestyle=":", label="on the sample only"))
    figure.legend(handles=keys, loc="outside lower center", ncols=5, frameon=False)
    # With a fixed salt and no date, the same results give the same file.
    with matplotlib.rc_context({"svg.hashsalt": "cactus", "svg.fonttype": "none"}):
        figure.savefig(file, metadata={"Date": None})


def _draw_set(axes: Axes, results: Results, roster: Roster) -> None:
    for contestant, (colour, marker) in reversed(_STYLES.items()):
        whole = complete_runs(results, roster, contestant, len(roster.levels))
        runs = whole or complete_runs(results, roster, contestant, roster.sample)
        times = sorted(seconds_charged(run, 0) for run in runs if run.outcome.decided)
        axes.plot(
            [count / len(runs) for count in range(1, len(times) + 1)],
            [max(seconds, _SHORTEST_TIME) for seconds in times],
            color=colour,
            marker=marker,
            markersize=3,
            linestyle="-" if whole else ":",
        )
    axes.set(title=roster.name, xlabel="levels decided", ylabel="seconds for a level")
    axes.set(xlim=(0, 1.02), ylim=(_SHORTEST_TIME / 1.5, results.timeout * 1.5), yscale="log")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.25)
