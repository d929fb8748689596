import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.level import MAX_LETTERS, MAX_RULES, Kind, Rule
from chainproof.puzzles.notation import (
    format_chain,
    format_rule,
    format_string,
    parse_chain,
    parse_rule,
    parse_rules,
    parse_string,
)

SIGNS = (
    "ab01-=<>→⇔ー、,;[]\"`*ε \t\n#/:.。|'“”「」\\@+_ａ＂（\u200b\u0338\u3099\ufe0f\u2028\x85\x00"
)
LETTERS = st.one_of(st.sampled_from(SIGNS), st.characters(exclude_categories=["Cs"]))
STRINGS = st.text(LETTERS, max_size=4).map(lambda text: unicodedata.normalize("NFC", text))
LIMITS = st.none() | st.integers(0, 10**30)
SINGLES = STRINGS.map(lambda string: string[:1] or "a")
RULES = st.one_of(
    st.builds(Rule, st.just(Kind.REWRITE), STRINGS, STRINGS, LIMITS),
    st.builds(Rule, st.just(Kind.SWAP), SINGLES, SINGLES, LIMITS),
    st.builds(Rule, st.just(Kind.REVERSE), limit=LIMITS),
)


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        *(
            (f"ab{arrow}c", Rule(Kind.REWRITE, "ab", "c"))
            for arrow in ("→", "->", "=>", "⇒", "⟶", " --> ", "－＞", "ー＞", "\u200b\xa0→\u3000")
        ),
        *((f"a{arrow}b", Rule(Kind.SWAP, "a", "b")) for arrow in ("⇔", "<=>", "<->", "↔\ufe0f")),
        ("⇔ [ 2 ]", Rule(Kind.REVERSE, limit=2)),
        ("ａｂ→ε［０］", Rule(Kind.REWRITE, "ab", "", 0)),
        ("→ab", Rule(Kind.REWRITE, "", "ab")),
        ("**`ab`→`c`**", Rule(Kind.REWRITE, "ab", "c")),
        ('"[ａ]"→"\\u0041, b"', Rule(Kind.REWRITE, "[ａ]", "A, b")),
        ("_$@(→)?!", Rule(Kind.REWRITE, "_$@(", ")?!")),
        ("か\u3099⇔あ", Rule(Kind.SWAP, "が", "あ")),
    ],
)
def test_a_rule_is_read_however_it_is_typed(text, rule):
    assert parse_rule(text) == rule


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        ("a→b, bc→b[2", 10, 'no closing "]"'),
        ("a→b[-1]", 4, "whole number"),
        ("a→b[x]", 4, "whole number"),
        ("a→b[]", 4, "whole number"),
        ("a[1]→b", 2, "at its end"),
        ("a→b[1][2]", 4, "one limit"),
        ("ab⇔cd", 3, "one letter"),
        ("a⇔", 2, "one letter"),
        ("a→b→c", 4, "second arrow"),
        ("a→b, cd", 6, "no arrow"),
        ("a b→c", 3, "double quotes"),
        ("aε→c", 2, "double quotes"),
        ("a*→b*", 2, 'stray "*"'),
        ("`a→b", 1, 'stray "`"'),
        ('a→"b', 3, "no closing quote"),
        ('a→"\\ud800"', 3, "half of a character"),
    ],
)
def test_a_wrong_rule_is_refused_with_its_column_and_cause(text, column, words):
    with pytest.raises(LevelError) as caught:
        parse_rules(text, Place("f", 1, 1))
    assert caught.value.place == Place("f", 1, column)
    assert words in caught.value.cause


def test_one_rule_with_an_unquoted_comma_is_not_read_as_another():
    with pytest.raises(LevelError, match="double quotes"):
        parse_rule(",→a")


def test_a_limit_has_at_most_a_hundred_digits():
    text = f"a→b[{'9' * 100}]"
    assert format_rule(parse_rule(text)) == text
    with pytest.raises(LevelError, match="limit of 100"):
        parse_rule(text.replace("[", "[1"))


def test_the_size_limits_are_reached_but_not_passed():
    assert len(parse_string("a" * MAX_LETTERS)) == MAX_LETTERS
    assert len(parse_rules("a→b," * MAX_RULES)) == MAX_RULES
    with pytest.raises(LevelError, match="limit is 100,000"):
        parse_string("a" * (MAX_LETTERS + 1))
    with pytest.raises(LevelError, match="limit of 10,000"):
        parse_rules("a→b," * (MAX_RULES + 1))


@settings(max_examples=500)
@given(st.lists(RULES, max_size=3), st.lists(STRINGS, min_size=1, max_size=3))
def test_what_is_printed_reads_back_the_same(rules, chain):
    assert parse_rules(", ".join(map(format_rule, rules))) == tuple(rules)
    assert parse_chain(format_chain(chain)) == tuple(chain)
    assert parse_string(format_string(chain[0])) == chain[0]
    assert format_chain(chain).isprintable()
