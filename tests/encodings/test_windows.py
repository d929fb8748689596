"""Charts, their windows and the formulas on those, against every chain that the oracle finds."""

import random
from collections import defaultdict
from dataclasses import replace

import pytest
from pysat.solvers import Solver

from chainproof.encodings.chart import MOVE
from chainproof.encodings.leftmost import LeftmostChain
from chainproof.encodings.phases import View, in_phases
from chainproof.encodings.sorted_chain import SortedChain
from chainproof.puzzles.level import Kind, Level, Move, Rule
from chainproof.solver.core.knowledge import Task
from chainproof.solver.engines import sat_guide
from chainproof.solver.engines.sat_guide import Charts
from tests import oracle
from tests.support import make_level, result_of

PLAIN = View(mirrored=False, backwards=False)
pytestmark = pytest.mark.compiled


def chains_by_goal(level, moves):
    """Every chain of this length within the limits. Under `match: any`, only the sorted ones."""
    layer = [(level.start, ())]
    for _ in range(moves):
        before, layer = layer, []
        for string, chain in before:
            last = chain[-1].position if chain and level.match == "any" else 0
            for number, rule in enumerate(level.rules):
                if sum(move.rule == number for move in chain) != rule.limit:
                    places = [p for p in range(len(string)) if string.startswith(rule.left, p)]
                    layer += [
                        (after, (*chain, Move(number, place)))
                        for place, after in zip(
                            places, oracle.results(level, rule, string), strict=False
                        )
                        if place + len(rule.left) > last
                    ]
    chains = defaultdict(set)
    for string, chain in layer:
        chains[string].add(chain)
    return chains


def planted(seed, count, rights, match="any"):
    """Levels, each with a number of moves and all its chains of that many."""
    rng = random.Random(seed)

    def word(*sizes):
        return "".join(rng.choices("abc", [4, 4, 1], k=rng.choice(sizes)))

    while count:
        sides = {(word(1, 2, 2, 2, 3), word(*rights)) for _ in range(rng.randint(2, 4))}
        rules = tuple(
            Rule(Kind.REWRITE, *pair, rng.choice([None, None, 1, 2])) for pair in sorted(sides)
        )
        level, moves = Level(rules, word(3, 5, 7, 9), "", match), rng.randint(1, 6)
        # The goal often ignores the limits or the leftmost match, so that they matter.
        free = Level(tuple(replace(rule, limit=None) for rule in rules), level.start, "")
        chains, string = chains_by_goal(level, moves), level.start
        for _ in range(moves):
            options = list(oracle.next_states(free, oracle.first_state(free, string)))
            string = rng.choice(options)[0] if options else string
        goal = rng.choice(sorted(chains)) if chains and rng.random() < 0.7 else string
        if len(chains[goal]) < 300:
            count -= 1
            yield replace(level, goal=goal), moves, chains[goal], rng.choice([1, 2, 4, 12])


def charts_of(case, rounds, view=PLAIN, prices=()):
    charts = Charts(Task(case.level), case, view)
    charts.prices.update(zip(case.limits, prices, strict=False))
    for _ in range(rounds):
        if not charts.is_final:
            result_of(charts.improve())
    return charts


def models(kind, charts, moves):
    """Every chain that the formula has."""
    if charts.value > MOVE * moves or not all((windows := result_of(charts.windows(moves))).steps):
        return
    formula = kind(charts.case, windows)
    result_of(formula.build())
    choices = {made for step in formula.moves for made in step.values()}
    choices.update(x for row in getattr(formula, "before", ()) for x in row)
    with Solver(name="glucose4", bootstrap_with=formula.clauses.take()) as solver:
        while solver.solve():
            true = set(solver.get_model())
            yield tuple(formula.decode(true))
            solver.add_clause([-literal for literal in choices & true])


@pytest.mark.parametrize("spans", [2, 8])
@pytest.mark.parametrize("rights", [(1, 1, 2, 2, 3), (0, 1, 1, 2, 3)], ids=["plain", "erasing"])
def test_the_formula_has_exactly_the_sorted_chains(monkeypatch, rights, spans):
    monkeypatch.setattr(sat_guide, "_FIRST_SPANS", spans)
    rng, found, priced = random.Random(spans), 0, 0
    for level, moves, chains, rounds in planted(f"{rights}{spans}", 200, rights):
        prices = rng.choices([0, 3, MOVE, 3 * MOVE], k=4)  # Any are sound.
        charts = charts_of(in_phases(level, ()), rounds, prices=prices)
        assert set(models(SortedChain, charts, moves)) == chains, (level, moves)
        found += len(chains)
        priced += bool(chains) and any(charts.prices.values())
    assert found > 300 and priced > 20


def test_the_leftmost_formula_has_exactly_the_leftmost_chains():
    found = refuted = 0
    for level, moves, chains, rounds in planted("first", 500, (1, 1, 2, 2, 3), "first"):
        charts = charts_of(in_phases(level, ()), rounds)
        assert set(models(LeftmostChain, charts, moves)) == chains, (level, moves)
        found += len(chains)
        refuted += not chains and any(models(SortedChain, charts, moves))
    assert found > 500 and refuted > 20


def test_a_deep_backlog_keeps_its_windows_although_a_shallow_one_is_cheaper():
    level = make_level("ab→b, s→aaaaab, s→aaab, s→aab, b→b", "s", "b")
    for moves in range(3, 9):
        for rounds in (1, 2, 9):
            charts = charts_of(in_phases(level, ()), rounds)
            assert set(models(SortedChain, charts, moves)) == chains_by_goal(level, moves)["b"]


def test_the_bound_adds_up_over_far_apart_places_and_the_windows_are_tight():
    charts = charts_of(in_phases(make_level("ab→c, c→d, b→bb", "abx" * 20, "dx" * 20), ()), 3)
    assert charts.value == 40 * MOVE
    steps = result_of(charts.windows(40)).steps
    assert [list(step) for step in steps[:3]] == [[(0, 0)], [(1, 0)], [(0, 2)]]


def test_prices_count_what_a_limit_costs():
    level = make_level("a→c[2], a→b, b→c", "a" * 10, "c" * 10)
    assert charts_of(in_phases(level, ()), 1).value == 10 * MOVE
    assert 17 * MOVE < charts_of(in_phases(level, ()), 30).value <= 18 * MOVE


def test_a_cost_too_high_for_the_chart_is_capped_and_gives_no_windows():
    level = make_level("a→b, b→c, c→d, d→e, e→f, f→g", "a" * 400, "g" * 400)
    charts = charts_of(in_phases(level, ()), 1)
    assert 400 < charts.value / MOVE <= 2400
    assert result_of(charts.windows(2400)) is None
