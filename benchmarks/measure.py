"""One measurement: a contestant on a level, or a whole program on many."""

import json
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain, repeat
from pathlib import Path
from typing import Any

from benchmarks.contestant import CERTIFIED, ENGINES
from benchmarks.judge import Case, contestant_claims, judge, solve_claims
from benchmarks.limits import Finished, Limits, run_limited
from benchmarks.ours import as_puzzle
from benchmarks.results import REPAIR, Batch, Proof, Run
from chainproof.puzzles.formats.objects import level_to_object

# A whole program is run up to this often, while it has taken less than `_REPEAT_SECONDS` in all.
_REPEATS = 5
_REPEAT_SECONDS = 5
_START_UP_SECONDS = 10
_TIME_TO_CHECK = 3  # A multiple of the time limit.
_CHAINPROOF = sys.executable, "-m", "chainproof"


@dataclass(frozen=True, slots=True)
class Bench:
    limits: Limits
    cancel: threading.Event

    def run(self, level_set: str, case: Case, contestant: str) -> list[Run]:
        with _input_file([as_puzzle(case.level)]) as file:
            command = self._contestant(contestant, file)
            finished = run_limited(command, self.limits, self.cancel, staged=True)
        claims = [claim for puzzle in contestant_claims(finished.lines) for claim in puzzle]
        outcome = judge(case, claims, self.limits.seconds)
        stopped = None if outcome.decided and finished.stopped == "time" else finished.stopped
        memory = finished.peak_memory, finished.idle_memory
        return [Run(level_set, case.level.name, contestant, outcome, stopped, *memory)]

    def solve(
        self, level_set: str, cases: Sequence[Case], contestant: str, share: float
    ) -> list[Run]:
        """One `chainproof solve` for all the levels, with the seconds that it reports for each."""
        timeout = share * self.limits.seconds
        with _input_file(level_to_object(case.level) for case in cases) as file:
            command = self._command_line("auto" if contestant == CERTIFIED else contestant, file)
            command += ["--timeout", str(timeout)]
            if contestant == CERTIFIED:
                command += ["--certificate", str(Path(file).with_name("proofs"))]
            finished = self._whole(command, (timeout + 2) * len(cases))
            lines = [*map(json.loads, finished.lines)]
            proofs = self._check([line for line in lines if line.get("certificate")])
        runs = []
        # A certificate's extra time is not for the verdict.
        in_time = min(timeout, self.limits.seconds)
        unreached = repeat({"error": finished.stopped or "it printed no line"})
        for case, line in zip(cases, chain(lines, unreached), strict=False):
            outcome = judge(case, solve_claims(line, timeout), in_time)
            if isinstance(proof := proofs.get(case.level.name), str):
                outcome, proof = replace(outcome, fault=proof), None
            where = level_set, case.level.name, contestant
            runs.append(Run(*where, outcome, line.get("error"), finished.peak_memory, proof=proof))
        return runs

    def _check(self, lines: list[dict[str, Any]]) -> dict[str, Proof | str]:
        """For each level whose certificate's check ends: what it costs, or why it is rejected."""
        files = [Path(line["certificate"]) for line in lines]
        seconds = _TIME_TO_CHECK * self.limits.seconds
        command = [sys.executable, "-m", "benchmarks.verifier", str(seconds), *map(str, files)]
        finished = self._whole(command, seconds * len(files))
        proofs: dict[str, Proof | str] = {}
        for line, file, check in zip(lines, files, map(json.loads, finished.lines), strict=False):
            own = (part for part in file.parent.iterdir() if part.name.startswith(f"{file.stem}."))
            if check["accepted"]:
                claim = check["verdict"], check["kind"], sum(part.stat().st_size for part in own)
                costs = check["seconds"], line["seconds"], finished.peak_memory
                proofs[line["name"]] = Proof(*claim, *costs)
            elif check["cause"]["code"] == "rejected":
                proofs[line["name"]] = f"its certificate is rejected: {check['reason']}"
        return proofs

    def batch(self, level_set: str, cases: Sequence[Case], contestant: str) -> list[Batch]:
        """Start-up included. chainproof runs as its command line."""
        ours, seconds = contestant in ENGINES, self.limits.seconds * len(cases)
        with _input_file((level_to_object if ours else as_puzzle)(c.level) for c in cases) as file:
            command = (self._command_line if ours else self._contestant)(contestant, file)
            timeout = ["--timeout", str(self.limits.seconds)] if ours else []
            best = self._fastest([*command, *timeout], seconds)
        said = map(solve_claims, map(json.loads, best.lines))
        outcomes = {
            case.level.name: judge(case, claims, seconds)
            for case, claims in zip(
                cases, said if ours else contestant_claims(best.lines), strict=False
            )
        }
        faults = (f"{name}: {outcome.fault}" for name, outcome in outcomes.items() if outcome.fault)
        decided = sum(outcome.decided for outcome in outcomes.values())
        return [_batch(level_set, contestant, len(cases), decided, best, next(faults, None))]

    def repair(self) -> list[Batch]:
        seconds = 3 * self.limits.seconds
        command = [*_CHAINPROOF, "repair", "blockll/49", "--json", "--jobs", "1"]
        best = self._fastest([*command, "--timeout", str(seconds)], seconds)
        complete = sum(json.loads(line).get("complete", False) for line in best.lines)
        return [_batch(REPAIR, "auto", 1, complete, best, None)]

    def _whole(self, command: Sequence[str], seconds: float) -> Finished:
        limits = Limits(seconds + _START_UP_SECONDS, self.limits.memory)
        return run_limited(command, limits, self.cancel, staged=False)

    def _fastest(self, command: Sequence[str], seconds: float) -> Finished:
        tries: list[Finished] = []
        while len(tries) < _REPEATS and sum(t.seconds for t in tries) < _REPEAT_SECONDS:
            tries.append(self._whole(command, seconds))
        # A try that was stopped comes first, so that a failure is never hidden.
        best = min(tries, key=lambda finished: (finished.stopped is None, finished.seconds))
        return replace(best, peak_memory=max(finished.peak_memory for finished in tries))

    def _contestant(self, name: str, file: str) -> list[str]:
        limits = str(self.limits.seconds), str(self.limits.memory)
        return [sys.executable, "-m", "benchmarks.contestant", name, file, *limits]

    def _command_line(self, engine: str, file: str) -> list[str]:
        options = "--engine", engine, "--max-memory", f"{self.limits.memory // 2**10}k"
        return [*_CHAINPROOF, "solve", file, "--json", "--jobs", "1", *options]


def _batch(
    name: str, contestant: str, levels: int, decided: int, run: Finished, fault: str | None
) -> Batch:
    seconds = round(run.seconds, 4)
    return Batch(name, contestant, levels, decided, seconds, run.peak_memory, run.stopped, fault)


@contextmanager
def _input_file(objects: Iterable[object]) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "levels.jsonl")
        file.write_text("".join(json.dumps(data) + "\n" for data in objects), encoding="utf-8")
        yield str(file)
