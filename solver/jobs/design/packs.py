"""Gets levels ready to be played: from easy to hard, each with its par, and none a dead end."""

from collections.abc import Iterable
from dataclasses import replace

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, LevelWarning
from chainproof.puzzles.formats.writing import Carried
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.result import Verdict
from chainproof.solver.portfolio.solve import solve_level
from chainproof.solver.runtime.batch import run_batch
from .difficulty import rank
from .queries import Queries

_SHARE_OF_VERDICT = 0.6
_SECONDS_FOR_A_WARNING = 1.5


def prepared(
    entries: Iterable[Carried | LevelError], budget: Budget, sort: str | None, with_par: bool
) -> list[Carried | LevelError]:
    """Errors and warnings, and then the levels. Those that are proved unsolvable get a warning."""

    def prepare(entry: Carried, budget: Budget) -> tuple[float, Carried, Cause | None]:
        level, budget = entry.level, budget.start()
        lacks_par = with_par and level.par is None
        if sort or lacks_par:
            result = solve_level(level, budget.start(_SHARE_OF_VERDICT if sort else 1))
        else:
            queries = Queries(budget.start(at_most=_SECONDS_FOR_A_WARNING), mostly_unsolvable=True)
            *_, result = (queries.any_chain(level) for _ in queries.rounds())
        doubt = None
        if result.verdict is Verdict.UNSOLVABLE:
            doubt = Cause("exported-unsolvable", name=level.name, why=result.cause)
        elif lacks_par and result.verdict is Verdict.SHORTEST:
            entry = replace(entry, level=replace(level, par=result.steps))
        elif lacks_par:
            doubt = Cause("par-not-proved", name=level.name, why=result.cause)
        return rank(level, result, sort, budget) if sort else 0, entry, doubt

    problems: list[LevelError] = []
    ranked: list[tuple[float, Carried]] = []
    for outcome in run_batch(prepare, entries, budget):
        if isinstance(outcome, LevelError):
            problems.append(outcome)
            continue
        hardness, entry, doubt = outcome
        ranked.append((hardness, entry))
        problems += [LevelWarning(doubt, name=entry.name)] if doubt else []
    return [*problems, *(entry for _, entry in sorted(ranked, key=lambda pair: pair[0]))]
