"""Solving one level within a budget."""

import threading
import time
from collections.abc import Callable

from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.findings import Chain, GaveUp, Knowledge, Task
from chainproof.solver.core.result import Result, conclude
from chainproof.solver.core.technique import Engine
from chainproof.solver.portfolio.lineup import QUICK_PROVERS, SEARCH, members_for
from chainproof.solver.portfolio.race import Watch, run_briefly, run_portfolio

_MEMBERS_IN_PROCESS = {Engine.AUTO: (*QUICK_PROVERS, SEARCH), Engine.SEARCH: (SEARCH,)}


def solve_level(
    level: Level,
    budget: Budget,
    engine: Engine = Engine.AUTO,
    *,
    wants_evidence: bool = False,
    cancel: threading.Event | None = None,
    on_progress: Callable[[Knowledge], None] | None = None,
) -> Result:
    """What can be proved about `level`. Setting `cancel` ends it early, like a timeout."""
    began = time.monotonic()
    watch = Watch(began + budget.timeout, cancel, on_progress)
    known = Knowledge(Task(level, budget.max_steps, budget.memory // 2, wants_evidence))
    if level.start == level.goal:
        known.add(Chain(()), engine.value)
    for member in _MEMBERS_IN_PROCESS.get(engine, ()):
        run_briefly(member, known, watch)
    if not known.settled:
        if cause := watch.cause_to_stop():
            known.add(GaveUp(cause), "")
        else:
            run_portfolio(members_for(level, engine), known, watch, budget.cores, budget.memory)
    return conclude(known, engine.value, time.monotonic() - began)
