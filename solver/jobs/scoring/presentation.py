"""A study's summary as a table, as CSV and as a plot. A model's name stays text in each."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place, require_extra
from chainproof.puzzles.escaping import printable
from chainproof.puzzles.formats.cells import BYTE_ORDER_MARK, as_cell, write_row
from .marks import SCORE_VERSION
from .summary import Figures, Summary

_PLOT_SUFFIXES = (".png", ".svg", ".pdf")
# Each column's heading, key and format, and the counts of the doubtful lines that it may rest on.
_COLUMNS = (
    ("tasks", "tasks", ",", ()),
    ("accuracy", "accuracy", ".0%", ("missing", "undecided")),
    ("95% from", "low", ".0%", ()),
    ("to", "high", ".0%", ()),
    ("shortest", "shortest_share", ".0%", ("depth_undecided",)),
    ("valid moves", "valid_moves", ".1f", ()),
    ("needed", "moves_needed", ".1f", ("moves_needed_undecided",)),
    ("choice", "rule_choice", ".0%", ()),
    ("use", "rule_use", ".0%", ()),
)
_KS_SHOWN = {"1", "2", "4", "5", "8", "10", "16", "32", "64", "100"}


def _groups(figures: Figures) -> Iterator[tuple[str, int | str, Figures]]:
    """The rows of the whole summary, or of one model."""
    for group in ("depth", "rules"):
        for row in figures[f"by_{group}"]:
            yield group, row[group], row
    yield "all", "", figures.get("all", figures)


def as_table(summary: Summary) -> str:
    models = summary.get("by_model", [])
    parts = [f"{model['model']}\n{_by_group(model)}" for model in models] or [_by_group(summary)]
    if any(model["samples"] > 1 for model in models):
        parts.append(_aligned(["", "k", "pass@k", "95% from", "to"], _pass_rows(models)))
    if comparisons := summary.get("comparisons"):
        headings = ["", "difference", "95% from", "to", "wins", "losses", "ties", "p"]
        parts.append(_aligned(headings, map(_comparison_row, comparisons)))
    return "\n\n".join([*parts, *filter(None, ["\n".join(_caveats(summary))])])


def _by_group(figures: Figures) -> str:
    rows = []
    for group, value, row in _groups(figures):
        cells = [str(value) if value == "unsolvable" else f"{group} {value}"]
        for _, key, form, doubts in _COLUMNS:
            cell = "-" if row[key] is None else format(row[key], form)
            cells.append(f"*{cell}" if any(row[count] for count in doubts) else cell)
        rows.append(cells)
    whole = figures.get("all", figures)
    counts = whole["faults"] | {"undecided": whole["undecided"]}
    faults = ", ".join(f"{kind} {count:,}" for kind, count in counts.items() if count)
    table = _aligned(["", *(column[0] for column in _COLUMNS)], rows)
    return f"{table}\n\nFaults: {faults or 'none'}"


def _pass_rows(models: Sequence[Figures]) -> Iterator[list[str]]:
    for model in models:
        for k, share in model["pass_at"].items():
            if k in _KS_SHOWN or int(k) == model["samples"]:
                shares = share, *model["pass_at_interval"][k]
                yield [model["model"], k, *(f"{share:.0%}" for share in shares)]


def _comparison_row(pair: Figures) -> list[str]:
    shares = (f"{pair[key]:+.0%}" for key in ("difference", "low", "high"))
    counts = (f"{pair[key]:,}" for key in ("wins", "losses", "ties"))
    return [" against ".join(pair["models"]), *shares, *counts, f"{pair['p_value']:.2g}"]


def _aligned(headings: list[str], rows: Iterable[list[str]]) -> str:
    table = [headings, *rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "\n".join(
        "  ".join([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        for label, *cells in table
    )


def _caveats(summary: Summary) -> list[str]:
    return [f"* {caveat['message']}" for caveat in summary["caveats"]]


def write_csv(summary: Summary, path: Path) -> None:
    """A column keeps its place for ever, so the later figures follow `version`."""
    keys, faults = list(summary["all"]), summary["all"]["faults"]
    first, later = keys[: keys.index("faults")], keys[keys.index("faults") + 1 :]
    columns = ["group", "value", *first, *faults, "version", *later, "model"]
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(BYTE_ORDER_MARK + write_row(columns))
        for figures in (*summary.get("by_model", ()), summary):
            name = figures.get("model", "")
            common = {"model": name and as_cell(name), "version": SCORE_VERSION}
            for row in _csv_rows(figures):
                file.write(write_row(map((row | common).get, columns)))


def _csv_rows(figures: Figures) -> Iterator[Figures]:
    for group, value, row in _groups(figures):
        yield row | row["faults"] | {"group": group, "value": value}
    for k, share in figures.get("pass_at", {}).items():
        low, high = figures["pass_at_interval"][k]
        row = {"tasks": figures["tasks"], "accuracy": share, "low": low, "high": high}
        yield row | {"group": "pass_at", "value": k}


def require_plot(path: Path) -> None:
    """Raise now what `write_plot` would raise only after a long run."""
    for module in "matplotlib", "noto_cjk_sans_jp_regular":
        require_extra("plot", module, "--plot")
    if path.suffix.lower() not in _PLOT_SUFFIXES:
        raise LevelError(Cause("bad-plot-name", suffixes=list(_PLOT_SUFFIXES)), Place(str(path)))


def write_plot(summary: Summary, path: Path) -> None:
    from matplotlib.artist import Artist
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator, PercentFormatter

    fonts, drawable = _fonts()
    figure = Figure(figsize=(7, 4), dpi=150, layout="constrained")
    axes = figure.subplots()
    models = summary.get("by_model") or [summary | {"model": "accuracy"}]
    handles: list[Artist] = []
    keys: dict[str, Artist] = {}
    for number, model in enumerate(models):
        rows = [row for row in model["by_depth"] if isinstance(row["depth"], int)]
        shift = 0.4 * (number - (len(models) - 1) / 2) / len(models)  # Keeps the bars apart.
        depths = [row["depth"] + shift for row in rows]
        accuracy, low, high = ([row[key] for row in rows] for key in ("accuracy", "low", "high"))
        colour, marker = f"C{number}", "osD^v"[number // 10 % 5]
        handles += axes.plot(depths, accuracy, color=colour, marker=marker)
        bars = axes.vlines(depths, low, high, color=colour, alpha=0.3, linewidth=4)
        keys.setdefault("95% interval", bars)
        for row in model["by_depth"]:
            if row["depth"] == "unsolvable":
                line = axes.axhline(row["accuracy"], color=colour, linestyle="--", linewidth=1)
                keys.setdefault("unsolvable levels", line)
    axes.set(xlabel="Moves in the shortest chain", ylabel="Correct answers", ylim=(-0.03, 1.03))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.2)
    # A label that begins with "_" would be left out, and one with "$" read as a formula.
    names = [*(f" {drawable(model['model'])}" for model in models), *(f" {key}" for key in keys)]
    legend = figure.legend([*handles, *keys.values()], names, loc="outside right upper")
    for text in legend.get_texts():
        text.set(parse_math=False, family=fonts)
    notes = "\n".join(textwrap.fill(drawable(note), 130) for note in _caveats(summary))
    if notes:
        figure.supxlabel(notes, x=0.01, ha="left", fontsize=7, parse_math=False, family=fonts)
    figure.savefig(path)


def _fonts() -> tuple[list[str], Callable[[str], str]]:
    """The families for users' text, and a function that spells out what none of them can draw."""
    from matplotlib.font_manager import findfont, fontManager, get_font
    from noto_cjk_sans_jp_regular import FONT_PATH

    fontManager.addfont(str(FONT_PATH))  # Matplotlib's own have no Japanese, Chinese or Korean.
    fonts = [get_font(findfont("DejaVu Sans")), get_font(str(FONT_PATH))]

    def drawn(letter: str) -> str:
        is_held = any(font.get_char_index(ord(letter)) for font in fonts)
        return letter if is_held else ascii(letter)[1:-1]

    return [font.family_name for font in fonts], lambda text: "".join(map(drawn, printable(text)))
