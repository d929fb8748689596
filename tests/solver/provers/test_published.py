"""The published problems that search cannot decide each have a technique in `auto` that does."""

import json
from pathlib import Path

import pytest

from chainproof.puzzles.formats.objects import level_from_object
from chainproof.solver.portfolio.lineup import lineup
from tests.solver.provers.specialists import NO_CHAIN, evidence_of, proved, run

FILE = Path(__file__).parents[3] / "benchmarks" / "cases" / "outside.jsonl"
CASES = {case["name"]: case for case in map(json.loads, FILE.read_text("utf-8").splitlines())}
DECIDED_BY = {
    "237-comm4": "normal-forms",
    "abc-neq-20": "saturation",
    "adjacent-swaps-12": "counting-bound",
    "braid-neq-7": "reversing",
    "degen4a": "normal-forms",
    "e8-cox30": "normal-forms",
    "f25monoid-a12": "normal-forms",
    "mu": "automaton",
    "pcp-66": "overhangs",
    "plactic-neq-20": "normal-forms",
    "s9-cox3": "normal-forms",
    "toads-60": "counting-bound",
    "tseytin-neq-b": "saturation",
}


@pytest.mark.parametrize(("name", "technique"), DECIDED_BY.items())
def test_a_published_problem_is_decided_within_a_hundred_turns(name, technique):
    level, expect = level_from_object(CASES[name]), CASES[name]["expect"]
    (chosen,) = (entry for entry in lineup("auto", level) if entry.name == technique)
    known = run(chosen.load(), level, turns=100)
    if expect["verdict"] == "unsolvable":
        assert proved(level, evidence_of(known)) == NO_CHAIN
    elif expect["verdict"] == "shortest":
        assert len(known.chain.moves) == proved(level, evidence_of(known)) == expect["steps"]
    else:
        assert known.chain
