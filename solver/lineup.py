"""Which techniques each engine runs."""

from dataclasses import replace

from chainproof.solver.member import Engine, Member
from chainproof.solver.provers.lineup import PROVERS

_ENGINES = "chainproof.solver.engines"
SEARCH = Member("search", f"{_ENGINES}.search:search", share=2)
SWEEP = Member("sweep", f"{_ENGINES}.sweep.rounds:sweep", share=5)
BEST_FIRST = Member("best-first", f"{_ENGINES}.best_first:best_first", share=0.7)
SAT = Member("sat", f"{_ENGINES}.sat_cases:deepen_by_cases", share=4)
SMT = Member("smt", f"{_ENGINES}.smt:deepen", share=4)

MEMBERS: dict[Engine, tuple[Member, ...]] = {
    Engine.AUTO: (
        SWEEP,
        SEARCH,
        BEST_FIRST,
        replace(SAT, share=0.7, delay=1),
        *PROVERS[Engine.AUTO],
    ),
    Engine.SAT: (SAT, *PROVERS[Engine.SAT]),
    Engine.SMT: (SMT, *PROVERS[Engine.SMT]),
    Engine.SEARCH: (SEARCH,),
}
