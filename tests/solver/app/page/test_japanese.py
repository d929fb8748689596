import re
from string import Formatter

import pytest

from chainproof.page.japanese import in_japanese
from chainproof.page.japanese_sentences import JAPANESE
from chainproof.page.wording import words_of
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.sentences import SENTENCES

FORMATS = "and", "or", "all", "aside", "term", "MiB", "sum"


def test_every_cause_has_a_japanese_sentence():
    assert sorted(SENTENCES.keys() ^ JAPANESE.keys()) == []


def test_a_japanese_sentence_takes_only_values_and_choices_that_its_cause_has():
    def fields(sentence):
        return [(name, spec) for _, name, spec, _ in Formatter().parse(sentence) if name]

    def choices(spec):
        return {choice.split("=")[0] for choice in spec.split("|")}

    for code, sentence in JAPANESE.items():
        english = fields(SENTENCES[code])
        assert re.search("[ぁ-んァ-ン一-龥]", sentence), code
        for name, spec in fields(sentence):
            specs = [theirs for other, theirs in english if other == name]
            assert specs, (code, name)
            assert "=" in spec or spec in ("", ",", "term", *specs), (code, name)
            assert not spec.isalpha() or spec in FORMATS, code
            if "=" in spec:
                assert all(choices(each) <= choices(spec) for each in specs if "=" in each), code


@pytest.mark.parametrize(
    ("cause", "japanese"),
    [
        (
            Cause("parity", quantity=Cause("length"), remainder=1, goal=2, limits=["a→[0]"]),
            "a→[0] の回数制限のもとでは、どの規則でも長さは奇数のままですが、目的文字列では 2 です",
        ),
        (
            Cause("out-of-time", also=[Cause("too-large", technique="sat")], lower_bound=1200),
            "sat のメモリが足りません。時間切れです。1,200 手未満の手順はありません",
        ),
        (
            Cause("bad-json", detail="expecting value"),
            "正しい JSON ではありません（値がありません）。",
        ),
    ],
)
def test_a_cause_is_put_into_japanese_with_the_causes_inside_it(cause, japanese):
    assert in_japanese(cause) == japanese


def test_a_code_without_a_japanese_sentence_stays_in_english(monkeypatch):
    monkeypatch.delitem(JAPANESE, "stdin-twice")
    assert in_japanese(Cause("stdin-twice")) == Cause("stdin-twice")


def test_a_sentence_gets_a_capital_unless_it_begins_with_a_users_word():
    assert words_of(Cause("out-of-time")) == ("Time ran out.", "時間切れです。")
    assert words_of(Cause("no-board-for-level", name="intro"))[0].startswith("intro is")
