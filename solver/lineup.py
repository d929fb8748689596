"""Which techniques each engine runs."""

from dataclasses import replace

from chainproof.puzzles.level import Level
from chainproof.solver.member import Engine, Member
from chainproof.solver.provers.lineup import PROVERS

_ENGINES = "chainproof.solver.engines"
SEARCH = Member("search", f"{_ENGINES}.search:search", share=2)
SWEEP = Member("sweep", f"{_ENGINES}.sweep.rounds:sweep", share=5)
BEST_FIRST = Member("best-first", f"{_ENGINES}.best_first:best_first", share=0.7)
SAT = Member("sat", f"{_ENGINES}.sat_cases:deepen_by_cases", share=4)
SMT = Member("smt", f"{_ENGINES}.smt:deepen", share=4)

# With so many moves to choose from, search drowns within a few layers and the sweep's automaton is
# slow to build, while a formula only grows in proportion.
_WIDE_LETTERS, _WIDE_RULES = 300, 100


def members_for(level: Level, engine: Engine) -> tuple[Member, ...]:
    if engine is Engine.SEARCH:
        return (SEARCH,)
    if engine is not Engine.AUTO:
        return (SAT if engine is Engine.SAT else SMT, *PROVERS[engine])
    if max(len(level.start), len(level.goal)) > _WIDE_LETTERS or len(level.rules) > _WIDE_RULES:
        finders = SAT, replace(SWEEP, share=4), BEST_FIRST, replace(SEARCH, share=0.3)
    else:
        finders = SWEEP, SEARCH, BEST_FIRST, replace(SAT, share=0.7, delay=1)
    return (*finders, *PROVERS[engine])
