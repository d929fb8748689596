import random
from dataclasses import replace
from itertools import combinations, permutations

from chainproof.solver.jobs.design.members import members
from tests.support import make_level
from .brute_force import walked_levels


def twins(*levels):
    named = [replace(level, name=str(n)) for n, level in enumerate(levels)]
    return [member.duplicate_of for member in members(lambda warn: named)]


def disguised(level, letters, way):
    def changed(string):
        return string[::way].translate(str.maketrans("abc", "".join(letters)))

    rules = [replace(r, left=changed(r.left), right=changed(r.right)) for r in level.rules]
    return replace(level, rules=rules, start=changed(level.start), goal=changed(level.goal))


def test_a_copy_is_found_whatever_its_letters_and_the_order_of_its_rules():
    draw = random.Random(6)
    for level in walked_levels(6, 200):
        way = draw.choice([1, -1]) if level.match == "any" else 1
        copy = disguised(level, draw.sample("abcxyz", 3), way)
        copy = replace(copy, rules=draw.sample(copy.rules, len(copy.rules)))
        assert twins(level, copy) == [None, "0"], level


def test_only_copies_are_called_duplicates():
    def spelled(level):
        sides = [[r.left, r.right] for r in level.rules]
        rules = zip(level.rules, sides, strict=True)
        texts = [f"{r.kind}{r.limit}{sorted(s) if r.kind == 'swap' else s}" for r, s in rules]
        return sorted(texts), level.start, level.goal, level.match

    levels = list(walked_levels(7, 600, steps=(1, 1), rules=(1, 1)))
    found = [(levels[n], levels[int(of)]) for n, of in enumerate(twins(*levels)) if of]
    assert found
    for level, twin in found:
        ways = (1, -1) if level.match == "any" else (1,)
        images = (disguised(twin, letters, way) for letters in permutations("abc") for way in ways)
        assert spelled(level) in map(spelled, images)


def test_a_limit_a_leftmost_match_or_a_pattern_makes_another_puzzle():
    level = make_level("ab→c", "abb", "cb", match="first")
    others = (
        make_level("ba→c", "bba", "bc", match="first"),
        make_level("ab→c[1]", "abb", "cb", match="first"),
        replace(level, match="any"),
        replace(level, start=None, start_pattern="abb"),
    )
    for one, other in combinations((level, *others), 2):
        assert twins(one, other, other) == [None, None, "1"]
