"""Each peer of the benchmark must be right, or its times mean nothing."""

import shutil

import pytest
from hypothesis import example, given, settings

from benchmarks.contestant import EXTRA_PACKAGES, KINDS, PYTHON_PEERS, load_peer
from benchmarks.judge import Case, Expect, judge
from benchmarks.ours import as_puzzle
from benchmarks.peers.cpp_search import COMPILER
from benchmarks.peers.puzzle import NoChain, SomeChain
from chainproof.puzzles.level import Match
from tests import oracle
from tests.strategies import any_levels, planted_levels
from tests.support import make_level

DEPTH = 5
PEERS = [*PYTHON_PEERS, "cpp"]
EXAMPLES = {"z3-strings": 15}
# Each has a chain, and a shorter one if the named feature is modelled wrongly.
TRAPS = {
    "limit": make_level("a→c[1], a→b, b→c", "aa", "cc"),
    "separate budgets": make_level("a→b[1], a→b[1]", "aa", "bb"),
    "disabled": make_level("a→c[0], a→b, b→c", "a", "c"),
    "reversal": make_level("ba→a[1], ⇔[2]", "abc", "ca"),
    "swap": make_level("a⇔c, b⇔c", "abc", "cab"),
    "empty sides": make_level("→b, a→", "a", "bb"),
    "empty goal": make_level("ab→", "aabb", ""),
    "overlap": make_level("aa→b", "aaa", "ab"),
    "leftmost": make_level("a→b, bc→dc, d→a", "aca", "dcb", match=Match.FIRST),
    "leftmost, not the second": make_level("a→b, ⇔", "aa", "ab", match=Match.FIRST),
    "leftmost insertion": make_level("→b, ⇔", "a", "ab", match=Match.FIRST),
    "wider than both ends": make_level("a→bbb, bbb→c", "a", "c"),
    "no move": make_level("a→b", "a", "a"),
    "odd letters": make_level("あ→\\u, u→", "あ", "\\"),
}


def outcome_of(name, level):
    """What the peer claims up to DEPTH moves."""
    if name in EXTRA_PACKAGES:
        pytest.importorskip(EXTRA_PACKAGES[name])
    if name == "cpp" and not shutil.which(COMPILER[0]):
        pytest.skip("there is no C++ compiler")
    claims = []
    for claim in load_peer(name)(as_puzzle(level)):
        kind = KINDS[type(claim)]
        claims.append([kind, 0, *claim])
        if kind == "at_least" and claim.moves > DEPTH:
            break
    return judge(Case(level, Expect()), claims, timeout=1)


def assert_agrees_with_oracle(name, level):
    truth, outcome = oracle.distance(level, DEPTH), outcome_of(name, level)
    assert outcome.fault is None
    if isinstance(truth, int):
        assert (outcome.steps, outcome.decided) == (truth, True)
    else:
        assert outcome.denies_chain_of(DEPTH)


@pytest.mark.parametrize("trap", TRAPS)
@pytest.mark.parametrize("name", PEERS)
def test_a_peer_models_every_kind_of_rule(name, trap):
    assert isinstance(oracle.distance(TRAPS[trap], DEPTH), int)
    assert_agrees_with_oracle(name, TRAPS[trap])


@pytest.mark.parametrize("name", PEERS)
def test_a_peer_agrees_with_the_oracle_on_random_levels(name):
    # Maude and the C++ cannot be stopped in a search without end, and Z3's strings are slow.
    special = dict.fromkeys(("maude", "cpp"), planted_levels())
    special["z3-strings"] = planted_levels(2, 3, 3)

    @settings(max_examples=EXAMPLES.get(name, 100))
    @given(special.get(name, any_levels()))
    @example(make_level("a→b[1]", "aa", "bb"))
    def check(level):
        assert_agrees_with_oracle(name, level)

    check()


@pytest.mark.parametrize("name", ["bfs", "bidirectional", "maude", "cpp"])
def test_a_search_that_runs_out_of_states_says_unsolvable(name):
    assert outcome_of(name, make_level("a→b[1], b→a", "aa", "bb")).unsolvable


@pytest.mark.parametrize(
    ("rules", "start", "goal", "claims"),
    [
        ("ab→ba, ba→ab", "aab", "baa", [SomeChain(None)]),
        ("ab→ba, ba→ab", "aab", "abb", [NoChain()]),
        ("aaa→, →aaa", "aaaa", "a", [SomeChain(None)]),
        ("aaa→, →aaa", "aa", "", [NoChain()]),
        ("aba→bab, bab→aba", "abaa", "bbab", [SomeChain(None)]),
        ("abcd→aaaeaa, aaaeaa→abcd", "abcd", "abce", [NoChain()]),
        ("ab→ba", "ba", "ab", []),
        ("ab→ba[1], ba→ab", "aab", "baa", []),
    ],
)
def test_libsemigroups_answers_word_problems_and_nothing_else(rules, start, goal, claims):
    pytest.importorskip(EXTRA_PACKAGES["libsemigroups"])
    answer = [*load_peer("libsemigroups")(as_puzzle(make_level(rules, start, goal)))]
    assert [*map(repr, answer)] == [*map(repr, claims)]
