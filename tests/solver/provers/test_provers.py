"""Each prover is sound, says what is true, and leaves evidence that only fits its level."""

import json
import re
import subprocess
import sys
from dataclasses import replace
from itertools import pairwise, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chainproof.puzzles.checker.base import Meter, Rejected
from chainproof.puzzles.checker.certificate import check_evidence
from chainproof.puzzles.formats.objects import level_from_object
from chainproof.puzzles.level import Kind, Level, Match, Rule
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.technique import Engine
from chainproof.solver.portfolio.solve import solve_level
from chainproof.solver.provers import invariant, knuth_bendix
from chainproof.solver.provers.automata import saturation, synthesis
from chainproof.solver.provers.automata.expressions import expression
from chainproof.solver.provers.automata.machines import Machine
from chainproof.solver.provers.counting import programs
from chainproof.solver.provers.counting.remainders import remainders
from tests import oracle
from tests.solver.provers.specialists import run
from tests.strategies import levels, planted_levels
from tests.support import make_level, needs_shared, shared_cases

# With enough turns for small levels. On solvable ones, some would never stop.
TURNS = {
    invariant: 5,
    programs: 200,
    synthesis: 14,
    saturation: 3,
    knuth_bendix: 2,
}
each_prover = pytest.mark.parametrize("prover", TURNS, ids=lambda p: p.__name__.split(".")[-1])

RUNS = "a→aa, aa→a, b→bb, bb→b"
# A prover, a level, and a part of the reason.
EXAMPLES = [
    (invariant, make_level("a→ab, cb→d", "a", "ad"), "needs d, which the start lacks"),
    (invariant, make_level("a→abb, bb→, a→aa", "ab", "abb"), "number of b odd, and the goal has 2"),
    (invariant, make_level("a→aa, a→b[2]", "a", "bbb"), "raise the number of b by at most 2"),
    (invariant, make_level("a→aab, ab→, a⇔b", "a", "ab"), "keeps the length odd"),
    (invariant, make_level("a→ac, cb→a, ab→c, ca→b", "abacb", "a"), "a and b together even"),
    (invariant, make_level("d→ad, a→da, da→d", "d", "da"), "every reachable string ends in d"),
    (invariant, make_level(f"{RUNS}, ⇔", "aba", "bab"), "starts and ends with a"),
    (programs, make_level("a→ac, cb→a, ab→c, ca→b", "abacb", "a"), "a and b together even"),
    (programs, make_level("a→bb, bb→a", "a", "ab"), "no rule raises the count 2×#a + #b"),
    (programs, make_level(f"{RUNS}, aa→aba[2]", "a", "abababa"), "limit of aa→aba[2]"),
    (programs, make_level("a→aaaa, a→aaaaaa", "a", "a" * 8), "no whole numbers"),
    (programs, make_level("→ab, ab→, a⇔b", "aa", "ab"), "no whole numbers"),
    (synthesis, make_level("a→ac, ab→c, ca→b, bb→a", "abacb", "a"), "string"),
    (synthesis, make_level(f"{RUNS}, aa→aba[2]", "a", "abababa"), "limit of aa→aba[2]"),
    (synthesis, make_level(f"{RUNS}, ⇔, a⇔b", "ab", "aba"), "string"),
    (synthesis, make_level("ab→, a→aa, b→bb", "ba", "ab"), "string"),
    (
        saturation,
        make_level("ad→bbc, aa→a, bad→b, d→a, a→cc, bc→ab, cc→d", "bbdcbb", "abbacccbb"),
        "string",
    ),
    (saturation, make_level(f"{RUNS}, aa→aba[2], b→bbb[1]", "a", "abababa"), "limit of aa→aba[2],"),
    (saturation, make_level("a→aa, aa→a, a⇔b[1], b→bc", "a", "ac"), "limit of a⇔b[1]"),
    (saturation, make_level("ab→abc, ⇔[1], c→cc", "ba", "cba"), "limit of ⇔[1]"),
    (saturation, make_level("a→ab, b→bb, bb→b", "aa", "aab", match="first"), "string"),
    (knuth_bendix, make_level("→(), ()→", "()", ")("), "into ε, but the goal into"),
    (knuth_bendix, make_level("aa→, →bb, aba→bab", "ab", "ba"), "into ab, but the goal into ba"),
]
each_example = pytest.mark.parametrize(("prover", "level", "words"), EXAMPLES)


def check(level, evidence):
    return check_evidence(level, json.loads(json.dumps(evidence)), Meter())


def reachable(level, steps):
    states = {oracle.first_state(level)}
    for _ in range(steps):
        states |= {after for state in states for after in oracle.next_states(level, state)}
    return sorted({string for string, _ in states})


@each_example
def test_a_prover_gives_its_reason_and_evidence(prover, level, words):
    found = run(prover.prove, level, 2000).unsolvable
    assert words in found.cause
    assert check(level, found.evidence) is None


@each_prover
@settings(max_examples=100)
@given(level=planted_levels())
def test_a_level_with_a_planted_chain_is_never_called_unsolvable(prover, level):
    assert run(prover.prove, level, TURNS[prover]).unsolvable is None


@each_prover
@settings(max_examples=100)
@given(level=levels())
def test_every_refutation_agrees_with_the_oracle_and_verifies(prover, level):
    if found := run(prover.prove, level, TURNS[prover]).unsolvable:
        assert level.goal not in reachable(level, 3)
        assert check(level, found.evidence) is None


@each_example
def test_evidence_is_rejected_once_the_level_is_made_solvable(prover, level, words):
    evidence = run(prover.prove, level, 2000).unsolvable.evidence
    freed = tuple(replace(rule, limit=rule.limit and rule.limit + 1) for rule in level.rules)
    solvable = [replace(level, goal=goal) for goal in reachable(level, 2)]
    looser = replace(level, rules=freed, match=Match.ANY)
    if looser != level:
        assert isinstance(oracle.distance(looser, 8), int)
        solvable.append(looser)
    for other in solvable:
        with pytest.raises(Rejected):
            check(other, evidence)


def damaged(value):
    """Copies of a JSON value with one part replaced by nonsense, or left out."""
    yield from (None, True, 1.5, -1, 0, 10**400, "x", [], {}, [[]])
    if isinstance(value, dict):
        for key in value:
            yield {k: v for k, v in value.items() if k != key}
            yield from ({**value, key: other} for other in damaged(value[key]))
    elif isinstance(value, list):
        for at in range(min(len(value), 3)):
            yield value[:at] + value[at + 1 :]
            yield from ([*value[:at], other, *value[at + 1 :]] for other in damaged(value[at]))


@each_example
def test_no_damage_makes_evidence_fit_a_solvable_level(prover, level, words):
    evidence = json.loads(json.dumps(run(prover.prove, level, 2000).unsolvable.evidence))
    solvable = replace(level, goal=reachable(level, 2)[-1])
    for broken in damaged(evidence):
        with pytest.raises(Rejected):
            check(solvable, broken)


def test_simplifications_whose_order_matters_are_rejected():
    level = make_level("ab→a, bc→b, ac→ac", "abc", "a")
    evidence = {"kind": "normal-forms", "merged": False, "rules": [["ab", "a"], ["bc", "b"]]}
    assert oracle.distance(level, 2) == 2
    with pytest.raises(Rejected, match="order of steps"):
        check(level, evidence)


CLAIMS = {"starts with": "{}.*", "ends in": ".*{}", "contains": ".*{}.*", "matches": "{}"}


@pytest.mark.parametrize("prover", [synthesis, saturation])
@settings(max_examples=80)
@given(level=levels(max_letters=4))
def test_a_pattern_in_a_reason_is_true(prover, level):
    found = run(prover.prove, level, TURNS[prover]).unsolvable
    verbs = "|".join(CLAIMS)
    said = found and re.search(rf"(every|no) (.+?) ({verbs}) (\S+), and", found.cause)
    if not said:
        return
    inside, outside = reachable(level, 3), level.goal
    if said[2] != "reachable string":
        back = tuple(replace(rule, left=rule.right, right=rule.left) for rule in level.rules)
        origins = reachable(Level(back, level.goal, ""), 2)
        inside = [s for s in origins if level.goal in reachable(replace(level, start=s), 2)]
        outside = level.start
    pattern = re.compile(CLAIMS[said[3]].format(said[4]))
    assert {bool(pattern.fullmatch(string)) for string in inside} == {said[1] == "every"}
    assert bool(pattern.fullmatch(outside)) == (said[1] == "no")


@given(data=st.data(), size=st.integers(1, 4))
def test_an_expression_matches_what_its_automaton_accepts(data, size):
    row = st.tuples(*[st.integers(0, size - 1)] * 4)
    rows = [data.draw(row) for _ in range(size)]
    machine = Machine("\n(]a", rows, [data.draw(st.integers(0, 1)) for _ in rows])
    text = expression(machine, 1)
    for string in ("".join(s) for n in range(4) for s in product(machine.letters, repeat=n)):
        matches = text is not None and re.fullmatch(text, string, re.DOTALL)
        assert bool(matches) == bool(machine.label(string))


@given(st.lists(st.tuples(*[st.integers(-6, 6)] * 3).map(list), min_size=1, max_size=5))
def test_a_remainder_is_kept_by_every_column_and_not_by_the_target(vectors):
    target, *columns = vectors
    for weights, modulus in remainders(columns, target):
        left = [sum(w * n for w, n in zip(weights, v, strict=True)) % modulus for v in vectors]
        assert left[0]
        assert not any(left[1:])


@settings(max_examples=80)
@given(planted_levels())
def test_a_counting_bound_verifies_and_no_bound_above_the_shortest_does(level):
    shortest, bound = oracle.distance(level, 5), run(programs.bound, level, 500).bound
    assert bound.steps <= shortest
    if bound.steps:
        assert check(level, bound.evidence) == bound.steps
        with pytest.raises(Rejected):
            check(level, bound.evidence | {"steps": shortest + 1})


def test_counting_bounds_a_long_chain_exactly():
    level = make_level("a→aaaa[30], a→aa", "a", "a" * 201)
    assert run(programs.bound, level, 500).lower_bound == 30 + 110


def test_the_quick_prover_loads_no_back_end():
    code = (
        "import sys, chainproof.solver.provers.invariant; print({'z3', 'pysat'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@each_prover
def test_a_huge_solvable_level_is_left_alone(prover):
    letters = [chr(0x4E00 + number) for number in range(300)]
    pairs = list(pairwise(letters))
    rules = [Rule(Kind.REWRITE, a + b, b) for a, b in product(letters[:90], repeat=2)]
    rules += [Rule(Kind.SWAP, a, b) for a, b in pairs[100:]]
    start = "".join(letters) * 300
    assert run(prover.prove, Level(tuple(rules), start, start[1:]), 3).unsolvable is None


@pytest.mark.parametrize("engine", [Engine.SAT, Engine.SMT])
def test_deepening_engines_prove_an_endless_level_unsolvable(engine):
    level = make_level("a→abb, bb→, ab→ba", "ab", "abb")
    result = solve_level(level, Budget(timeout=300, jobs=1), engine)
    assert result.verdict == "unsolvable"
    assert check(level, result.evidence) is None


@needs_shared
def test_every_unsolvable_classic_level_is_proved_so():
    cases = [c for c in shared_cases("classic") if c["expect"]["verdict"] == "unsolvable"]
    assert cases
    for level in map(level_from_object, cases):
        result = solve_level(level, Budget(timeout=300, jobs=1))
        assert result.verdict == "unsolvable", level.name
        assert check(level, result.evidence) is None
