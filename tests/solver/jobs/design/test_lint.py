from hypothesis import given, settings

from chainproof.api.authoring import lint
from chainproof.solver.jobs.design.reach import probe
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
