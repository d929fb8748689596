from math import factorial

from hypothesis import assume, given, settings

from chainproof.solver.core.budget import Budget
from chainproof.solver.jobs.design.all_chains import AllChains, all_shortest
from tests import oracle
from tests.strategies import planted_levels
from tests.support import make_level
from .brute_force import every_chain


@settings(max_examples=250)
@given(planted_levels(max_steps=4))
def test_the_shortest_chains_are_those_that_brute_force_finds(level):
    steps = oracle.distance(level, 4)
    assume(isinstance(steps, int))
    expected = every_chain(level, steps)
    found = all_shortest(level, steps, Budget(), most=50)
    assert found.count == len(expected)
    assert found.chains == [list(chain) for chain in expected[:50]]


def test_a_step_that_fits_two_rules_is_one_solution():
    level = make_level("a→b[1], a→b[1], aa→ba[1]", "aa", "bb")
    assert all_shortest(level, 2, Budget()).chains == [["aa", "ab", "bb"], ["aa", "ba", "bb"]]


def test_a_limit_can_make_the_shortest_chain_visit_a_string_late():
    level = make_level("a→b[1], a→c, c→b, bx→ay", "ax", "by")
    assert all_shortest(level, 4, Budget()).count == 2


def test_solutions_are_counted_without_listing_them():
    found = all_shortest(make_level("a→b", "a" * 11, "b" * 11), 11, Budget(), most=3)
    assert (found.count, len(found.chains)) == (factorial(11), 3)


def test_the_count_is_undecided_when_a_budget_ends():
    level = make_level("a→b", "a" * 60, "b" * 60)
    cancelled = Budget()
    cancelled.cancel()
    assert all_shortest(level, 60, Budget(timeout=0.05)) == AllChains(None, [])
    assert all_shortest(level, 60, Budget(max_memory=2**20)) == AllChains(None, [])
    assert all_shortest(level, 60, cancelled) == AllChains(None, [])
