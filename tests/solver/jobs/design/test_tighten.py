import random
from collections import Counter
from dataclasses import replace
from itertools import islice, product

import pytest
from pysat._utils import MainThread

from chainproof.api.authoring import lint, tighten
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.objects import level_from_object
from chainproof.puzzles.level import Kind, Rule
from chainproof.solver.core.budget import OutOfBudget
from chainproof.solver.jobs.design.proposals import Proposal, Proposals
from tests import oracle
from tests.support import json_lines, make_level, needs_shared, run, shared_cases
from .brute_force import are_reorderings, every_chain, walked_levels

JOB = "chainproof.solver.jobs.design.tighten"
DETOUR = make_level("a→b, b→c, a→c, c→d", "a", "d", answer=tuple("abcd"))


def tightened(level, **options):
    return tighten(level, timeout=600, jobs=1, **options)


def intended(level):
    return len(level.answer) - 1 if level.answer else level.par


def will_do(level, unique):
    steps = intended(level)
    if level.answer and not oracle.is_solution(level, level.answer):
        return False
    if oracle.distance(level, steps) != steps:
        return False
    return not unique or are_reorderings(level, every_chain(level, steps))


def surroundings(level, rule):
    """With an answer, up to three letters each way; a rule with any others cannot take part."""
    if not level.answer:
        yield from product(["", *level.letters()], repeat=2)
    for string in level.answer or ():
        for at, back, on in product(range(len(string) + 1), range(4), range(4)):
            if string.startswith(rule.left, at):
                yield string[:at][::-1][:back][::-1], string[at + len(rule.left) :][:on]


def forms(level, rule, with_context):
    """Each tighter form of the rule, with its number of edits."""
    contexts = {("", "")}
    if with_context and rule.kind == "rewrite":
        contexts |= set(surroundings(level, rule))
    top = intended(level) if rule.limit is None else min(rule.limit, intended(level))
    for (before, after), limit in product(contexts, [rule.limit, *range(top)]):
        left, right = (before + side + after for side in (rule.left, rule.right))
        cost = len(before + after) + (limit != rule.limit)
        yield cost, replace(rule, left=left, right=right, limit=limit)


def fewest(level, unique=False, with_context=False):
    choices = product(*(forms(level, rule, with_context) for rule in level.rules))
    priced = [(sum(cost for cost, _ in each), [rule for _, rule in each]) for each in choices]
    priced.sort(key=lambda pair: pair[0])
    return next((n for n, rules in priced if will_do(replace(level, rules=rules), unique)), None)


def flawed_levels(seed, unique, by_par, leaps=0, **sizes):
    """Each gets up to `leaps` more rules that skip a string of its answer."""
    draw = random.Random(seed)
    for level in walked_levels(seed, 10**6, **sizes):
        places = draw.choices(range(len(level.answer) - 2), k=draw.randint(0, leaps))
        more = (Rule(Kind.REWRITE, level.answer[n], level.answer[n + 2]) for n in places)
        level = replace(level, rules=(*level.rules, *more))
        level = replace(level, par=intended(level), answer=None) if by_par else level
        if not will_do(level, unique):
            yield level


def check(level, found, expected, unique):
    assert found.complete
    assert (found.level and len(found.edits)) == expected, level
    if found.level:
        assert will_do(found.level, unique)
        assert oracle.is_solution(found.level, found.chain)
        assert len(found.chain) == intended(level) + 1
        assert replace(found.level, rules=level.rules) == level


@pytest.mark.parametrize("by_par", [False, True])
@pytest.mark.parametrize("unique", [False, True])
def test_the_fewest_limits_are_those_of_brute_force(unique, by_par):
    seen = Counter()
    for level in islice(flawed_levels(2, unique, by_par, 2, steps=(2, 3), rules=(2, 3)), 40):
        expected = fewest(level, unique)
        check(level, tightened(level, only="limits", unique=unique), expected, unique)
        seen[expected] += 1
    assert seen[None] and seen[1] and seen[2]


@pytest.mark.parametrize("by_par", [False, True])
@pytest.mark.parametrize("unique", [False, True])
def test_where_limits_cannot_the_fewest_edits_are_those_of_brute_force(unique, by_par, monkeypatch):
    monkeypatch.setattr(f"{JOB}._TRIES_BEFORE_LOOSENING", 1)  # Its clauses must be sound too.
    levels = flawed_levels(3, unique, by_par, steps=(2, 3), rules=(2, 2))
    seen = Counter()
    for level in islice((each for each in levels if fewest(each, unique) is None), 25):
        found, expected = tightened(level, unique=unique), fewest(level, unique, with_context=True)
        check(level, found, expected, unique)
        assert found.limits_suffice is False
        seen[expected is None] += 1
    assert seen[True] and seen[False]


@needs_shared
def test_the_shared_shortcuts_get_the_fewest_limits_or_the_proof():
    for case in shared_cases("shortcuts"):
        found = tightened(level_from_object(case), only="limits")
        assert found.complete
        assert (found.level and len(found.edits)) == case["expect"]["fewest_limits"]
        assert not found.level or oracle.is_solution(found.level, found.level.answer)


def test_a_limit_is_lowered_no_further_than_it_must_be():
    level = make_level("a→b, aa→bb", "a" * 6, "b" * 6, par=4)
    assert list(map(str, tightened(level).edits)) == ["set the limit of aa→bb to 2"]


def test_context_keeps_a_rule_from_the_place_of_the_shortcut():
    level = make_level("a→b[1], x→y[1], y→x[1]", "xa", "xb", answer=("xa", "ya", "yb", "xb"))
    found = tightened(level)
    assert list(map(str, found.edits)) == ["change rule a→b[1] to ya→yb[1]"]
    assert tightened(level, only="limits").cause.code == "limits-cannot"


def test_a_level_that_is_tight_comes_back_unchanged():
    level = tightened(DETOUR).level
    again = tightened(level, unique=True)
    assert (again.level, again.edits, again.complete) == (level, (), True)
    assert lint(level, require="unique", jobs=1).passed


def test_context_can_make_a_rule_commute_with_the_reversal():
    answer = ("abacd", "acd", "dca")
    level = make_level("ab→, ba→, ⇔[1]", "abacd", "dca", answer=answer)
    found = tightened(level, unique=True)
    assert list(map(str, found.edits)) == ["change rule ab→ε to aba→a"]
    assert will_do(found.level, unique=True)


def test_a_par_that_no_chain_meets_is_named():
    found = tightened(replace(DETOUR, answer=None, par=1))
    assert (found.level, found.complete, found.cause.code) == (None, True, "par-out-of-reach")


def test_without_time_nothing_is_claimed():
    found = tighten(DETOUR, timeout=0)
    assert (found.level, found.complete, found.limits_suffice) == (None, False, None)
    with pytest.raises(TypeError):
        bool(found)


def test_edits_that_will_do_are_given_even_if_fewer_may(monkeypatch):
    def give_up(proposals):
        raise OutOfBudget(Cause("out-of-time"))

    monkeypatch.setattr(Proposals, "propose", give_up)
    found = tightened(DETOUR)
    assert will_do(found.level, unique=False)
    assert (found.complete, found.cause.code) == (False, "fewer-may-do")


def test_a_search_that_does_not_end_shows_no_needless_edit(monkeypatch):
    def give_up_after_one(proposals):
        if first:
            return first.pop()
        raise OutOfBudget(Cause("out-of-time"))

    first = [Proposal({}, {})]
    monkeypatch.setattr(f"{JOB}._TRIES_BEFORE_LOOSENING", 1)
    monkeypatch.setattr(Proposals, "propose", give_up_after_one)
    found = tightened(DETOUR)
    assert (list(map(str, found.edits)), found.complete) == (["set the limit of a→c to 0"], False)


def test_a_rule_may_need_more_than_one_letter_of_context():
    answer = ("xxxa", "yxxa", "yxxb", "xxxb")
    found = tightened(make_level("a→b, xxx→yxx, y→x", "xxxa", "xxxb", answer=answer))
    assert found.level.rules[0] == Rule(Kind.REWRITE, "yxxa", "yxxb")
    assert (len(found.edits), found.complete) == (3, True)


@pytest.mark.parametrize(
    ("answer", "code"), [(None, "nothing-intended"), (tuple("abd"), "cannot-keep-answer")]
)
def test_a_level_without_a_right_intention_is_refused(answer, code):
    with pytest.raises(LevelError) as raised:
        tightened(replace(DETOUR, answer=answer))
    assert raised.value.cause.code == code


def test_the_command_prints_the_functions_line_and_tells_its_three_ends():
    fixable = (
        '{"name": "level", "rules": ["a->b", "b->c", "a->c", "c->d"], "start": "a", "goal": "d", '
        '"answer": "a->b->c->d"}\n'
    )
    hopeless = '{"rules": ["a->b", "b->a"], "start": "a", "goal": "b", "par": 3}\n'
    finished = run("tighten", "-", "--json", stdin=fixable + hopeless)
    good, bad = json_lines(finished)
    assert good == tightened(DETOUR).to_json()
    assert good["edits"] == ["set the limit of a→c to 0"]
    assert (bad["level"], bad["complete"], finished.returncode) == (None, True, 3)
    assert run("tighten", "-", stdin=fixable).returncode == 0
    assert run("tighten", "-", "--timeout", 0, stdin=fixable).returncode == 5


def test_pysat_is_never_in_a_place_to_take_over_ctrl_c(monkeypatch):
    """It asks this before each call, and on the main thread sets a handler of its own."""
    check, answers = MainThread.check, []
    monkeypatch.setattr(MainThread, "check", lambda: answers.append(check()) or answers[-1])
    assert tightened(DETOUR).edits
    assert set(answers) == {False}
