"""The raw results: JSON Lines, appended as they come. A later record replaces an earlier one."""

import json
import threading
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, get_args

from benchmarks.judge import Expect, Outcome
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place

VERSION = 2
STREAMS = {"stream-1000": 1_000, "stream-10000": 10_000}
ONE_MOVE, REPAIR = "one-move", "repair"
# The sets with which these whole programs are run.
OWN_SETS = {**dict.fromkeys([*STREAMS, ONE_MOVE], "growth"), REPAIR: "article"}


@dataclass(frozen=True, slots=True)
class Conditions:
    """What all runs in one file share."""

    timeout: float
    memory: int
    seed: int
    machine: str


@dataclass(frozen=True, slots=True)
class Invocation:
    command: str
    software: str
    lanes: int


@dataclass(frozen=True, slots=True)
class Roster:
    name: str
    origin: str
    digest: str
    levels: dict[str, Expect]  # In an order of which every prefix is a fair sample.


@dataclass(frozen=True, slots=True)
class Proof:
    """A certificate that was accepted."""

    verdict: str
    kind: str | None
    size: int
    seconds: float
    solve_seconds: float
    peak_memory: int  # Of the process that checked it, and others.


@dataclass(frozen=True, slots=True)
class Run:
    """One contestant on one level."""

    set: str
    level: str
    contestant: str
    outcome: Outcome
    stopped: str | None
    peak_memory: int
    idle_memory: int = 0
    proof: Proof | None = None

    @property
    def added_memory(self) -> int:
        return self.peak_memory - self.idle_memory


@dataclass(frozen=True, slots=True)
class Batch:
    """One contestant on many levels, as a whole program."""

    set: str
    contestant: str
    levels: int
    decided: int
    seconds: float
    peak_memory: int
    stopped: str | None
    fault: str | None


@dataclass(frozen=True, slots=True)
class Withdrawal:
    """The earlier results of these contestants on these sets no longer count."""

    sets: list[str]
    contestants: list[str]


Record = Conditions | Invocation | Roster | Run | Batch | Withdrawal
_TYPES = {kind.__name__.lower(): kind for kind in get_args(Record)}


class Results:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.conditions: Conditions | None = None
        self.invocations: list[Invocation] = []
        self.rosters: dict[str, Roster] = {}
        self.batches: dict[tuple[str, str], Batch] = {}
        self._runs: dict[tuple[str, str], dict[str, Run]] = {}
        self._lock = threading.Lock()
        # What follows the last line break was cut short by a crash.
        *lines, self._torn = (file.read_bytes() if file.exists() else b"").split(b"\n")
        for number, line in enumerate(lines, start=1):
            self._take(_parse(line, Place(str(file), number)))

    @property
    def timeout(self) -> float:
        assert self.conditions
        return self.conditions.timeout

    def add(self, record: Record) -> None:
        data = {"version": VERSION, "type": type(record).__name__.lower(), **asdict(record)}
        with self._lock:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            with self.file.open("ab") as stream:
                stream.truncate(stream.tell() - len(self._torn))
                stream.write(json.dumps(data).encode() + b"\n")
            self._torn = b""
            self._take(record)

    def _take(self, record: Record) -> None:
        match record:
            case Conditions():
                self.conditions = record
            case Invocation():
                self.invocations.append(record)
            case Roster():
                self.rosters[record.name] = record
            case Run():
                self._runs.setdefault((record.set, record.level), {})[record.contestant] = record
            case Batch():
                self.batches[record.set, record.contestant] = record
            case Withdrawal(sets, contestants):
                for (name, _), runs in self._runs.items():
                    for contestant in contestants if name in sets else ():
                        runs.pop(contestant, None)
                for name, contestant in [*self.batches]:
                    if contestant in contestants and OWN_SETS.get(name, name) in sets:
                        del self.batches[name, contestant]

    def run(self, level_set: str, level: str, contestant: str) -> Run | None:
        """The run, marked as wrong if another contestant's chain refutes it."""
        with self._lock:
            rivals = dict(self._runs.get((level_set, level), {}))
        run = rivals.get(contestant)
        if run is None or run.outcome.fault:
            return run
        for rival in rivals.values():
            steps = rival.outcome.steps
            if steps is not None and run.outcome.denies_chain_of(steps):
                fault = f"it rules out the chain of {steps} moves that {rival.contestant} found"
                return replace(run, outcome=replace(run.outcome, fault=fault))
        return run

    def levels(self, level_set: str) -> dict[str, Expect]:
        return self.rosters[level_set].levels if level_set in self.rosters else {}

    def runs(self, level_set: str, contestant: str) -> list[Run]:
        runs = (self.run(level_set, level, contestant) for level in self.levels(level_set))
        return [run for run in runs if run]


def _parse(line: bytes, place: Place) -> Record:
    try:
        data: dict[str, Any] = json.loads(line)
        if (version := data.pop("version")) != VERSION:
            raise ValueError(f"its version is {version}, not {VERSION}")
        if outcome := data.get("outcome"):
            data["outcome"] = Outcome(**outcome | {"bounds": tuple(map(tuple, outcome["bounds"]))})
        if proof := data.get("proof"):
            data["proof"] = Proof(**proof)
        if data["type"] == "roster":
            data["levels"] = {name: Expect(**expect) for name, expect in data["levels"].items()}
        record: Record = _TYPES[data.pop("type")](**data)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise LevelError(
            Cause("other", detail=f"this is not a benchmark record: {error}"), place
        ) from error
    return record
