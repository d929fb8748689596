import json
import pickle
import random
import re
import warnings
from dataclasses import replace

import pytest

from chainproof.puzzles.checker.base import Meter, Rejected
from chainproof.puzzles.checker.ends import StringSet, check_ends
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.level import Kind, Level, Move, Rule
from chainproof.puzzles.moves import ReplayError, replay
from chainproof.puzzles.notation import parse_rules, parse_string
from chainproof.puzzles.patterns import read_pattern, suggesting_pattern
from tests import oracle
from tests.strategies import random_pattern

RULES = parse_rules("aa→b")
ANY_LENGTH = Level(RULES, start_pattern="a+", goal_pattern="b{2}")


def test_both_readings_match_as_re_does():
    dice, words = random.Random(1), oracle.words("abc", 4) + oracle.words("ab", 7)[31:]
    for _ in range(150):
        text = random_pattern(dice, "abc", dice.choice([2, 3]))
        ours, checkers = read_pattern(text), StringSet("", text, Meter())
        for word in words:
            assert ours.matches(word) == (word in checkers) == bool(re.fullmatch(text, word)), text


def test_any_text_is_refused_or_means_what_it_does_to_re():
    dice, accepted = random.Random(2), 0
    pieces = [*"aaab..[[]]^-()|*+?{}\\,1$\n", "{2}", "{0,1}", "{1,}", "{0}", "(?:", "[^"]
    for _ in range(8000):
        text = "".join(dice.choices(pieces, k=dice.randint(0, 6)))
        try:
            ours = read_pattern(text)
        except LevelError:
            continue
        accepted += 1
        with warnings.catch_warnings(action="ignore", category=FutureWarning):
            theirs, checkers = re.compile(text, re.DOTALL), StringSet("", text, Meter())
        assert checkers.named == ours.columns.keys(), text
        for word in oracle.words([*ours.columns, "z"], 2):
            assert ours.matches(word) == (word in checkers) == bool(theirs.fullmatch(word)), text
    assert accepted > 1000


@pytest.mark.parametrize(
    ("text", "code", "column"),
    [
        ("a(b", "pattern-unclosed", 2),
        ("a[b", "pattern-unclosed", 2),
        ("ab)", "pattern-stray-sign", 3),
        ("[]", "pattern-stray-sign", 2),
        ("[[:alpha:]]", "pattern-stray-sign", 2),
        ("a\\", "pattern-stray-sign", 2),
        ("^a", "pattern-anchor", 1),
        ("a$", "pattern-anchor", 2),
        ("*bb*", "pattern-nothing-to-repeat", 1),
        ("a*?", "pattern-repeated-twice", 2),
        ("a{2}+", "pattern-repeated-twice", 2),
        ("a{,2}", "pattern-bad-count", 2),
        ("a{3,2}", "pattern-bad-count", 2),
        ("[a-c]", "pattern-range", 3),
        ("(a)\\1", "pattern-unsupported", 4),
        ("\\d", "pattern-unsupported", 1),
        ("(?=a)", "pattern-unsupported", 1),
    ],
)
def test_what_is_no_pattern_is_refused_with_its_place(text, code, column):
    with pytest.raises(LevelError) as caught:
        Level(RULES, "a", goal_pattern=text)
    assert (caught.value.cause.code, caught.value.cause.values["column"]) == (code, column)


@pytest.mark.parametrize(
    ("text", "what"),
    [
        (".*a.{30}", "states"),
        ("(.*){1900}a.{30}", "states"),
        ("((a{999}){999}){999}", "letters"),
        ("((){999}){999}", "letters"),
        ("a{" + "9" * 90 + "}", "letters"),
        ("(" * 2000 + ")" * 2000, "depth"),
        ("".join(map(chr, range(0x4E00, 0x4E00 + 900))), "transitions"),
        ("a" * 20_000, "characters"),
    ],
    ids=range(8),
)
def test_a_huge_pattern_is_refused(text, what):
    with pytest.raises(LevelError, match="too large") as caught:
        read_pattern(text)
    assert caught.value.cause.values["what"] == what


def test_matching_never_backtracks():
    assert not read_pattern("(a*)*(a|aa)+b").matches("a" * 100_000)


def test_an_escaped_string_matches_itself():
    string = "a.[b]{2}(c|d)*+?^$\\-"
    assert read_pattern(re.escape(string)).matches(string)


def test_a_dot_ranges_over_the_letters_that_the_level_names():
    level = Level(parse_rules("a→b[0]"), start_pattern=".[^c]", goal_pattern="d{0}")
    assert level.letters() == list("abcd")
    assert level.is_start("cd") and not level.is_start("dc") and not level.is_start("za")
    with pytest.raises(Rejected, match="does not begin"):
        check_ends(level, ["za", ""], Meter())


@pytest.mark.parametrize(
    "use",
    [
        len,
        bool,
        str,
        list,
        hash,
        json.dumps,
        "{}".format,
        "a".__add__,
        "a".__contains__,
        lambda end: end == "",
        lambda end: end != "a+",
        lambda end: end[::-1],
    ],
)
def test_a_pattern_cannot_be_read_as_a_string(use):
    with pytest.raises(TypeError):
        use(ANY_LENGTH.start)


def test_a_level_with_patterns_is_a_value():
    assert pickle.loads(pickle.dumps(ANY_LENGTH)) == replace(ANY_LENGTH) == ANY_LENGTH
    plain = replace(ANY_LENGTH, start="a+", start_pattern=None)
    assert len({ANY_LENGTH, replace(ANY_LENGTH), plain}) == 2
    assert not plain.same_puzzle(ANY_LENGTH)
    assert "start='a+', goal_pattern='b{2}', match" in repr(plain)
    with pytest.raises(LevelError, match="both as a string and as a pattern"):
        replace(ANY_LENGTH, goal="")


def test_a_plain_level_reads_as_it_did():
    assert repr(Level([], "a", "")) == (
        "Level(rules=(), start='a', goal='', match=<Match.ANY: 'any'>, name='level', par=None, "
        "answer=None)"
    )


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ({"rules": ["a->b"]}, "chainproof.parse"),
        ({"rules": "a->b"}, "chainproof.parse"),
        ({"rules": [("a", "b")]}, "chainproof.parse"),
        ({"rules": None}, "chainproof.parse"),
        ({"start": ["a"]}, "a string"),
        ({"start": b"a"}, "a string"),
        ({"goal": None}, "goal_pattern"),
        ({"goal": None, "goal_pattern": re.compile("a")}, "a string"),
        ({"name": 3}, "a string"),
        ({"par": "3"}, "a whole number"),
        ({"answer": "a->b"}, "the strings of a chain"),
    ],
)
def test_a_wrong_type_is_refused_at_once(change, advice):
    with pytest.raises(TypeError, match=advice):
        replace(Level(RULES, "a", "b"), **change)


def test_a_rule_refuses_wrong_types_and_takes_its_kind_by_name():
    assert Rule("reverse").kind is Kind.REVERSE
    for wrong in {"left": None}, {"limit": "2"}, {"limit": 1.5}:
        with pytest.raises(TypeError):
            Rule(Kind.REWRITE, **wrong)


def test_a_replay_needs_a_first_string_that_matches():
    moves = [Move(0, 0), Move(0, 1)]
    assert replay(ANY_LENGTH, moves, "aaaa") == ["aaaa", "baa", "bb"]
    for start, fault in (None, "no first"), ("aaaab", "begin"), ("aaaaa", "end"):
        with pytest.raises(ReplayError, match=fault):
            replay(ANY_LENGTH, moves, start)


@pytest.mark.parametrize(
    ("text", "is_hinted"), [(".*bb", True), ("[ab]b", True), ("*bb*", False), ("a b", False)]
)
def test_the_error_of_a_plain_end_that_is_a_pattern_points_to_the_option(text, is_hinted):
    with pytest.raises(LevelError) as caught, suggesting_pattern("start", text):
        parse_string(text)
    assert caught.value.cause.code in ("stray-sign", "not-one-string")
    assert ("--start-pattern" in str(caught.value)) == is_hinted
