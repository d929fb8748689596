"""Levels without turns for each plan of turns, against the oracle's chains with that plan."""

import random
from itertools import islice, product

import pytest

from chainproof.encodings.phases import View, in_phases, with_turns
from chainproof.encodings.plans import Plans, parts
from chainproof.encodings.sorted_chain import SortedChain
from chainproof.puzzles.level import Kind, Rule
from chainproof.puzzles.moves import replay
from chainproof.puzzles.turns import unturned
from tests import oracle
from tests.encodings.test_windows import charts_of, models
from tests.solver.engines.test_sat import REVERSE, SWAP, random_level
from tests.support import make_level

MOST_TURNS, MOST_REWRITES = 2, 3


def shapes_of_chains(level):
    """The plan and the number of rewrites of every short chain."""
    pending = [(level.start, ())]
    seen = set(pending)
    for string, used in pending:
        plan = tuple(n for n in used if level.rules[n].kind is not Kind.REWRITE)
        if len(plan) > MOST_TURNS or len(used) - len(plan) > MOST_REWRITES:
            continue
        if string == level.goal:
            yield plan, len(used) - len(plan)
        for number, rule in enumerate(level.rules):
            if used.count(number) != rule.limit:
                new = {(after, (*used, number)) for after in oracle.results(level, rule, string)}
                pending += new - seen
                seen |= new


def plans_of(level):
    turns = [n for n, rule in enumerate(level.rules) if rule.kind is not Kind.REWRITE]
    for size in range(MOST_TURNS + 1):
        for plan in product(turns, repeat=size):
            if all(plan.count(n) <= (level.rules[n].limit or size) for n in plan):
                yield plan


def chains_of(case, rng):
    """One chain of each length that has any, found in some view."""
    view = View(rng.random() < 0.5, rng.random() < 0.5)
    charts = charts_of(case, rng.choice([1, 6]), view)
    for moves in range(1, MOST_REWRITES + 1):
        for chain in islice(models(SortedChain, charts, moves), 1):
            yield list(case.moves_from(view, chain))


TURNS = {
    "⇔": [REVERSE],
    "a⇔b": [SWAP],
    "both": [REVERSE, SWAP],
    "three": [REVERSE, SWAP, Rule(Kind.SWAP, "b", "c")],
}


@pytest.mark.parametrize("turns", TURNS)
def test_phases_have_just_the_chains_of_their_plan(turns):
    rng, found = random.Random(turns), 0
    for _ in range(40):
        level = random_level(rng, TURNS[turns], (1, 2, 2), (1, 2, 2), "any")
        shapes = set(shapes_of_chains(level))
        for plan in plans_of(level):
            expected = {rewrites for turned, rewrites in shapes if turned == plan and rewrites}
            chains = list(chains_of(in_phases(level, plan), rng))
            assert set(map(len, chains)) == expected, (level, plan)
            for moves in chains:
                assert oracle.is_solution(level, replay(level, with_turns(level, plan, moves)))
            found += len(expected) * bool(plan)
    assert found > 10


@pytest.mark.parametrize("turns", TURNS)
def test_every_chain_has_a_route_and_is_in_each_case_that_holds_it(turns):
    rng, found = random.Random(turns), 0
    for _ in range(25):
        level = random_level(rng, TURNS[turns], (1, 2, 2), (1, 2, 2), "any")
        plans = Plans.of(level)
        for plan, rewrites in sorted(shape for shape in set(shapes_of_chains(level)) if shape[1]):
            goal = unturned(level, plan, level.goal)
            assert plans.goals[goal] <= len(plan) and plans.has_any(len(plan))
            routes = plans.routes(len(plan), goal)

            def has_chain(routes, plans=plans, goal=goal, rewrites=rewrites):
                return rewrites in map(len, chains_of(plans.unturned(goal, routes), rng))

            assert has_chain(None) and has_chain(routes), (level, plan)
            assert len(routes) == 1 or any(map(has_chain, parts(routes))), (level, plan)
            found += bool(plan)
    assert found > 10


def test_only_a_rule_without_a_limit_stands_in_for_its_copies():
    level = make_level("a→b[1], a→b, a→b, b→c[1], b→c[2]", "aaa", "ccc")
    assert [origin.rule for origin in in_phases(level, ()).origins] == [2, 3, 4]
