"""The compiled search against the plain one: the same findings after the same number of turns."""

import os
import signal
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from itertools import islice
from random import Random
from unittest import mock

import pytest
from hypothesis import given, settings

from chainproof.puzzles.level import Kind, Level, Match, Move, Rule
from chainproof.puzzles.moves import replay, successors
from chainproof.solver import kernel
from chainproof.solver.core.findings import Chain
from chainproof.solver.core.technique import Knowledge, Task, run_for
from chainproof.solver.core.uses import Uses
from chainproof.solver.engines.search import both_sides, search
from tests import oracle
from tests.strategies import any_levels
from tests.support import PROGRAM, make_level

ENDLESS = make_level("a→ab, b→ba, ab→b, ba→a", "ab" * 200, "ba" * 230)


def transcript(level, pure, most):
    """All that search yields, its pauses included."""
    with mock.patch.dict(os.environ, {kernel.PURE: "1" if pure else "0"}):
        task = Task(level)
        return list(islice(search(task, Knowledge(task)), most))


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
    for rule in random.choices(level.rules, k=random.choice([3, 6, 30])):
        if options := list(successors(rule, level.goal, level.match)):
            level = replace(level, goal=random.choice(options)[1])
    return level


@pytest.mark.compiled
@settings(max_examples=300)
@given(level=any_levels())
def test_both_paths_agree_on_small_levels(level):
    assert transcript(level, False, 9) == transcript(level, True, 9)


@pytest.mark.compiled
@pytest.mark.parametrize(
    "shape",
    [
        pytest.param((3, 10, 10, 3, [None, None, 1, 2]), id="usual"),
        pytest.param((1, 63, 4, 5, [None, 3]), id="one letter, at the end of a word"),
        pytest.param((5, 150, 8, 40, [None]), id="sides longer than a word"),
        pytest.param((700, 400, 20, 2, [None, 1]), id="over 256 letters"),
        pytest.param((4, 8, 60, 3, [1, 2, 300, 2**31, 2**70]), id="limits in many words"),
    ],
)
def test_both_paths_agree_beyond_the_size_of_a_machine_word(shape):
    for seed in range(12):
        level = random_level(seed, *shape)
        assert transcript(level, False, 14) == transcript(level, True, 14), seed


@settings(max_examples=100)
@given(level=any_levels())
def test_sides_that_grow_alone_know_what_they_hold_and_share(level):
    ahead, behind = both_sides(level, Uses(level), Counter())
    for side in ahead, ahead, behind:
        list(side.advance(None, 2**30))
    near, far = ([{string for string, _ in layer} for layer in s.layers] for s in (ahead, behind))
    assert set().union(*ahead.shared(behind)) == near[-1] & set().union(*far)
    for depth, layer in enumerate(near):
        assert {s for s in set().union(*near, *far) if ahead.holds(s, depth)} == layer


@settings(max_examples=200)
@given(level=any_levels())
def test_the_care_taken_on_long_strings_changes_no_answer(level):
    with mock.patch("chainproof.solver.engines.search._LONG", 0):
        known = run_for(search, Knowledge(Task(level, 4)), 10**6)
    expected = oracle.distance(level, 4)
    assert known.settled
    if isinstance(expected, int):
        assert len(known.chain.moves) == expected
        assert oracle.is_solution(level, replay(level, known.chain.moves))
    else:
        assert known.chain is None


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
    assert chain(300) == Chain(tuple(Move(0, at) for at in range(300)))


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


def test_a_missing_kernel_is_told_once_and_the_plain_path_takes_over(tmp_path):
    script = (
        "import sys; sys.modules['chainproof.solver.kernel._layers'] = None\n"
        "import chainproof\n"
        "for name in 'blockll/19', 'blockll/20':\n"
        "    print(chainproof.solve(chainproof.load(name)[0], engine='search').verdict)"
    )
    environment = os.environ | {kernel.PURE: "0"}
    finished = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, env=environment, timeout=300
    )
    assert finished.stdout.split() == ["shortest", "shortest"]
    assert len(finished.stderr.splitlines()) == 1
    assert "plain Python" in finished.stderr
