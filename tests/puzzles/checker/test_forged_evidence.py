"""Evidence that no prover would write, made to get as much past the checker as it will allow."""

import random
import tracemalloc
from collections import deque
from contextlib import suppress
from dataclasses import replace
from itertools import count, product

import pytest

from chainproof.puzzles.checker import stages
from chainproof.puzzles.checker.base import Meter, Rejected, require
from chainproof.puzzles.checker.certificate import check_evidence
from chainproof.puzzles.level import Kind
from chainproof.solver.provers import parsing
from tests.solver.provers.specialists import (
    distances,
    evidence_of,
    grammar,
    level_of,
    proved,
    respelling,
    run,
    staged,
    undone_grammar,
    unruly,
    word,
)
from tests.support import make_level

RENAMINGS = list(map("".join, product("abc", repeat=3)))


def forged_inversions(level, rng):
    names = ["a", "b", "c", *map("".join, product("abc", repeat=2))]
    weights = {name: rng.randint(-2, 2) for name in rng.sample(names, rng.randint(1, 3))}
    return {"kind": "inversions", "weights": weights, "most": rng.randint(0, 2)}


def forged_weights(level, rng):
    pairs, names = rng.random() < 0.5, ["a", "b", "c", "ab", "ba", "aa", "starts a", "ends b"]
    leaf = {"weights": {name: rng.randint(-2, 2) for name in rng.sample(names, 3)}}
    caps = [f"rule {number}" for number, rule in enumerate(level.rules) if rule.limit]
    prices = {cap: rng.randint(-1, 2) for cap in [*caps, "moves"] if rng.random() < 0.6}
    leaf |= rng.choice([{"modulus": rng.randint(2, 3)}, {"prices": prices}, {"prices": prices}])
    images = {level.start.translate(str.maketrans("abc", to)) for to in RENAMINGS}
    cases = dict.fromkeys(images | {image[::-1] for image in images}, leaf)
    steps = {"steps": rng.randint(1, 4)} if "moves" in prices else {}
    return {"kind": "weights", "merged": rng.random() < 0.5, "pairs": pairs, "cases": cases} | steps


def forged_normal_forms(level, rng):
    """The level's own rules, turned to simplify, and a few more."""
    sides = [(rule.left, rule.right) for rule in level.rules if rule.kind is Kind.REWRITE]
    extra = rng.choice([0, 0, 1, 2])
    sides += [(word(rng, "abc", 1, 3), word(rng, "abc", 0, 2)) for _ in range(extra)]
    rules = [sorted(pair, key=lambda side: (len(side), side), reverse=True) for pair in sides]
    evidence = {"kind": "normal-forms", "merged": rng.random() < 0.5}
    evidence["rules"] = [[left, right] for left, right in rules if left != right]
    return evidence | ({"longest": rng.randint(1, 5)} if rng.random() < 0.4 else {})


def forged_automaton(level, rng):
    """Any small automaton, which may count the uses of some limited rules."""
    letters, size = "".join(level.letters()), rng.randint(2, 3)
    limited = [n for n, rule in enumerate(level.rules) if rule.limit and rng.random() < 0.7]
    tracked = rng.choice([[limited], [[number] for number in limited]])
    rows = [[rng.choice([q, rng.randrange(size)]) for _ in letters] for q in range(size)]
    uses = [[[rng.choice([0, 0, 1]) for _ in tracked]] * (rng.random() < 0.6) for _ in rows]
    if rng.random() < 0.7:  # Most true invariants hold the empty string, and have a dead end.
        rows[-1], uses[0], uses[-1] = [size - 1] * len(letters), [[0] * len(tracked)], []
    return {
        "kind": "automaton",
        "direction": rng.choice(["forward", "backward"]),
        "letters": letters,
        "next": rows,
        "tracked": tracked,
        "uses": uses,
    }


def forged_spans(level, rng):
    """The true chart of a grammar that lacks a rule, or with some pieces dropped or made dear."""
    fewer = replace(level, rules=[rule for rule in level.rules if rng.random() < 0.8])
    empty = {"kind": "spans", "direction": "forward", "spans": []}
    evidence = evidence_of(run(parsing.parse, fewer)) or empty
    for *_, pieces in evidence["spans"]:
        pieces[:] = [[end, n + (rng.random() < 0.1)] for end, n in pieces if rng.random() < 0.9]
    return evidence


def forged_stages(level, rng):
    """Just the pairs that the checker asks for, with stages, markers and sides chosen at random."""
    early = [n for n, rule in enumerate(level.rules) if ("?" in rule.left) ^ (rng.random() < 0.3)]
    markers = rng.choice(["?=", "?=", "?=", "?", "", "a", "c", "ab"])
    direction, search = rng.choice([("inward", stages._Inward), ("outward", stages._Outward)])
    sides = [], []
    for number, rule in level.usable_rules():
        sides[number not in early].append((rule.left, rule.right))
    pairs, bound, may_idle = {}, 0, rng.random() < 0.2
    with suppress(Rejected):  # Two stages that meet end the list, at their cost.
        way = search(level, sides, set(markers), Meter())
        pending = deque((node, 0) for node in way.first())
        while pending and len(pairs) < 25:
            node, bound = pending.popleft()
            if node and node not in pairs:
                side = rng.randint(0, 1) if node[2] < 0 or may_idle else 1 - node[2]
                for result, price in list(way.after(node, side)):
                    (pending.append if price else pending.appendleft)((result, bound + price))
                pairs[node] = [*node, bound, side]
        bound = bound if len(pairs) == 25 else None
    choices = {"direction": direction, "early": early, "markers": markers}
    return {"kind": "stages", **choices, "bound": bound, "pairs": list(pairs.values())}


@pytest.mark.parametrize(
    ("forge", "make"),
    [
        (forged_inversions, unruly),
        (forged_weights, unruly),
        (forged_normal_forms, unruly),
        (forged_normal_forms, respelling),
        (forged_automaton, unruly),
        (forged_spans, grammar),
        (forged_spans, undone_grammar),
        (forged_stages, unruly),
        (forged_stages, staged),
    ],
)
def test_forged_evidence_proves_only_what_is_true(forge, make):
    """Evidence that passes for one goal is then tried on goals whose distance is known."""
    accepted = 0
    for seed in range(800):
        rng = random.Random(seed)
        near = distances(level := make(rng), 60)
        shuffled = ("".join(rng.sample(level.start, len(level.start))) for _ in range(3))
        others = (word(rng, level.letters(), 1, 4) for _ in range(3))
        for goal in [level.goal, *rng.choices(sorted(near), k=6), *shuffled, *others]:
            if proved(other := replace(level, goal=goal), evidence := forge(other, rng)):
                accepted += 1
                for end in {goal, *rng.choices(sorted(near), k=4)} & near.keys():
                    assert proved(replace(level, goal=end), evidence) <= near[end], (level, end)
    assert accepted > 100


def test_long_equations_cannot_fill_the_memory_between_two_looks_at_the_budget():
    size = 3_000
    level = level_of([("a" * size, "b" * size)], "ab" * size, "b" * 2 * size)
    looks = count()
    meter = Meter(lambda _: require(next(looks) < 3, "out of time"))
    tracemalloc.start()
    try:
        with pytest.raises(Rejected, match="out of time"):
            check_evidence(level, {"kind": "cancellation"}, meter)
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


def test_simplifications_that_go_round_in_a_circle_are_rejected():
    evidence = {"kind": "normal-forms", "merged": False, "rules": [["a", "b"], ["b", "a"]]}
    with pytest.raises(Rejected, match="does not simplify"):
        check_evidence(make_level("a→b", "a", "c"), evidence, Meter())
