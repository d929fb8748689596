from dataclasses import replace

from hypothesis import assume, given, settings

from chainproof.puzzles.bundled import bundled_level
from chainproof.puzzles.formats.objects import level_from_object
from chainproof.solver.core.budget import Budget
from chainproof.solver.jobs.design.edits import edited, letter_edits
from chainproof.solver.jobs.design.queries import Queries
from chainproof.solver.jobs.design.repair import Sieve, find_repairs
from chainproof.solver.portfolio.solve import solve_level
from tests import oracle
from tests.finite import reachable, with_rule
from tests.strategies import levels
from tests.support import json_lines, make_level, run

BUDGET = Budget(120, jobs=1)


def near(string, letters):
    cuts = [(string[:i], string[i:]) for i in range(len(string) + 1)]
    options = {a + x + b[drop:] for a, b in cuts for x in ["", *letters] for drop in (0, 1)}
    return options - {string}


def one_letter_away(level):
    letters = level.letters()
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
    for repair in found.repairs:
        assert oracle.is_solution(repair.level, repair.result.chain)
        assert oracle.distance(repair.level, repair.result.steps) == repair.result.steps


def test_a_limit_is_raised_by_as_little_as_will_do():
    found = find_repairs(make_level("a→b[1]", "a" * 6, "b" * 6), BUDGET)
    assert [str(repair.edit) for repair in found.repairs] == ["raise the limit of a→b[1] to 6"]
    assert found.complete


def test_one_proof_rules_out_many_edits_and_none_that_works():
    level = make_level("a→aa, aa→a, b→bb, bb→b", "ab", "ba")
    sieve = Sieve(level, Queries(BUDGET))
    edits = list(letter_edits(level))
    assert not any(map(sieve.rules_out, edits))
    sieve.learn(solve_level(level, BUDGET, wants_evidence=True))
    ruled_out = list(filter(sieve.rules_out, edits))
    assert ruled_out
    for edit in ruled_out:
        assert not isinstance(oracle.distance(edited(level, [edit]), 5), int)


def test_the_sieve_spares_the_slips_that_explain_level_49():
    level = bundled_level("blockll/49")
    sieve = Sieve(level, Queries(BUDGET))
    spared = [edited(level, [edit]) for edit in letter_edits(level) if not sieve.rules_out(edit)]
    assert {each.goal for each in spared} == {level.goal, "edaeeb", "ebdaee"}
    assert with_rule(level, 5, left="edec") in spared


def test_each_printed_repair_is_a_level_that_its_chain_solves():
    finished = run("repair", "-", "--json", stdin="rules: ab->c[1]\nstart: abab\ngoal: cc\n")
    [line] = json_lines(finished)
    assert line["repairs"][0]["edit"] == "raise the limit of ab→c[1] to 2"
    for repair in line["repairs"]:
        assert oracle.is_solution(level_from_object(repair["level"]), repair["chain"])
        assert repair["steps"] == len(repair["chain"]) - 1
    assert finished.returncode == 0


def test_the_exit_code_tells_no_repair_from_no_time_and_no_need():
    hopeless = "rules: a->b[0]\nstart: ccccc\ngoal: d\n"
    assert run("repair", "-", stdin=hopeless).returncode == 3
    assert run("repair", "blockll/49", "--timeout", 0).returncode == 5
    assert "needs no repair" in run("repair", "blockll/1").stdout
