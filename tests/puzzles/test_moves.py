"""Undoing a move, against the plain oracle."""

from itertools import product

import pytest

from chainproof.puzzles.level import Kind, Level, Match, Rule
from chainproof.puzzles.moves import predecessors
from tests import oracle


@pytest.mark.parametrize("match", Match)
def test_predecessors_are_just_the_strings_that_lead_here(match):
    for left, right in product(oracle.words("ab", 3), oracle.words("ab", 2)):
        rule = Rule(Kind.REWRITE, left, right)
        level, leading = Level([rule], "", "", match), {}
        for before in oracle.words("ab", 4 + len(left)):
            for after in oracle.results(level, rule, before):
                leading.setdefault(after, set()).add(before)
        for string in oracle.words("ab", 4):
            found = {before for _, before in predecessors(rule, string, match)}
            assert found == leading.get(string, set()), (rule, string)


@pytest.mark.parametrize(("left", "count"), [("a", 1), ("", 1), ("aa", 1), ("b" * 3, 0)])
def test_a_long_string_is_not_copied_for_places_that_are_not_leftmost(left, count):
    class Counted(str):
        copied = 0

        def __getitem__(self, part):
            piece = super().__getitem__(part)
            Counted.copied += len(piece)
            return piece

    string = Counted("a" * 5000 if count else "ba" * 2500)
    rule = Rule(Kind.REWRITE, left, "a")
    assert len([*predecessors(rule, string, Match.FIRST)]) == count
    assert Counted.copied < 3 * len(string)
