"""Cross-checking: what counts as a disagreement, and that real faults are caught and shrunk."""

from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given

from chainproof import load
from chainproof.puzzles.level import Kind, Level, Match
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.result import Verdict
from chainproof.solver.core.technique import Engine
from chainproof.solver.jobs.crosscheck.compare import crosscheck, crosscheck_all
from chainproof.solver.jobs.crosscheck.fuzz import MAX_STEPS, random_levels
from chainproof.solver.jobs.crosscheck.replies import read_reply
from chainproof.solver.jobs.crosscheck.shrink import shrink, simplifications
from chainproof.solver.jobs.crosscheck.witnesses import Panel, Report, Status, conflicts, status_of
from chainproof.solver.portfolio.lineup import TECHNIQUES
from tests import oracle
from tests.solver.jobs.crosscheck import wrong_searches
from tests.strategies import any_levels
from tests.stubs import stub
from tests.support import make_level

LEVEL = make_level("ab→a, bc→b[2], ac→b[2]", "abcab", "aab")
BUDGET = Budget(timeout=300, jobs=1)
SHORTEST = Report(steps=3, lower_bound=3)


@pytest.mark.parametrize(
    ("one", "other", "status"),
    [
        (SHORTEST, SHORTEST, Status.AGREE),
        (Report(unsolvable=True), Report(lower_bound=9, bounded=True), Status.AGREE),
        (SHORTEST, Report(lower_bound=3), Status.CONSISTENT),
        (SHORTEST, Report(steps=5, lower_bound=2), Status.CONSISTENT),
        (SHORTEST, Report(lower_bound=3, bounded=True), Status.CONSISTENT),
        (Report(unsolvable=True), Report(lower_bound=30), Status.CONSISTENT),
        (SHORTEST, Report(), Status.UNANSWERED),
        (SHORTEST, Report(failure="crashed"), Status.UNANSWERED),
        (SHORTEST, Report(steps=4, lower_bound=4), Status.DISAGREE),
        (SHORTEST, Report(steps=2), Status.DISAGREE),
        (SHORTEST, Report(lower_bound=4), Status.DISAGREE),
        (SHORTEST, Report(unsolvable=True), Status.DISAGREE),
        (Report(), Report(fault="its chain is wrong"), Status.DISAGREE),
        (Report(), Report(steps=2, lower_bound=3), Status.DISAGREE),
    ],
)
def test_verdicts_lengths_and_bounds_are_compared(one, other, status):
    assert status_of([one, other]) is status_of([other, one]) is status


@pytest.mark.parametrize(
    "output",
    [
        "2\n",
        "steps: 2",
        "expanded 17 states\n2 moves\n",
        "solving abcab -> aab\n2\n",
        "abcab→abab→aab\n",
        "答え：abcab→abab→aab",
        "2\nabcab -> abab -> aab\n",
        "abcab\r\nabab\r\naab\r\n",
        "abcab abab aab\n",
        '["abcab", "abab", "aab"]',
        "['abcab', 'abab', 'aab']",
        "[1, 0]",
        "The shortest has 2 moves.",
        '{"steps": 2}',
        '{"verdict": "shortest", "steps": 2}',
        'loading\n{"verdict": "shortest", "chain": ["abcab", "abab", "aab"]}\n',
        '{\n "chain": ["abcab", "abab", "aab"]\n}',
    ],
)
def test_a_chain_or_a_number_claims_to_be_shortest(output):
    said = read_reply(LEVEL, output)
    assert (said.verdict, said.steps) == (Verdict.SHORTEST, 2)


@pytest.mark.parametrize(
    ("output", "words"),
    [
        ("no solution\n", "unsolvable"),
        ("IMPOSSIBLE", "unsolvable"),
        ("None", "unsolvable"),
        ("-1", "unsolvable"),
        ('{"verdict": "unsolvable", "steps": null}', "unsolvable"),
        ("no solution within 7 moves", "no chain within 7 moves"),
        ("NO ANSWER!", "no chain within 10 moves"),
        ('{"verdict": "unknown", "lower_bound": 2}', "no chain within 1 move"),
        ('{"verdict": "solvable", "chain": ["abcab", "abab", "aab"]}', "solvable, 2 moves"),
    ],
)
def test_other_claims_are_read(output, words):
    assert read_reply(LEVEL, output).describe() == words


@pytest.mark.parametrize("output", [" -> a -> aa\n", "ε→a→aa", "\na\naa\n"])
def test_the_empty_string_may_be_printed_as_nothing(output):
    assert read_reply(make_level("→a", "", "aa"), output).chain == ("", "a", "aa")


@pytest.mark.parametrize(
    "output",
    ["", "gave up", "states: 1234", "timeout", "abcab→…→aab", '{"verdict": "unknown"}', "{"],
)
def test_output_without_an_answer_accuses_nobody(output):
    said = read_reply(LEVEL, output)
    assert said.failure
    assert status_of([Report(steps=2, lower_bound=2), said]) is Status.UNANSWERED


@pytest.mark.parametrize(
    "output",
    [
        "abcab→acab→aab",
        "abcab→acab→aab\n2",
        '{"verdict": "shortest", "steps": 1, "chain": ["abcab", "abab", "aab"]}',
    ],
)
def test_a_wrong_chain_or_count_refutes_itself(output):
    assert read_reply(LEVEL, output).fault


def panel_with(search):
    def ask(level, budget):
        return read_reply(level, wrong_searches.reply(search, level))

    return Panel([Engine.SEARCH], MAX_STEPS, {"yours": ask})


def is_wrong_on(search, level):
    """By the oracle alone."""
    chain = search(level)
    if chain is None:
        return isinstance(oracle.distance(level, MAX_STEPS), int)
    return (
        not oracle.is_solution(level, chain) or oracle.distance(level, len(chain)) < len(chain) - 1
    )


@pytest.mark.parametrize("name", wrong_searches.WRONG)
def test_fuzzing_catches_and_shrinks_a_wrong_search(name):
    search = wrong_searches.WRONG[name]
    panel = panel_with(search)
    comparisons = (crosscheck(level, panel, BUDGET) for level in random_levels(200, 1))
    caught = next(comparison for comparison in comparisons if comparison.status is Status.DISAGREE)
    small = caught.shrunk.level
    assert is_wrong_on(search, small)
    assert caught.shrunk.minimal
    assert not any(any(conflicts(panel.ask(smaller, BUDGET))) for smaller in simplifications(small))
    assert len(small.rules) <= (7 if name == "first-touch" else 4)
    assert len(small.start + small.goal) <= 10


def test_a_right_search_is_never_accused():
    panel = panel_with(wrong_searches.right)
    statuses = Counter(status_of(panel.ask(level, BUDGET)) for level in random_levels(40, 2))
    assert statuses[Status.DISAGREE] == 0
    assert statuses[Status.AGREE] > 20


def test_random_levels_are_seeded_and_have_every_kind_of_rule():
    levels = list(random_levels(100, 5))
    assert levels[:20] == list(random_levels(20, 5))
    assert not all(a.same_puzzle(b) for a, b in zip(levels, random_levels(100, 6), strict=True))
    rules = [rule for level in levels for rule in level.rules]
    rewrites = [rule for rule in rules if rule.kind is Kind.REWRITE]
    assert {rule.kind for rule in rules} == set(Kind)
    assert {level.match for level in levels} == set(Match)
    assert {None, 0, 1, 2} <= {rule.limit for rule in rules}
    assert not all(rule.left for rule in rewrites)
    assert not all(rule.right for rule in rewrites)


@given(any_levels())
def test_shrinking_keeps_the_fault_and_ends_at_a_minimum(level):
    truth = oracle.distance(level, 2)

    def is_faulty(other):
        return oracle.distance(other, 2) == truth

    small = shrink(level, is_faulty, Budget())
    assert is_faulty(small)
    assert not any(map(is_faulty, simplifications(small)))


def test_an_engine_that_contradicts_itself_is_a_disagreement(monkeypatch):
    monkeypatch.setitem(TECHNIQUES, "sat", replace(stub("invents_a_move"), name="sat"))
    comparison = crosscheck(LEVEL, Panel([Engine.SAT, Engine.SEARCH], alone=["sat"]), BUDGET)
    assert comparison.status is Status.DISAGREE
    assert len(comparison.shrunk.level.rules) <= 1


def test_saved_levels_stay_in_their_folder_and_overwrite_no_other(tmp_path):
    levels = [
        make_level("a→b[0]", "a", "b", name="../same"),
        make_level("c→d[0]", "c", "d", name="../same"),
    ]
    panel = panel_with(wrong_searches.ignores_limits)
    comparisons = list(crosscheck_all(levels, panel, BUDGET, tmp_path / "saved"))
    assert len(list((tmp_path / "saved").iterdir())) == 2
    assert [load(h.shrunk.file) for h in comparisons] == [[h.shrunk.level] for h in comparisons]


def test_a_disagreement_that_cannot_be_saved_is_still_reported(tmp_path):
    (tmp_path / "file").touch()
    panel = panel_with(wrong_searches.ignores_limits)
    (comparison,) = crosscheck_all(
        [make_level("a→b[0]", "a", "b")], panel, BUDGET, tmp_path / "file"
    )
    assert "could not be saved" in comparison.shrunk.save_error
    assert comparison.to_json()["shrunk"]["rules"]


def test_an_interrupted_shrink_does_not_call_its_level_minimal():
    whole = Budget()

    def ask(level, budget):
        whole.cancel()
        return Report(unsolvable=True)

    comparison = crosscheck(LEVEL, Panel([Engine.SEARCH], None, {"yours": ask}), whole)
    assert (comparison.shrunk.level, comparison.shrunk.minimal) == (LEVEL, False)


@pytest.mark.parametrize(
    ("name", "stub", "status"),
    [
        ("sweep", "raises_a_bound_on_its_word", Status.DISAGREE),
        ("counting", "refutes_anything", Status.DISAGREE),
        ("saturation", "fails_at_once", Status.UNANSWERED),
    ],
)
def test_a_fault_in_any_technique_shows_when_it_runs_alone(name, stub, status, monkeypatch):
    monkeypatch.setitem(TECHNIQUES, name, replace(TECHNIQUES[name], path=f"tests.stubs:{stub}"))
    panel = Panel([Engine.SEARCH], MAX_STEPS, alone=["search", name])
    assert status_of(panel.ask(LEVEL, BUDGET)) is status


PATTERNS = Level(LEVEL.rules, start_pattern="(ab)+", goal_pattern="a{2,}")


@pytest.mark.parametrize(
    ("output", "steps", "problem"),
    [
        ("2", 2, None),
        ("abab -> aab -> aa", 2, None),
        ('{"verdict": "shortest", "chain": ["abab", "aba", "aa"]}', 2, None),
        ("aab→aa", None, "fault"),
        ("abab→aab", None, "fault"),
        ("[0, 0]", None, "failure"),
    ],
)
def test_a_chain_may_begin_and_end_anywhere_in_the_patterns(output, steps, problem):
    report = read_reply(PATTERNS, output)
    problems = [kind for kind in ("fault", "failure") if getattr(report, kind)]
    assert (report.steps, problems) == (steps, [problem] if problem else [])


def test_our_engines_agree_on_random_levels_with_patterns():
    panel = Panel([Engine.SEARCH, Engine.SAT, Engine.SMT], max_steps=3)
    for level in random_levels(8, 1, patterns=True):
        assert level.has_patterns and status_of(panel.ask(level, BUDGET)) is Status.AGREE, level


def test_a_solver_that_tries_only_the_shortest_start_is_caught_and_the_pattern_shrunk():
    def lazy(level, budget):
        if not (starts := oracle.starts(level, 4)):
            return Report()
        steps = oracle.distance(replace(level, start=starts[0], start_pattern=None), 3)
        return Report(steps=steps) if isinstance(steps, int) else Report(lower_bound=4)

    level = replace(PATTERNS, start_pattern="(ab){1,2}")
    shrunk = crosscheck(level, Panel([Engine.SEARCH], 3, {"yours": lazy}), BUDGET).shrunk
    assert shrunk.minimal and shrunk.level.start_pattern and shrunk.level.goal_pattern is None
    assert len(shrunk.level.rules) <= 1
