"""The tables of the report."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from statistics import fmean, median

from benchmarks.contestant import CERTIFIED, PEERS
from benchmarks.level_sets import family
from benchmarks.results import Results, Run

TABLE_SETS = ("frontier", "hard", "classic", "article")
RIVALS = ("auto", "sat", *PEERS)


def label(contestant: str) -> str:
    return contestant if contestant in PEERS else f"chainproof {contestant}"


def mebibytes(size: float) -> str:
    return f"{size / 2**20:,.0f} MiB"


def markdown_table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [head, ["---"] * len(head), *rows]
    return "\n".join("| " + " | ".join(c.replace("|", "\\|") for c in row) + " |" for row in lines)


def sampled_runs(results: Results, name: str, contestant: str) -> list[Run]:
    """Its runs up to the first level that it lacks. Later ones were picked, and are no sample."""
    runs = (results.run(name, level, contestant) for level in results.levels(name))
    return [run for run in takewhile(bool, runs) if run]


def seconds_charged(run: Run, timeout: float) -> float:
    """PAR-2: the time to decide, or twice the limit."""
    return (run.outcome.decided_at or 0) if run.outcome.decided else 2 * timeout


def share_decided(runs: Sequence[Run]) -> str:
    return f"{sum(run.outcome.decided for run in runs)} of {len(runs)}" if runs else "–"


def set_table(results: Results, name: str) -> str:
    """A contestant that ran only a sample stands beside `auto` on that sample."""

    def cells(runs: Sequence[Run]) -> list[str]:
        times = [seconds_charged(run, results.timeout) for run in runs]
        return [share_decided(runs), f"{fmean(times):.3f} s" if runs else "–"]

    ours, rows = sampled_runs(results, name, "auto"), []
    for contestant in RIVALS:
        if runs := sampled_runs(results, name, contestant):
            memory = mebibytes(max(run.peak_memory for run in runs))
            same = cells(ours[: len(runs)]) if len(runs) < len(ours) else ["", ""]
            rows.append([label(contestant), *cells(runs), memory, *same])
    head = "Contestant", "Decided", "PAR-2", "Peak memory", "`auto` on that sample", "Its PAR-2"
    return markdown_table(head, rows)


def family_table(results: Results, name: str) -> str:
    families = sorted({*map(family, results.levels(name))})
    rows = [
        [label(c), *(share_decided([r for r in runs if family(r.level) == f]) for f in families)]
        for c in RIVALS
        if (runs := sampled_runs(results, name, c))
    ]
    return markdown_table(["Decided", *families], rows)


def outside_table(results: Results) -> str:
    def answer(run: Run | None) -> str:
        if not run or run.outcome.answered_at is None or run.outcome.fault:
            return "–" if run else ""
        found = run.outcome
        words = "no chain" if found.unsolvable else f"{found.steps or 'some'} moves"
        if found.decided and not found.unsolvable:
            return f"{words}, shortest, {found.decided_at:.2f} s"
        return f"{words}, {found.answered_at:.2f} s"

    contestants = "auto", "libsemigroups"
    rows = (
        [level, *(answer(results.run("outside", level, c)) for c in contestants)]
        for level in sorted(run.level for run in results.runs("outside", "auto"))
    )
    return markdown_table(["Problem", *map(label, contestants)], rows)


def search_races(results: Results) -> list[tuple[Run, Run]]:
    """Pairs of runs: chainproof's search, and the C++ search."""
    return [
        (ours, theirs)
        for name in results.rosters
        for ours in results.runs(name, "search")
        if (theirs := results.run(name, ours.level, "cpp"))
    ]


def search_rows(results: Results) -> Iterator[list[str]]:
    for pair in sorted(search_races(results), key=lambda pair: pair[1].outcome.decided_at or 0):
        times = [f"{run.outcome.decided_at:.3f} s" if run.outcome.decided else "–" for run in pair]
        yield [pair[0].level, *times, *(mebibytes(run.added_memory) for run in pair)]


def check_ratio(run: Run) -> float:
    """The time to check its certificate, as a multiple of the time to solve."""
    assert run.proof
    return run.proof.seconds / max(run.proof.solve_seconds, 1e-4)  # Its resolution.


def certificate_rows(results: Results) -> Iterator[list[str]]:
    for name in results.rosters:
        proved = [run for run in results.runs(name, CERTIFIED) if run.outcome.decided]
        # One for the chain alone does not certify the verdict.
        if proofs := [run.proof for run in proved if run.proof and run.proof.verdict != "solvable"]:
            sizes, times = [p.size / 1024 for p in proofs], [p.seconds for p in proofs]
            yield [
                *(name, f"{len(proofs)} of {len(proved)}"),
                f"{median(sizes):,.1f}, {max(sizes):,.1f} KiB",
                f"{median(times):.3f}, {max(times):.3f} s",
                f"{median(check_ratio(run) for run in proved if run.proof):.2f}×",
                mebibytes(max(proof.peak_memory for proof in proofs)),
            ]


def peer_wins(results: Results) -> Iterator[list[str]]:
    """For each set and peer: where it beats `auto`, on the levels that both ran."""
    for name in results.rosters:
        ours = {run.level: run for run in results.runs(name, "auto")}
        for peer in PEERS:
            theirs = [run for run in results.runs(name, peer) if run.level in ours]
            # A peer that only says whether there is a chain races `auto` to that answer.
            clock = "answered_at" if peer == "libsemigroups" else "decided_at"
            times = {
                run.level: (getattr(ours[run.level].outcome, clock), getattr(run.outcome, clock))
                for run in theirs
                if getattr(run.outcome, clock) is not None and not run.outcome.fault
            }
            alone = [level for level, (own, _) in times.items() if own is None]
            faster = {level: own - at for level, (own, at) in times.items() if own and own > at}
            if alone or faster:
                most = max(faster, key=faster.__getitem__, default=None)
                yield [
                    *(name, peer, ", ".join(sorted(alone)) or "none"),
                    f"{len(faster)} of {len(theirs)}",
                    f"{faster[most]:.3f} s, on {most}" if most else "–",
                ]
