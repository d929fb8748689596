from dataclasses import replace
from itertools import islice

import pytest
from hypothesis import assume, given, settings

from chainproof.api.authoring import repair
from chainproof.puzzles.bundled import bundled_level
from chainproof.puzzles.formats.objects import level_from_object
from chainproof.solver.core.budget import Budget
from chainproof.solver.jobs.design.edits import edited, letter_edits
from chainproof.solver.jobs.design.repair import find_repairs
from chainproof.solver.jobs.design.sieve import Refutations, Sieve
from chainproof.solver.portfolio.solve import solve_level
from tests import oracle
from tests.finite import reachable, with_rule
from tests.strategies import levels
from tests.support import json_lines, make_level, run
from .brute_force import walked_levels

BUDGET = Budget(120, jobs=1)


def near(string, letters):
    cuts = [(string[:i], string[i:]) for i in range(len(string) + 1)]
    options = {a + x + b[drop:] for a, b in cuts for x in ["", *letters] for drop in (0, 1)}
    return options - {string}


def one_letter_away(level, letters=None):
    letters = letters or level.letters()
    for part in ("start", "goal"):
        yield from (replace(level, **{part: s}) for s in near(getattr(level, part), letters))
    for number, rule in enumerate(level.rules):
        for side in ("left", "right") if rule.kind != "reverse" else ():
            for string in near(getattr(rule, side), letters):
                if rule.kind == "rewrite" or len(string) == 1:
                    yield with_rule(level, number, **{side: string})


def all_limited(level):
    rules = [replace(rule, limit=1) if rule.limit != 0 else rule for rule in level.rules]
    return replace(level, rules=tuple(rules))


def limits(level):
    return [rule.limit for rule in level.rules]


@settings(max_examples=60)
@given(levels(max_rules=3, max_letters=3).map(all_limited))
def test_the_repairs_are_those_of_brute_force(level):
    assume(level.goal not in reachable(level))
    found = find_repairs(level, BUDGET)
    by_letter = [repair.level for repair in found.repairs if limits(repair.level) == limits(level)]
    expected = {each for each in one_letter_away(level) if each.goal in reachable(each)}
    assert set(by_letter) == expected
    assert len(by_letter) == len(expected)
    for number, rule in enumerate(level.rules):
        raised = (with_rule(level, number, limit=rule.limit + more) for more in (1, 2))
        least = next((each for each in raised if each.goal in reachable(each)), None)
        assert least is None or least in [repair.level for repair in found.repairs]
    for each in found.repairs:
        assert oracle.is_solution(each.level, each.result.chain)
        assert oracle.distance(each.level, each.result.steps) == each.result.steps


def is_solvable(level):
    return level.goal in reachable(level)


def test_the_pairs_of_letters_are_those_of_brute_force():
    def stretched(level):
        return replace(all_limited(level), goal=level.goal[:2] + "ba", answer=None)

    walked = walked_levels(5, 1000, steps=(1, 1), rules=(1, 2))
    small = (stretched(each) for each in walked if each.letters() == ["a", "b"])
    for level in islice((each for each in small if not is_solvable(each)), 4):
        found = find_repairs(level, BUDGET, edits=2)
        near_ones = set(one_letter_away(level))
        working = set(filter(is_solvable, near_ones))
        listed = [r.level for r in found.repairs if limits(r.level) == limits(level)]
        assert found.complete
        assert len(listed) == len(set(listed))
        assert all(map(is_solvable, listed))
        far = {each: set(one_letter_away(each, "ab")) for each in near_ones}
        in_vain = set().union(*(far[each] for each in near_ones - working))
        needless = set().union(*(far[each] for each in working))
        assert working | set(filter(is_solvable, in_vain - needless)) <= set(listed)
        assert set(listed) <= working | in_vain


@pytest.mark.parametrize(
    ("rules", "goal", "words"),
    [
        (
            "a→b[1], c→d[1]",
            "bbbbdddd",
            "raise the limit of a→b[1] to 4, and raise the limit of c→d[1] to 4",
        ),
        (
            "a→b[1]",
            "bbbbcccd",
            "change the goal from bbbbcccd to bbbbcccc, and raise the limit of a→b[1] to 4",
        ),
        ("a→d[0]", "bbbbcccc", "change rule a→d[0] to a→b[0], and raise the limit of a→b[0] to 4"),
    ],
)
def test_a_pair_mends_what_no_single_edit_does(rules, goal, words):
    level = make_level(rules, "aaaacccc", goal)
    single, both = (repair(level, edits=n, timeout=600, jobs=1) for n in (1, 2))
    assert (single.repairs, single.complete) == ((), True)
    assert words in map(str, both.repairs)
    for each in both.repairs:
        assert each.level == edited(level, each.edits)
        assert oracle.is_solution(each.level, each.result.chain)


def test_the_command_tries_pairs_on_request():
    text = "rules: a->b[1], c->d[1]\nstart: aaacccc\ngoal: bbbdddd\n"
    assert run("repair", "-", stdin=text).returncode == 3
    finished = run("repair", "-", "--edits", 2, "--json", stdin=text)
    assert (finished.returncode, len(json_lines(finished)[0]["repairs"][0]["edits"])) == (0, 2)


@pytest.mark.compiled
def test_every_edit_of_level_49_is_settled():
    found = repair(bundled_level("blockll/49"), timeout=600, jobs=1)
    assert (found.complete, len(found.repairs)) == (True, 15)


def test_a_limit_is_raised_by_as_little_as_will_do():
    found = find_repairs(make_level("a→b[1]", "a" * 6, "b" * 6), BUDGET)
    assert [str(repair.edit) for repair in found.repairs] == ["raise the limit of a→b[1] to 6"]
    assert found.complete


def test_one_proof_rules_out_many_edits_and_none_that_works():
    level = make_level("a→aa, aa→a, b→bb, bb→b", "ab", "abab")
    refutations, variants = Refutations(BUDGET), list(one_letter_away(level))
    assert not any(map(refutations.refute, variants))
    refutations.learn(solve_level(level, BUDGET))
    ruled_out = list(filter(refutations.refute, variants))
    assert ruled_out
    for each in ruled_out:
        assert not isinstance(oracle.distance(each, 5), int)


def test_the_sieve_spares_the_slips_that_explain_level_49():
    level = bundled_level("blockll/49")
    sieve, edits = Sieve(level, BUDGET), letter_edits(level, level.letters())
    spared = [edited(level, [edit]) for edit in edits if not sieve.rules_out(edit)]
    assert {each.goal for each in spared} == {level.goal, "edaeeb", "ebdaee"}
    assert with_rule(level, 5, left="edec") in spared


def test_each_printed_repair_is_a_level_that_its_chain_solves():
    finished = run("repair", "-", "--json", stdin="rules: ab->c[1]\nstart: abab\ngoal: cc\n")
    [line] = json_lines(finished)
    assert line["repairs"][0]["edit"] == "raise the limit of ab→c[1] to 2"
    for each in line["repairs"]:
        assert oracle.is_solution(level_from_object(each["level"]), each["chain"])
        assert each["steps"] == len(each["chain"]) - 1
    assert finished.returncode == 0


def test_the_exit_code_tells_no_repair_from_no_time_and_no_need():
    hopeless = "rules: a->b[0]\nstart: ccccc\ngoal: d\n"
    assert run("repair", "-", stdin=hopeless).returncode == 3
    assert run("repair", "blockll/49", "--timeout", 0).returncode == 5
    assert "needs no repair" in run("repair", "blockll/1").stdout
