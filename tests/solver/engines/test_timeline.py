"""The sweep that keeps `match: first`, and its evidence, against the oracle."""

import random
from dataclasses import replace

import pytest

from chainproof.puzzles.checker.base import Meter
from chainproof.puzzles.checker.certificate import check_evidence
from chainproof.puzzles.level import Kind, Level, Rule
from chainproof.puzzles.moves import replay, successors
from chainproof.solver.core.budget import Budget, OutOfBudget
from chainproof.solver.core.findings import Chain
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import run_for
from chainproof.solver.engines.sweep import timeline
from chainproof.solver.engines.sweep.heuristics import HeuristicRecipe
from chainproof.solver.engines.sweep.row_costs import Reading
from tests import oracle
from tests.certifying import proved
from tests.leftmost import BLOCKED, CAP, leftmost_levels, random_recipe
from tests.support import make_level, result_of

pytestmark = pytest.mark.compiled


def short_levels(seed, count):
    for level, steps in leftmost_levels(seed, count, turning=0):
        if level.usable_rules() and all(rule.left for rule in level.rules):
            yield level, steps


def deep_levels(seed, count):
    """Each goal is among the last strings that a plain search meets."""
    dice = random.Random(seed)

    def word(*sizes):
        return "".join(dice.choices("abc", k=dice.choice(sizes)))

    for _ in range(count):
        sides = [
            (word(1, 1, 2, 2, 3), word(0, *[1, 2, 2] * 5, 3)) for _ in range(dice.randint(3, 7))
        ]
        rules = [Rule(Kind.REWRITE, *both, dice.choice([None] * 8 + [2, 4])) for both in sides]
        level = Level(rules, word(5, 9, 14, 30), "", "first")
        layer, steps = {oracle.first_state(level)}, 0
        seen, strings = set(layer), {level.start}
        while len(seen) < 1500 and steps < 11:
            layer = {after for state in layer for after in oracle.next_states(level, state)} - seen
            if not (new := sorted({state[0] for state in layer} - strings)):
                break
            level, steps = replace(level, goal=dice.choice(new)), steps + 1
            seen |= layer
            strings.update(new)
        if steps:
            yield level, steps


def all_levels(seed):
    return [*short_levels(seed, 300), *deep_levels(seed, 150)]


def random_evidence(dice, level, bound):
    fields = {key: value for key, value in random_recipe(dice, level).items() if key != "ceiling"}
    direction = dice.choice(["forward", "backward"])
    return {"kind": "timeline", "direction": direction, "bound": bound, **fields}


@pytest.mark.parametrize("ceiling", [4, 127])
def test_a_pass_finds_a_chain_just_if_there_is_one_within_its_cap(ceiling):
    dice, tried = random.Random(1), 0
    for level, steps in all_levels(1):
        recipe = HeuristicRecipe(**random_recipe(dice, level) | {"ceiling": ceiling})
        reading = Reading(level, dice.random() < 0.5, 2**30)
        for cap in (CAP,) if steps is None else range(max(0, steps - 1), steps + 1):
            if cap * (recipe.first + recipe.last) >= 2 * ceiling:
                continue
            plain = recipe._replace(height=1, bans="")
            rough = result_of(reading.costs(plain, reading.whole_windows(cap), cap))
            windows = reading.narrow_windows(rough, recipe.mirrored, cap)
            guide = result_of(timeline._guide(reading, recipe, windows, cap))
            if min(rough.most_moves(), guide.costs.most_moves()) == cap:
                pieces = timeline._Passes(Task(level), Knowledge(Task(level)))._pass(guide, cap)
                chains = [piece.moves for piece in pieces if isinstance(piece, Chain)]
                assert [*map(len, chains)] == [cap] * (cap == steps), (level, recipe)
                assert all(oracle.is_solution(level, replay(level, moves)) for moves in chains)
                tried += 1
    assert tried > 150


def test_it_settles_levels_with_evidence_that_the_checker_takes(monkeypatch):
    monkeypatch.setattr(timeline, "_WORK_BEFORE_BOUNDS", 0)
    for level, steps in [*short_levels(2, 60), *deep_levels(2, 40), (BLOCKED, 5)]:
        task = Task(level, None if steps else CAP)
        known = run_for(timeline.search_timelines, Knowledge(task), slices=50)
        assert known.settled, level
        assert steps is None or len(known.chain.moves) == steps, level
        assert steps == 0 or proved(level, known.bound.evidence) == (steps or CAP + 1), level


def test_it_orders_moves_that_are_far_apart():
    dice = random.Random(4)
    rules = "ab→cc, bc→a, cd→bab, da→dd, aca→b, dbd→ca, bb→ad"
    string = start = "".join(dice.choices("abcd", k=300))
    level = make_level(rules, start, start, match="first")
    for _ in range(60):
        options = [s for rule in level.rules for _, s in successors(rule, string, level.match)]
        string = dice.choice(options)
    level = replace(level, goal=string)
    known = run_for(timeline.search_timelines, Knowledge(Task(level)), slices=400)
    assert proved(level, known.bound.evidence) == len(known.chain.moves) <= 60


def test_a_bound_is_accepted_just_if_no_chain_is_shorter():
    dice = random.Random(3)
    for level, steps in all_levels(3):
        if true := CAP + 1 if steps is None else steps:
            assert proved(level, random_evidence(dice, level, true)) == true, level
        if steps is not None:
            assert not proved(level, random_evidence(dice, level, steps + 1)), level


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_chain_that_costs_more_in_one_place_than_a_table_counts_is_not_overlooked(mirrored):
    level = make_level("a→ab", "a", "a" + "b" * 70, match="first")
    fields = {"direction": "forward", "mirrored": mirrored, "height": 1, "last": 1, "bans": ""}
    assert proved(level, {"kind": "timeline", "bound": 70, "first": 0, **fields}) == 70
    assert not proved(level, {"kind": "timeline", "bound": 71, "first": 1, **fields})
    reading, recipe = Reading(level, False, 2**30), HeuristicRecipe(mirrored, 1, 1, 1)
    assert result_of(reading.costs(recipe, reading.whole_windows(70), 70)).most_moves() < 70


def test_no_change_makes_the_evidence_prove_a_falsehood():
    dice = random.Random(5)
    values = [0, 1, 2, 3, 127, 128, 2**64, -1, True, 1.0, None, "a", "aa", "abcde", "z", [], [1]]
    for level, steps in short_levels(5, 300):
        if steps:
            evidence = random_evidence(dice, level, steps)
            key = dice.choice(sorted(evidence))
            assert not proved(level, {k: v for k, v in evidence.items() if k != key})
            assert (
                proved(level, evidence | {key: dice.choice(values)} | {"bound": steps + 1}) <= steps
            )


@pytest.mark.parametrize("rules", ["a→b, ⇔", "a→b, ε→c", "a→b, c→" + "c" * 40])
def test_the_evidence_says_nothing_of_levels_that_it_does_not_take(rules):
    level = make_level(rules, "aaa", "bbb", match="first")
    evidence = random_evidence(random.Random(0), BLOCKED, 2) | {"bans": ""}
    assert proved(BLOCKED, evidence) == 2
    assert not proved(level, evidence)
    assert not proved(replace(BLOCKED, match="any"), evidence)


def test_the_check_keeps_the_time():
    level = make_level("a→ab, b→ba, ab→b, ba→a", "ab" * 20, "ba" * 230, match="first")
    with pytest.raises(OutOfBudget):
        check_evidence(
            level, random_evidence(random.Random(0), level, 120), Meter(Budget(0).start().guard())
        )


def test_it_says_nothing_where_rules_match_anywhere():
    task = Task(make_level("c→a", "cc", "ca"))
    assert not list(timeline.search_timelines(task, Knowledge(task)))
