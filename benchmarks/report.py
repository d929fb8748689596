"""Writes the report from the raw results alone."""

from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path

from benchmarks import tables
from benchmarks.contestant import CONTESTANTS
from benchmarks.figures import figures
from benchmarks.results import Results
from benchmarks.tables import TABLE_SETS, label, markdown_table, mebibytes
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place

PLOT = "cactus.svg"
_SUMMARY_SETS = "frontier", "hard"
_BEGIN, _END = "<!-- results: begin -->", "<!-- results: end -->"


def problems(results: Results) -> list[str]:
    """Wrong answers and crashes."""
    runs = [run for name in results.rosters for c in CONTESTANTS for run in results.runs(name, c)]
    notes = [(r.contestant, r.level, r.outcome.fault, r.stopped) for r in runs]
    notes += [(b.contestant, b.set, b.fault, b.stopped) for b in results.batches.values()]
    return [
        f"{label(contestant)} on {where}: {fault or stopped}"
        for contestant, where, fault, stopped in notes
        if fault or stopped not in (None, "time", "memory")
    ]


def _summary(results: Results, with_plot: bool) -> Iterator[str]:
    assert results.conditions
    invocations = list(dict.fromkeys(results.invocations))
    commands = " and ".join(dict.fromkeys(f"`{i.command}`" for i in invocations))
    yield (
        f"Measured by {commands}, on {results.conditions.machine}, with "
        f"{invocations[-1].software}. Unless a row says otherwise, each run had one core, "
        f"{results.timeout:g} s and {mebibytes(results.conditions.memory)}."
    )
    if found := problems(results):
        yield "**Wrong answers and crashes:**\n\n" + "\n".join(f"- {note}" for note in found)
    else:
        yield "No contestant crashed or gave an answer that the checks refute."
    if with_plot:
        yield f"![Seconds that each contestant needs to decide a share of each set]({PLOT})"
    yield from _sets(results, _SUMMARY_SETS)
    if "frontier" in results.rosters:
        yield "### frontier, by family"
        yield tables.family_table(results, "frontier")
    yield "### Other figures"
    yield markdown_table(("What", "Measured"), figures(results))
    if proofs := list(tables.certificate_rows(results)):
        yield "### Certificates"
        columns = "Set", "Certified, of those proved", "Size: median, most", "Check: median, most"
        yield markdown_table((*columns, "Check ÷ solve", "Memory to check"), proofs)
    yield "### Where a peer wins"
    head = ("Set", "Peer", "Decides, and `auto` does not", "Faster than `auto` on", "By at most")
    wins = list(tables.peer_wins(results))
    yield markdown_table(head, wins) if wins else "On no level that a peer and `auto` both ran."


def _details(results: Results) -> Iterator[str]:
    yield from _sets(results, [name for name in TABLE_SETS if name not in _SUMMARY_SETS])
    if results.runs("outside", "auto"):
        yield "### outside"
        yield "A dash is no answer. libsemigroups runs only the word problems, and shows no chain."
        yield tables.outside_table(results)
    if races := list(tables.search_rows(results)):
        yield "### Plain search against C++"
        head = "Level", "`search`", "`cpp`", "Memory of `search`", "Of `cpp`"
        yield markdown_table(head, races)


def _sets(results: Results, names: Iterable[str]) -> Iterator[str]:
    for roster in filter(None, map(results.rosters.get, names)):
        yield f"### {roster.name}"
        yield f"{len(roster.levels)} levels, {roster.origin}."
        yield tables.set_table(results, roster.name)


def write_report(results: Results, folder: Path, with_details: bool = True) -> str:
    """The report's text. Its plot goes into `folder`, if matplotlib is installed."""
    with_plot = find_spec("matplotlib") is not None
    if with_plot:
        from benchmarks.plot import draw_cactus

        draw_cactus(results, folder / PLOT)
    details = _details(results) if with_details else ()
    return "\n\n".join([*_summary(results, with_plot), *details]) + "\n"


def publish(results: Results, page: Path) -> None:
    """Replace what stands between the page's two markers."""
    before, begin, rest = page.read_text(encoding="utf-8").partition(_BEGIN)
    _, end, after = rest.partition(_END)
    if not (begin and end):
        raise LevelError(
            Cause("other", detail=f"the lines {_BEGIN} and {_END} are missing."), Place(str(page))
        )
    report = write_report(results, page.parent, with_details=False)
    page.write_text(f"{before}{begin}\n{report}{end}{after}", encoding="utf-8")
