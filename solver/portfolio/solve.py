"""Solving one level within a budget."""

import logging
import sys
from collections.abc import Sequence

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.findings import Chain, GaveUp
from chainproof.solver.core.result import Result
from chainproof.solver.core.technique import Engine, Role, Task, Technique
from .lineup import lineup, opening
from .race import Progress, Race

log = logging.getLogger(__name__)


def solve_level(
    level: Level,
    budget: Budget,
    engine: Engine = Engine.AUTO,
    *,
    max_steps: int | None = None,
    wants_evidence: bool = False,
    on_progress: Progress | None = None,
    techniques: Sequence[Technique] | None = None,
) -> Result:
    """What can be proved about `level`, by `engine` or else by just these `techniques`."""
    budget = budget.start()
    race = Race(Task(level, max_steps, budget.memory // 2, wants_evidence), budget, on_progress)
    if level.start_pattern is None and level.is_goal(level.start):
        race.known.add(Chain(()), engine.value)
    if techniques is None and engine is Engine.SEARCH and not level.has_patterns:
        # It keeps the budget by itself, and a worker would cost more than most searches do.
        race.run_here(opening(engine), turns=sys.maxsize)
        techniques = []
    elif techniques is None:
        race.run_here(opening(engine))
        techniques = lineup(engine, level)
    finders = [t for t in techniques if t.role is Role.ENGINE] or techniques
    if finders and not any(technique.takes(level) for technique in finders):
        named = next((t for t in finders if t.name == engine), finders[0])
        race.known.add(GaveUp(Cause("takes-no-patterns", what=named.name)))
    race.run_in_workers(techniques)
    result = race.result(engine.value)
    log.info("%s: %s after %.3f s", level.name, result.verdict, result.seconds)
    return result
