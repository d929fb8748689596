"""Which techniques each engine runs."""

from dataclasses import replace

from chainproof.puzzles.level import Level
from chainproof.solver.core.technique import Engine, Member

_HERE = "chainproof.solver.provers"
_ENGINES = "chainproof.solver.engines"
SEARCH = Member("search", f"{_ENGINES}.search:search", share=2)
SWEEP = Member("sweep", f"{_ENGINES}.sweep.rounds:sweep", share=5)
BEST_FIRST = Member("best-first", f"{_ENGINES}.best_first:best_first", share=0.7)
SAT = Member("sat", f"{_ENGINES}.sat_cases:deepen_by_cases", share=4)
SMT = Member("smt", f"{_ENGINES}.smt:deepen", share=4)

# With so many moves to choose from, search drowns within a few layers and the sweep's automaton is
# slow to build, while a formula only grows in proportion.
_WIDE_LETTERS, _WIDE_RULES = 300, 100


def _prover(name: str, module: str, share: float, delay: float) -> Member:
    return Member(name, f"{_HERE}.{module}:prove", share, delay, only_without_chain=True)


# Pure Python and done within milliseconds: `auto` runs these first, in the caller's process.
QUICK_PROVERS: tuple[Member, ...] = (_prover("invariant", "invariant", 1, 0),)

# Counting goes first, as its reasons are plainer, and it soon ends. The three that go on for long
# take about a quarter of a core together.
_COUNTING = _prover("counting", "counting.programs", share=0.4, delay=0.02)
_AUTOMATON = _prover("automaton", "automata.synthesis", share=0.4, delay=0.2)
_COMPLETION = _prover("completion", "automata.completion", share=0.5, delay=0.5)
_REFINEMENT = _prover("refinement", "automata.refinement", share=0.15, delay=1)
_NORMAL_FORMS = _prover("normal-forms", "knuth_bendix", share=0.1, delay=1)
_LENGTH_BOUND = _prover("length-bound", "termination", share=0.05, delay=0.5)
_COUNTING_BOUND = Member("counting", f"{_HERE}.counting.programs:bound", share=0.1, delay=0.5)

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
