"""The sweep without limited rules gives chains of the whole level, and claims nothing else."""

from dataclasses import replace

from hypothesis import given, settings

from chainproof.puzzles.moves import replay
from chainproof.solver.core.technique import Knowledge, Task, run_for
from chainproof.solver.engines.sweep.unlimited import sweep_unlimited
from tests import oracle
from tests.strategies import planted_levels
from tests.support import make_level


def test_it_goes_round_a_scarce_rule():
    level = make_level("a→c[1], a→b, b→c", "aaa", "ccc")
    known = run_for(sweep_unlimited, Knowledge(Task(level)), slices=10**6)
    assert (len(known.chain.moves), known.lower_bound) == (6, 0)


@settings(max_examples=60)
@given(planted_levels(max_steps=3))
def test_it_finds_a_chain_just_if_the_unlimited_rules_have_one(level):
    unlimited = tuple(rule for rule in level.rules if rule.limit is None)
    scarce = make_level("a→b[1]", "", "").rules
    level = replace(level, rules=(*scarce, *unlimited), match="any")
    known = run_for(sweep_unlimited, Knowledge(Task(level, 3)), slices=10**6)
    has_chain = unlimited and isinstance(oracle.distance(replace(level, rules=unlimited), 3), int)
    assert (bool(known.chain), known.lower_bound) == (bool(has_chain), 0)
    if known.chain:
        assert oracle.is_solution(level, replay(level, known.chain.moves))
