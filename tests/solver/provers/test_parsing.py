"""Parsing is exact for context-free rules, and finds chains where symbols have several letters."""

import random
from dataclasses import replace

import pytest

from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import run_for
from chainproof.solver.portfolio.lineup import lineup
from chainproof.solver.provers import parsing
from chainproof.solver.provers.counting import programs
from tests.solver.provers.specialists import (
    assert_no_mutant_overstates,
    assert_sound,
    cases,
    evidence_of,
    grammar,
    level_of,
    proved,
    run,
    undone_grammar,
)
from tests.support import make_level


@pytest.mark.parametrize("make", [grammar, undone_grammar])
def test_parsing_agrees_with_the_oracle(make):
    assert min(assert_sound(parsing.parse, make, 150)) > 20


@pytest.mark.parametrize("make", [grammar, undone_grammar])
def test_parsing_settles_every_plain_grammar(make):
    for level, _, _ in cases(make, 100):
        if level.match == "any" and level.rules[0].limit is None:
            assert run(parsing.parse, level).settled, level


def test_no_change_to_the_chart_raises_its_bound():
    level = make_level("S→SS, S→(S), S→, →x", "S", "(x)()")
    known = run(parsing.parse, level)
    assert known.lower_bound == 6
    assert_no_mutant_overstates(level, evidence_of(known), 6)


def test_a_parser_that_skips_a_rule_is_caught():
    level = make_level("S→aS, S→b, S→aaS", "S", "aaaab")
    known = run(parsing.parse, replace(level, rules=level.rules[:2]))
    assert known.lower_bound == 5
    assert not proved(level, evidence_of(known))


def test_a_long_derivation_by_overlapping_symbols_is_proved_shortest():
    rng, symbols = random.Random(0), ["Al", "B", "Ca", "F", "Si", "Th", "Ti"]
    rules = [("e", ["Ca", "F"])]
    for symbol in symbols:
        rules += [(symbol, rng.choices(symbols, k=2)) for _ in range(2)]
        rules.append((symbol, ["C", "Rn", rng.choice(symbols), "Ar"]))
    made = ["e"]
    for _ in range(200):
        at = rng.choice([at for at, x in enumerate(made) if x in (*symbols, "e")])
        made[at : at + 1] = rng.choice([right for left, right in rules if left == made[at]])
    level = level_of([(left, "".join(right)) for left, right in rules], "e", "".join(made))
    assert {"parsing", "counting-bound"} <= {t.name for t in lineup("auto", level) if t.share > 1}
    chain, counted = run(parsing.parse, level).chain, run(programs.bound, level)
    assert len(chain.moves) == proved(level, evidence_of(counted)) == 200


def dyck_word(size):
    dice, word = random.Random(size), ""
    for _ in range(size):
        at = dice.randint(0, len(word))
        word = f"{word[:at]}(){word[at:]}"
    return word


WORD = dyck_word(100)
DYCK = [("S", "SS"), ("S", "(S)"), ("S", "()")]


@pytest.mark.parametrize(
    ("rules", "start", "goal"),
    [
        ([*DYCK, (WORD, "")], "S", ""),
        ([*DYCK, (WORD[:-1], ""), (WORD[::-1], ""), (WORD, "x"), ("[x]", "")], "[S]", ""),
        ([("S", "(S)"), ("S", "()"), ("((()))", "")], "SS", ""),
        ([("()", "S"), ("(S)", "S"), ("SS", "S"), ("x", WORD)], "x", "S"),
    ],
)
def test_a_grammar_is_parsed_beside_rules_that_close_the_chain(rules, start, goal):
    assert run(parsing.parse, replace(level_of(rules, start, goal), match="first")).chain


def test_a_long_word_of_an_ambiguous_grammar_gets_a_chain_in_few_slices():
    word = "".join(random.Random(1).choices("ab", k=600))
    level = level_of([("S", "SS"), ("S", "SaS"), ("S", "a"), ("S", "b"), (word, "")], "S", "")
    assert run_for(parsing.parse, Knowledge(Task(level)), slices=40).chain
