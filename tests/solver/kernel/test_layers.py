"""The breadth-first search and its sides, against the oracle."""

import signal
import subprocess
import sys
from dataclasses import replace
from random import Random
from unittest import mock

import pytest
from hypothesis import given, settings

from chainproof.puzzles.level import Kind, Level, Match, Move, Rule
from chainproof.puzzles.moves import replay, successors
from chainproof.solver.core.findings import Chain
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import run_for
from chainproof.solver.engines.search import search
from chainproof.solver.kernel.side import Side
from tests import oracle
from tests.certifying import proved
from tests.strategies import any_levels, pattern_levels, random_pattern, turning_levels
from tests.support import PROGRAM, make_level

ENDLESS = make_level("a→ab, b→ba, ab→b, ba→a", "ab" * 200, "ba" * 230)


def agrees_with_the_oracle(level, most, longest_start=4):
    """Holds the finding and its evidence to the oracle. Gives the moves, if there is a chain."""
    known = run_for(search, Knowledge(Task(level, most)), 10**6)
    expected = oracle.distance(level, most, longest_start)
    assert known.settled, level
    if known.chain:
        chain = replay(level, known.chain.moves, known.chain.start)
        assert oracle.is_solution(level, chain), level
        assert len(chain) - 1 == known.lower_bound, level
        if level.start_pattern is None or len(chain[0]) <= longest_start:
            assert len(chain) - 1 == expected, level
    if isinstance(expected, int):
        assert known.chain, level
        assert len(known.chain.moves) <= expected, level
    if known.unsolvable or known.lower_bound:
        claim = float("inf") if known.unsolvable else known.lower_bound
        evidence = (known.unsolvable or known.bound).evidence
        assert proved(level, evidence) == claim, level
    return len(known.chain.moves) if known.chain else None


def grown(level, forward, depth, **options):
    side = Side(level, forward, **options)
    for _ in range(depth):
        list(side.advance(None, 2**30))
    return side


def oracle_layers(level, depth, longest=sys.maxsize):
    """The strings that so many moves reach, and no fewer."""
    states, layers = {oracle.first_state(level)}, [{level.start}]
    for _ in range(depth):
        states = {s for state in states for s in oracle.next_states(level, state)}
        states = {state for state in states if len(state[0]) <= longest}
        layers.append({string for string, _ in states}.difference(*layers))
    return layers


def first_visits(side):
    strings = set(map(side.string, range(side.states)))
    return [{s for s in strings if min(side.depths(s)) == d} for d in range(side.depth + 1)]


def random_level(seed, alphabet, size, rules, side, limits):
    random = Random(seed)
    letters = [chr(0x4E00 + code) for code in range(alphabet)]
    start = "".join(random.choices(letters, k=size))

    def rule():
        kind, limit = random.choice([Kind.REWRITE] * 8 + [*Kind]), random.choice(limits)
        if kind is not Kind.REWRITE:
            return Rule(kind, *random.choices(letters, k=2 * (kind is Kind.SWAP)), limit=limit)
        at, length = random.randrange(size), random.randint(0, side)
        right = "".join(random.choices(letters, k=random.randint(0, side)))
        return Rule(kind, start[at : at + length], right, limit)

    level = Level(tuple(rule() for _ in range(rules)), start, start, random.choice([*Match]))
    for rule in random.choices(level.rules, k=random.choice([2, 3, 9])):
        if options := list(successors(rule, level.goal, level.match)):
            level = replace(level, goal=random.choice(options)[1])
    return level


@settings(max_examples=300)
@given(level=any_levels())
def test_search_agrees_with_the_oracle_on_small_levels(level):
    agrees_with_the_oracle(level, 4)


def test_search_agrees_with_the_oracle_on_levels_with_several_turns():
    found = {agrees_with_the_oracle(level, 4) for level in turning_levels(31, 100)}
    assert found >= {1, 2, 3, 4}


def test_search_agrees_with_the_oracle_where_one_end_can_be_listed():
    levels = [
        *pattern_levels(32, 300, finite_starts=True),
        *(level for level in pattern_levels(33, 300) if level.goal_pattern is None),
    ]
    assert {agrees_with_the_oracle(level, 3) for level in levels} == {None, 0, 1, 2, 3}


def test_two_finite_patterns_meet_in_the_middle():
    dice, both_grew = Random(34), 0
    for level in pattern_levels(34, 300, finite_starts=True):
        pattern = random_pattern(dice, "ab", finite=True)
        level = replace(level, goal=None, goal_pattern=pattern)
        agrees_with_the_oracle(level, 4)
        evidence = run_for(search, Knowledge(Task(level, 4)), 10**6).bound.evidence
        both_grew += bool(evidence and evidence["forward"] and evidence["backward"])
    assert both_grew > 20


def test_search_has_nothing_to_say_if_neither_end_can_be_listed():
    task = Task(Level([Rule(Kind.REWRITE, "a", "b")], start_pattern="a+", goal_pattern="b{1,}"))
    assert list(search(task, Knowledge(task))) == []


@pytest.mark.parametrize(
    "shape",
    [
        pytest.param((3, 10, 10, 3, [None, None, 1, 2]), id="usual"),
        pytest.param((1, 63, 4, 5, [None, 3]), id="one letter, at the end of a word"),
        pytest.param((5, 150, 8, 40, [None]), id="sides longer than a word"),
        pytest.param((700, 400, 20, 2, [None, 1]), id="over 256 letters"),
        pytest.param((4, 8, 40, 3, [1, 2, 300, 2**31, 2**70]), id="limits in many words"),
    ],
)
def test_search_agrees_with_the_oracle_beyond_the_size_of_a_machine_word(shape):
    levels = [random_level(seed, *shape) for seed in range(12)]
    for level in levels:  # An insertion fits everywhere, which is too much for the oracle.
        if len(level.start) < 100 or all(r.left or r.kind is not Kind.REWRITE for r in level.rules):
            assert first_visits(grown(level, True, 2)) == oracle_layers(level, 2), level
    levels = [
        replace(level, rules=[r for r in level.rules if r.left and r.right]) for level in levels
    ]
    assert {agrees_with_the_oracle(level, 2) for level in levels} & {1, 2}


@pytest.mark.parametrize("letter", ["\0", "\ufeff", "\ud800", "\U0010ffff"], ids=ascii)
def test_any_character_is_a_letter(letter):
    rules = [Rule(Kind.REWRITE, "a", letter)]
    assert agrees_with_the_oracle(Level(rules, letter + "aa", letter * 3), 2) == 2


@settings(max_examples=100)
@given(level=any_levels())
def test_a_side_holds_each_string_at_its_distance_within_the_longest(level):
    longest = len(level.start) + 1
    side = grown(level, True, 3, longest=longest)
    assert first_visits(side) == oracle_layers(level, 3, longest)


def test_if_every_way_counts_only_a_state_with_the_same_uses_takes_in_another():
    level = make_level("a→b, a→b[1], a→c, a→c, c→d, b→a", "a", "d")
    assert len(grown(level, True, 1).layer) == 2
    side = grown(level, True, 2, every_way=True)
    ways = [(side.string(state), side.has_one_way(state)) for state in range(side.states)]
    assert ways == [("a", True), ("b", True), ("b", True), ("c", False), ("d", False)]


@settings(max_examples=100)
@given(level=any_levels())
def test_sides_that_grow_alone_meet_in_the_middle_of_each_shortest_chain(level):
    if isinstance(steps := oracle.distance(level, 3), int) and steps:
        ahead, behind = grown(level, True, 1), grown(level, False, steps - 1)
        met = {ahead.string(state) for pairs in ahead.meetings(behind) for state, _ in pairs}
        ways = {(state[0], state) for state in oracle.next_states(level, oracle.first_state(level))}
        for _ in range(steps - 1):
            ways = {(first, s) for first, state in ways for s in oracle.next_states(level, state)}
        assert met == {first for first, (last, _) in ways if last == level.goal}


@settings(max_examples=200)
@given(level=any_levels())
def test_the_care_taken_on_long_strings_changes_no_answer(level):
    with mock.patch("chainproof.solver.engines.search._LONG", 0):
        agrees_with_the_oracle(level, 4)


@pytest.mark.parametrize("made", [1, 2])
def test_few_moves_in_the_longest_string_need_little_memory(made):
    level = make_level("a→b", "a" * 100_000, "a" * (100_000 - made) + "b" * made)
    known = run_for(search, Knowledge(Task(level, memory=2**22)), 5)
    assert known.settled
    assert {move.position for move in known.chain.moves} == set(range(100_000 - made, 100_000))


def test_a_limit_is_kept_however_large():
    def chain(limit):
        level = make_level(f"a→b[{limit}]", "a" * 300, "b" * 300, match=Match.FIRST)
        return run_for(search, Knowledge(Task(level)), 10**6).chain

    assert chain(299) is None
    assert chain(300) == Chain(tuple(Move(0, at) for at in range(300)), "a" * 300)


def test_search_gives_up_within_its_memory():
    known = run_for(search, Knowledge(Task(ENDLESS, memory=2**22)), 200)
    assert [cause.code for cause in known.causes] == ["too-large"]


@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGINT")
def test_ctrl_c_ends_a_search_with_what_it_has_proved():
    level = ["--rules", "a→ab, b→ba, ab→b, ba→a", "--start", ENDLESS.start, "--goal", ENDLESS.goal]
    command = [*PROGRAM, "solve", *level, "--engine", "search", "--json", "--verbose"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes) as process:
        next(line for line in process.stderr if "3 moves" in line)
        process.send_signal(signal.SIGINT)
        assert '"interrupted"' in process.communicate(timeout=60)[0]
    assert process.returncode == 130
