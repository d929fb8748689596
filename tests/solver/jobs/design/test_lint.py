import json

import pytest
from hypothesis import given, settings

from chainproof.api.authoring import lint, repair, tighten
from chainproof.api.proving import solve
from chainproof.puzzles.bundled import bundled_level
from chainproof.puzzles.errors import LevelError
from chainproof.solver.jobs.design.edits import with_limits
from chainproof.solver.jobs.design.reach import probe
from chainproof.solver.jobs.design.reports import review_lines
from tests import oracle
from tests.finite import made_finite, reachable, with_rule
from tests.strategies import any_levels, levels
from tests.support import json_lines, make_level, run


def findings(level, timeout=120):
    review = lint(level, timeout=timeout, jobs=1)
    return {(r.topic, r.rule): r.value if r.proved else "undecided" for r in review.remarks}


def fires(level, rule):
    return rule.limit != 0 and any(oracle.results(level, rule, s) for s in reachable(level))


def by_brute_force(level):
    def solvable(number, limit):
        return level.goal in reachable(with_rule(level, number, limit=limit))

    numbered = list(enumerate(level.rules))
    found = {("never_fires", n): None for n, rule in numbered if not fires(level, rule)}
    if level.goal not in reachable(level):
        return found | {("unsolvable", None): None}
    for number, rule in numbered:
        found["optional" if solvable(number, 0) else "needed", number] = None
        if rule.limit:
            limits = range(rule.limit + 1)
            found["least_limit", number] = next(k for k in limits if solvable(number, k))
    return found


@settings(max_examples=300)
@given(any_levels().map(made_finite))
def test_findings_are_those_of_brute_force(level):
    found = findings(level)
    found.pop(("not_unique", None), None)
    count = found.pop(("solutions", None), None)
    assert found == by_brute_force(level)
    assert (count is None) == (("unsolvable", None) in found)


@settings(max_examples=150)
@given(levels(max_rules=3, max_letters=3).map(made_finite))
def test_a_probe_can_be_solved_just_if_its_rule_can_fire(level):
    for number, rule in level.usable_rules():
        if rule.kind == "rewrite":
            asked = probe(level, number)
            assert (asked.goal in reachable(asked)) == fires(level, rule)


def test_a_rule_is_proved_dead_although_the_strings_never_run_out():
    found = findings(make_level("a→aa, b→bb, ba→c", "ab", "aab"))
    assert found["never_fires", 2] is None


def test_the_least_limit_may_lie_far_below_the_uses_of_the_shortest_chain():
    level = make_level("a→b[9], xa→y, y→bx[5], x→", "xaaaaaaaaa", "b" * 9)
    assert findings(level)["least_limit", 0] == 4


def test_par_is_held_against_the_shortest_chain():
    def with_notes(**notes):
        return findings(make_level("a→b, b→c, a→c, c→d", "a", "d", **notes))

    assert with_notes(par=3)["shortcut", None] == 2
    assert with_notes(answer=tuple("abcd"))["shortcut", None] == 2
    assert with_notes(par=1)["par_too_low", None] == 2
    assert not with_notes(par=2).keys() & {("shortcut", None), ("par_too_low", None)}


def test_the_answer_of_example_2_is_wrong():
    finished = run("lint", "blockll/ex1", "blockll/ex2", "--json")
    kinds = [{f["kind"] for f in line["findings"]} for line in json_lines(finished)]
    assert ["wrong_answer" in each for each in kinds] == [False, True]
    assert finished.returncode == 3


def test_what_is_not_proved_in_time_is_marked_undecided():
    finished = run("lint", "blockll/20", "--timeout", 0)
    assert "undecided  whether the level can be solved" in finished.stdout
    assert "never fire" not in finished.stdout
    assert finished.returncode == 5


def lint_pack(*levels, options=()):
    pack = "".join(json.dumps(level) + "\n" for level in levels)
    return run("lint", "-", "--jobs", 1, *options, stdin=pack)


def entry(name, rules, start, goal, **fields):
    return {"name": name, "rules": rules.split(), "start": start, "goal": goal, **fields}


@pytest.mark.parametrize("quiet", [False, True])
@pytest.mark.parametrize(
    ("rules", "errors"),
    [
        ("a→b, b→d", set()),
        ("a→b, b→d, a→x", {"optional"}),
        ("a→b, b→d, a→c, c→d", {"optional", "not_unique"}),
    ],
)
def test_what_is_required_becomes_an_error(rules, errors, quiet):
    level = make_level(rules, "aa", "dd")
    review = lint(level, require="unique,needed", quiet=quiet, jobs=1)
    assert ({fault.topic for fault in review.faults}, review.passed) == (errors, not errors)
    assert lint(level, quiet=quiet, jobs=1).passed


def test_a_requirement_that_is_not_proved_in_time_is_no_pass():
    level = make_level("a→b", "a" * 60, "b" * 60, par=60)
    assert lint(level, require=["unique"], quiet=True, timeout=0.5, jobs=1).passed is None
    with pytest.raises(ValueError, match="cannot be required"):
        lint(level, require="short")


def test_the_commands_line_is_the_functions():
    [line] = json_lines(run("lint", "blockll/1", "--require", "unique", "--json"))
    assert line == lint(bundled_level("blockll/1"), require="unique").to_json()


def test_the_lowest_limits_of_level_19_hold_only_one_at_a_time():
    level = bundled_level("blockll/19")
    review = lint(level, jobs=1)
    lowest = {r.rule: r.value for r in review.remarks if r.topic == "least_limit"}
    assert solve(with_limits(level, lowest), jobs=1).verdict == "unsolvable"
    assert any("one at a time" in line for line in review_lines(review))


def test_a_pack_gets_a_sorted_table_and_its_duplicates_are_named():
    pack = (
        entry("two", "a→b", "aa", "bb"),
        entry("one", "a→b", "a", "b"),
        entry("copy", "x→y", "x", "y"),
    )
    finished = lint_pack(*pack, options=["--sort", "moves"])
    *_, header, first, second, third, note = finished.stdout.splitlines()
    assert header.split() == ["moves", "choices", "losing", "chance", "errors", "level"]
    assert [row.split()[-1] for row in (first, second, third)] == ["one", "copy", "two"]
    assert "not ratings by people" in note
    assert 'the same puzzle as "one"' in finished.stdout
    assert finished.stdout.count("differ only in the order") == 1
    assert finished.returncode == 0
    assert lint_pack(*pack, options=["--require", "distinct"]).returncode == 3


def test_a_misspelt_key_is_a_warning_until_something_is_required():
    pack = entry("fine", "a→b", "a", "b"), entry("slip", "a→b", "aa", "bb", pra=2)
    lenient = lint_pack(*pack)
    assert (lenient.returncode, "pra" in lenient.stderr) == (0, True)
    strict = lint_pack(*pack, options=["--require", "unique", "--json"])
    fine, slip = json_lines(strict)
    assert (strict.returncode, fine["passed"], slip["passed"]) == (3, True, False)
    [finding] = [f for f in slip["findings"] if f["kind"] == "misspelt_key"]
    assert (finding["value"], "pra" in finding["message"]) == (2, True)


def test_a_level_with_patterns_gets_what_can_be_proved_of_it():
    level = make_level("a→b[5], c→d", None, "bb", start_pattern="a+", par=3)
    assert findings(level) == {
        ("shortcut", None): 2,
        ("needed", 0): None,
        ("least_limit", 0): 2,
        ("never_fires", 1): "undecided",
        ("optional", 1): None,
        ("solutions", None): "undecided",
        ("not_unique", None): "undecided",
    }
    for job in repair, tighten:
        with pytest.raises(LevelError, match=f"{job.__name__} cannot take"):
            job(level)
