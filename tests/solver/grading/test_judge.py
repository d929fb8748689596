import json
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chainproof.puzzles.formats.objects import level_from_object
from chainproof.puzzles.formats.sources import read_source
from chainproof.puzzles.level import Kind, Level, Rule
from chainproof.puzzles.moves import replay
from chainproof.puzzles.notation import format_chain
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.result import Result, Verdict
from chainproof.solver.grading.answers import RuleNumbers, Strings
from chainproof.solver.grading.assignment import assign, fitting_rules
from chainproof.solver.grading.dead_ends import last_winnable
from chainproof.solver.grading.extraction.extract import extract_answer
from chainproof.solver.grading.grade import Fault, grade
from chainproof.solver.grading.judge import judge_numbers, judge_strings
from tests import oracle, strategies
from tests.support import SHARED, make_level, needs_shared, shared_cases

BUDGET = Budget(timeout=120, jobs=1)
FOUR = make_level("ab→b, aa→b, bb→aa, aaa→a", "abab", "a")


@st.composite
def walks(draw):
    """A level, and a chain from its start that ignores limits and sometimes the rules."""
    level = draw(strategies.levels())
    chain = [level.start]
    for _ in range(draw(st.integers(0, 6))):
        options = [s for rule in level.rules for s in oracle.results(level, rule, chain[-1])]
        is_legal = options and draw(st.integers(0, 9))
        chain.append(draw(st.sampled_from(options) if is_legal else st.text("ab", max_size=4)))
    goal = draw(st.sampled_from([chain[-1], chain[-1], level.goal]))
    return Level(level.rules, level.start, goal, level.match), tuple(chain)


def states_along(level, chain):
    layers = [{oracle.first_state(level)}]
    for string in chain[1:]:
        after = {s for state in layers[-1] for s in oracle.next_states(level, state)}
        layers.append({state for state in after if state[0] == string})
    return layers


@settings(max_examples=400)
@given(walks())
def test_a_chain_is_judged_as_the_oracle_does_with_the_same_first_bad_move(walk):
    level, chain = walk
    ruling = judge_strings(level, Strings(chain))
    layers = states_along(level, chain)
    assert ruling.correct == oracle.is_solution(level, chain)
    assert ruling.step == next((step for step, layer in enumerate(layers) if not layer), None)
    if ruling.correct:
        assert replay(level, ruling.moves) == list(chain)


@given(walks())
def test_the_fitting_rules_are_those_that_give_the_next_string(walk):
    level, chain = walk
    for before, after in product(chain, repeat=2):
        fits = [n for n, r in enumerate(level.rules) if after in oracle.results(level, r, before)]
        assert list(fitting_rules(level, before, after)) == fits


@settings(max_examples=200)
@given(
    st.lists(st.integers(0, 2), min_size=4, max_size=4),
    st.lists(st.sets(st.integers(0, 3), min_size=1, max_size=3), max_size=6),
)
def test_matching_gets_as_far_as_trying_every_assignment(limits, fits):
    def can_assign(steps):
        return any(
            all(choice.count(rule) <= limit for rule, limit in enumerate(limits))
            for choice in product(*steps)
        )

    level = Level(tuple(Rule(Kind.REVERSE, limit=limit) for limit in limits), "", "")
    rules = [move.rule for move in assign(level, [dict.fromkeys(fit) for fit in fits]).moves]
    assert len(rules) == max(n for n in range(len(fits) + 1) if can_assign(fits[:n]))
    assert all(rule in fit for rule, fit in zip(rules, fits, strict=False))
    assert can_assign([[rule] for rule in rules])


@settings(max_examples=400)
@given(strategies.any_levels(), st.data())
def test_rule_numbers_are_right_if_some_choice_of_places_works(level, data):
    numbers = data.draw(st.lists(st.integers(0, len(level.rules) - 1), max_size=4))
    strings, bad_step = {level.start}, None
    for step, number in enumerate(numbers, start=1):
        rule = level.rules[number]
        strings = {after for s in strings for after in oracle.results(level, rule, s)}
        if not strings or (rule.limit is not None and numbers[:step].count(number) > rule.limit):
            bad_step = step
            break
    if bad_step is None and data.draw(st.booleans()):
        goal = data.draw(st.sampled_from(sorted(strings)))
        level = Level(level.rules, level.start, goal, level.match)
    ruling = judge_numbers(level, RuleNumbers(tuple(numbers)), BUDGET)
    assert (ruling.correct, ruling.step) == (bad_step is None and level.goal in strings, bad_step)
    if ruling.correct:
        assert [move.rule for move in ruling.moves] == numbers
        replay(level, ruling.moves)


@settings(max_examples=300)
@given(walks(), st.sampled_from(["答え：{}", "Hmm.\n\nFinal answer: {}\n\nI hope it is right."]))
def test_a_printed_chain_is_read_back(walk, frame):
    level, chain = walk
    if len(chain) > 1:
        assert extract_answer(level, frame.format(format_chain(chain))) == Strings(chain)


@settings(max_examples=300)
@given(walks(), st.sampled_from(["{n}. {before} → {after}", "Step {n}: `{before}` -> `{after}`"]))
def test_a_numbered_list_of_pairs_is_read_back(walk, item):
    level, chain = walk
    shown = [string or "ε" for string in chain]
    items = [item.format(n=n, before=shown[n - 1], after=shown[n]) for n in range(1, len(chain))]
    if oracle.is_solution(level, chain) and items:
        assert extract_answer(level, "\n".join(items)) == Strings(chain)


@settings(max_examples=300)
@given(strategies.levels(), st.text('ab c→>-.…()[]{}"`*\\\n:|1①ε答え$', max_size=40))
def test_no_reply_makes_the_reader_fail(level, reply):
    answer = extract_answer(level, reply)
    assert not isinstance(answer, Strings) or answer.strings


def test_the_last_winnable_string_allows_for_every_assignment_of_rules():
    level = make_level("a→b[1], ac→bc[1], b→d", "aca", "bcb")

    def is_solvable(rest):
        return isinstance(oracle.distance(rest, 9), int)

    assert last_winnable(level, ["aca", "bca"], None, is_solvable) == 1
    assert last_winnable(level, ["aca", "bca", "dca", "dcb"], None, is_solvable) == 1
    assert last_winnable(level, ["aca", "bca"], None, lambda rest: None) is None


@pytest.mark.parametrize(
    ("level", "reply", "words"),
    [
        (FOUR, "abab→bab→bb→b→a", "move 3: no rule turns `bb` into `b`"),
        (FOUR, "abab→bb→aa→a", "two moves in one, by way of `bab`"),
        (FOUR, "abab→axb→a", "no letter `x`"),
        (FOUR, "[1, 3, 4]", "counted from 1"),
        (FOUR, "[0, 9]", "numbered from 0 to 3"),
        (make_level("a→b", "aaa", "bbb"), "aaa→bbb", "one occurrence"),
        (make_level("ab→c", "cc", "abc"), "cc→abc", "backwards"),
        (make_level("a→b", "aa", "bb", match="first"), "aa→ab→bb", "leftmost"),
        (make_level("a→, b→", "a", "", match="first"), "[1, 0]", "skips such moves"),
        (make_level("a→b[1], ac→bc[1]", "acacac", "bcbcbc"), "[0, 0, 1]", "only 1 time"),
        (make_level("a→b[1], a→b[1]", "aaa", "bbb"), "aaa→baa→bba→bbb", "shared among"),
    ],
)
def test_a_fault_is_told_in_the_players_terms(level, reply, words):
    assert words in grade(level, reply, BUDGET).message


def known(verdict, steps, lower_bound):
    chain = None if steps is None else ["x"] * (steps + 1)
    return Result("level", verdict, steps, lower_bound, chain, None, "test", "because", 0)


@pytest.mark.parametrize(
    ("reply", "result", "correct"),
    [
        ("no solution", known(Verdict.UNSOLVABLE, None, None), True),
        ("no solution", known(Verdict.SOLVABLE, 9, 2), False),
        ("no solution", known(Verdict.UNKNOWN, None, 50), None),
        ("no solution", known(Verdict.BOUNDED, None, 50), None),
        ("the shortest has 5 moves", known(Verdict.SHORTEST, 5, 5), True),
        ("the shortest has 5 moves", known(Verdict.SOLVABLE, 5, 4), None),
        ("the shortest has 5 moves", known(Verdict.SOLVABLE, 4, 1), False),
        ("the shortest has 5 moves", known(Verdict.UNKNOWN, None, 5), None),
        ("the shortest has 5 moves", known(Verdict.UNKNOWN, None, 6), False),
        ("the shortest has 5 moves", known(Verdict.UNSOLVABLE, None, None), False),
        ("no solution within 5 moves", known(Verdict.UNKNOWN, None, 6), True),
        ("no solution within 5 moves", known(Verdict.UNKNOWN, None, 5), None),
        ("no solution within 5 moves", known(Verdict.SOLVABLE, 5, 1), False),
    ],
)
def test_a_claim_is_graded_only_by_what_was_proved(reply, result, correct):
    graded = grade(FOUR, reply, BUDGET, known=result)
    assert (graded.correct, graded.fault) == (correct, {False: Fault.FALSE_CLAIM}.get(correct))


def test_a_valid_chain_is_correct_even_with_no_time_to_prove_the_shortest():
    graded = grade(FOUR, "abab→abb→aaa→a", Budget(timeout=0, jobs=1))
    assert (graded.correct, graded.steps, graded.shortest) == (True, 3, None)


def test_a_wrong_chain_keeps_its_valid_prefix():
    graded = grade(FOUR, "abab→abb→bb→a", BUDGET)
    assert (graded.prefix, graded.last_winnable) == (("abab", "abb", "bb"), 1)
    assert [move.rule for move in graded.moves] == [0, 0]


def test_places_are_found_from_the_goal_when_the_start_offers_too_many():
    level = make_level("→(), ()→", "()" * 30, "(" * 30 + ")" * 30)
    numbers = RuleNumbers((1,) * 29 + (0,) * 29)
    assert judge_numbers(level, numbers, Budget(max_memory=4 * 10**7)).correct


def test_rule_numbers_are_undecided_when_the_budget_ends_first():
    cancelled = Budget()
    cancelled.cancel()
    assert judge_numbers(FOUR, RuleNumbers((0, 2, 3)), cancelled).correct is None


@needs_shared
def test_every_shared_answer_gets_its_expected_grade():
    for case in shared_cases("answers"):
        graded = grade(level_from_object(case["level"]), case["answer"], BUDGET).to_json()
        assert {key: graded[key] for key in case["expect"]} == case["expect"], case["name"]


@needs_shared
def test_the_public_sed_solutions_are_judged_as_plain_replacement_judges_them():
    solutions = sorted(SHARED.glob("public/*/solutions/*.json"))
    assert solutions
    for solution in solutions:
        (puzzle,) = solution.parent.parent.glob(f"p*/{solution.name}")
        (level,) = read_source(str(puzzle))
        string = level.start
        for number in json.loads(solution.read_text())["solution"]:
            rule = level.rules[number]
            applies = string is not None and rule.left in string
            string = string.replace(rule.left, rule.right, 1) if applies else None
        answer = extract_answer(level, solution.read_text())
        assert judge_numbers(level, answer, BUDGET).correct == (string == "")
