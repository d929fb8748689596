"""Each technique for patterns against the plain oracle, and the reasons that they give."""

import pytest

import chainproof
from chainproof.encodings import bitvectors
from chainproof.puzzles.formats.objects import level_from_object
from chainproof.puzzles.moves import replay
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import run_for
from chainproof.solver.engines.smt import deepen
from chainproof.solver.provers.automata import regular_search
from tests import oracle
from tests.pattern_claims import NO_CHAIN, STEPS, claim_of, granted, known_chain, level_of, outcome
from tests.strategies import pattern_levels
from tests.support import make_level, needs_shared, shared_cases

CHAMELEONS = "rg→bb, gb→rr, br→gg, rg→gr, gr→rg, rb→br, br→rb, gb→bg, bg→gb"


def assert_agrees(level, known):
    claim, evidence = claim_of(known)
    assert claim <= known_chain(level), level
    assert evidence is None or granted(level, evidence) == claim, level
    if known.chain:
        assert oracle.is_solution(level, replay(level, known.chain.moves, known.chain.start)), level


@pytest.mark.parametrize(("name", "count"), [("search", 300), ("regular-search", 200), ("smt", 40)])
def test_with_finitely_many_starts_an_engine_gives_the_oracles_answer(name, count):
    for level in pattern_levels(11, count, finite_starts=True):
        known = outcome(name, level, turns=1000)
        if not oracle.starts(level, 4) and name == "search":
            continue  # It has no string to begin with.
        assert known.settled, level
        assert (len(known.chain.moves) if known.chain else NO_CHAIN) == known_chain(level), level
        assert_agrees(level, known)


@pytest.mark.parametrize(
    ("name", "count", "least_found"),
    [
        ("search", 200, 120),
        ("regular-search", 200, 190),
        ("smt", 25, 20),
        ("invariant", 400, 60),
        ("counting", 100, 15),
        ("counting-bound", 100, 25),
        ("automaton", 30, 7),
        ("saturation", 80, 20),
    ],
)
def test_no_technique_denies_a_chain_and_its_evidence_shows_what_it_says(name, count, least_found):
    found = 0
    for level in pattern_levels(12, count):
        known = outcome(name, level, max_steps=2 if name == "smt" else STEPS)
        assert_agrees(level, known)
        assert name == "smt" or not known.unsolvable or known.unsolvable.evidence, level
        found += bool(known.chain or known.unsolvable or known.lower_bound)
    assert found >= least_found


def test_no_start_beyond_the_width_of_the_smt_formula_gives_a_shorter_chain():
    tried = 0
    for level in pattern_levels(13, 500):
        for steps in (0, 1) if level.start_pattern is not None else ():
            if (width := bitvectors.longest_strings(level, steps)[0]) < 5:
                tried += 1
                narrow, wide = (oracle.distance(level, steps, w) for w in (width, 5))
                assert narrow == wide or not isinstance(wide, int), level
    assert tried > 100


@pytest.mark.parametrize("name", ["smt", "regular-search"])
@pytest.mark.parametrize("match", ["any", "first"])
def test_a_start_far_longer_than_a_guess_is_found_and_not_refuted(name, match):
    level = level_of("b→c", match, start_pattern="(a{5})*b", goal_pattern="a(a{7})*c")
    assert bitvectors.likely_start(level, 1) < 16
    known = outcome(name, level, turns=1000)
    assert len(known.chain.moves) == known.lower_bound == 1
    assert len(known.chain.start) % 35 == 16


def test_where_only_a_guess_fits_in_memory_smt_finds_a_chain_and_proves_no_bound():
    level = level_of("b→c", start_pattern="(a{40})*bb", goal_pattern="(a{41})*cc")
    known = run_for(deepen, Knowledge(Task(level, memory=2**26)), 1000)
    assert (len(known.chain.moves), known.lower_bound) == (2, 0)


@pytest.mark.parametrize(
    ("name", "rules", "start", "goal", "reason"),
    [
        ("invariant", "a→aa", "[^a]", "a", "no string of the level's letters matches the start"),
        ("invariant", "a→aa, c→b", "a+", ".*b.*", "every goal needs b or c, which no start has"),
        (
            "invariant",
            "TN→NT, NT→TN",
            "N*TN*",
            ".*T.*T.*",
            "no rule raises the number of T: every start has at most 1, and every goal at least 2",
        ),
        (
            "invariant",
            "a→b[3], a→aa",
            "a+",
            "(.*b){4}.*",
            "within the limit of a→b[3], moves can raise the number of b by at most 3",
        ),
        (
            "invariant",
            "BB→B, WW→B, BW→W, WB→W",
            "B*W(B*WB*W)*B*",
            "B",
            "every rule keeps the number of W modulo 2: it is 1 in every start, and 0 in every",
        ),
        ("counting", "→ab, ab→ba", "(ab)*", "a+", "no rule raises the count #a − #b"),
        (
            "counting",
            "→ab, ab→, aaa→, →aaa",
            "a(ab)*",
            "(ba)*b",
            "every rule keeps the count #b − #a modulo 3: it is 2 in every start, and 1 in every",
        ),
        (
            "counting",
            CHAMELEONS,
            "r{13}g{15}b{17}",
            "r*|g*|b*",
            "every rule keeps the count #g − #b and the count #r − #b modulo 3, and no goal",
        ),
        ("search", "a→b", "a{1,2}", ".*c", "only 6 strings can be reached, and no goal is among"),
        (
            "regular-search",
            "xxo→oox, oxx→xoo",
            "o*xxxo*",
            "o*xo*",
            "every reachable string matches o*x(x|oo)xo*, and no goal does",
        ),
        (
            "automaton",
            "a→aba, ⇔",
            "a+",
            ".*bb.*",
            "no reachable string contains bb, and every goal",
        ),
        ("saturation", "a→ab, b→ba", "a+", "b.*", "starts with"),
        ("saturation", "a→ba, b→bb", "b*a", ".*b", "leads to a goal ends in b, and no start does"),
    ],
)
def test_a_refutation_has_a_readable_reason(name, rules, start, goal, reason):
    level = level_of(rules, start_pattern=start, goal_pattern=goal)
    known = outcome(name, level, max_steps=None, turns=1000)
    assert reason in known.unsolvable.cause
    assert granted(level, claim_of(known)[1]) == NO_CHAIN


@pytest.mark.parametrize(
    ("name", "rules", "ends"),
    [
        ("invariant", "TN→NT, N→NN", {"start": "T" + "N" * 90_000, "goal_pattern": ".*T.*T.*"}),
        ("invariant", "a→aa, aab→b", {"start_pattern": "a{700}b+", "goal_pattern": "a*"}),
        ("invariant", "a→aa, a→c", {"start_pattern": "a+", "goal_pattern": ".*b.{11}"}),
        ("regular-search", "a→aba, aa→a", {"start": "ab" * 5000 + "a", "goal_pattern": ".*bb.*"}),
    ],
    ids=range(4),
)
def test_an_end_too_large_to_minimise_is_still_refuted(name, rules, ends):
    level = level_of(rules, **ends)
    assert granted(level, claim_of(outcome(name, level, max_steps=None))[1]) == NO_CHAIN


def test_a_chain_from_a_long_start_is_found_from_the_goals():
    level = level_of("a→b", start="a" * 5000, goal_pattern="(.*b){6}.*")
    known = outcome("regular-search", level, max_steps=None)
    assert len(known.chain.moves) == known.lower_bound == 6


def test_regular_search_builds_automata_as_large_as_its_memory_allows():
    level = level_of(
        "bb→cac[3], dc→d, b→dd, b→cab[1], c→bb[4], d→b, a→d[2]",
        start_pattern="ac*bab",
        goal_pattern="dbba.*abc",
    )
    known = outcome("regular-search", level, max_steps=None, turns=1000)
    assert len(known.chain.moves) == known.lower_bound == 11
    known = run_for(regular_search.search, Knowledge(Task(level, memory=2**22)), 1000)
    assert known.chain is None and 0 < known.lower_bound < 11


@pytest.mark.parametrize("pattern", ["a*", "(a{900})+", "[ab]{13}", ".*a.{9}"])
def test_search_leaves_an_end_with_too_many_strings_alone(pattern):
    known = outcome("search", level_of("a→c", start_pattern=pattern, goal_pattern="c+"))
    assert (known.chain, known.unsolvable, known.lower_bound) == (None, None, 0)


@pytest.mark.parametrize("engine", ["auto", "search", "sat", "smt"])
def test_a_level_without_letters_has_just_the_empty_string(engine):
    def solved(goal):
        level = level_of("⇔", start_pattern=".*", goal_pattern=goal)
        return chainproof.solve(level, engine=engine, max_steps=2, jobs=1)

    assert solved(".?").chain == [""]
    assert solved(".+").has_chain is False


@pytest.mark.parametrize(
    ("goal", "is_hinted"),
    [("a|b", True), (".*bb", True), ("b+", True), ("a|c", False), ("a(", False), ("ba", False)],
)
def test_a_goal_that_lacks_only_the_signs_of_a_pattern_points_to_the_option(goal, is_hinted):
    result = chainproof.solve(make_level("a→ab", "a", goal))
    assert result.verdict == "unsolvable"
    assert ("--goal-pattern" in result.reason) == is_hinted


@needs_shared
def test_the_shared_levels_are_proved_and_certified(tmp_path):
    for case in shared_cases("patterns"):
        expected = case["expect"]
        result = chainproof.solve(level_from_object(case), jobs=1, certificate=tmp_path)
        assert result.is_final and result.certificate, case
        if expected["verdict"] == "open":
            assert result.steps is None or result.steps >= expected["at_least"], case
        else:
            assert (result.verdict, result.steps) == (expected["verdict"], expected.get("steps"))
