"""How each witness is asked on its own, what it reports, and when two cannot both be right."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial
from itertools import permutations
from typing import Any

from chainproof.puzzles.causes import Cause, counted
from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.result import Verdict
from chainproof.solver.core.technique import Engine, Outcome, Technique
from chainproof.solver.portfolio.lineup import TECHNIQUES
from chainproof.solver.portfolio.solve import solve_level, solve_with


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
    partial: bool = False  # A technique that need not answer: only what it does say counts.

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
    cause: Cause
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
            yield Conflict(
                (one.witness,), Cause("witness-at-fault", detail=one.fault, witness=one.witness)
            )
        elif one.steps is not None and one.denies_chain_of(one.steps):
            yield Conflict((one.witness,), _clash(one, one), one.steps)
    pairs = sorted(permutations(reports, 2), key=lambda two: two[0].seconds + two[1].seconds)
    for one, other in pairs:
        if one.steps is not None and other.denies_chain_of(one.steps):
            yield Conflict((one.witness, other.witness), _clash(one, other), one.steps)


def _clash(one: Report, other: Report) -> Cause:
    chain = {"witness": one.witness, "shown": one.chain is not None, "steps": one.steps}
    if other.unsolvable:
        return Cause("chain-denied", **chain, denier=other.witness)
    return Cause("chain-too-short", **chain, denier=other.witness, bound=other.lower_bound)


def status_of(reports: Sequence[Report]) -> Status:
    if any(conflicts(reports)):
        return Status.DISAGREE
    if any(r.failure for r in reports) or sum(r.says_something for r in reports) < 2:
        return Status.UNANSWERED
    verdicts = {report.verdict for report in reports if not report.partial}
    # Under --max-steps, "unsolvable" and "bounded" give the same answer to the question asked.
    same = verdicts == {Verdict.SHORTEST} or verdicts <= {Verdict.UNSOLVABLE, Verdict.BOUNDED}
    return Status.AGREE if same else Status.CONSISTENT


Solver = Callable[[Level, Budget], Report]

# The quickest first, so that the time they leave goes to those that need it.
_ORDER = (Engine.SEARCH, Engine.SWEEP, Engine.AUTO, Engine.SAT, Engine.SMT)
# Provers never end on some solvable levels, so each gets only this much of its own slices.
_SECONDS_FOR_A_PARTIAL_WITNESS = 0.05


@dataclass(frozen=True, slots=True)
class Panel:
    engines: Collection[Engine]
    max_steps: int | None = None
    outsiders: Mapping[str, Solver] = field(default_factory=dict)
    alone: Collection[str] = ()  # Techniques to run on their own; an engine, without its provers.

    def only(self, witnesses: Collection[str]) -> "Panel":
        outsiders = {name: ask for name, ask in self.outsiders.items() if name in witnesses}
        engines = [engine for engine in self.engines if engine.value in witnesses]
        return Panel(engines, self.max_steps, outsiders, [n for n in self.alone if n in witnesses])

    def ask(self, level: Level, budget: Budget) -> list[Report]:
        """The engines share the timeout. Every other witness has its own."""
        reports, shared = [], budget.start()
        engines = sorted(set(self.engines), key=_ORDER.index)
        for place, engine in enumerate(engines):
            alone = [TECHNIQUES[engine]] if engine in self.alone else None
            solver = partial(self._solve, engine, alone)
            reports.append(
                _timed(engine.value, solver, level, shared.start(1 / (len(engines) - place)))
            )
        for name in (name for name in self.alone if name not in engines):
            alone = [replace(TECHNIQUES[name], most_seconds=_SECONDS_FOR_A_PARTIAL_WITNESS)]
            report = _timed(name, partial(self._solve, Engine.AUTO, alone), level, budget)
            reports.append(replace(report, partial=True))
        return reports + [_timed(*outsider, level, budget) for outsider in self.outsiders.items()]

    def _solve(
        self, engine: Engine, alone: list[Technique] | None, level: Level, budget: Budget
    ) -> Report:
        if alone:
            result = solve_with(alone, level, budget, self.max_steps)
        else:
            result = solve_level(level, budget, engine, max_steps=self.max_steps)
        crashes = {
            s.cause.code: s.cause for s in result.stats if s.outcome is Outcome.CRASHED and s.cause
        }
        return Report(
            steps=result.steps,
            chain=None if result.chain is None else tuple(result.chain),
            lower_bound=result.lower_bound or 0,
            unsolvable=result.verdict is Verdict.UNSOLVABLE,
            bounded=result.verdict is Verdict.BOUNDED,
            fault=crashes.get("evidence-rejected") or crashes.get("false-finding"),
            failure=None if result.is_final else crashes.get("crashed"),
        )


def _timed(name: str, solver: Solver, level: Level, budget: Budget) -> Report:
    budget = budget.start()
    return replace(solver(level, budget), witness=name, seconds=budget.seconds_spent)
