"""Which provers each engine runs."""

from dataclasses import replace

from chainproof.solver.member import Engine, Member

_HERE = "chainproof.solver.provers"


def _prover(name: str, module: str, share: float, delay: float) -> Member:
    return Member(name, f"{_HERE}.{module}:prove", share, delay, only_without_chain=True)


# Pure Python and done within milliseconds: `auto` runs these first, in the caller's process.
QUICK_PROVERS: tuple[Member, ...] = (_prover("invariant", "quick", 1, 0),)

# Counting goes first, as its reasons are plainer, and it soon ends. The three that go on for long
# take about a quarter of a core together.
_COUNTING = _prover("counting", "counting", share=0.4, delay=0.02)
_AUTOMATON = _prover("automaton", "automaton", share=0.4, delay=0.2)
_COMPLETION = _prover("completion", "completion", share=0.5, delay=0.5)
_REFINEMENT = _prover("refinement", "refinement", share=0.15, delay=1)
_NORMAL_FORMS = _prover("normal-forms", "normal_forms", share=0.1, delay=1)
_LENGTH_BOUND = _prover("length-bound", "length_bound", share=0.05, delay=0.5)
_COUNTING_BOUND = Member("counting", f"{_HERE}.counting:bound", share=0.1, delay=0.5)

PROVERS: dict[Engine, tuple[Member, ...]] = {
    Engine.AUTO: (
        _COUNTING,
        _AUTOMATON,
        _COMPLETION,
        _REFINEMENT,
        _NORMAL_FORMS,
        _LENGTH_BOUND,
        _COUNTING_BOUND,
    ),
    Engine.SAT: (replace(_AUTOMATON, delay=0.5), replace(_LENGTH_BOUND, delay=1)),
    Engine.SMT: (replace(_COUNTING, delay=0.3), _LENGTH_BOUND, _COUNTING_BOUND),
}
