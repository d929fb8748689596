"""Which measurements to make, in which order: the slow peers last."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from benchmarks import generate
from benchmarks.contestant import CERTIFIED, PYTHON_PEERS, TWO_CORES
from benchmarks.judge import Case, Expect
from benchmarks.level_sets import LevelSet, family
from benchmarks.measure import Bench
from benchmarks.ours import as_puzzle
from benchmarks.results import ONE_MOVE, REPAIR, STREAMS, Batch, Results, Run

Job = Callable[[], Sequence[Run | Batch]]

CERTIFIED_SETS = ("hard", "frontier", "edits", "classic")
FEW_MOVES = 6  # SAT and SMT get their full time on a random pattern level this short.
PATTERN_ENGINES = ("sat", "smt", "search")
# The strongest peer of each kind. They try every level that `auto` leaves unproved.
BEST_PEERS = ("cpp", "clingo", "textbook-sat")
# Multiples of the time limit. A certificate may take as long again as its verdict. A glance is for
# a pattern that an engine need not decide, but must not get wrong.
WITH_CERTIFICATE, FOR_A_PATTERN, GLANCE = 2.0, 0.5, 0.05

_CPP_SAMPLES = {"frontier": 2, "hard": 2, "edits": 6}  # Multiples of the sample.
_CPP_BEST_FAMILY = "narrow"
_LEAST_SECONDS_TO_RACE = 0.05
_SETS_WITHOUT_PEERS = ("mixed", "drafts", "published")
# Few where they are slow, so that lanes end together.
_LEVELS_PER_COMMAND = {"frontier": 5, "hard": 10} | dict.fromkeys(_SETS_WITHOUT_PEERS, 5)
_EASY_LEVELS_PER_COMMAND = 25


@dataclass(frozen=True, slots=True)
class Stage:
    title: str
    jobs: list[Job]
    cores: int = 1  # Of each job.
    alone: bool = False  # Whether no other job may run beside one.


@dataclass(frozen=True, slots=True)
class Plan:
    bench: Bench
    results: Results
    sets: dict[str, LevelSet]
    contestants: Sequence[str]
    sample: int | None
    most_levels: int | None
    seed: int
    more: bool  # Whether to go on to the peers in Python, and to long streams.

    def stages(self) -> Iterator[Stage]:
        """Each is planned from the results of those before it."""
        yield Stage("whole programs", [*self._whole_programs()], alone=True)
        yield Stage("verdicts", [*self._verdicts(), *self._patterns()])
        slow = self._where("frontier", "auto", takes_long)
        yield Stage("two cores", self._runs("frontier", slow, TWO_CORES), cores=2, alone=True)
        yield Stage("the C++ search", [*self._cpp_search()])
        jobs = [*self._search_races(), *self._certificates(), *self._peers_on_the_unproved()]
        yield Stage("races and certificates", jobs)
        if self.more:
            yield Stage("many levels", [*self._race("edits"), *self._streams()])
            yield Stage("slow peers", [*self._slow_peers()])

    def _whole_programs(self) -> Iterator[Job]:
        yield from self._race("article")
        if "growth" in self.sets:
            yield from self._batch(ONE_MOVE, [generate.one_move()], "auto")
        is_due = "auto" in self.contestants and (REPAIR, "auto") not in self.results.batches
        if "article" in self.sets and is_due:
            yield self.bench.repair

    def _verdicts(self) -> Iterator[Job]:
        for name in ("frontier", "hard", "outside", "dialects", "classic", "growth", "article"):
            yield from self._runs(name, self._cases(name), "auto")
        for name in _SETS_WITHOUT_PEERS:  # Some have patterns, which only the command line takes.
            yield from self._commands(name, self._cases(name), "auto", 1)
        words = [case for case in self._cases("outside") if as_puzzle(case.level).is_word_problem()]
        yield from self._runs("outside", words, "libsemigroups")
        for name in ("frontier", "hard", "growth"):
            yield from self._runs(name, self._cases(name), "sat")

    def _patterns(self) -> Iterator[Job]:
        cases = self._cases("patterns")
        easy = [case for case in cases if is_easy_pattern(case.level.name, case.expect)]
        rest = [case for case in cases if case not in easy]
        yield from self._commands("patterns", cases, CERTIFIED, FOR_A_PATTERN)
        for engine in PATTERN_ENGINES:
            yield from self._commands("patterns", easy, engine, FOR_A_PATTERN)
            yield from self._commands("patterns", rest, engine, GLANCE)

    def _cpp_search(self) -> Iterator[Job]:
        """It runs out of time on most levels, so it gets samples, and those where it may win."""
        for name in ("frontier", "hard"):
            best = [c for c in self._cases(name) if family(c.level.name) == _CPP_BEST_FAMILY]
            sample = self._sample(self._cases(name), _CPP_SAMPLES[name])
            cases = dict.fromkeys([*self._unproved(name), *sample, *best])
            yield from self._runs(name, cases, "cpp")
        yield from self._runs("article", self._cases("article"), "cpp")
        # It decides the other edits in less time than is worth a race.
        gave_up = [case for case in self._cases("edits") if case.expect.verdict == "open"]
        yield from self._runs("edits", self._sample(gave_up, _CPP_SAMPLES["edits"]), "cpp")

    def _search_races(self) -> Iterator[Job]:
        for name in self.sets:
            yield from self._runs(name, self._where(name, "cpp", is_worth_racing), "search")

    def _certificates(self) -> Iterator[Job]:
        for name in ("outside", *CERTIFIED_SETS):
            unproved = self._unproved(name)
            cases = [case for case in self._cases(name) if case not in unproved]
            yield from self._commands(name, cases, CERTIFIED, WITH_CERTIFICATE)

    def _peers_on_the_unproved(self) -> Iterator[Job]:
        for name in ("hard", "frontier"):
            yield from self._runs(name, self._unproved(name), *BEST_PEERS)

    def _slow_peers(self) -> Iterator[Job]:
        yield from self._runs("article", self._cases("article"), "sat", *PYTHON_PEERS)
        for name in ("hard", "classic"):
            yield from self._runs(name, self._sample(self._cases(name)), "sat", *PYTHON_PEERS)

    def _cases(self, name: str) -> Sequence[Case]:
        return self.sets[name].cases[: self.most_levels] if name in self.sets else ()

    def _sample(self, cases: Sequence[Case], times: int = 1) -> Sequence[Case]:
        return cases[: self.sample and times * self.sample]

    def _unproved(self, name: str) -> list[Case]:
        return self._where(name, "auto", lambda run: not run.outcome.decided)

    def _where(self, name: str, contestant: str, test: Callable[[Run], bool]) -> list[Case]:
        runs = ((c, self.results.run(name, c.level.name, contestant)) for c in self._cases(name))
        return [case for case, run in runs if run and test(run)]

    def _due(self, name: str, cases: Iterable[Case], contestant: str) -> list[Case]:
        if contestant not in self.contestants:
            return []
        return [case for case in cases if not self.results.run(name, case.level.name, contestant)]

    def _runs(self, name: str, cases: Iterable[Case], *contestants: str) -> list[Job]:
        """A process for each level, so that one that does not stop can be killed."""
        return [
            partial(self.bench.run, name, case, contestant)
            for case in cases
            for contestant in contestants
            if self._due(name, [case], contestant)
        ]

    def _commands(
        self, name: str, cases: Iterable[Case], contestant: str, share: float
    ) -> Iterator[Job]:
        """chainproof's command line on several levels at once, each with a share of the time."""
        due = self._due(name, cases, contestant)
        size = _LEVELS_PER_COMMAND.get(name, _EASY_LEVELS_PER_COMMAND)
        for at in range(0, len(due), size):
            yield partial(self.bench.solve, name, due[at : at + size], contestant, share)

    def _race(self, name: str) -> Iterator[Job]:
        whole = self.sets[name].cases if name == "article" and name in self.sets else ()
        if cases := [c for c in whole or self._cases(name) if c.expect.verdict != "open"]:
            yield from self._batch(name, cases, "auto")
            yield from self._batch(name, cases, "bidirectional")

    def _streams(self) -> Iterator[Job]:
        for name, count in STREAMS.items() if "growth" in self.sets else ():
            yield from self._batch(name, list(generate.stream(self.seed, count)), "auto")

    def _batch(self, name: str, cases: Sequence[Case], contestant: str) -> Iterator[Job]:
        earlier = self.results.batches.get((name, contestant))
        if contestant in self.contestants and not (earlier and earlier.levels == len(cases)):
            yield partial(self.bench.batch, name, cases, contestant)


def is_easy_pattern(name: str, expect: Expect) -> bool:
    is_random = name.startswith("pattern-")
    return is_random and expect.verdict == "shortest" and expect.at_least <= FEW_MOVES


def takes_long(run: Run) -> bool:
    return run.outcome.decided and (run.outcome.decided_at or 0) > 1


def is_worth_racing(run: Run) -> bool:
    return run.outcome.decided and (run.outcome.decided_at or 0) >= _LEAST_SECONDS_TO_RACE
