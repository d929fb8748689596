"""One measurement: a contestant on a level, or a whole program on many."""

import json
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.contestant import ENGINES
from benchmarks.judge import Case, contestant_claims, judge, solve_claims
from benchmarks.limits import Finished, Limits, run_limited
from benchmarks.ours import as_puzzle
from benchmarks.results import Batch, Run
from chainproof.puzzles.formats.objects import level_to_object

# A whole program is run up to this often, while it has taken less than `_REPEAT_SECONDS` in all.
_REPEATS = 5
_REPEAT_SECONDS = 5


@dataclass(frozen=True, slots=True)
class Bench:
    limits: Limits
    cancel: threading.Event

    def run(self, level_set: str, case: Case, contestant: str) -> Run:
        with _input_file([as_puzzle(case.level)]) as file:
            command = self._contestant(contestant, file)
            finished = run_limited(command, self.limits, self.cancel, staged=True)
        claims = [claim for puzzle in contestant_claims(finished.lines) for claim in puzzle]
        outcome = judge(case, claims, self.limits.seconds)
        stopped = None if outcome.decided and finished.stopped == "time" else finished.stopped
        return Run(level_set, case.level.name, contestant, outcome, finished.peak_memory, stopped)

    def batch(self, level_set: str, cases: Sequence[Case], contestant: str) -> Batch:
        """The fastest of a few runs, start-up included. chainproof runs as its command line."""
        ours = contestant in ENGINES
        limits = Limits(self.limits.seconds * (len(cases) + 1), self.limits.memory)
        tries: list[Finished] = []
        with _input_file((level_to_object if ours else as_puzzle)(c.level) for c in cases) as file:
            command = (self._command_line if ours else self._contestant)(contestant, file)
            while len(tries) < _REPEATS and sum(t.seconds for t in tries) < _REPEAT_SECONDS:
                tries.append(run_limited(command, limits, self.cancel, staged=False))
        # A try that was stopped comes first, so that a failure is never hidden.
        best = min(tries, key=lambda finished: (finished.stopped is None, finished.seconds))
        claims = (solve_claims if ours else contestant_claims)(best.lines)
        outcomes = {
            case.level.name: judge(case, said, limits.seconds)
            for case, said in zip(cases, claims, strict=False)
        }
        faults = (f"{name}: {outcome.fault}" for name, outcome in outcomes.items() if outcome.fault)
        return Batch(
            level_set,
            contestant,
            levels=len(cases),
            decided=sum(outcome.decided for outcome in outcomes.values()),
            seconds=round(best.seconds, 4),
            peak_memory=max(finished.peak_memory for finished in tries),
            stopped=best.stopped,
            fault=next(faults, None),
        )

    def _contestant(self, name: str, file: str) -> list[str]:
        limits = str(self.limits.seconds), str(self.limits.memory)
        return [sys.executable, "-m", "benchmarks.contestant", name, file, *limits]

    def _command_line(self, engine: str, file: str) -> list[str]:
        return [
            *(sys.executable, "-m", "chainproof", "solve", file, "--json", "--jobs", "1"),
            *("--engine", engine, "--timeout", str(self.limits.seconds)),
            *("--max-memory", f"{self.limits.memory // 2**10}k"),
        ]


@contextmanager
def _input_file(objects: Iterable[object]) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "levels.jsonl")
        file.write_text("".join(json.dumps(data) + "\n" for data in objects), encoding="utf-8")
        yield str(file)
