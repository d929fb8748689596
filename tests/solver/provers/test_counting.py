"""The arguments from counts, on strings and on patterns alike, against the plain oracle."""

import json
import random
import re
from collections import Counter
from dataclasses import replace
from itertools import product
from math import inf

import pytest

from chainproof.encodings.ends import starts_of
from chainproof.puzzles.checker.base import Meter
from chainproof.puzzles.checker.certificate import check_evidence
from chainproof.puzzles.level import Level
from chainproof.puzzles.notation import parse_rules
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import run_for
from chainproof.solver.provers import invariant
from chainproof.solver.provers.counting import programs
from chainproof.solver.provers.counting.letters import extreme, remainders_of
from chainproof.solver.provers.counting.remainders import kept_modulo
from tests import oracle
from tests.strategies import pattern_levels

FOR_STRINGS = {"missing-letter", "one-way", "out-of-reach", "parity", "remainder"}
FOR_PATTERNS = {"missing-letters", "one-way-for-all", "out-of-reach-for-all", "remainders-differ"}


def string_levels(seed, count):
    dice = random.Random(seed)
    for level in pattern_levels(seed, count):
        start, goal = ("".join(dice.choices("abc", [3, 3, 1], k=dice.randint(0, 6))) for _ in "sg")
        yield Level(level.rules, start, goal, level.match)


def claim(technique, level):
    """What it knows, and the fewest moves that it allows, which the checker must grant."""
    known = run_for(technique, Knowledge(Task(level)), 200)
    fewest = inf if known.unsolvable else known.lower_bound
    if fewest:
        evidence = json.loads(json.dumps((known.unsolvable or known.bound).evidence))
        assert (check_evidence(level, evidence, Meter()) or inf) == fewest, level
    return known, fewest


@pytest.mark.parametrize(
    ("technique", "levels", "count", "codes"),
    [
        (invariant.prove, string_levels, 1000, {*FOR_STRINGS, "wrong-end"}),
        (invariant.prove, pattern_levels, 600, FOR_PATTERNS),
        (programs.prove, string_levels, 100, {"one-way", "out-of-reach", "parity"}),
        (programs.prove, pattern_levels, 200, FOR_PATTERNS - {"missing-letters"}),
        (programs.bound, string_levels, 60, {"a bound"}),
        (programs.bound, pattern_levels, 100, {"a bound"}),
    ],
)
def test_no_argument_denies_a_chain_and_the_checker_accepts_each(technique, levels, count, codes):
    seen = Counter()
    for level in levels(31, count):
        known, fewest = claim(technique, level)
        if fewest:
            steps = oracle.distance(level, 3, 4)
            assert not isinstance(steps, int) or fewest <= steps, level
            seen[known.unsolvable.cause.code if known.unsolvable else "a bound"] += 1
    assert seen.keys() >= codes


def test_a_pattern_with_one_member_is_refuted_by_the_counts_that_refute_the_string():
    codes = Counter()
    for level in string_levels(32, 500):
        found = claim(invariant.prove, level)[0].unsolvable
        if found and found.cause.code in FOR_STRINGS:
            twin = replace(level, goal=None, goal_pattern=re.escape(level.goal))
            codes[claim(invariant.prove, twin)[0].unsolvable.cause.code] += 1
    assert codes.keys() == FOR_PATTERNS


def test_an_end_weighs_what_its_strings_do():
    dice = random.Random(33)
    for level in pattern_levels(33, 150, finite_starts=True):
        counts = [{x: dice.randint(-3, 3) for x in dice.sample("abc", 2)} for _ in range(2)]
        end, strings = starts_of(level), oracle.starts(level, 4)
        totals = [[sum(w.get(x, 0) for x in string) for w in counts] for string in strings]
        assert remainders_of(end, counts, 5) == {(a % 5, b % 5) for a, b in totals}, level
        for way, pick in ((1, max), (-1, min)) if strings else ():
            assert extreme(end, counts[0], way) == pick(a for a, _ in totals), level


def test_a_loop_leaves_no_extreme_only_if_it_gains():
    end = starts_of(Level([], start_pattern="b(ab)*", goal=""))
    assert [extreme(end, {"a": 2, "b": -1}, way) for way in (1, -1)] == [None, -1]
    assert [extreme(end, {"a": 1, "b": -1}, way) for way in (1, -1)] == [-1, -1]


@pytest.mark.parametrize("prime", [2, 3, 5])
def test_elimination_finds_a_basis_of_the_counts_that_stay(prime):
    dice = random.Random(prime)

    def times(weights, vectors):
        return tuple(sum(map(int.__mul__, weights, vector)) % prime for vector in vectors)

    for _ in range(100):
        columns = [dice.choices(range(-4, 5), k=3) for _ in range(dice.randint(0, 3))]
        kept = [w for w in product(range(prime), repeat=3) if not any(times(w, columns))]
        basis = kept_modulo(prime, columns, 3)
        by_letter = [[row[letter] for row in basis] for letter in range(3)]
        sums = [times(factors, by_letter) for factors in product(range(prime), repeat=len(basis))]
        assert sorted(sums) == kept, columns


def test_a_modulus_of_any_size_has_evidence():
    rules = parse_rules(f"→{'a' * 1009}, {'a' * 1009}→, ⇔, a⇔b")
    found = claim(invariant.prove, Level(rules, "ac", "aac"))[0].unsolvable
    assert (found.cause.code, found.cause.values["modulus"]) == ("remainder", 1009)


@pytest.mark.parametrize(
    ("technique", "rules", "start", "goal", "fewest"),
    [
        (programs.prove, "a→bb, bb→a", "a{800}b?", "a{900}b*", inf),
        (programs.bound, "a→ab, b→ba, →a", "[ab]{0,30}", "(.*b){150}.*", 120),
        (programs.bound, f"a→aaa[10], a→aa[{2**300}]", "a{1,5}", "a{50}a*", 35),
    ],
)
def test_a_long_pattern_is_counted_exactly(technique, rules, start, goal, fewest):
    level = Level(parse_rules(rules), start_pattern=start, goal_pattern=goal)
    assert claim(technique, level)[1] == fewest
