"""Levels that grow and then cancel, searched inwards and outwards."""

from dataclasses import replace
from itertools import islice

import pytest

from chainproof.solver.core.findings import LowerBound, Unsolvable
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.provers import overhangs
from tests.solver.provers.specialists import (
    NO_CHAIN,
    assert_no_mutant_overstates,
    assert_sound,
    cases,
    evidence_of,
    level_of,
    proved,
    run,
    staged,
)
from tests.support import make_level

CANCEL = "?→=, a=a→=, b=b→=, =→"


@pytest.fixture(params=[overhangs._Inward, overhangs._Outward], ids=["inward", "outward"])
def one_way(request):
    def technique(task, known):
        level, way = task.level, request.param
        markers, early = overhangs.shapes.markers(level), overhangs._early_rules(level)
        fits = way is overhangs._Inward or way.applies(level, early, markers)
        if markers and early and fits:
            yield from overhangs._search(task, known, way(level, early, markers), early)

    return technique


def alternating(rng):
    level = staged(rng)
    return replace(level, rules=(*level.rules, *make_level("=→?b", "", "").rules))


def test_each_way_agrees_with_the_oracle(one_way):
    assert min(assert_sound(one_way, staged, 250, turns=1)) > 5


@pytest.mark.parametrize("way", [overhangs._Inward, overhangs._Outward])
def test_a_wrong_choice_of_stages_or_markers_proves_nothing_false(way):
    caught = 0
    for level, near, rng in cases(alternating, 200):
        early = {n for n, rule in level.usable_rules() if ("?" in rule.left) ^ (rng.random() < 0.1)}
        markers = set(rng.choice(["?=", "?=", "?=a", "?", "ab"]))
        if level.goal in near and (way is overhangs._Inward or way.applies(level, early, markers)):
            task = Task(level)
            search = overhangs._search(task, Knowledge(task), way(level, early, markers), early)
            for finding in islice(search, 2):
                if isinstance(finding, LowerBound | Unsolvable):
                    assert proved(level, finding.evidence) <= near[level.goal], level
                    caught += getattr(finding, "steps", NO_CHAIN) > near[level.goal]
    assert caught


def test_no_change_to_the_pairs_raises_their_bound(one_way):
    level = make_level(f"?→a?aab, ?→ab?aa, ?→bba?bb, {CANCEL}", "bba?bb", "", match="first")
    known = run(one_way, level)
    assert len(known.chain.moves) == known.lower_bound == 14
    assert_no_mutant_overstates(level, evidence_of(known), 14)


def test_a_search_that_skips_a_move_is_caught(one_way):
    level = make_level(f"{CANCEL}, ?→a?b, ?→?a", "a?", "")
    known = run(one_way, replace(level, rules=level.rules[:-1]))
    assert proved(known.task.level, evidence_of(known)) == NO_CHAIN
    assert not proved(level, evidence_of(known) | {"early": [0, 4, 5]})


def test_stages_that_can_alternate_are_rejected(one_way):
    level = make_level(f"{CANCEL}, ?→a?b", "a?", "")
    evidence = evidence_of(run(one_way, level))
    assert proved(level, evidence) == NO_CHAIN
    assert not proved(make_level(f"{CANCEL}, ?→a?b, a=→?", "a?", ""), evidence)


@pytest.mark.parametrize("order", [1, -1])
def test_a_correspondence_of_66_tiles_is_proved_shortest_from_its_easier_end(order):
    tiles = [("aab", "a"), ("ab", "abb"), ("ab", "bab"), ("ba", "aab")]
    sides = [(x, f"{top[::order]}?{low[::-order]}") for x in "S?" for top, low in tiles]
    level = level_of([*sides, ("?", "="), ("a=a", "="), ("b=b", "=")], "S", "=")
    known = run(overhangs.prove, level, 20)
    assert len(known.chain.moves) == proved(level, evidence_of(known)) == 221
