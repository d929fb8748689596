"""The figures that no table has, worked out from the raw results."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import geometric_mean

from benchmarks.contestant import CERTIFIED, PEERS, TWO_CORES
from benchmarks.generate import LONG, MANY_RULES, SHORT
from benchmarks.judge import Expect
from benchmarks.plan import FEW_MOVES, is_easy_pattern, takes_long
from benchmarks.results import ONE_MOVE, REPAIR, STREAMS, Batch, Results, Run
from benchmarks.tables import mebibytes, sampled_runs, search_races, seconds_charged

Figures = Iterator[tuple[str, str]]  # What was measured, and how it came out.

_DEEP_LEVELS = ("19", "20", "45")  # Of the article.
_MOST_NAMED = 3
_PROGRAMS = {
    "article": "`article`, as one command",
    "edits": "`edits`, as one command",
    REPAIR: "`repair blockll/49`",
    ONE_MOVE: "One move in 100,000 letters",
} | {name: f"A stream of {count:,} easy levels" for name, count in STREAMS.items()}


def figures(results: Results) -> Figures:
    """Those for which anything was measured."""

    def is_settled(run: Run) -> bool:
        """Where the source says only that there is a chain, any chain will do."""
        any_will_do = results.levels(run.set)[run.level].verdict == "solvable"
        return _is_answered(run) if any_will_do else run.outcome.decided

    def is_planted(level: str, expect: Expect) -> bool:
        return expect.at_most is not None

    yield from _share(results, "frontier", "auto", "planted chains met", _is_answered, is_planted)
    for name in "frontier", "hard":
        yield from _losses(results, name)
    yield from _share(results, "outside", "auto", "decided", is_settled)
    yield from _word_problems(results)
    for name in "dialects", "classic", "drafts", "mixed":
        yield from _share(results, name, "auto", "decided")
    yield from _share(results, "mixed", "auto", "with a chain", _is_answered)
    yield from _share(results, "published", "auto", "decided", is_settled)
    for family in sorted({e.family for e in results.levels("published").values() if e.family}):
        what, among = f"decided, of `{family}`", partial(_is_of, family)
        yield from _share(results, "published", "auto", what, is_settled, among)
    for engine in "sat", "smt":
        what = f"random ones of up to {FEW_MOVES} moves that `{engine}` decides"
        yield from _share(results, "patterns", engine, what, among=is_easy_pattern)
    yield from _share(results, "patterns", CERTIFIED, "decided")
    yield from _search(results)
    yield from _two_cores(results)
    for peer in "textbook-sat", "clingo":
        yield from _speed_up(results, peer)
    yield from _growth(results)
    yield from _whole_programs(results)


def _is_of(family: str, level: str, expect: Expect) -> bool:
    return expect.family == family


def _is_answered(run: Run) -> bool:
    return run.outcome.answered_at is not None and not run.outcome.fault


def _share(
    results: Results,
    name: str,
    contestant: str,
    what: str,
    test: Callable[[Run], bool] = lambda run: run.outcome.decided,
    among: Callable[[str, Expect], bool] = lambda level, expect: True,
) -> Figures:
    """How many of the levels `among` those of the set pass the test."""
    levels = {level for level, expect in results.levels(name).items() if among(level, expect)}
    if runs := [run for run in results.runs(name, contestant) if run.level in levels]:
        failed = [run.level for run in runs if not test(run)]
        passed = len(runs) - len(failed)
        yield f"`{name}`: {what}", f"{passed} of {len(runs)}{_naming('not', failed)}"


def _naming(words: str, levels: Sequence[str]) -> str:
    return f"; {words} {', '.join(sorted(levels))}" if 0 < len(levels) <= _MOST_NAMED else ""


def _losses(results: Results, name: str) -> Figures:
    if unproved := {run.level for run in results.runs(name, "auto") if not run.outcome.decided}:
        tries = [run for peer in PEERS for run in results.runs(name, peer) if run.level in unproved]
        lost = sorted({run.level for run in tries if run.outcome.decided})
        tried = ", ".join(f"{peer} {n}" for peer, n in Counter(r.contestant for r in tries).items())
        measured = f"{len(lost)} of {len(unproved)}{_naming('namely', lost)}"
        yield f"`{name}`: open levels that a peer decides", f"{measured}; tries: {tried or 'none'}"


def _word_problems(results: Results) -> Figures:
    theirs = results.runs("outside", "libsemigroups")
    if ours := [own for run in theirs if (own := results.run("outside", run.level, "auto"))]:
        own_count, their_count = (sum(map(_is_answered, runs)) for runs in (ours, theirs))
        measured = f"{own_count} against {their_count}, of {len(theirs)}"
        yield "`outside`: word problems answered, against libsemigroups", measured


def _search(results: Results) -> Figures:
    costs: dict[str, Callable[[Run], float]] = {
        "time": lambda run: seconds_charged(run, results.timeout),
        "memory": lambda run: max(run.added_memory, 1),
    }
    for what, cost in costs.items():
        if ratios := [cost(ours) / cost(cpp) for ours, cpp in search_races(results)]:
            yield f"The {what} of `search`, over that of `cpp`", _spread(ratios)


def _two_cores(results: Results) -> Figures:
    if ratios := [
        seconds_charged(one, results.timeout) / seconds_charged(two, results.timeout)
        for one in results.runs("frontier", "auto")
        if takes_long(one) and (two := results.run("frontier", one.level, TWO_CORES))
    ]:
        yield "`frontier`: the gain from two cores, where one takes over 1 s", _spread(ratios)


def _spread(ratios: Sequence[float]) -> str:
    mean, least, most = geometric_mean(ratios), min(ratios), max(ratios)
    return f"{mean:.2f}× over {len(ratios)} levels, from {least:.2f}× to {most:.2f}×"


def _speed_up(results: Results, peer: str) -> Figures:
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
        short = f"; on {behind} it did not reach the peer's bound" if behind else ""
        yield f"The speed-up of `sat` over `{peer}`", _spread(ratios) + short


def _growth(results: Results) -> Figures:
    def cost(run: Run) -> str:
        seconds = f"{run.outcome.decided_at:.2f} s" if run.outcome.decided else "not proved"
        return f"`{run.contestant}` {seconds}, {mebibytes(run.peak_memory)}"

    for level in SHORT, LONG, MANY_RULES:
        if runs := [run for c in ("auto", "sat") if (run := results.run("growth", level, c))]:
            yield f"`growth`: {level.replace('-', ' ')}", "; ".join(map(cost, runs))


def _whole_programs(results: Results) -> Figures:
    def cost(batch: Batch) -> str:
        undecided = batch.levels - batch.decided
        left = f", {undecided} undecided" if undecided else ""
        return f"{batch.seconds:.2f} s, {mebibytes(batch.peak_memory)}{left}"

    for name, what in _PROGRAMS.items():
        if ours := results.batches.get((name, "auto")):
            theirs = results.batches.get((name, "bidirectional"))
            is_race = theirs and theirs.levels == ours.levels
            against = f"; `bidirectional` {cost(theirs)}" if theirs and is_race else ""
            yield what, cost(ours) + against
