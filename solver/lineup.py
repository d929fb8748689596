"""Which techniques each engine runs."""

from chainproof.solver.member import Engine, Member
from chainproof.solver.provers.lineup import PROVERS

_ENGINES = "chainproof.solver.engines"
SEARCH = Member("search", f"{_ENGINES}.search:search")

MEMBERS: dict[Engine, tuple[Member, ...]] = {
    Engine.AUTO: (SEARCH, *PROVERS[Engine.AUTO]),
    Engine.SAT: (Member("sat", f"{_ENGINES}.sat:deepen", 4), *PROVERS[Engine.SAT]),
    Engine.SMT: (Member("smt", f"{_ENGINES}.smt:deepen", 4), *PROVERS[Engine.SMT]),
    Engine.SEARCH: (SEARCH,),
}
