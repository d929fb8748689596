"""The speed targets, worked out from the raw results."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import inf
from statistics import geometric_mean, median

from benchmarks.contestant import CERTIFIED, PEERS, TWO_CORES
from benchmarks.generate import LONG, MANY_RULES, SHORT
from benchmarks.judge import Expect
from benchmarks.level_sets import family
from benchmarks.plan import (
    BEST_PEERS,
    CERTIFIED_SETS,
    FEW_MOVES,
    PATTERN_ENGINES,
    is_easy_pattern,
    takes_long,
)
from benchmarks.results import ONE_MOVE, REPAIR, STREAMS, Results, Run
from benchmarks.tables import check_ratio, mebibytes, sampled_runs, search_races, seconds_charged

_DEEP_LEVELS = ("19", "20", "45")  # Of the article.
_MOST_NAMED = 10
_PROVED = "shortest", "unsolvable"
_STREAM_SLACK = 1.25  # "Constant" memory, allowing for the allocator's noise.


@dataclass(frozen=True, slots=True)
class Target:
    wording: str
    measured: str
    met: bool
    complete: bool = True  # Whether every level that it speaks of was run.


def targets(results: Results) -> Iterator[Target]:
    """Those for which anything was measured."""
    yield from _frontier(results)
    yield from _share(results, "hard", "auto", "`auto` proves all 60", 1)
    yield from _share(results, "hard", "sat", "`sat` proves at least 42 of 60", 42 / 60)
    for name in ("frontier", "hard"):
        yield from _no_loss(results, name)
    yield from _search(results)
    yield from _two_cores(results)
    yield from _whole_programs(results)
    yield from _certificates(results)
    yield from _outside(results)
    yield from _patterns(results)
    yield from _share(results, "classic", "auto", "`auto` decides every level", 1)
    for peer in ("textbook-sat", "clingo"):
        yield from _speed_up(results, peer)
    for name in ("article", "edits"):
        yield from _race(results, name)
    for engine in ("auto", "sat"):
        yield from _growth(results, engine)
    yield from _stream(results)


def _is_decided(run: Run) -> bool:
    return run.outcome.decided


def _is_answered(run: Run) -> bool:
    return run.outcome.answered_at is not None and not run.outcome.fault


def _is_certified(run: Run) -> bool:
    return run.proof is not None and run.proof.verdict in _PROVED and not run.outcome.fault


def _share(
    results: Results,
    name: str,
    contestant: str,
    wording: str,
    share: float,
    test: Callable[[Run], bool] = _is_decided,
    among: Callable[[str, Expect], bool] = lambda level, expect: True,
) -> Iterator[Target]:
    """Whether that share of the levels `among` those of the set passes the test."""
    levels = {level for level, expect in results.levels(name).items() if among(level, expect)}
    if runs := [run for run in results.runs(name, contestant) if run.level in levels]:
        failed = [run.level for run in runs if not test(run)]
        passed = len(runs) - len(failed)
        measured = f"{passed} of {len(runs)}{_naming('not', failed)}"
        is_met = passed / len(runs) >= share
        yield Target(f"{name}: {wording}", measured, is_met, len(runs) == len(levels))


def _naming(words: str, levels: Sequence[str]) -> str:
    return f"; {words} {', '.join(sorted(levels))}" if 0 < len(levels) <= _MOST_NAMED else ""


def _frontier(results: Results) -> Iterator[Target]:
    share = partial(_share, results, "frontier", "auto")
    yield from share("`auto` proves at least 70 of 80", 70 / 80)
    if runs := results.runs("frontier", "auto"):
        ran = Counter(family(run.level) for run in runs)
        proved = Counter(family(run.level) for run in runs if run.outcome.decided)
        worst = min(ran, key=lambda name: proved[name] / ran[name])
        yield Target(
            "frontier: `auto` proves at least 6 of 10 in every family",
            f"{proved[worst]} of {ran[worst]} in the worst, {worst}",
            proved[worst] / ran[worst] >= 6 / 10,
            len(runs) == len(results.levels("frontier")),
        )
    wording = "`auto` finds a chain for at least 68 of the 70 with a planted one"
    yield from share(wording, 68 / 70, _is_answered, lambda _, expect: expect.at_most is not None)


def _no_loss(results: Results, name: str) -> Iterator[Target]:
    if ours := results.runs(name, "auto"):
        unproved = {run.level for run in ours if not run.outcome.decided}
        tries = [run for peer in PEERS for run in results.runs(name, peer) if run.level in unproved]
        lost = sorted({run.level for run in tries if run.outcome.decided})
        tried = Counter(run.contestant for run in tries)
        measured = [f"{len(lost)} lost of {len(unproved)} unproved{_naming('it lost', lost)}"]
        measured += [f"{peer} tried {count}" for peer, count in tried.items()]
        complete = len(ours) == len(results.levels(name)) and all(
            tried[peer] == len(unproved) for peer in BEST_PEERS
        )
        wording = f"{name}: `auto` loses no level to a peer"
        yield Target(wording, "; ".join(measured), not lost, complete)


def _search(results: Results) -> Iterator[Target]:
    costs: dict[str, Callable[[Run], float]] = {
        "time": lambda run: seconds_charged(run, results.timeout),
        "memory": lambda run: max(run.added_memory, 1),
    }
    for what, cost in costs.items():
        if ratios := {ours.level: cost(ours) / cost(cpp) for ours, cpp in search_races(results)}:
            behind = [level for level, ratio in ratios.items() if ratio > 1]
            yield Target(
                f"`search` takes no more {what} than the C++ search, where that needs 0.05 to 10 s",
                f"{geometric_mean(ratios.values()):.2f}× over {len(ratios)} levels, at most "
                f"{max(ratios.values()):.2f}×{_naming('more on', behind)}",
                not behind,
            )


def _two_cores(results: Results) -> Iterator[Target]:
    slow = [run for run in results.runs("frontier", "auto") if takes_long(run)]
    ratios = [
        seconds_charged(one, results.timeout) / seconds_charged(two, results.timeout)
        for one in slow
        if (two := results.run("frontier", one.level, TWO_CORES))
    ]
    if ratios:
        wording = "frontier: two cores are 1.5× as fast as one, on the levels that take over 1 s"
        yield Target(
            wording, _spread(ratios), geometric_mean(ratios) >= 1.5, len(ratios) == len(slow)
        )


def _spread(ratios: Sequence[float]) -> str:
    mean, least, most = geometric_mean(ratios), min(ratios), max(ratios)
    return f"{mean:.1f}× over {len(ratios)} levels, from {least:.1f}× to {most:.1f}×"


def _whole_programs(results: Results) -> Iterator[Target]:
    for name, wording, seconds, memory in (
        (REPAIR, "`repair blockll/49` is complete within 3 s", 3, inf),
        (ONE_MOVE, "One move in 100,000 letters takes under 1 s and 200 MB", 1, 200e6),
        ("article", "article: all 13 levels take about 0.2 s (up to 0.25) as a process", 0.25, inf),
    ):
        if batch := results.batches.get((name, "auto")):
            finished = batch.decided == batch.levels
            measured = f"{batch.seconds:.2f} s, {mebibytes(batch.peak_memory)}"
            is_met = finished and batch.seconds <= seconds and batch.peak_memory < memory
            yield Target(wording, measured + ("" if finished else ", unfinished"), is_met)


def _certificates(results: Results) -> Iterator[Target]:
    proved, complete = [], True
    for name in CERTIFIED_SETS:
        complete &= name in results.rosters
        for level in results.levels(name):
            plain, certified = (results.run(name, level, c) for c in ("auto", CERTIFIED))
            if certified and any(run.outcome.decided for run in (plain, certified) if run):
                proved.append(certified)
            complete &= bool(certified or (plain and not plain.outcome.decided))
    checked = [(run, run.proof) for run in proved if run.proof and _is_certified(run)]
    if proved:
        missing = {run.level for run in proved} - {run.level for run, _ in checked}
        yield Target(
            f"{', '.join(CERTIFIED_SETS)}: each level proved in 10 s is certified in 20 s",
            f"{len(checked)} of {len(proved)}{_naming('not', list(missing))}",
            not missing,
            complete,
        )
    if checked:
        memory = max(proof.peak_memory for _, proof in checked)
        yield Target(
            "Each of those verifies in 2 GiB", mebibytes(memory), memory <= 2**31, complete
        )
        ratio = median(check_ratio(run) for run, _ in checked)
        wording = "The median check takes at most twice its solve"
        yield Target(wording, f"{ratio:.2f}×", ratio <= 2, complete)


def _outside(results: Results) -> Iterator[Target]:
    def is_settled(run: Run) -> bool:
        """Where the source says only that there is a chain, any chain will do."""
        any_will_do = results.levels("outside")[run.level].verdict == "solvable"
        return _is_answered(run) if any_will_do else run.outcome.decided

    share = partial(_share, results, "outside")
    yield from share("auto", "`auto` decides at least 27 of 30", 27 / 30, is_settled)
    refuted = {run.level for run in results.runs("outside", "auto") if run.outcome.unsolvable}
    wording = "each `unsolvable` is certified"
    yield from share(CERTIFIED, wording, 1, _is_certified, lambda level, _: level in refuted)
    theirs = results.runs("outside", "libsemigroups")
    if ours := [own for run in theirs if (own := results.run("outside", run.level, "auto"))]:
        own_count, their_count = (sum(map(_is_answered, runs)) for runs in (ours, theirs))
        yield Target(
            "outside: `auto` answers as many word problems as libsemigroups",
            f"{own_count} against {their_count}, of {len(theirs)}",
            own_count >= their_count,
            len(results.runs("outside", "auto")) == len(results.levels("outside")),
        )
    wording = "`auto` proves a long grammar derivation and a grow-then-cancel sed level"
    yield from _share(results, "dialects", "auto", wording, 1)


def _patterns(results: Results) -> Iterator[Target]:
    share = partial(_share, results, "patterns")
    wording = "`auto` proves and certifies at least 152 of 155, in 5 s each"
    yield from share(CERTIFIED, wording, 152 / 155, _is_certified)
    for engine in ("sat", "smt"):
        wording = f"`{engine}` proves every random level of up to {FEW_MOVES} moves, in 5 s each"
        yield from share(engine, wording, 1, among=is_easy_pattern)
    engines = CERTIFIED, *PATTERN_ENGINES
    if runs := [run for engine in engines for run in results.runs("patterns", engine)]:
        wrong = sum(run.outcome.fault is not None for run in runs)
        complete = len(runs) == len(engines) * len(results.levels("patterns"))
        wording = "patterns: no engine contradicts a known answer"
        yield Target(wording, f"{wrong} wrong in {len(runs)} runs", not wrong, complete)


def _speed_up(results: Results, peer: str) -> Iterator[Target]:
    if not results.runs("article", peer):  # Then it ran only where `auto` failed: no fair sample.
        return
    deep = (r for r in results.runs("article", peer) if r.level.split("-")[-1] in _DEEP_LEVELS)
    runs = [*sampled_runs(results, "hard", peer), *deep]
    ran = [(run, own) for run in runs if (own := results.run(run.set, run.level, "sat"))]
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
        yield Target(
            f"`sat` is 10× faster than {peer}",
            _spread(ratios)
            + (f"; on {behind} it did not reach the peer's bound" if behind else ""),
            geometric_mean(ratios) >= 10,
            len(ran) == len(results.levels("hard")) + len(_DEEP_LEVELS),
        )


def _race(results: Results, name: str) -> Iterator[Target]:
    ours, theirs = (results.batches.get((name, c)) for c in ("auto", "bidirectional"))
    if ours and theirs and ours.levels == theirs.levels:
        allowed, undecided = 1.5 * theirs.seconds + 0.2, ours.levels - ours.decided
        searchable = sum(expect.verdict != "open" for expect in results.levels(name).values())
        yield Target(
            f"{name}: `auto` takes at most 1.5× the bidirectional search's time, plus 0.2 s",
            f"{ours.seconds:.2f} s against {theirs.seconds:.2f} s, on {ours.levels} levels"
            + (f"; it left {undecided} undecided" if undecided else ""),
            ours.seconds <= allowed and not undecided,
            ours.levels == searchable,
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
