"""Which provers each engine runs."""

from chainproof.solver.member import Engine, Member

# Pure Python and done within milliseconds: `auto` runs these first, in the caller's process.
QUICK_PROVERS: tuple[Member, ...] = ()

PROVERS: dict[Engine, tuple[Member, ...]] = {Engine.AUTO: (), Engine.SAT: (), Engine.SMT: ()}
