"""What the tests of the specialised provers share."""

import json
import random
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace

from chainproof.puzzles.checker import (
    automaton,
    cancellation,
    inversions,
    normal_forms,
    spans,
    stages,
    weights,
)
from chainproof.puzzles.checker.base import Meter, Rejected
from chainproof.puzzles.level import Kind, Level, Rule
from chainproof.solver.core.technique import Knowledge, Task, run_for
from tests import oracle

CHECKERS = {
    module.__name__.split(".")[-1].replace("_", "-"): module.check
    for module in (automaton, cancellation, inversions, normal_forms, spans, stages, weights)
}
NO_CHAIN = float("inf")


def run(technique, level, turns=1000):
    return run_for(technique, Knowledge(Task(level, wants_evidence=True)), turns)


def evidence_of(known):
    return json.loads(json.dumps((known.unsolvable or known.bound).evidence))


def proved(level, evidence):
    """The least number of moves that the checker grants; 0 if it rejects the evidence."""
    with suppress(Rejected):
        bound = CHECKERS[evidence["kind"]](level, evidence, Meter())
        return NO_CHAIN if bound is None else bound
    return 0


def word(rng, letters, least, most):
    return "".join(rng.choices(letters, k=rng.randint(least, most)))


def both_ways(equations):
    return [pair for one, other in equations for pair in ((one, other), (other, one))]


def level_of(sides, start, goal):
    return Level(tuple(Rule(Kind.REWRITE, *pair) for pair in sides), start, goal)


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
