"""How each witness is asked on its own, what it reports, and when two cannot both be right."""

import threading
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import permutations
from typing import Any

from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.findings import InternalFault
from chainproof.solver.core.result import Verdict, counted
from chainproof.solver.core.technique import Engine
from chainproof.solver.portfolio.solve import solve_level


@dataclass(frozen=True, slots=True)
class Report:
    witness: str = ""
    steps: int | None = None  # Some chain has this many moves.
    chain: tuple[str, ...] | None = None  # That chain, if it was shown; it has been replayed.
    lower_bound: int = 0
    unsolvable: bool = False
    bounded: bool = False  # The bound is its whole answer: it was asked for no more.
    fault: str | None = None  # Why it is wrong, whatever the others say.
    failure: str | None = None  # Why its answer is missing or cut short: a crash, for one.
    seconds: float = 0.0

    @property
    def verdict(self) -> Verdict:
        if self.unsolvable:
            return Verdict.UNSOLVABLE
        if self.steps is not None:
            return Verdict.SHORTEST if self.lower_bound >= self.steps else Verdict.SOLVABLE
        return Verdict.BOUNDED if self.bounded else Verdict.UNKNOWN

    @property
    def says_something(self) -> bool:
        return self.verdict is not Verdict.UNKNOWN or self.lower_bound > 0

    def denies_chain_of(self, steps: int) -> bool:
        return self.unsolvable or self.lower_bound > steps

    def describe(self) -> str:
        if self.fault or self.failure:
            return self.fault or self.failure or ""
        if self.unsolvable:
            return "unsolvable"
        if self.steps is not None:
            return f"{self.verdict}, {counted(self.steps, 'move')}"
        if self.lower_bound:
            return f"no chain within {counted(self.lower_bound - 1, 'move')}"
        return "unknown"

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict.value,
            "steps": self.steps,
            "lower_bound": None if self.unsolvable else self.lower_bound,
            "chain": self.chain,
            "problem": self.fault or self.failure,
            "seconds": round(self.seconds, 4),
        }


@dataclass(frozen=True, slots=True)
class Conflict:
    witnesses: tuple[str, ...]  # One that refutes itself, or the one with a chain and its denier.
    reason: str
    steps: int | None = None  # The length of that chain.


class Status(StrEnum):
    AGREE = "agree"
    CONSISTENT = "consistent"  # Nothing clashes, but some witness got less far than another.
    UNANSWERED = "unanswered"
    DISAGREE = "disagree"


def conflicts(reports: Sequence[Report]) -> Iterator[Conflict]:
    """Every contradiction; among those of two witnesses, the quickest to repeat come first."""
    for one in reports:
        if one.fault:
            yield Conflict((one.witness,), f"{one.fault} ({one.witness})")
        elif one.steps is not None and one.denies_chain_of(one.steps):
            yield Conflict((one.witness,), _clash(one, one), one.steps)
    pairs = sorted(permutations(reports, 2), key=lambda two: two[0].seconds + two[1].seconds)
    for one, other in pairs:
        if one.steps is not None and other.denies_chain_of(one.steps):
            yield Conflict((one.witness, other.witness), _clash(one, other), one.steps)


def _clash(one: Report, other: Report) -> str:
    verb = "claims" if one.chain is None else "shows"
    denial = "there is none" if other.unsolvable else f"none has fewer than {other.lower_bound:,}"
    chain = f"a chain of {counted(one.steps or 0, 'move')}"
    return f"{one.witness} {verb} {chain}, but {other.witness} says that {denial}"


def status_of(reports: Sequence[Report]) -> Status:
    if any(conflicts(reports)):
        return Status.DISAGREE
    if any(t.failure for t in reports) or sum(t.says_something for t in reports) < 2:
        return Status.UNANSWERED
    verdicts = {report.verdict for report in reports}
    # Under --max-steps, "unsolvable" and "bounded" give the same answer to the question asked.
    same = verdicts == {Verdict.SHORTEST} or verdicts <= {Verdict.UNSOLVABLE, Verdict.BOUNDED}
    return Status.AGREE if same else Status.CONSISTENT


Solver = Callable[[Level, Budget, threading.Event], Report]

# The quickest first, so that the time they leave goes to those that need it.
_ORDER = (Engine.SEARCH, Engine.AUTO, Engine.SAT, Engine.SMT)


@dataclass(frozen=True, slots=True)
class Panel:
    engines: Collection[Engine]
    budget: Budget
    outsiders: Mapping[str, Solver] = field(default_factory=dict)
    cancel: threading.Event = field(default_factory=threading.Event)

    def only(self, witnesses: Collection[str]) -> "Panel":
        outsiders = {name: ask for name, ask in self.outsiders.items() if name in witnesses}
        engines = [engine for engine in self.engines if engine.value in witnesses]
        return replace(self, engines=engines, outsiders=outsiders)

    def hear(self, level: Level) -> list[Report]:
        """The engines share the timeout. Each outsider gets all of it."""
        reports = []
        deadline = time.monotonic() + self.budget.timeout
        engines = sorted(set(self.engines), key=_ORDER.index)
        for place, engine in enumerate(engines):
            share = max(0.0, deadline - time.monotonic()) / (len(engines) - place)
            budget = replace(self.budget, timeout=share)
            reports.append(self._ask(engine.value, _engine_solver(engine), level, budget))
        for name, solver in self.outsiders.items():
            reports.append(self._ask(name, solver, level, self.budget))
        return reports

    def _ask(self, name: str, solver: Solver, level: Level, budget: Budget) -> Report:
        began = time.monotonic()
        report = solver(level, budget, self.cancel)
        return replace(report, witness=name, seconds=time.monotonic() - began)


def _engine_solver(engine: Engine) -> Solver:
    def ask(level: Level, budget: Budget, cancel: threading.Event) -> Report:
        try:
            result = solve_level(level, budget, engine, cancel=cancel)
        except InternalFault as fault:
            return Report(fault=f"internal fault: {fault}")
        unsettled = result.verdict in (Verdict.SOLVABLE, Verdict.UNKNOWN)
        return Report(
            steps=result.steps,
            chain=None if result.chain is None else tuple(result.chain),
            lower_bound=result.lower_bound or 0,
            unsolvable=result.verdict is Verdict.UNSOLVABLE,
            bounded=result.verdict is Verdict.BOUNDED,
            failure=result.reason if unsettled and "crashed" in result.reason else None,
        )

    return ask
