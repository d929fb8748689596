"""Which provers each engine runs."""

from dataclasses import replace

from chainproof.solver.member import Engine, Member

_HERE = "chainproof.solver.provers"


def _prover(name: str, module: str, share: float, delay: float) -> Member:
    return Member(name, f"{_HERE}.{module}:prove", share, delay, only_without_chain=True)


# Pure Python and done within milliseconds: `auto` runs these first, in the caller's process.
QUICK_PROVERS: tuple[Member, ...] = (_prover("invariant", "quick", 1, 0),)

_COUNTING = _prover("counting", "counting", 0.06, 0.05)
_AUTOMATON = _prover("automaton", "automaton", 0.12, 0.05)
_NORMAL_FORMS = _prover("normal-forms", "normal_forms", 0.02, 0.2)
_COUNTING_BOUND = Member("counting", f"{_HERE}.counting:bound", 0.05, 0.5)

PROVERS: dict[Engine, tuple[Member, ...]] = {
    Engine.AUTO: (_COUNTING, _AUTOMATON, _NORMAL_FORMS, _COUNTING_BOUND),
    Engine.SAT: (replace(_AUTOMATON, share=0.4, delay=0.3),),
    Engine.SMT: (replace(_COUNTING, share=0.4, delay=0.3), replace(_COUNTING_BOUND, share=0.2)),
}
