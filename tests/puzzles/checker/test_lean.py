"""The proved checker: its statement is our game, it reads as we do, and `verify --lean` runs it.

What Lean accepts is true of the statement. So where it accepts both that a move exists and that
the others do not, the statement has just the oracle's moves.
"""

import json
import os
import random
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from unittest import mock

import pytest

import chainproof
from chainproof.puzzles.checker.base import Meter, Rejected
from chainproof.puzzles.checker.certificate import check_certificate
from chainproof.puzzles.level import Kind, Level, Rule
from chainproof.solver.core.budget import Budget
from chainproof.solver.jobs import lean_checker
from tests import oracle
from tests.certifying import FOUR_MOVES, certificate_of
from tests.lean import answers, bound_claim, claim, needs_lean, words
from tests.strategies import random_pattern
from tests.support import ROOT, json_lines, make_level, run

STORED = ROOT / "tests" / "release" / "certificates"
UNTAKEN = {"cancellation", "distances", "drat", "lrat", "queue", "spans", "stages", "timeline"}
ENDLESS = make_level("a→ab, b→ba, ab→b, ba→a", "ab" * 20, "ba" * 230)


def depths(level, forward, backward=0):
    tracked = [number for number, rule in enumerate(level.rules) if rule.limit]
    evidence = {"kind": "depths", "tracked": tracked, "forward": forward, "backward": backward}
    return bound_claim(level, evidence, forward + backward + 1)


def chain_claim(level, chain, moves):
    moves = [{"rule": rule, "position": position} for rule, position in moves]
    return claim(
        level, verdict="solvable", steps=len(moves), lower_bound=0, chain=chain, moves=moves
    )


def random_level(dice, rules):
    def word(most):
        return "".join(dice.choices("ab", k=dice.randint(0, most)))

    def rule():
        limit = dice.choice([None, None, 0, 1, 2])
        turns = Rule(Kind.REVERSE, limit=limit), Rule(Kind.SWAP, *dice.choices("abc", k=2), limit)
        return dice.choice([*turns, *[Rule(Kind.REWRITE, word(2), word(2), limit)] * 4])

    return Level([rule() for _ in range(rules)], word(4), word(4), dice.choice(["any", "first"]))


def places(rule, string):
    return range(len(string) + 2) if rule.kind is Kind.REWRITE else [None]


@needs_lean
def test_the_statement_has_just_the_moves_of_the_oracle():
    dice, counts = random.Random(1), {True: 0, False: 0}
    for _ in range(150):
        level = random_level(dice, 1)
        (rule,), start = level.rules, level.start
        legal = {string for string, _ in oracle.next_states(level, oracle.first_state(level))}
        near = oracle.results(replace(level, match="any"), rule, start)
        for goal in sorted({*near, level.goal, start[::-1]} - {start}):
            one = replace(level, goal=goal)
            plays = [chain_claim(one, [start, goal], [(0, at)]) for at in places(rule, start)]
            ahead, behind, *played = words([depths(one, 1), depths(one, 0, 1), *plays])
            assert ahead == behind == ("rejected" if goal in legal else "accepted"), one
            assert ("accepted" in played) == (goal in legal), one
            counts[goal in legal] += 1
    assert min(counts.values()) > 50


@needs_lean
def test_the_statement_keeps_limits_as_the_oracle_does():
    dice, expected = random.Random(2), {}
    for _ in range(600):
        level = random_level(dice, 2)
        chain, moves = [level.start], []
        for number in dice.choices(range(2), k=3):  # It heeds `match`, and no limit.
            rule = level.rules[number]
            if results := oracle.results(level, rule, chain[-1]):
                moves.append(
                    (number, chain[-1].find(rule.left) if rule.kind is Kind.REWRITE else None)
                )
                chain.append(results[0])
        level, used = replace(level, goal=chain[-1]), [number for number, _ in moves]
        over = any(
            r.limit is not None and used.count(n) > r.limit for n, r in enumerate(level.rules)
        )
        expected[chain_claim(level, chain, moves)] = not over
        expected[depths(level, 2, 1)] = not isinstance(oracle.distance(level, 3), int)
    assert [word == "accepted" for word in words([*expected])] == [*expected.values()]


@needs_lean
def test_a_pattern_matches_what_a_regular_expression_does():
    dice, expected = random.Random(3), {}
    given = ["(.*b){2}", "(?:a|)+b{0}", "[^a]{1,2}a{2,}", "[-a][a-]", r"\*?[\]a]", "(()|a*)*", ""]
    for pattern in given + [random_pattern(dice, "ab") for _ in range(100)]:
        level = Level([Rule(Kind.REWRITE, "ab-*]", "")], "", goal_pattern=pattern)
        for string in [*oracle.words("ab", 3), "-a", "a-", "*]", "baaa"]:
            one, matches = replace(level, start=string), bool(re.fullmatch(pattern, string))
            expected |= {chain_claim(one, [string], []): matches, depths(one, 0): not matches}
    assert [word == "accepted" for word in words([*expected])] == [*expected.values()]


@needs_lean
def test_a_rule_is_read_as_the_compiled_checker_reads_it():
    dice, texts = random.Random(4), []
    sides = [
        "",
        "a",
        "b",
        "ab",
        "ε",
        "aε",
        '"a"',
        '"\\u0061b"',
        "a b",
        "a-",
        "<",
        "あ",
        "ａ",
        "[1]",
    ]
    arrows = ["→", "→", "->", " → ", "⇔", "<=>", "=>", "<->", "→→", "  →"]
    for _ in range(4000):
        left, right = dice.choices(sides, k=2)
        rule = left + dice.choice(arrows) + right + dice.choice(["", "", "[0]", " [01]", "[]", " "])
        level = make_level("a→b", *dice.choices(["", "a", "b", "ab", "ba", "あ", "a-", "<"], k=2))
        data = json.loads(depths(level, 1))
        data["level"]["rules"] = [rule]
        texts.append(json.dumps(data, ensure_ascii=dice.random() < 0.5))
    for text, word in zip(texts, words(texts), strict=True):
        try:
            check_certificate(json.loads(text), Meter())
        except Rejected:
            assert word == "rejected", text
        else:
            assert word == "accepted", text


@needs_lean
def test_json_with_two_readings_or_none_is_rejected():
    text = depths(make_level("a→😀", "a", "b"), 1)
    assert words([text, f" \n{text}\r\n"]) == ["accepted"] * 2
    changes = [
        ('"goal": "b"', '"goal": "b", "goal": "a"'),
        ('"goal": "b"', '"goal": "b", "go\\u0061l": "a"'),
        ('"goal": "b"', '"goal": "b", "goal_pattern": "a"'),
        ('"max_steps": 1', '"max_steps": 1.0'),
        ('"max_steps": 1', '"max_steps": 01'),
        ('"max_steps": 1', '"max_steps": 1e0'),
        ('"bounded"}', '"bounded"}}'),
        ('"bounded"}', '"bounded",}'),
        ('"bounded"}', '"bounded"'),
    ]
    odd = [text.replace(*change) for change in changes] + ["", "[" * 100_000, b"\xff"]
    assert words(odd) == ["rejected"] * len(odd)


@needs_lean
@pytest.mark.parametrize("half", ["\ud83d", "\ude00"])
def test_half_a_surrogate_pair_is_undecided(half):
    """It is a letter to the compiled checker, and no character to Lean."""
    assert words([depths(replace(FOUR_MOVES, goal=half), 0)]) == ["undecided"]


@needs_lean
def test_stored_certificates_are_accepted_or_of_a_kind_not_taken():
    stored = [json.loads(path.read_bytes()) for path in sorted(STORED.glob("*.json"))]
    for data, answer in zip(stored, answers([*map(json.dumps, stored)]), strict=True):
        evidence = data["evidence"] or {}
        is_taken = evidence.get("refutation", evidence).get("kind") not in UNTAKEN
        assert answer.startswith("accepted" if is_taken else "undecided"), data


@needs_lean
def test_verify_gives_leans_word_and_its_exit_codes(tmp_path):
    true, false, edited = (tmp_path / f"{name}.json" for name in ("true", "false", "edited"))
    data = certificate_of(FOUR_MOVES).to_json()
    true.write_text(json.dumps(data))
    edited.write_text(json.dumps(data | {"sha256": "0"}))
    false.write_text(depths(FOUR_MOVES, 2, 2))
    untaken = STORED / "v2-lrat.json"
    finished = run("verify", true, false, edited, untaken, "--lean", "--json")
    lines = json_lines(finished)
    assert finished.returncode == 3
    assert [line["accepted"] for line in lines] == [True, False, False, None]
    assert lines[0] == chainproof.verify(true).to_json() | {"checker": "lean"}
    assert lines[1]["reason"] == "the two sides meet" and '"lrat"' in lines[3]["reason"]
    assert run("verify", true, untaken, "--lean").returncode == 5
    assert run("verify", true, "--lean", "--level", "blockll/20").returncode == 3
    assert run("verify", true, tmp_path / "missing.json", "--lean").returncode == 2


@needs_lean
@pytest.mark.parametrize(
    ("budget", "code"),
    [({"timeout": 0.3}, "check-out-of-time"), ({"max_memory": 2**25}, "check-out-of-memory")],
)
def test_lean_is_stopped_at_the_budget(tmp_path, budget, code):
    lean_checker.built(Budget(3000).start())
    (tmp_path / "endless.json").write_text(depths(ENDLESS, 90, 90))
    checked = chainproof.verify(tmp_path / "endless.json", lean=True, **budget)
    assert (checked.accepted, checked.cause.code) == (None, code)


def test_without_lean_verify_says_how_to_get_it(tmp_path):
    finished = run("verify", STORED, "--lean", env=os.environ | {"PATH": str(tmp_path)})
    assert (finished.returncode, finished.stdout) == (2, "")
    assert finished.stderr.count("conda-forge lean4") == 1


@pytest.fixture
def lake(tmp_path, monkeypatch):
    """Puts a `lake` on the PATH that runs a shell script in the package, and notes each call."""
    if sys.platform != "linux":
        pytest.skip("it needs a shell, and XDG_CACHE_HOME")
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def install(script):
        (tmp_path / "lake").write_text(f'#!/bin/sh\necho >>{tmp_path}/calls\ncd "$2"\n{script}')
        (tmp_path / "lake").chmod(0o755)
        return tmp_path / "calls"

    return install


def giving(program):
    """A build whose result is this shell program."""
    made = ".lake/build/bin"
    return f"mkdir -p {made}; echo '#!/bin/sh\n{program}' >{made}/check; chmod +x {made}/check"


def verified(**options):
    return chainproof.verify(STORED / "v2-depths.json", lean=True, **options)


def test_callers_at_once_share_one_build_and_other_sources_get_another(lake):
    calls = lake(
        "test -f Checker/Check.lean || exit 1; sleep 0.3; " + giving('echo "$1: accepted: x"')
    )
    with ThreadPoolExecutor(3) as pool:
        assert [checked.accepted for checked in pool.map(lambda _: verified(), range(4))] == [
            True
        ] * 4
    assert calls.read_text() == "\n"
    with mock.patch.object(lean_checker, "_digest", lambda: "other"):
        assert verified().accepted
    assert calls.read_text() == "\n\n"


def test_a_build_keeps_the_budget_and_resumes(lake):
    lake("test -f begun || { touch begun; sleep 60; }; " + giving('echo "$1: accepted: x"'))
    stopped = verified(timeout=1.5)
    assert (stopped.accepted, stopped.cause.code) == (None, "lean-unfinished")
    assert verified(timeout=30).accepted


def test_a_failed_build_is_reported_once(lake):
    calls = lake("echo 'error: no such lemma'; exit 1")
    finished = run("verify", STORED, "--lean")
    assert (finished.returncode, calls.read_text()) == (2, "\n")
    assert "no such lemma" in finished.stderr


@pytest.mark.parametrize("program", ["exit 0", "kill -SEGV $$", 'echo "$1: accepted: x"; exit 1'])
def test_a_checker_that_dies_accepts_nothing(lake, program):
    lake(giving(program))
    assert verified().accepted is None
