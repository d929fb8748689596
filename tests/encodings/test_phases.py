"""Levels without turns for each plan of turns, against the oracle's chains with that plan."""

import random
from itertools import product

import pytest
from pysat.solvers import Solver

from chainproof.encodings.phases import in_any_order, in_phases, with_turns
from chainproof.encodings.unrolling import Unrolling
from chainproof.puzzles.level import Kind
from chainproof.puzzles.moves import replay
from chainproof.puzzles.turns import every_turn
from tests import oracle
from tests.solver.engines.test_sat import REVERSE, SWAP, random_level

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


def chains_of(unturned):
    """One chain of each length that has any."""
    formula = Unrolling(unturned.level, MOST_REWRITES + 1, unturned.origins)
    with Solver(name="glucose4") as solver:
        for _ in range(MOST_REWRITES):
            formula.lengthen()
            joined = formula.join()
            solver.append_formula(formula.clauses.take())
            if solver.solve([joined]):
                yield formula.decode(set(solver.get_model()))


@pytest.mark.parametrize("turns", [[REVERSE], [SWAP], [REVERSE, SWAP]], ids=["⇔", "a⇔b", "both"])
def test_phases_have_just_the_chains_of_their_plan_and_any_order_has_them_all(turns):
    rng, found = random.Random(str(turns)), 0
    for _ in range(25):
        level = random_level(rng, turns, (1, 2, 2), (1, 2, 2), "any")
        shapes = set(shapes_of_chains(level))
        for plan in plans_of(level):
            expected = {rewrites for turned, rewrites in shapes if turned == plan and rewrites}
            chains = list(chains_of(in_phases(level, plan)))
            assert set(map(len, chains)) == expected, (level, plan)
            for moves in chains:
                assert oracle.is_solution(level, replay(level, with_turns(level, plan, moves)))
            relaxed = chains_of(in_any_order(level, plan, every_turn(level, 4)))
            assert set(map(len, relaxed)) >= expected, (level, plan)
            found += len(expected) * bool(plan)
    assert found > 10
