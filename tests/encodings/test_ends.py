"""The automaton of an end, against Python's own regular expressions."""

import random
from itertools import islice, takewhile

import pytest

from chainproof.encodings.ends import End, goals_of, starts_of
from chainproof.puzzles.level import Kind, Level, Rule
from tests import oracle
from tests.strategies import pattern_levels, random_pattern


def short_strings(end, longest):
    return set(takewhile(lambda string: len(string) <= longest, end.strings()))


def test_an_end_lists_its_strings_and_knows_their_lengths():
    for level in pattern_levels(3, 100, finite_starts=True):
        starts, goals = oracle.starts(level, 4), goals_of(level)
        assert list(starts_of(level).strings()) == starts
        assert starts_of(level).longest == max(map(len, starts), default=0)
        short = [w for w in oracle.words(level.letters(), 4) if oracle.is_goal(level, w)]
        assert list(islice(goals.strings(), len(short))) == short
        assert not short or goals.shortest == len(short[0])
    assert starts_of(Level([], start_pattern="a+", goal="a")).longest is None
    assert not list(starts_of(Level([], start_pattern="[^a]", goal="a")).strings())


def test_no_two_states_of_a_pattern_accept_the_same():
    dice = random.Random(4)
    for _ in range(300):
        end = goals_of(Level([], "abc", goal_pattern=random_pattern(dice, "abc", 3)))
        rows, blocks = list(map(dict, end.onward)), [q in end.last for q in range(end.states)]
        for _ in rows:  # Moore's way: tell apart the states whose successors are apart.
            keys = [
                (block, *((x, blocks[to]) for x, to in row.items()))
                for block, row in zip(blocks, rows, strict=True)
            ]
            blocks = list(map(keys.index, keys))
        assert len(set(blocks)) == end.states == len(end.to_go)


@pytest.mark.parametrize(("text", "states"), [("a{0,1999}", 2000), (".*a.{11}", 4096)])
def test_a_large_pattern_is_minimised(text, states):
    assert goals_of(Level([], "ab", goal_pattern=text)).states == states


@pytest.mark.parametrize("turn", [Rule(Kind.REVERSE), Rule(Kind.SWAP, "a", "b")])
def test_a_turned_end_has_the_turned_strings(turn):
    for level in pattern_levels(5, 100):
        turned = {oracle.results(level, turn, start)[0] for start in oracle.starts(level, 4)}
        assert short_strings(starts_of(level).turned(turn), 4) == turned, level


def test_longer_or_shorter_edges_spell_the_same():
    for level in pattern_levels(6, 100, finite_starts=True):
        end = starts_of(level)
        for same in end.by_word, end.by_letter:
            assert set(same.strings()) == set(oracle.starts(level, 4)), level
    assert len(End.of("abc").by_letter.edges) == 3
    assert len(starts_of(Level([], start_pattern="a{9}b*", goal="")).by_word.edges) == 2
