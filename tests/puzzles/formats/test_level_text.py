"""Level text as people type it. The samples are model-written and model-labelled."""

import pytest

from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.sources import read_text
from chainproof.puzzles.formats.text import level_to_text
from chainproof.puzzles.level import Match
from tests.support import make_level

LEVEL = make_level("ab→c[1], c→ba, ⇔[1], a⇔d", "abab", "cbd")
RULES = "ab->c[1], c->ba, <=>[1], a<=>d"
ENDS = "start: abab\ngoal: cbd\n"
CLEAN = f"rules: {RULES}\n{ENDS}"


def one_a_line(item, key="Rules:\n"):
    lines = (item.format(n=n, rule=rule) for n, rule in enumerate(RULES.split(", "), start=1))
    return key + "\n".join(lines) + "\n"


LISTS = [
    *map(one_a_line, ("{rule}", "  {rule},", "- {rule}", "* **{rule}**", "・{rule}", "{rule}\n")),
    *map(one_a_line, ("{n}. {rule}", "{n}) `{rule}`", "({n}) {rule}", "{n}.{rule}", "{n}: {rule}")),
    *map(one_a_line, ("{rule}  # rule {n}", "# comment {n}\n{rule}", '  - "{rule}"')),
    one_a_line("Rule {n}: {rule}", key=""),
    one_a_line("- 規則{n}：{rule}", key="変換規則：\n"),
    one_a_line("rule: {rule}", key=""),
    one_a_line("R{n}:{rule}"),
    one_a_line("– {rule}", key="Rules:\nUse any of these:\n"),
    one_a_line("{rule}", key="rules: "),
    one_a_line("{rule}", key="## Rules\n\n```\n") + "```\n",
    f"rules: {RULES},\n",
    "rules: ab->c[1], c->ba,\n       <=>[1], a<=>d\n",
    "rules: ab->c[1]，c->ba；<=>[1]､ a<=>d\n",
    "rules: `ab->c`[1], `c->ba`, `<=>` [1], `a<=>d`\n",
]

TEXTS = [
    *(rules + ENDS for rules in LISTS),
    *(ENDS + rules + "\nGood luck, and have fun.\n" for rules in LISTS),
    CLEAN.replace(":", " ="),
    CLEAN.strip().replace("\n", "; "),
    f"変換規則：{RULES}　元文字列：abab　目的文字列：cbd",
    CLEAN.replace(": ", "\t"),
    CLEAN.replace("\n", "\r"),
    CLEAN.replace("\n", "  \n\n"),
    CLEAN.replace(" ", "\xa0").replace("a", "a\u200b"),
    "".join(chr(ord(sign) + 0xFEE0) if sign > " " else sign for sign in CLEAN),
    f"```text\n{CLEAN}```",
    "".join(f"> {line}\n" for line in CLEAN.splitlines()),
    "".join(f"- {line}\n" for line in CLEAN.splitlines()),
    "".join(f"**{line}**\n" for line in CLEAN.splitlines()),
    "".join(f"`{line}`\n" for line in CLEAN.splitlines()),
    f"1. **Rules**: {RULES}\n2. __Start__: **abab**\n3. *Goal:* `cbd`",
    f"Rewrite rules: {RULES}\nStart string: abab\nTarget string: cbd",
    f"rules: {RULES}\nstart:\n  abab\ngoal:\n\n  cbd",
    f"# My level\n\n## Rules\n{RULES}\n\n## Start\n`abab`\n\n"
    "## Goal\n```\ncbd\n```\n\n## Notes\nHard.",
    f"【変換規則】{RULES}\n【元文字列】abab\n【目的文字列】cbd",
    f"■変換規則：{RULES}\n■元文字列：「abab」\n■目的文字列：「cbd」",
    f"rules: {RULES}\nstart: “abab”\ngoal: 'cbd'",
    f"| Key | Value |\n|---|---|\n| Rules | {RULES} |\n| Start | abab |\n| Goal | cbd |",
    f"rules: {RULES}\nstart: abab  # four letters\ngoal: cbd // three",
    f"Level 7\n=======\nAuthor: me\nThe goal is near.\n\n{CLEAN}\nTry ab->c first!\nHint: c->ba",
    f"Goal: turn the start into the goal.\nRules: use one rule a move.\n\n{CLEAN}",
    f"## Rules\n\nEach move rewrites one part.\n\n## Level 1\n\n{CLEAN}",
    f"{CLEAN}答え：\n",
    f"{CLEAN}答え：わかりません\n解説：ab→cを使います。\nab→c\n",
    f"(Example 1)\nrules: a->b\nstart: a\ngoal: b\n\n(Problem)\n{CLEAN}",
    f"（問題）\n{CLEAN}\n（例１）\nrules: a->b\nstart: a\ngoal: b\n",
    f"（例）\nrules: a->b\nstart: a\ngoal: b\n\n（問題１）\n{CLEAN}",
]


@pytest.mark.parametrize("text", TEXTS)
def test_typed_text_gives_the_same_level_as_the_clean_file(text):
    (level,) = read_text(text)
    assert not isinstance(level, LevelError), level
    assert level.same_puzzle(LEVEL)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (CLEAN + "goal: a", 4, 'second "goal:"'),
        (CLEAN + "\ngoal: a", 5, 'second "goal:"'),
        (CLEAN + "rules: a->b", 4, 'second "rules:"'),
        ("goal: a\n" + CLEAN, 4, 'second "goal:"'),
        ("rules: a->b\n" + CLEAN, 2, 'second "rules:"'),
        (ENDS, 1, "no rules"),
        ("rules: a->b\ngoal: b", 1, "no start"),
        ("rules:\n- a->b\n- b-c\n- c->d\n" + ENDS, 3, "no arrow"),
        ("rules: a->b\nb-c\nc->d\n" + ENDS, 2, "no arrow"),
        ("rules: a->b\nb>c\n" + ENDS, 2, "no arrow"),
        ("rules: a->b\n\nSee below.\nb->c\n" + ENDS, 4, "looks like a rule"),
        (CLEAN + "b->c", 4, "looks like a rule"),
        ("rules: a->b\nstart: abab\nabab\ngoal: b", 3, "line above"),
        ("rules: a->b\nstart: a b\ngoal: b", 2, "double quotes"),
        ("rules: a->b\nstart: a\ngoal: b.", 3, "full stop"),
        ("変換規則：a→b。\n元文字列：a\n目的文字列：b", 1, "full stop"),
        ("rules: a-->b\nstart: a\ngoal: b", 1, "part of the arrow"),
        ("rules: “a”->“b”\nstart: a\ngoal: b", 1, "quotation mark"),
        ("rules: a->b(2)\nstart: a\ngoal: b", 1, "limit"),
        ("rules:\n-a->b\n-b->c\nstart: a\ngoal: c", 2, "bullet"),
        ("rules: {a->b, b->c}\n" + ENDS, 1, "bracket"),
        ("rules: (a->b), (b->c)\n" + ENDS, 1, "bracket"),
        ("rules: a->∅\nstart: a\ngoal: ε", 1, "empty string"),
        (CLEAN + "macth: first", 4, "unknown key"),
        ("Hello world\nGood bye", 1, "no level found"),
        (CLEAN + "match: last", 4, '"any" or "first"'),
        (CLEAN + "par: many", 4, "whole number"),
        (CLEAN + "format_version: 3", 4, "Upgrade"),
        ("Dear diary, nothing happened today.", 1, "no level found"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_refused_with_its_line(text, line, words):
    (error,) = read_text(text)
    assert isinstance(error, LevelError)
    assert (error.place.line, words in error.cause) == (line, True), error


@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("rules: a.->.\nstart: aa.\ngoal: .", make_level("a.→.", "aa.", ".")),
        ("rules: a->b.\nstart: a\ngoal: b.", make_level("a→b.", "a", "b.")),
        ("rules: F-->F+\nstart: F-\ngoal: F+", make_level('"F-"→F+', "F-", "F+")),
        ("rules:\n# -> a\n- -> b\nstart: #-\ngoal: ab", make_level('#→a, "-"→b', "#-", "ab")),
        ("rules:\n- →a\n- a→\nstart: ε\ngoal:", make_level("→a, a→", "", "")),
        ("rules: a -> # , b -> #\nstart: ab\ngoal: ##", make_level("a→#, b→#", "ab", "##")),
        ("rules: a→b\nstart: ---\ngoal: ___", make_level("a→b", "---", "___")),
        ("rules:\nstart: a\ngoal: a", make_level("", "a", "a")),
    ],
)
def test_punctuation_that_is_used_as_a_letter_stays_one(text, level):
    assert [found.same_puzzle(level) for found in read_text(text)] == [True]


@pytest.mark.parametrize("rules", ["a→b(2)", "(a→b)", "{a→b, c→d}", "a→∅", "a→b<br>", "a→「b」"])
def test_a_level_whose_letters_look_like_punctuation_is_printed_so_that_it_reads_back(rules):
    level = make_level(rules, "a", "b")
    assert list(read_text(level_to_text(level))) == [level]


def test_optional_fields_are_kept():
    (level,) = read_text(f"Name: Ｘ 1\n{CLEAN}MATCH: First\npar: 3 moves\n答え：abab\n→cab（ab→c）")
    assert (level.name, level.match, level.par) == ("Ｘ 1", Match.FIRST, 3)
    assert level.answer == ("abab", "cab")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (CLEAN, ["set"]),
        (CLEAN * 2, ["set:1", "set:2"]),
        (f"{CLEAN}\n{ENDS}rules: {RULES}", ["set:1", "set:2"]),
        (f"問1.txt\n\n（問題）\n{CLEAN}\n## Hard one\n{CLEAN}", ["問1", "Hard one"]),
        (f"name: a\n{CLEAN}name: b\n{CLEAN}", ["a", "b"]),
        (f"{CLEAN}name: a\n\n{CLEAN}name: b", ["a", "b"]),
        (f"{CLEAN}\nname: b\n{CLEAN}", ["set:1", "b"]),
        (f"（例１）\n{CLEAN}（例２）\n{CLEAN}", ["例1", "例2"]),
    ],
)
def test_levels_are_told_apart_and_named(text, names):
    levels = list(read_text(text, "folder/set.txt"))
    assert [level.name for level in levels] == names
    assert all(level.same_puzzle(LEVEL) for level in levels)


@pytest.mark.parametrize("bad", [ENDS, "rules: a->b\nstart: a\n", CLEAN + "goal: a\n"])
@pytest.mark.parametrize("gap", ["\n", "---\n", "# Next\n"])
def test_a_bad_level_takes_no_line_from_its_neighbours(bad, gap):
    first, error, last = read_text(gap.join([CLEAN, bad, CLEAN]))
    assert isinstance(error, LevelError)
    assert first.same_puzzle(LEVEL)
    assert last.same_puzzle(LEVEL)


def test_a_match_line_above_several_levels_is_not_silently_given_to_the_first_alone():
    level = "rules: a->b\nstart: a\ngoal: b\n\n"
    first, second = read_text("match: first\n\n" + level * 2)
    assert first.match is Match.FIRST
    assert "line 1" in second.cause


def test_a_version_that_a_spreadsheet_wrote_as_a_decimal_is_read():
    (level,) = read_text("rules,start,goal,format_version\na->b,a,b,1.0\n")
    assert level.goal == "b"
