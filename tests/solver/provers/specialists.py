"""What the tests of the specialised provers share."""

import json
import random
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from itertools import combinations

from chainproof.puzzles.checker.base import Meter, Rejected
from chainproof.puzzles.checker.certificate import check_evidence
from chainproof.puzzles.level import Kind, Level, Rule
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import run_for
from tests import oracle

NO_CHAIN = float("inf")


def run(technique, level, turns=1000):
    return run_for(technique, Knowledge(Task(level)), turns)


def evidence_of(known):
    return json.loads(json.dumps((known.unsolvable or known.bound).evidence))


def proved(level, evidence):
    """The least number of moves that the checker grants; 0 if it rejects the evidence."""
    with suppress(Rejected):
        bound = check_evidence(level, evidence, Meter())
        return NO_CHAIN if bound is None else bound
    return 0


def word(rng, letters, least, most):
    return "".join(rng.choices(letters, k=rng.randint(least, most)))


def both_ways(equations):
    return [pair for one, other in equations for pair in ((one, other), (other, one))]


def level_of(sides, start, goal):
    return Level(tuple(Rule(Kind.REWRITE, *pair) for pair in sides), start, goal)


def unruly(rng):
    """A small level with every kind of rule."""

    def rule():
        limit = rng.choice([None, None, None, 0, 1, 2])
        kind = rng.choice([Kind.REWRITE] * 8 + [Kind.REVERSE, Kind.SWAP])
        if kind is Kind.REWRITE:
            return Rule(kind, word(rng, letters, 0, 2), word(rng, letters, 0, 3), limit)
        return Rule(kind, *(rng.sample(letters, 2) if kind is Kind.SWAP else ()), limit=limit)

    letters = rng.choice(["ab", "abc"])
    rules = [rule() for _ in range(rng.randint(1, 4))]
    return Level(rules, word(rng, letters, 0, 4), word(rng, letters, 1, 4))


def presentation(rng):
    equations = [(word(rng, "ab", 2, 4), word(rng, "ab", 0, 3)) for _ in range(rng.randint(1, 3))]
    return level_of(both_ways(equations), word(rng, "ab", 0, 5), word(rng, "ab", 0, 5))


def respelling(rng):
    """One equation for most pairs of first letters. Many such sets fail the checker's test."""
    equations = []
    for x, y in rng.sample(list(combinations("abc", 2)), rng.choice([2, 3, 3])):
        size = rng.randint(0, 2)
        equations.append((x + word(rng, "abc", size, size), y + word(rng, "abc", size, size)))
    return level_of(both_ways(equations), word(rng, "abc", 5, 5), word(rng, "abc", 5, 5))


def grammar(rng):
    sides = [
        (rng.choice(["a", "a", "b", "b", "c", ""]), word(rng, "abc", 0, 3))
        for _ in range(rng.randint(1, 4))
    ]
    return level_of(sides, word(rng, "abc", 0, 2), word(rng, "abc", 0, 5))


def undone_grammar(rng):
    level = grammar(rng)
    return level_of([(rule.right, rule.left) for rule in level.rules], level.goal, level.start)


def staged(rng):
    def around(marker, most):
        return word(rng, "ab", 0, most) + marker + word(rng, "ab", 0, most)

    sides = [(around("?", rng.random() < 0.2), around("?", 2)) for _ in range(rng.randint(1, 3))]
    sides.append(("?", around("=", 1)))
    sides += [(around("=", 1), around("=", rng.random() < 0.2)) for _ in range(rng.randint(2, 4))]
    sides += [(around("=", 1), word(rng, "ab", 0, 1))] * rng.randint(0, 1)
    start = around("?", 1) + rng.choice(["", "", "", "?", "=a"])
    return level_of(sides, start, around(rng.choice(["=", "=", "", "?"]), 1))


def correspondence(rng):
    """Post's problem, often with a rule that cancels more than one pair of equal letters."""
    tiles = [word(rng, "ab", 0, 2) + "?" + word(rng, "ab", 0, 3) for _ in range(rng.randint(2, 3))]
    sides = [(marker, tile) for marker in "S?" for tile in tiles]
    sides += [("?", "="), ("a=a", "="), ("b=b", "=")]
    sides += [(word(rng, "ab", 1, 2) + "=" + word(rng, "ab", 0, 2), "=")] * rng.randint(0, 1)
    return level_of(sides, "S", word(rng, "ab", 0, 1) + "=")


def shuffling(rng):
    lefts = [word(rng, "abc", 2, 3) for _ in range(rng.randint(2, 4))]
    sides = [(left, "".join(rng.sample(left, len(left)))) for left in lefts]
    sides += [(word(rng, "abc", 0, 2), word(rng, "abc", 0, 2)) for _ in range(rng.randint(0, 2))]
    start = word(rng, "abc", 5, 7)
    return level_of(sides, start, "".join(sorted(start)))


def distances(level, most=400):
    """The fewest moves to each of the nearest strings, by the oracle."""
    found, layer, steps = {level.start: 0}, {oracle.first_state(level)}, 0
    seen = set(layer)
    while layer and len(seen) < most and steps < 12:
        layer = {after for state in layer for after in oracle.next_states(level, state)} - seen
        seen |= layer
        steps += 1
        found = {string: steps for string, _ in layer} | found
    return found


def cases(make, count):
    """Seeded levels, each with its distances. Half have a goal that is known to be in reach."""
    for seed in range(count):
        rng = random.Random(seed)
        level = make(rng)
        if seed % 5 == 0:
            level = replace(level, match="first")
        if seed % 7 == 0:
            level = replace(level, rules=(replace(level.rules[0], limit=1), *level.rules[1:]))
        near = distances(level)
        yield replace(level, goal=rng.choice(sorted(near))) if seed % 2 else level, near, rng


def mutants(value):
    """Copies of a JSON value with one part dropped, or changed a little, or made nonsense."""
    yield from (None, "x", [])
    if type(value) is int:
        yield from (value + 1, value - 1, value + 100, -value, 0)
    elif isinstance(value, str):
        yield from (value[1:], value + value[-1:], value[::-1])
    elif isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            if key != "kind":
                copy = value.copy()
                del copy[key]
                yield copy
                for other in mutants(value[key]):
                    copy = value.copy()
                    copy[key] = other
                    yield copy


def assert_sound(technique, make, count, turns=30):
    """The technique agrees with the oracle, and its evidence proves nothing false elsewhere.

    Returns how many chains, bounds and refutations it gave, so that a test can ask for some.
    """
    chains = bounds = refutations = 0
    for level, near, rng in cases(make, count):
        known = run(technique, level, turns)
        chains += known.chain is not None
        if not known.unsolvable and not known.lower_bound:
            continue
        bounds += not known.unsolvable
        refutations += bool(known.unsolvable)
        evidence = evidence_of(known)
        claim = NO_CHAIN if known.unsolvable else known.lower_bound
        assert claim == proved(level, evidence) <= near.get(level.goal, NO_CHAIN), level
        for goal in rng.sample(sorted(near), min(len(near), 4)):
            assert proved(replace(level, goal=goal), evidence) <= near[goal], (level, goal)
        shortcut = Rule(Kind.REWRITE, level.start, level.goal)
        assert proved(replace(level, rules=(*level.rules, shortcut)), evidence) <= 1, level
    return chains, bounds, refutations


def assert_no_mutant_overstates(level, evidence, shortest):
    changed = [mutant for mutant in mutants(deepcopy(evidence)) if isinstance(mutant, dict)]
    assert changed
    for mutant in changed:
        assert proved(level, mutant) <= shortest, mutant
