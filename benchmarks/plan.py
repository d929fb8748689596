"""Which measurements to make, in which order: first those that the targets need."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from benchmarks import generate
from benchmarks.contestant import ENGINES, PEERS
from benchmarks.judge import Case, Expect
from benchmarks.level_sets import LevelSet
from benchmarks.measure import Bench
from benchmarks.results import Batch, Results, Run

Job = Callable[[], Run | Batch]

STREAMS = {"stream-1000": 1_000, "stream-10000": 10_000}
# Who is given the whole of a set. The others are given the sample.
_WHOLE = {
    "article": (*ENGINES, *PEERS),
    "hard": (*ENGINES, "bidirectional", "textbook-sat", "clingo"),
    "classic": (*ENGINES, "bidirectional"),
}


@dataclass(frozen=True, slots=True)
class Plan:
    bench: Bench
    results: Results
    sets: dict[str, LevelSet]
    contestants: Sequence[str]
    sample: int | None
    sample_only: bool
    redo: Sequence[str]
    seed: int

    def sample_size(self, name: str) -> int:
        size = len(self.sets[name].cases)
        return size if name in ("article", "growth") else min(size, self.sample or size)

    def stages(self) -> Iterator[tuple[str, list[Job]]]:
        """Titled lists of jobs. Each is planned from the results of those before it."""
        planned: set[tuple[str, str, str]] = set()

        def runs(name: str, cases: Iterable[Case], contestants: Iterable[str]) -> list[Job]:
            jobs: list[Job] = []
            for case in cases:
                for contestant in filter(self.contestants.__contains__, contestants):
                    key = name, case.level.name, contestant
                    if key not in planned and self._is_due(contestant, self.results.run(*key)):
                        planned.add(key)
                        jobs.append(partial(self.bench.run, name, case, contestant))
            return jobs

        yield "article", runs("article", self._cases("article"), _WHOLE["article"])
        searchable = [case for case in self._cases("edits") if not case.expect.open]
        yield "edits, for the search", runs("edits", searchable, ["bidirectional"])
        yield "whole programs", [*self._races(), *self._streams()]
        yield "growth", runs("growth", self._cases("growth"), ENGINES)
        for name in ("classic", "hard"):
            yield name, runs(name, self._cases(name), _WHOLE[name])
        yield "hard, where auto fails", runs("hard", self._undecided_by_auto(), PEERS)
        for name in ("hard", "classic", "edits"):
            yield f"{name}, the sample", runs(name, self._sample(name), self.contestants)

    def _is_due(self, contestant: str, earlier: Run | Batch | None) -> bool:
        return earlier is None or contestant in self.redo

    def _sample(self, name: str) -> Sequence[Case]:
        return self.sets[name].cases[: self.sample_size(name)] if name in self.sets else ()

    def _cases(self, name: str) -> Sequence[Case]:
        whole = name in self.sets and not self.sample_only
        return self.sets[name].cases if whole else self._sample(name)

    def _undecided_by_auto(self) -> Iterator[Case]:
        for case in self._cases("hard"):
            run = self.results.run("hard", case.level.name, "auto")
            if run and not run.outcome.decided:
                yield case

    def _races(self) -> Iterator[Job]:
        for name in ("edits", "article"):
            if cases := list(self._decided_by_search(name)):
                yield from self._batch(name, cases, "auto")
                yield from self._batch(name, cases, "bidirectional")

    def _decided_by_search(self, name: str) -> Iterator[Case]:
        """Each with the search's answer as the one to expect."""
        for case in self._cases(name):
            run = self.results.run(name, case.level.name, "bidirectional")
            if run and run.outcome.decided:
                steps = run.outcome.steps
                yield replace(case, expect=Expect(steps or 0, steps, run.outcome.unsolvable))

    def _streams(self) -> Iterator[Job]:
        for name, count in STREAMS.items() if "growth" in self.sets else ():
            yield from self._batch(name, list(generate.stream(self.seed, count)), "auto")

    def _batch(self, name: str, cases: Sequence[Case], contestant: str) -> Iterator[Job]:
        earlier = self.results.batches.get((name, contestant))
        current = earlier if earlier and earlier.levels == len(cases) else None
        if contestant in self.contestants and self._is_due(contestant, current):
            yield partial(self.bench.batch, name, cases, contestant)
