"""The cactus plot: how long each contestant needs to decide a given share of a set."""

from itertools import cycle
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from benchmarks.results import Results
from benchmarks.tables import RIVALS, TABLE_SETS, label, sampled_runs, seconds_charged

# Okabe and Ito's palette, which colour-blind readers can tell apart.
_COLOURS = ("#000000", "#D55E00", "#E69F00", "#0072B2", "#CC79A7", "#009E73", "#999999", "#56B4E9")
_DRAWN = [name for name in RIVALS if name != "libsemigroups"]  # It runs none of these sets.
_STYLES = dict(zip(_DRAWN, zip(cycle(_COLOURS), "osXv^D<>P"), strict=True))
_SHORTEST_TIME = 1e-4


def draw_cactus(results: Results, file: Path) -> None:
    sets = [name for name in TABLE_SETS if name in results.rosters]
    columns, rows = min(2, max(1, len(sets))), max(1, (len(sets) + 1) // 2)
    figure = Figure(figsize=(10, 3.6 * rows + 0.8), layout="constrained")
    for place, name in enumerate(sets, start=1):
        _draw_set(figure.add_subplot(rows, columns, place), results, name)
    keys = [Line2D([], [], color=c, marker=m, label=label(n)) for n, (c, m) in _STYLES.items()]
    keys.append(Line2D([], [], color="black", linestyle=":", label="on a sample"))
    figure.legend(handles=keys, loc="outside lower center", ncols=5, frameon=False)
    # With a fixed salt and no date, the same results give the same file.
    with matplotlib.rc_context({"svg.hashsalt": "cactus", "svg.fonttype": "none"}):
        figure.savefig(file, metadata={"Date": None})


def _draw_set(axes: Axes, results: Results, name: str) -> None:
    for contestant, (colour, marker) in reversed(_STYLES.items()):
        runs = sampled_runs(results, name, contestant)
        times = sorted(seconds_charged(run, 0) for run in runs if run.outcome.decided)
        axes.plot(
            [count / len(runs) for count in range(1, len(times) + 1)],
            [max(seconds, _SHORTEST_TIME) for seconds in times],
            color=colour,
            marker=marker,
            markersize=3,
            linestyle="-" if len(runs) == len(results.levels(name)) else ":",
        )
    axes.set(title=name, xlabel="levels decided", ylabel="seconds for a level")
    axes.set(xlim=(0, 1.02), ylim=(_SHORTEST_TIME / 1.5, results.timeout * 1.5), yscale="log")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.25)
