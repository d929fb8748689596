import json

import pytest

import chainproof
from chainproof import Level, check
from chainproof.puzzles.notation import parse_rules

RULES = parse_rules("ab→ba, bb→c[1]")
GOAL = Level(RULES, "abab", goal_pattern="c.*", name="goal")
BOTH = Level(RULES, start_pattern="(ab)+", goal_pattern="c.*", name="both")


@pytest.mark.parametrize("level", [GOAL, BOTH])
@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ("abab→baab→baba→bbaa→caa", None),
        ("Try ab→ba: stuck.\n\nabab\nabba\nbaba\nbbaa\ncaa", None),
        ("1. abab → abba\n2. abba → baba\n3. baba → bbaa\n4. bbaa → caa", None),
        ('{"chain": ["abab", "abba", "baba", "bbaa", "caa"]}', None),
        ("abab→baab→baba→bbaa→caa\nFinal answer: abab→abba→aca", "wrong_goal"),
        ("Answer: bbaa→caa", "wrong_start"),
        ("Answer: abab→bbaa→caa", "illegal_move"),
        ("Answer: no solution", "false_claim"),
        ("Answer: abab→baab→baba→bbaa→caa (or no solution)", "no_answer"),
    ],
)
def test_a_chain_may_link_any_strings_that_match(level, reply, fault):
    assert check(level, reply, jobs=1).fault == fault


def test_rule_numbers_need_a_start_but_no_one_goal():
    assert check(GOAL, "[0, 0, 0, 1]", jobs=1).correct is True
    assert check(GOAL, "[0, 1]", jobs=1).fault == "wrong_goal"
    assert check(GOAL, "[0, 1, 0]", jobs=1).fault == "illegal_move"
    assert check(BOTH, "[0, 0, 0, 1]", jobs=1).fault == "wrong_start"


def test_a_start_of_the_pattern_may_itself_be_a_dead_end():
    assert check(BOTH, "Answer: ab→ba", jobs=1).last_winnable is None
    assert check(BOTH, "Answer: abab→abba→aca", jobs=1).last_winnable == 1


@pytest.mark.parametrize(("language", "word"), [("en", "regular expression"), ("ja", "正規表現")])
def test_the_prompt_explains_patterns_and_poses_the_level(language, word):
    text = chainproof.prompt(BOTH, language=language)
    assert word in text
    assert chainproof.parse(text.split("\n\n")[-1]).same_puzzle(BOTH)
    assert check(BOTH, text, jobs=1).correct is False


def test_a_study_of_patterns_is_scored_alike_with_a_key(tmp_path):
    key = tmp_path / "key.jsonl"
    results = (chainproof.solve(level, jobs=1).to_json() for level in (GOAL, BOTH))
    key.write_text("\n".join(map(json.dumps, results)))
    answers = {"goal": "Answer: abab→abba→baba", "both": "Answer: ab→ab"}
    for options in {}, {"key": key}:
        lines = chainproof.score([GOAL, BOTH], answers, jobs=1, **options).lines
        assert [(x["moves_needed"], x["dead_end"]) for x in lines] == [(2, False), (None, True)]
