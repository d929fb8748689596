"""The checker's strict reader never sees another level than the lenient one does."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chainproof.puzzles.checker.base import Rejected
from chainproof.puzzles.checker.reader import read_level
from chainproof.puzzles.formats.objects import level_from_object, level_to_object
from chainproof.puzzles.level import Kind, Level, Rule
from chainproof.puzzles.tokens import SELECTORS, compose
from tests.support import ROOT

SIGNS = [*'ab1é あ-=<>→⇒⇔↔ε[]"`*,;、\\ａ＞ー\u200b\ufe0f\u0301\n\u2028😀', "->", "<=>", "[2]", '""']
texts = st.lists(st.sampled_from(SIGNS) | st.characters(codec="utf-8"), max_size=3).map("".join)
words = texts.map(compose)


def with_rule(rule):
    return {"name": "x", "rules": [rule], "start": "a", "goal": "b", "match": "any"}


@settings(max_examples=1000)
@given(words, words, words, st.none() | st.integers(0, 10**30))
def test_every_level_that_is_written_is_read_back(left, right, start, limit):
    rules = [Rule(Kind.REWRITE, left, right, limit), Rule(Kind.REVERSE, limit=limit)]
    rules += [Rule(Kind.SWAP, left, right)] if len(left) == len(right) == 1 else []
    level = Level(rules, start, right)
    assert read_level(level_to_object(level)) == level


@settings(max_examples=3000)
@given(texts, st.sampled_from(["→", "->", "⇔", "<=>"]), texts)
def test_a_rule_that_is_accepted_means_what_it_means_in_a_level_file(left, arrow, right):
    data = with_rule(left + arrow + right)
    try:
        strict = read_level(data)
    except Rejected:
        return
    # Stored certificates have a bare variation selector as a letter.
    assert strict.rules == level_from_object(data).rules or SELECTORS.search(left + right)


@pytest.mark.parametrize(
    "rule", ["ａ→b", "a⇒b", "a\u200b→b", "a→b, b→c", "a→b［2］", "`a→b`", "ab⇔c"]
)
def test_a_rule_that_only_a_lenient_reader_takes_is_rejected(rule):
    with pytest.raises(Rejected):
        read_level(with_rule(rule))


def test_verify_loads_no_solver_and_no_lenient_reader():
    script = """
import atexit, sys
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
from chainproof.cli import main
main()
"""
    command = [
        sys.executable,
        "-c",
        script,
        "verify",
        ROOT / "tests/release/certificates",
        "--json",
    ]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "chainproof.puzzles.checker.drat" in loaded
    unwanted = "formats", "notation", "tokens", "encodings", "engines", "provers", "portfolio"
    ours = [name.split(".") for name in loaded if name.startswith("chainproof")]
    assert [parts for parts in ours if set(parts) & set(unwanted)] == []
    assert not {"pysat", "z3", "numpy"} & set(loaded)
