import random
from collections import Counter
from dataclasses import replace

import pytest

from chainproof import Level
from chainproof.puzzles.checker.base import Meter
from chainproof.puzzles.checker.certificate import check_evidence
from chainproof.puzzles.notation import parse_rules
from chainproof.solver.jobs.generation.request import Dice, Family, Request, Span, plan
from chainproof.solver.jobs.generation.twins import draft_twin
from chainproof.solver.jobs.generation.windows import refutation
from tests import oracle
from tests.certifying import verify_json
from tests.solver.jobs.generation.test_generate import generate


def test_windows_refute_no_level_that_has_a_chain_and_the_checker_accepts_them():
    rng, refuted = random.Random(1), Counter()

    def word(least, most):
        return "".join(rng.choices("abc", k=rng.randint(least, most)))

    for _ in range(400):
        rules = [f"{word(0, 3)}→{word(1, 3)}{rng.choice(['', '[1]'])}" for _ in range(2)]
        rules += [f"{word(1, 3)}→{word(0, 1)}", *rng.sample(["⇔", "a⇔b"], rng.choice([0, 0, 1, 2]))]
        level = Level(
            parse_rules(", ".join(rules)), word(0, 4), word(0, 4), rng.choice(["any", "first"])
        )
        if proof := refutation(level, [width := rng.randint(2, 4)]):
            assert not isinstance(oracle.distance(level, 3), int), level
            assert check_evidence(level, proof.evidence, Meter()) is None
            refuted[width, proof.evidence["direction"]] += 1
    assert len(refuted) == 6


@pytest.mark.parametrize("family", [Family.BLOCKLL, Family.SED, Family.CHAINING])
def test_a_solvable_level_is_ordered_as_in_a_plain_set(family):
    def recipes(count, share):
        request = Request(Span(4, 4), count, 1, family, unsolvable=share)
        return {r for r in plan(request, Dice(1)) if not r.unsolvable}

    assert recipes(400, 0.5) == recipes(200, 0)


def test_a_twin_keeps_every_count_of_letters():
    def counts(level):
        sides = sorted((r.kind, sorted(r.left), sorted(r.right), r.limit or 0) for r in level.rules)
        return sorted(level.start), sorted(level.goal), sides

    pairs = [(level, draft_twin(level, Dice(1))) for level, _ in generate(6, 8, 12)]
    assert sum(twin is not None for _, twin in pairs) > 6
    assert all(counts(level) == counts(twin.level) for level, twin in pairs if twin)


@pytest.mark.parametrize("family", [Family.BLOCKLL, Family.SED])
def test_some_unsolvable_levels_have_endless_strings_on_both_sides(family):
    made = generate(5, 8, 30, family=family, unsolvable=1)
    assert {verify_json(key["certificate"], level).verdict for level, key in made} == {"unsolvable"}
    endless = [
        level for level, key in made if key["certificate"]["evidence"]["kind"] == "automaton"
    ]
    assert len(endless) >= 3
    for level in endless:
        turned = [replace(rule, left=rule.right, right=rule.left) for rule in level.rules]
        backwards = Level(turned, level.goal, level.start)
        assert oracle.distance(level, 5) == oracle.distance(backwards, 5) == oracle.OPEN
