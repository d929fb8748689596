"""Solving a stream of levels, each with the extras that were asked for."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.findings import InternalFault, Knowledge
from chainproof.solver.core.result import Result, Verdict
from chainproof.solver.core.technique import Engine
from chainproof.solver.portfolio.solve import solve_level
from chainproof.solver.runtime.batch import map_in_order

if TYPE_CHECKING:
    from chainproof.solver.jobs.design.all_chains import AllChains
    from chainproof.solver.portfolio.certify import Certificate

# The portfolio has about this many members that are worth a core of their own.
_CORES_FOR_AUTO = 4


@dataclass(frozen=True, slots=True)
class Order:
    """What is wanted for each level."""

    budget: Budget
    engine: Engine = Engine.AUTO
    certificate: bool = False
    all_chains: bool = False


@dataclass(frozen=True, slots=True)
class Solved:
    level: Level
    result: Result
    certificate: "Certificate | None" = None
    all_chains: "AllChains | None" = None


@dataclass(frozen=True, slots=True)
class Faulty:
    """A level on which the solver contradicted itself."""

    name: str
    cause: str


Outcome = Solved | Faulty | LevelError


def solve_entry(
    order: Order,
    entry: Level | LevelError,
    cancel: threading.Event | None = None,
    on_progress: Callable[[Knowledge], None] | None = None,
) -> Outcome:
    """The verdict and its extras share the level's timeout."""
    if isinstance(entry, LevelError):
        return entry
    deadline = time.monotonic() + order.budget.timeout

    def rest_of_budget() -> Budget:
        return replace(order.budget, timeout=max(0, deadline - time.monotonic()))

    certificate = all_chains = None
    try:
        result = solve_level(
            entry,
            order.budget,
            order.engine,
            wants_evidence=order.certificate,
            cancel=cancel,
            on_progress=on_progress,
        )
        if order.certificate:
            from chainproof.solver.portfolio.certify import certify

            certificate = certify(entry, result, rest_of_budget(), cancel=cancel)
        if order.all_chains and result.verdict is Verdict.SHORTEST:
            from chainproof.solver.jobs.design.all_chains import all_shortest

            all_chains = all_shortest(entry, result.steps or 0, rest_of_budget(), cancel=cancel)
    except InternalFault as fault:
        return Faulty(entry.name, f"internal fault: {fault}")
    return Solved(entry, replace(result, evidence=None), certificate, all_chains)


def solve_here(
    order: Order,
    entries: Iterable[Level | LevelError],
    several: bool,
    cancel: threading.Event,
    on_progress: Callable[[Knowledge], None] | None = None,
) -> Iterator[Outcome]:
    """Each entry's outcome, in order. `several` levels share the cores and the memory evenly."""
    cores_each = _CORES_FOR_AUTO if order.engine is Engine.AUTO else 1
    at_once = max(1, order.budget.cores // cores_each) if several else 1
    share = order.budget.shared_by(at_once)
    job = partial(solve_entry, replace(order, budget=share), cancel=cancel, on_progress=on_progress)
    return map_in_order(job, entries, at_once, cancel)


def solve_on_cluster(
    order: Order, entries: Iterable[Level | LevelError], address: str, cancel: threading.Event
) -> Iterator[Outcome]:
    from chainproof.solver.runtime.cluster import map_on_cluster

    one_core = replace(order, budget=replace(order.budget, jobs=1))
    return map_on_cluster(partial(solve_entry, one_core), entries, address, cancel)


def stamp_of(order: Order, entry: Level | LevelError) -> str:
    """What a stored result must share with this run to stand for its entry."""
    from chainproof.puzzles.formats.objects import level_to_object
    from chainproof.solver.runtime.journal import stamp

    question: Any = entry.cause if isinstance(entry, LevelError) else level_to_object(entry)
    extras = order.certificate, order.all_chains
    return stamp("solve", question, order.engine, order.budget.max_steps, extras)
