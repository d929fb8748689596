"""The chart's bound and its time windows, against every chain that the oracle finds."""

import random
from collections import defaultdict

import pytest

from chainproof.encodings.chart import Chart
from chainproof.encodings.windows import find_windows
from chainproof.puzzles.level import Kind, Level, Rule
from tests import oracle
from tests.support import make_level, result_of

DETAILS = [(1, 1), (1, 3), (2, 1), (2, 3)]


def ordered_chains(level, moves):
    """For each string: the moves of all chains of this length to it, in the formula's order."""
    layer = {(level.start, 0): set()}
    for step in range(moves):
        after = defaultdict(set)
        for (string, last), made in layer.items():
            for rule in level.rules:
                places = [p for p in range(len(string)) if string.startswith(rule.left, p)]
                for place, result in zip(places, oracle.results(level, rule, string), strict=True):
                    if place + len(rule.left) > last:
                        after[result, place] |= made | {(step, rule.left, rule.right, place)}
        layer = after
    by_string = defaultdict(set)
    for (string, _), made in layer.items():
        by_string[string] |= made
    return by_string


def require_no_chain_is_lost(level, moves, made, detail):
    chart = Chart(level, *detail)
    result_of(chart.cover(moves // 2))
    result_of(chart.cover(moves))
    assert chart.fewest_moves <= moves, level
    windows = result_of(find_windows(chart, moves))
    for step, left, right, place in made:
        assert place in windows[step].get((left, right), ()), (level, moves, step)


@pytest.mark.parametrize(("detail", "count"), [*zip(DETAILS, [200, 60, 25, 6], strict=True)])
def test_every_move_of_every_ordered_chain_lies_in_its_window(detail, count):
    rng, tried = random.Random(str(detail)), 0

    def word(*sizes):
        return "".join(rng.choices("ab", k=rng.choice(sizes)))

    while tried < count:
        sides = [(word(1, 2, 2, 2, 3), word(0, 1, 1, 2, 2, 3)) for _ in range(rng.randint(2, 4))]
        rules = tuple(Rule(Kind.REWRITE, *pair) for pair in sides)
        start, moves = word(3, 5, 7, 9), rng.randint(1, 6)
        if chains := ordered_chains(Level(rules, start, ""), moves):
            goal = rng.choice(sorted(chains))
            require_no_chain_is_lost(Level(rules, start, goal), moves, chains[goal], detail)
            tried += 1


@pytest.mark.parametrize("detail", DETAILS)
def test_a_deep_backlog_keeps_its_windows_although_a_shallow_one_is_cheaper(detail):
    level = make_level("ab→b, s→aaaaab, s→aaab, s→aab, b→b", "s", "b")
    for moves in range(3, 9):
        require_no_chain_is_lost(level, moves, ordered_chains(level, moves)["b"], detail)


def test_the_bound_adds_up_over_far_apart_places_and_the_windows_are_tight():
    chart = Chart(make_level("ab→c, c→d, b→bb", "abx" * 20, "dx" * 20), 1, 1)
    result_of(chart.cover(40))
    assert chart.fewest_moves == 40
    windows = result_of(find_windows(chart, 40))
    assert windows[:3] == [{("ab", "c"): {0}}, {("c", "d"): {0}}, {("ab", "c"): {2}}]


def test_costs_beyond_a_byte_do_not_wrap_round():
    chart = Chart(make_level("a→b, b→c, c→d", "a" * 90, "d" * 90), 1, 1)
    result_of(chart.cover(126))
    assert chart.fewest_moves == 127
