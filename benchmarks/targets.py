"""The speed targets, worked out from the raw results."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import geometric_mean

from benchmarks.contestant import ENGINES, PEERS
from benchmarks.generate import LONG, MANY_RULES, SHORT
from benchmarks.plan import STREAMS
from benchmarks.results import Results, Run
from benchmarks.tables import mebibytes, seconds_charged

_DEEP_ARTICLE_LEVELS = ("19", "20", "45")
_STREAM_SLACK = 1.25  # "Constant" memory, allowing for the allocator's noise.


@dataclass(frozen=True, slots=True)
class Target:
    wording: str
    measured: str
    met: bool
    complete: bool = True  # Whether every level that it speaks of was run.


def targets(results: Results) -> Iterator[Target]:
    """Those for which anything was measured."""
    yield from _hard(results)
    for peer in ("textbook-sat", "clingo"):
        yield from _speed_up(results, peer)
    for name in ("article", "edits"):
        yield from _race(results, name)
    yield from _classic(results)
    for engine in ENGINES:
        yield from _growth(results, engine)
    yield from _stream(results)


def _decided(runs: list[Run]) -> set[str]:
    return {run.level for run in runs if run.outcome.decided}


def _hard(results: Results) -> Iterator[Target]:
    if not (ours := results.runs("hard", "auto")):
        return
    whole, proved = len(ours) == len(results.rosters["hard"].levels), _decided(ours)
    chains = sum(run.outcome.steps is not None and not run.outcome.fault for run in ours)
    for what, count, goal in (
        ("proves shortest", len(proved), 42),
        ("finds a chain for", chains, 57),
    ):
        wording = f"hard: `auto` {what} at least {goal} of 60"
        yield Target(wording, f"{count} of {len(ours)}", count * 60 >= goal * len(ours), whole)
    levels = {run.level for run in ours}
    peers = {p: [run for run in results.runs("hard", p) if run.level in levels] for p in PEERS}
    if not any(peers.values()):
        return
    best = max(peers, key=lambda peer: (len(_decided(peers[peer])), len(peers[peer])))
    theirs = len(_decided(peers[best]))
    sampled = [peer for peer, runs in peers.items() if len(runs) < len(ours)]
    yield Target(
        "hard: `auto` proves 3× as many as the best peer",
        f"{len(proved)} against {theirs} of {len(peers[best])} by {best}"
        + (f"; {', '.join(sampled)} did not run every level" if sampled else ""),
        len(proved) >= max(1, 3 * theirs),
        whole and best not in sampled,
    )
    lost = sorted({level for runs in peers.values() for level in _decided(runs)} - proved)
    tried = all(levels - proved <= {run.level for run in runs} for runs in peers.values())
    measured = f"{len(lost)} lost" + (f": {', '.join(lost)}" if lost else "")
    yield Target("hard: `auto` loses no level to a peer", measured, not lost, whole and tried)


def _speed_up(results: Results, peer: str) -> Iterator[Target]:
    levels = [
        (name, level)
        for name in ("hard", "article")
        if name in results.rosters
        for level in results.rosters[name].levels
        if name == "hard" or level.replace("/", "-").split("-")[-1] in _DEEP_ARTICLE_LEVELS
    ]
    pairs = [(results.run(*level, peer), results.run(*level, "sat")) for level in levels]
    ran = [(theirs, ours) for theirs, ours in pairs if theirs and ours]
    ratios, behind = [], 0
    for theirs, ours in ran:
        if theirs.outcome.fault or not theirs.outcome.bounds:
            continue
        bound, their_time = theirs.outcome.bounds[-1]
        our_time = ours.outcome.time_to_reach(bound)
        if theirs.outcome.decided:
            their_time, our_time = theirs.outcome.decided_at or 0, ours.outcome.decided_at
        if our_time is None or ours.outcome.fault:
            our_time, behind = 2 * results.timeout, behind + 1
        ratios.append(their_time / our_time)
    if ratios:
        mean = geometric_mean(ratios)
        yield Target(
            f"`sat` is 10× faster than {peer}",
            f"{mean:.1f}× over {len(ratios)} levels, from {min(ratios):.1f}× to {max(ratios):.1f}×"
            + (f"; on {behind} it did not reach the peer's bound" if behind else ""),
            mean >= 10,
            len(ran) == len(pairs) and {"hard", "article"} <= results.rosters.keys(),
        )


def _race(results: Results, name: str) -> Iterator[Target]:
    ours, theirs = (results.batches.get((name, c)) for c in ("auto", "bidirectional"))
    if ours and theirs and ours.levels == theirs.levels:
        allowed, undecided = 1.5 * theirs.seconds + 0.2, ours.levels - ours.decided
        roster = results.rosters[name]
        screened = len(results.runs(name, "bidirectional"))
        yield Target(
            f"{name}: `auto` takes at most 1.5× the bidirectional search's time, plus 0.2 s",
            f"{ours.seconds:.2f} s against {theirs.seconds:.2f} s, on {ours.levels} levels"
            + (f"; it left {undecided} undecided" if undecided else ""),
            ours.seconds <= allowed and not undecided,
            screened == len(roster.levels) or screened > roster.sample,
        )


def _classic(results: Results) -> Iterator[Target]:
    if not (ours := results.runs("classic", "auto")):
        return
    roster = results.rosters["classic"]
    if solvable := [run for run in ours if run.level not in roster.unsolvable]:
        proved = len(_decided(solvable))
        slowest = max(seconds_charged(run, 0) for run in solvable)
        yield Target(
            "classic: `auto` proves every solvable level shortest",
            f"{proved} of {len(solvable)}, the slowest in {slowest:.2f} s",
            proved == len(solvable),
            len(ours) == len(roster.levels),
        )


def _growth(results: Results, engine: str) -> Iterator[Target]:
    runs = {run.level: run for run in results.runs("growth", engine)}
    for level in (LONG, MANY_RULES):
        if run := runs.get(level):
            outcome = run.outcome
            yield Target(
                f"growth: `{engine}` proves a 5-move level with {level.replace('-', ' ')}",
                f"{outcome.steps} moves in {outcome.decided_at:.2f} s"
                if outcome.decided
                else "not proved",
                outcome.decided,
            )
    if SHORT in runs and LONG in runs:
        short, long = runs[SHORT].peak_memory, runs[LONG].peak_memory
        proved = runs[SHORT].outcome.decided and runs[LONG].outcome.decided
        yield Target(
            f"growth: 10× the letters cost `{engine}` at most 10× the memory",
            f"{long / short:.1f}×: {mebibytes(short)}, then {mebibytes(long)}"
            + ("" if proved else "; not both were proved"),
            long <= 10 * short and proved,
        )


def _stream(results: Results) -> Iterator[Target]:
    few, many = (results.batches.get((name, "auto")) for name in STREAMS)
    if few and many and few.peak_memory:
        yield Target(
            f"growth: {many.levels:,} levels stream in at most {_STREAM_SLACK}× the memory of "
            f"{few.levels:,}",
            f"{mebibytes(few.peak_memory)}, then {mebibytes(many.peak_memory)} "
            f"in {many.seconds:.1f} s",
            many.peak_memory <= _STREAM_SLACK * few.peak_memory and many.decided == many.levels,
        )
