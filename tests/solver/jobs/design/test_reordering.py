from collections import Counter
from dataclasses import replace

import pytest

from chainproof.solver.core.budget import Budget
from chainproof.solver.jobs.design.all_chains import SolutionGraph
from chainproof.solver.jobs.design.reordering import find_rivals, rules_to_reorder
from tests import oracle
from tests.support import make_level
from .brute_force import are_reorderings, every_chain, walked_levels


def rivals(level, steps):
    return find_rivals(SolutionGraph(level, steps, Budget(600).start()))


def test_rivals_are_found_just_where_brute_force_finds_them():
    seen = Counter()
    for level in walked_levels(1, 600):
        steps = oracle.distance(level, 4)
        chains, found = every_chain(level, steps), rivals(level, steps)
        assert (found is None) == are_reorderings(level, chains), level
        assert all(tuple(chain) in chains for chain in found or ())
        seen[len(chains) > 1, found is None] += 1
    assert min(seen[True, True], seen[True, False]) > 50


def test_reorderings_need_only_the_rules_to_reorder():
    seen = 0
    for level in walked_levels(2, 300):
        steps = oracle.distance(level, 4)
        chains = every_chain(level, steps)
        if len(chains) > 1 and are_reorderings(level, chains):
            kept = [level.rules[number] for number in rules_to_reorder(level, chains[0])]
            assert every_chain(replace(level, rules=kept), steps) == chains, level
            seen += len(kept) < len(level.rules)
    assert seen > 20


@pytest.mark.parametrize(
    ("rules", "start", "goal", "steps", "is_unique"),
    [
        ("a→b", "a" * 9, "b" * 9, 9, True),
        ("a→bb, c→", "aca", "bbbb", 3, True),
        ("a→b, ⇔", "acd", "dcb", 2, True),  # The reversal leaves the rule as it is.
        ("ab→x, ba→x, ⇔", "abcd", "dcx", 2, False),
        ("a→b, c⇔d", "ac", "bd", 2, True),
        ("a→b, b→d, a→c, c→d", "a", "d", 2, False),
        ("aa→a, a→b", "aa", "b", 2, True),
        ("ab→b, ba→b", "aba", "b", 2, False),  # Both moves need the one b.
    ],
)
def test_only_moves_that_do_not_touch_may_be_reordered(rules, start, goal, steps, is_unique):
    assert (rivals(make_level(rules, start, goal), steps) is None) == is_unique
