import math
from dataclasses import replace

import pytest

import chainproof
from chainproof.puzzles.errors import LevelError
from chainproof.solver.core.budget import Budget
from chainproof.solver.jobs.design.all_chains import SolutionGraph
from chainproof.solver.jobs.generation.designed import _may_repeat
from tests import oracle
from tests.solver.jobs.design.brute_force import walked_levels
from tests.support import json_lines, run


def generate(**options):
    return list(chainproof.generate(jobs=1, **options))


def rule_sequences(level, steps):
    walks = {((), oracle.first_state(level))}
    for _ in range(steps):
        walks = {
            ((*numbers, number), (after, (*left[:number], now[number], *left[number + 1 :])))
            for numbers, (string, left) in walks
            for number in range(len(left))
            for after, now in oracle.next_states(
                level, (string, tuple(x if n == number else 0 for n, x in enumerate(left)))
            )
        }
    return {numbers for numbers, (string, _) in walks if string == level.goal}


def repeats(level, steps):
    sizes = range(1, steps // 2 + 1)
    return any(way[size:] == way[:-size] for way in rule_sequences(level, steps) for size in sizes)


def test_a_repeated_block_is_seen_in_any_order_of_the_moves():
    seen = set()
    for level in walked_levels(1, 150, steps=(4, 5), rules=(2, 3)):
        steps = oracle.distance(level, 5)
        found = _may_repeat(SolutionGraph(level, steps, Budget(math.inf).start()))
        assert found == repeats(level, steps), level
        seen.add((found, steps > 3))
    assert len(seen) == 4


def test_every_level_meets_every_wish():
    wishes = {"require": "unique,needed", "choices": 3.5, "goal_length": "2..3", "max_length": 6}
    levels = generate(steps="3..7", count=5, **wishes)
    assert sorted(oracle.distance(level, 7) for level in levels) == [3, 4, 5, 6, 7]
    for level in levels:
        review = chainproof.lint(level, require="unique,needed", timeout=600, jobs=1)
        assert review.passed and review.difficulty.choices.value >= 3.5
        assert len(level.goal) in (2, 3) and len(level.start) <= 6
        assert not repeats(level, review.result.steps)


@pytest.mark.parametrize(
    "options",
    [{"choices": 2, "distractors": 2}, {"goal_length": 0}, {"goal_length": 6, "max_length": 3}],
)
def test_with_any_wish_every_rule_fires(options):
    for level in generate(steps=5, count=2, **options):
        assert oracle.distance(level, 5) == 5 and not repeats(level, 5)
        assert len(level.goal) == options.get("goal_length", len(level.goal))
        for rule in level.rules:
            fired = replace(level, goal=None, goal_pattern=f".*{rule.left}.*")
            assert rule.kind != "rewrite" or oracle.distance(fired, 5) in range(5)


def test_an_unsolvable_twin_keeps_the_wishes():
    levels = generate(steps=5, count=2, unsolvable=0.5, max_length=5)
    assert sorted(chainproof.solve(x, jobs=1).verdict for x in levels) == ["shortest", "unsolvable"]
    assert all(len(level.start) <= 5 for level in levels)


def test_the_command_and_the_function_give_the_same_levels_for_a_seed():
    finished = run("generate", "--steps", 6, "--count", 2, "--require", "needed", "--jobs", 2)
    made = generate(steps=6, count=2, require=["needed"])
    assert [(x["name"], x["start"]) for x in json_lines(finished)] == [
        (x.name, x.start) for x in made
    ]


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"require": "pretty"}, "unknown-requirement"),
        ({"require": "needed", "distractors": 1}, "unmet-by"),
        ({"require": "unique", "unsolvable": 0.5}, "unmet-by"),
        ({"require": "needed", "rules": 6}, "too-few-steps"),
        ({"choices": math.nan}, "bad-size"),
        ({"max_length": -1}, "bad-size"),
        ({"choices": 3, "family": "corridor"}, "wishes-not-offered"),
    ],
)
def test_wishes_that_cannot_be_met_are_refused_at_once(options, code):
    with pytest.raises(LevelError) as caught:
        chainproof.generate(steps=5, **options)
    assert caught.value.cause.code == code
