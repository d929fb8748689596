"""The searches that find chains and shorten them. `Knowledge` replays each chain."""

import random

import pytest
from hypothesis import given

from chainproof.puzzles.level import Move
from chainproof.puzzles.moves import replay, successors
from chainproof.solver.core.findings import Chain
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import run_for
from chainproof.solver.engines.best_first import best_first
from chainproof.solver.engines.peaks import find_peak
from tests import oracle
from tests.leftmost import leftmost_levels
from tests.strategies import planted_levels
from tests.support import make_level

pytestmark = pytest.mark.compiled


@given(level=planted_levels(max_steps=4))
def test_best_first_finds_a_planted_chain(level):
    if level.start != level.goal:
        known = Knowledge(Task(level, max_steps=4))
        chain = next(filter(None, best_first(known.task, known)))
        assert oracle.is_solution(level, replay(level, chain.moves))


def test_best_first_comes_down_to_the_oracles_distance():
    for level, steps in leftmost_levels(9, 150):
        if steps:
            known = Knowledge(Task(level))
            for finding in best_first(known.task, known):
                if finding and known.add(finding) and len(finding.moves) == steps:
                    break
            assert len(known.chain.moves) == steps, level


def test_a_long_chain_that_another_found_is_cut_short():
    rules, start = "ab→ba, ba→ab, b→cc, cc→b, ⇔", "aaaabbbb"
    dice, level = random.Random(1), make_level(rules, start, start)
    string, moves = start, []
    for _ in range(1000):
        options = [
            (Move(number, at), after)
            for number, rule in enumerate(level.rules)
            for at, after in successors(rule, string, level.match)
        ]
        move, string = dice.choice(options)
        moves.append(move)
    level = make_level(rules, start, string)
    known = Knowledge(Task(level))
    known.add(Chain(tuple(moves)))
    assert len(run_for(best_first, known, slices=30).chain.moves) == oracle.distance(level, 30)


def correspondence(*tiles):
    rules = [f"{head}→{top}X{bottom[::-1]}" for head in "SX" for top, bottom in tiles]
    return make_level(", ".join([*rules, "X→#, 0#0→#, 1#1→#"]), "S", "#")


def test_peaks_solves_a_correspondence_of_75_tiles():
    level = correspondence(("100", "1"), ("0", "100"), ("1", "0"))
    chain = run_for(find_peak, Knowledge(Task(level)), slices=20).chain
    assert sum(move.rule < 6 for move in chain.moves) >= 75


def test_peaks_ends_where_no_overhang_is_left():
    known = Knowledge(Task(correspondence(("10", "1"), ("01", "11"))))
    assert not any(find_peak(known.task, known))


def test_peaks_shows_only_chains_that_the_level_allows():
    found = 0
    for level, steps in leftmost_levels(10, 200, turning=0):
        if steps and (chain := run_for(find_peak, Knowledge(Task(level)), slices=1).chain):
            found += oracle.is_solution(level, replay(level, chain.moves))
    assert found > 20
