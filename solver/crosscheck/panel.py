"""The witnesses of a cross-check, and how each is asked on its own."""

import threading
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace

from chainproof.puzzles.level import Level
from chainproof.solver.budget import Budget
from chainproof.solver.crosscheck.testimony import Testimony
from chainproof.solver.findings import InternalFault
from chainproof.solver.member import Engine
from chainproof.solver.result import Verdict
from chainproof.solver.solve import solve_level

Solver = Callable[[Level, Budget, threading.Event], Testimony]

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

    def hear(self, level: Level) -> list[Testimony]:
        """The engines share the timeout. Each outsider gets all of it."""
        testimonies = []
        deadline = time.monotonic() + self.budget.timeout
        engines = sorted(set(self.engines), key=_ORDER.index)
        for place, engine in enumerate(engines):
            share = max(0.0, deadline - time.monotonic()) / (len(engines) - place)
            budget = replace(self.budget, timeout=share)
            testimonies.append(self._ask(engine.value, _engine_solver(engine), level, budget))
        for name, solver in self.outsiders.items():
            testimonies.append(self._ask(name, solver, level, self.budget))
        return testimonies

    def _ask(self, name: str, solver: Solver, level: Level, budget: Budget) -> Testimony:
        began = time.monotonic()
        testimony = solver(level, budget, self.cancel)
        return replace(testimony, witness=name, seconds=time.monotonic() - began)


def _engine_solver(engine: Engine) -> Solver:
    def ask(level: Level, budget: Budget, cancel: threading.Event) -> Testimony:
        try:
            result = solve_level(level, budget, engine, cancel=cancel)
        except InternalFault as fault:
            return Testimony(fault=f"internal fault: {fault}")
        unsettled = result.verdict in (Verdict.SOLVABLE, Verdict.UNKNOWN)
        return Testimony(
            steps=result.steps,
            chain=None if result.chain is None else tuple(result.chain),
            lower_bound=result.lower_bound or 0,
            unsolvable=result.verdict is Verdict.UNSOLVABLE,
            bounded=result.verdict is Verdict.BOUNDED,
            failure=result.reason if unsettled and "crashed" in result.reason else None,
        )

    return ask
