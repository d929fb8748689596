"""libsemigroups on a word problem: are the start and the goal equal in the monoid of the rules?

Small overlaps go first. Then Knuth–Bendix, Todd–Coxeter and the low-index search take turns, which
grow longer. None of them gives a chain.
"""

from collections.abc import Iterator
from datetime import timedelta
from itertools import count
from time import perf_counter

import libsemigroups_pybind11 as ls

from benchmarks.peers.puzzle import Claim, NoChain, Puzzle, SomeChain

_FIRST_TURN_SECONDS, _TURN_GROWTH = 0.02, 2
_QUIET = ls.ReportGuard(False)  # While it lives, no progress is printed among the claims.


def decide(puzzle: Puzzle) -> Iterator[Claim]:
    if puzzle.is_word_problem():
        yield SomeChain(None) if _are_equal(puzzle) else NoChain()


def _are_equal(puzzle: Puzzle) -> bool:
    codes = {letter: code for code, letter in enumerate(puzzle.letters())}
    start, goal = ([codes[letter] for letter in end] for end in (puzzle.start, puzzle.goal))
    monoid = ls.Presentation(list(codes.values())).contains_empty_word(True)
    for relation in puzzle.rules:
        if relation.left < relation.right:  # Each is there in both directions.
            sides = ([codes[letter] for letter in side] for side in relation[1:3])
            ls.presentation.add_rule(monoid, *sides)
    two_sided = ls.congruence_kind.twosided
    small_overlaps = ls.Kambites(two_sided, monoid)
    if small_overlaps.small_overlap_class() not in range(4):  # It may be infinite.
        return bool(small_overlaps.contains(start, goal))
    methods = ls.KnuthBendix(two_sided, monoid), ls.ToddCoxeter(two_sided, monoid)
    separations = ls.Sims1(monoid).add_excluded_pair(start, goal)
    classes, low_index_seconds, seconds = count(2), 0.0, _FIRST_TURN_SECONDS
    while True:
        for method in methods:
            method.run_for(timedelta(seconds=seconds))
            if (answer := method.currently_contains(start, goal)) != ls.tril.unknown:
                return bool(answer == ls.tril.true)
        # This search cannot pause, and each further class takes many times as long.
        while 10 * low_index_seconds < seconds:
            began = perf_counter()
            if separations.find_if(next(classes), lambda graph: True).number_of_nodes():
                return False
            low_index_seconds = perf_counter() - began
        seconds *= _TURN_GROWTH
