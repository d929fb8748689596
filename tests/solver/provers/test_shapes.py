"""A specialised technique gets time only where it applies."""

import pytest

from chainproof.puzzles.level import Level
from chainproof.puzzles.notation import parse_rules
from chainproof.solver.provers import shapes
from tests.support import make_level

EXAMPLES = {
    shapes.is_two_way: make_level("ab→c, c→ab", "ab", "c"),
    shapes.respells: make_level("aba→bab", "aba", "bab"),
    shapes.sorts: make_level("ba→ab, a→c", "ba", "cb"),
    shapes.grammars: make_level("e→HCa, Ca→CaCa", "e", "HCaCa"),
    shapes.markers: make_level("?→a?b, ?→=, a=a→=, =→", "a?", ""),
}


@pytest.mark.parametrize("test", EXAMPLES)
def test_a_shape_fits_its_example_but_no_ordinary_level_or_pattern(test):
    level = EXAMPLES[test]
    assert test(level)
    assert not test(make_level("ab→a, a→cb, bc→ca, cc→bab", "abcab", "aab"))
    assert not test(Level(level.rules, start_pattern="a*", goal=level.goal))
    assert not test(Level(parse_rules("a→b[0]"), "a", "b"))
