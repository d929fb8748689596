"""The tables of the report: decided levels, PAR-2 and peak memory."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean

from benchmarks.contestant import CONTESTANTS, ENGINES, PEERS
from benchmarks.results import Results, Roster, Run

TABLE_SETS = ("article", "hard", "classic", "edits")


def label(contestant: str) -> str:
    return f"chainproof {contestant}" if contestant in ENGINES else contestant


def mebibytes(size: int) -> str:
    return f"{size / 2**20:,.0f} MiB"


def markdown_table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [head, ["---"] * len(head), *rows]
    return "\n".join("| " + " | ".join(c.replace("|", "\\|") for c in row) + " |" for row in lines)


def complete_runs(results: Results, roster: Roster, contestant: str, size: int) -> list[Run]:
    """The runs on the first `size` levels; none if any is missing, as the rest may be no sample."""
    runs = [results.run(roster.name, level, contestant) for level in roster.levels[:size]]
    return [run for run in runs if run] if all(runs) else []


def seconds_charged(run: Run, timeout: float) -> float:
    """PAR-2: the time to decide, or twice the limit."""
    return (run.outcome.decided_at or 0) if run.outcome.decided else 2 * timeout


def set_table(results: Results, roster: Roster) -> str:
    sizes = sorted({len(roster.levels), roster.sample}, reverse=True)
    runs = {(c, n): complete_runs(results, roster, c, n) for c in CONTESTANTS for n in sizes}
    sizes = [n for n in sizes if any(runs[c, n] for c in CONTESTANTS)]
    head = ["Contestant"]
    for size in sizes:
        scope = f"all {size}" if size == len(roster.levels) else f"a sample of {size}"
        head += [f"Decided, of {scope}", "PAR-2", "Peak memory"]
    rows = [
        [label(c), *(cell for n in sizes for cell in _cells(runs[c, n], results.timeout))]
        for c in CONTESTANTS
        if any(runs[c, n] for n in sizes)
    ]
    return markdown_table(head, rows) if rows else "No contestant has finished its levels."


def _cells(runs: Sequence[Run], timeout: float) -> list[str]:
    if not runs:
        return ["–"] * 3
    return [
        str(sum(run.outcome.decided for run in runs)),
        f"{fmean(seconds_charged(run, timeout) for run in runs):.3f} s",
        mebibytes(max(run.peak_memory for run in runs)),
    ]


def peer_wins(results: Results) -> Iterator[list[str]]:
    """For each set and peer: where it beats `auto`, on the levels that both ran."""
    for name in TABLE_SETS:
        ours = {run.level: run for run in results.runs(name, "auto")}
        for peer in PEERS:
            theirs = [run for run in results.runs(name, peer) if run.level in ours]
            decided = [run for run in theirs if run.outcome.decided]
            alone = [run.level for run in decided if not ours[run.level].outcome.decided]
            leads = {
                run.level: seconds_charged(ours[run.level], results.timeout)
                - seconds_charged(run, results.timeout)
                for run in decided
                if run.level not in alone
            }
            faster = {level: lead for level, lead in leads.items() if lead > 0}
            if alone or faster:
                most = max(faster, key=faster.__getitem__, default=None)
                yield [
                    *(name, peer, ", ".join(sorted(alone)) or "none"),
                    f"{len(faster)} of {len(theirs)}",
                    f"{faster[most]:.3f} s, on {most}" if most else "–",
                ]
