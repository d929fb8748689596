"""The evidence of search: the checker accepts just what is true."""

import random
from dataclasses import replace
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chainproof.puzzles.checker.base import Meter, Rejected
from chainproof.puzzles.checker.certificate import check_evidence
from chainproof.puzzles.level import Kind, Level, Rule
from chainproof.solver.core.budget import Budget, OutOfBudget
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import run_for
from chainproof.solver.core.uses import Uses
from chainproof.solver.engines.search import search
from tests import oracle
from tests.certifying import DEAD_END, FOUR_MOVES, proved
from tests.finite import made_finite, reachable, with_rule
from tests.strategies import any_levels, pattern_levels, random_pattern, rules
from tests.support import json_lines, make_level, run

pytestmark = pytest.mark.compiled
ENDLESS = make_level("a→ab, b→ba, ab→b, ba→a", "ab" * 20, "ba" * 230)


def two_sides(level, forward, backward):
    tracked = Uses(level).tracked
    return {"kind": "depths", "tracked": tracked, "forward": forward, "backward": backward}


def own_evidence(level, max_steps=None):
    known = run_for(search, Knowledge(Task(level, max_steps)), 1000)
    return known, (known.unsolvable or known.bound).evidence


@settings(max_examples=300)
@given(level=any_levels(), forward=st.integers(0, 2), backward=st.integers(0, 2))
def test_depths_are_accepted_just_if_no_chain_is_that_short(level, forward, backward):
    is_true = not isinstance(oracle.distance(level, forward + backward), int)
    bound = proved(level, two_sides(level, forward, backward))
    assert bound == (forward + backward + 1 if is_true else 0)


@settings(max_examples=200)
@given(level=any_levels().map(made_finite))
def test_a_closure_is_accepted_just_if_there_is_no_chain(level):
    evidence = {"kind": "closure", "tracked": Uses(level).tracked, "direction": "forward"}
    is_accepted = bool(proved(level, evidence | {"depth": 10**9}))
    assert is_accepted == (level.goal not in reachable(level))


@settings(max_examples=150)
@given(level=any_levels(), other=any_levels(), data=st.data())
def test_the_evidence_of_search_holds_and_no_change_makes_it_prove_a_falsehood(level, other, data):
    if level.start == level.goal:
        return
    known, evidence = own_evidence(level, 4)
    assert evidence["kind"] in ("depths", "closure")
    assert proved(level, evidence) >= (float("inf") if known.unsolvable else known.lower_bound)
    key = data.draw(st.sampled_from(sorted(evidence)))
    dropped = {name: value for name, value in evidence.items() if name != key}
    assert not proved(level, dropped)
    values = [0, 1, 3, -1, True, 1.0, None, "backward", "closure", [], [0], [0, 0], [9]]
    changed = evidence | {key: data.draw(st.sampled_from(values))}
    loosened = with_rule(level, data.draw(st.integers(0, len(level.rules) - 1)), limit=9)
    elsewhere = other, loosened, replace(level, goal=other.goal), replace(level, match="any")
    for subject, claim in [(level, changed), *((subject, evidence) for subject in elsewhere)]:
        if isinstance(steps := oracle.distance(subject, 4), int):
            assert proved(subject, claim) <= steps


@pytest.mark.parametrize("side", ["forward", "backward"])
def test_a_bound_cannot_be_raised(side):
    _, evidence = own_evidence(FOUR_MOVES)
    assert proved(FOUR_MOVES, evidence) == 4
    assert not proved(FOUR_MOVES, evidence | {side: evidence[side] + 1})


def test_a_closure_must_end_at_its_depth_and_count_the_limits():
    _, evidence = own_evidence(DEAD_END)
    assert proved(DEAD_END, evidence) == float("inf")
    assert not proved(DEAD_END, evidence | {"depth": evidence["depth"] - 1})
    assert not proved(DEAD_END, evidence | {"tracked": []})


@pytest.mark.parametrize("rules", ["a→b, b→c, c→d, a→c", "a→b, b→d"])
def test_a_search_that_skips_a_move_is_caught(rules):
    level = make_level(rules, "aa", "dd")
    with mock.patch.object(type(level), "usable_rules", lambda _: [*enumerate(level.rules)][:-1]):
        known, evidence = own_evidence(level)
    assert known.unsolvable or known.lower_bound > oracle.distance(level, 6)
    with pytest.raises(Rejected, match=r"sides meet|go on beyond"):
        check_evidence(level, evidence, Meter())


@pytest.mark.parametrize("limit", [255, 256, 2**31, 2**70])
def test_a_limit_is_kept_however_large(limit):
    level = make_level(f"a→b[{limit}]", "a" * 256, "b" * 256, match="first")
    evidence = two_sides(level, 255, 1) | {"tracked": [0]}
    assert bool(proved(level, evidence)) == (limit == 255)


@pytest.mark.parametrize(("alphabet", "size", "side"), [(2, 70, 3), (3, 90, 45), (700, 40, 9)])
def test_depths_are_judged_rightly_beyond_the_size_of_a_machine_word(alphabet, size, side):
    dice, verdicts = random.Random(size), set()
    letters = [chr(0x4E00 + code) for code in range(alphabet)]
    unmatched = "".join(letters) * 100
    idle = [Rule(Kind.REWRITE, unmatched, unmatched, 2**19)] * 3  # Their counts fill a word.
    for _ in range(40):
        start = "".join(dice.choices(letters, k=size))
        cuts = [(dice.randrange(size), dice.randint(side - 1, side + 1)) for _ in range(6)]
        parts = [start[at : at + length] for at, length in cuts]
        rewrites = [
            Rule(Kind.REWRITE, left, right, dice.choice([None, 1]))
            for left, right in zip(parts[::2], parts[1::2], strict=True)
        ]
        turn = dice.choice([Rule(Kind.REVERSE), Rule(Kind.SWAP, start[0], start[-1])])
        level = Level([*idle, *rewrites, turn], start, start)
        for rule in dice.choices(level.rules[3:], k=3):  # It heeds neither limits nor `match`.
            goal = dice.choice(oracle.results(level, rule, level.goal) or [level.goal])
            level = replace(level, goal=goal)
        level = replace(level, match=dice.choice(["any", "first"]))
        is_true = not isinstance(oracle.distance(level, 2), int)
        for forward in range(3):
            assert bool(proved(level, two_sides(level, forward, 2 - forward))) == is_true
        verdicts.add(is_true)
    assert verdicts == {True, False}


def test_depths_between_patterns_are_accepted_just_if_no_chain_is_that_short():
    dice = random.Random(41)
    for level in pattern_levels(41, 200, finite_starts=True):
        finite = replace(level, goal=None, goal_pattern=random_pattern(dice, "ab", finite=True))
        for subject, forward, backward in (level, 0, 0), (level, 2, 0), (finite, 1, 2):
            is_true = not isinstance(oracle.distance(subject, forward + backward, 4), int)
            assert bool(proved(subject, two_sides(subject, forward, backward))) == is_true


def test_a_side_cannot_grow_from_a_pattern_with_a_loop():
    level = Level([Rule(Kind.REWRITE, "aaa", "b")], start_pattern="a+", goal="bb")
    assert proved(level, two_sides(level, 0, 1)) == 2
    with pytest.raises(Rejected, match="cannot be listed"):
        check_evidence(level, two_sides(level, 1, 0), Meter())


def listing(level):
    """Evidence of the kind "layers" or "closed-set", from the oracle's states ahead."""
    tracked = [number for number, rule in enumerate(level.rules) if rule.limit]
    layers = [{oracle.first_state(level)}]
    while len(layers) < 4 and layers[-1]:
        after = {s for state in layers[-1] for s in oracle.next_states(level, state)}
        layers.append(after.difference(*layers))
    listed = [
        [[string, [level.rules[n].limit - left[n] for n in tracked]] for string, left in layer]
        for layer in map(sorted, layers)
    ]
    if layers[-1]:
        behind = [[[level.goal, [0] * len(tracked)]]]
        return {"kind": "layers", "tracked": tracked, "forward": listed, "backward": behind}
    states = [state for layer in listed for state in layer]
    return {"kind": "closed-set", "tracked": tracked, "direction": "forward", "states": states}


@settings(max_examples=200)
@given(level=any_levels())
def test_a_listing_of_the_oracle_is_accepted_just_if_it_lacks_the_goal(level):
    expected = {oracle.OPEN: 4, oracle.UNSOLVABLE: float("inf")}.get(oracle.distance(level, 3), 0)
    assert proved(level, listing(level)) == expected


@settings(max_examples=300)
@given(level=any_levels(), data=st.data())
def test_a_listing_never_proves_a_falsehood_after_an_edit_of_it_or_of_the_level(level, data):
    evidence = listing(level)
    sides = [evidence[key] for key in ("forward", "backward") if key in evidence]
    layers = [layer for side in sides for layer in side] or [evidence["states"]]
    layer = data.draw(st.sampled_from(layers))
    match data.draw(st.sampled_from(["rule", "limits", "drop", "match", "deepen", "counts"])):
        case "rule":
            level = replace(level, rules=(*level.rules, data.draw(rules("ab"))))
        case "limits":
            raised = [r if r.limit is None else replace(r, limit=r.limit + 1) for r in level.rules]
            level = replace(level, rules=raised)
        case "drop":
            for each in layers:
                each[:] = [state for state in each if state[0] != level.goal]
        case "match":
            level = replace(level, match="any")
        case "deepen" if sides:
            data.draw(st.sampled_from(sides)).append(layer)
        case "counts":
            layer[:] = [[string, [n + 1 for n in counts]] for string, counts in layer]
    if isinstance(steps := oracle.distance(level, 4), int):
        assert proved(level, evidence) <= steps


@pytest.mark.parametrize(
    ("budget", "word"), [(Budget(0), "time"), (Budget(60, 1, 2**22), "memory")]
)
def test_a_check_keeps_its_budget(budget, word):
    with pytest.raises(OutOfBudget, match=word):
        check_evidence(ENDLESS, two_sides(ENDLESS, 90, 90), Meter(budget.start().guard()))


def test_a_large_search_writes_a_small_certificate(tmp_path):
    solved = run("solve", "blockll/20", "--engine", "search", "--certificate", tmp_path, "--json")
    assert json_lines(solved)[0]["verdict"] == "shortest"
    (file,) = tmp_path.iterdir()
    assert file.stat().st_size < 4000
    assert "(depths)" in run("verify", file).stdout
