"""Solving one level within a budget."""

import logging
import sys
from collections.abc import Collection, Sequence

from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.findings import Chain, GaveUp
from chainproof.solver.core.knowledge import Task
from chainproof.solver.core.result import Result
from chainproof.solver.core.technique import Engine, Role, Technique
from .lineup import lineup, opening
from .race import run_here, run_in_workers
from .referee import Progress, Referee

# The rest of the time is for checking a bound. A later finding could seldom be checked anyway.
_SHARE_OF_THE_RACE = 0.93

log = logging.getLogger(__name__)


def solve_level(
    level: Level,
    budget: Budget,
    engine: Engine = Engine.AUTO,
    *,
    max_steps: int | None = None,
    without: Collection[str] = (),
    chain: Chain | None = None,
    confirm: bool = False,
    on_progress: Progress | None = None,
) -> Result:
    """What `engine` can prove about `level`. With `auto`, all of it has been checked.

    Only chains shorter than `chain` are sought. With `confirm`, the time that another engine
    leaves goes into evidence for its verdict.
    """
    referee = referee_for(level, budget, max_steps, engine is Engine.AUTO, on_progress)
    if chain:
        referee.known.add(chain, engine.value)
    if engine is Engine.AUTO:
        _run(referee, engine, without, _SHARE_OF_THE_RACE)
        if not referee.decide():
            referee.check_a_bound()
    else:
        _run(referee, engine, without)
        if confirm and referee.decide():
            referee.insist_on_evidence()
            if not referee.decide():
                _run(referee, Engine.AUTO, without)
    result = referee.result(engine.value)
    log.info("%s: %s after %.3f s", level.name, result.verdict, result.seconds)
    return result


def solve_with(
    techniques: Sequence[Technique], level: Level, budget: Budget, max_steps: int | None = None
) -> Result:
    """What just these techniques say, in workers. An engine's word stands."""
    referee = referee_for(level, budget, max_steps, needs_evidence=False)
    run_in_workers(referee, techniques, referee.budget)
    return referee.result(techniques[0].name)


def referee_for(
    level: Level,
    budget: Budget,
    max_steps: int | None = None,
    needs_evidence: bool = True,
    on_progress: Progress | None = None,
) -> Referee:
    """Starts the clock."""
    task = Task(level, max_steps, budget.memory // 2, needs_evidence)
    referee = Referee(task, budget.start(), on_progress)
    if level.start_pattern is None and level.is_goal(level.start):
        referee.admit(Chain(()), "the empty chain")
    return referee


def _run(referee: Referee, engine: Engine, without: Collection[str], share: float = 1) -> None:
    level, racing = referee.known.task.level, referee.budget.start(share)
    first, rest = opening(engine, without), lineup(engine, level, without)
    if [technique.name for technique in rest] == ["search"]:
        # It keeps the budget by itself, and a worker would cost more than most searches do.
        run_here(referee, first, slices=sys.maxsize)
    else:
        run_here(referee, first)
    misfits = [referee.misfit(technique) for technique in rest if technique.role is Role.ENGINE]
    if misfits and all(misfits):
        referee.known.add(GaveUp(next(filter(None, misfits))))
    run_in_workers(referee, rest, racing)
