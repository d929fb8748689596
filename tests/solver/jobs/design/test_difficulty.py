from dataclasses import replace
from fractions import Fraction

import pytest

from chainproof.api.authoring import difficulty
from chainproof.solver.core.budget import Budget
from chainproof.solver.jobs.design.difficulty import hardness, measure
from chainproof.solver.portfolio.solve import solve_level
from tests import oracle
from tests.finite import made_finite, reachable
from tests.support import make_level
from .brute_force import every_chain, walked_levels


def measured(level):
    return difficulty(level, timeout=600, jobs=1)


def at(level, state):
    rules = [replace(rule, limit=left) for rule, left in zip(level.rules, state[1], strict=True)]
    return replace(level, start=state[0], rules=rules)


def choices(level, state):
    """Each rule with each string that it makes, and the state after it."""
    for number, rule in enumerate(at(level, state).rules):
        left = [n - (i == number) if n else n for i, n in enumerate(state[1])]
        for string in set(oracle.results(level, rule, state[0])) if rule.limit != 0 else ():
            yield string, tuple(left)


def chance(level, state, moves):
    if state[0] == level.goal or not moves:
        return Fraction(state[0] == level.goal)
    options = list(choices(level, state))
    return sum(chance(level, after, moves - 1) / len(options) for after in options)


def ways_through(level, chain):
    ways = [[oracle.first_state(level)]]
    for string in chain[1:]:
        ways = [[*way, s] for way in ways for s in choices(level, way[-1]) if s[0] == string]
    return ways


def along(level, way):
    options = [after for state in way[:-1] for after in choices(level, state)]
    lost = sum(level.goal not in reachable(at(level, after)) for after in options)
    return len(options) / (len(way) - 1), lost / len(options)


def test_the_measures_are_those_of_brute_force():
    with_dead_ends = 0
    for walked in walked_levels(4, 150):
        level = replace(made_finite(walked), answer=None)
        if not isinstance(steps := oracle.distance(level, 4), int):
            continue
        found = measured(level)
        assert all(each["exact"] for each in found.to_json().values())
        assert found.moves.value == steps
        assert found.chance.value == pytest.approx(chance(level, oracle.first_state(level), steps))
        ways = ways_through(level, every_chain(level, steps)[0])
        assert (found.choices.value, found.losing.value) in [along(level, way) for way in ways]
        with_dead_ends += 0 < found.losing.value < 1
    assert with_dead_ends > 30


def test_the_way_is_the_answer_if_that_is_shortest():
    level = make_level("a→b, b→d, a→c, c→d, c→x", "a", "d")
    assert measured(level).losing.value == 0
    assert measured(replace(level, answer=tuple("acd"))).losing.value == 1 / 4


def test_a_share_of_too_many_choices_is_marked_as_sampled():
    losing = measured(make_level("a→b[1]", "a" * 300, "b" + "a" * 299)).losing
    assert not losing.exact
    assert losing.samples <= 200
    assert losing.value > 0.9


def test_without_the_graph_of_solutions_the_chance_is_sampled():
    level, budget = make_level("a→b, a→x, b→c, b→x", "a", "c"), Budget(600, 1).start()
    found = measure(level, solve_level(level, budget), None, budget).chance
    assert not found.exact
    assert found.value == pytest.approx(1 / 4, abs=3 / found.samples**0.5)


def test_a_level_without_a_chain_has_no_difficulty_and_sorts_last():
    easy, hard, none = (measured(make_level(r, "a", "b")) for r in ("a→b", "a→b, a→c", "a→c"))
    assert none is None
    assert sorted([none, hard, easy], key=lambda d: hardness(d, "chance")) == [easy, hard, none]
