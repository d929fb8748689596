import json
import random
from dataclasses import replace

import pytest

from chainproof.puzzles.formats.documents.document import Document, LevelEdit
from chainproof.puzzles.formats.documents.pieces import Naming
from chainproof.puzzles.formats.documents.typed import read_typed, write_typed
from chainproof.puzzles.formats.sources import ignore
from chainproof.puzzles.level import Kind, Level, Match, Rule
from chainproof.puzzles.notation import parse_rules
from tests.support import make_level, read_bytes

LINES = """\
# My pack
{"id":7,"name":"one","rules":["ab->a","bc -> b[2]"],"start":"abc","goal":"a","tags":["x"]}

// The hard one.
{"name": "two", "rules": "a→b, b→c", "start": "a", "goal": "c", "par": 2, "author": "K"} # new
{"name": "typo", "rules": ["a→b"], "start": "a" "goal": "b"}
{"Rules": ["x→y"], "Start": "x", "Goal": "y", "weight": 1.10}
"""
ARRAY = """\
{
  "title": "My pack",
  "levels": [
    {
      "name": "one",
      "rules": [
        "ab->a",
        "bc -> b[2]"
      ],
      "start": "abc",
      "goal": "a"
    },
    {"name": "two", "rules": ["a→b", "b→c"], "start": "a", "goal": "c", "author": "K"}
  ]
}
"""
TEXT = """\
# My pack

Play them in order.

## one
author: Kim
rules:
  - ab->a  # the easy rule
  - bc -> b[2]
start: abc  # short
goal: a

It is a warm-up.

## two
// The hard one.
変換規則：a→b、b→c
元文字列：a
目的文字列：c
答え：a→b→c
"""
TABLE = """\
My pack;;;;
id;name;rules;start;goal;author
007;one;"ab->a; bc -> b[2]";abc;a;"Kim ""K"" Lee"
# The hard one;;;;
8;two;a→b, b→c;a;c;K
9;typo;a→b[;a;b;K
"""
MARKDOWN = """\
| name | rules | start | goal |
| --- | --- | --- | --- |
| one | ab->a, bc -> b[2] | abc | a |
| two | a→b, b→c | a | c |

That is all.
"""
BOARDS = "; A pack\n\n; one\n######\n#@$ .#\n######\nAuthor: Kim\n\n; two\n7#|#@-$-.#|7#\n"
SED = '{"problem_id": "s", "initial_string": "ab", "transitions": [{"src": "ab", "tgt": ""}],"x":1}'
FILES = {
    "pack.jsonl": LINES,
    "pack.json": ARRAY,
    "pack.txt": TEXT,
    "pack.csv": TABLE,
    "pack.md": MARKDOWN,
    "pack.xsb": BOARDS,
    "puzzle.json": SED,
    "1.in": "abcd  xyz\nabc   xu\nud y\n",
    "day19": "e => H\nH  =>  HO\n\nHO\n",
    "one.txt": "rules: ab->a; start: abc; goal: a",
}
PACKS = ["pack.jsonl", "pack.json", "pack.txt", "pack.csv", "pack.md"]
NEW = make_level("p→q", "p", "q", name="new")


def opened(file):
    return Document.open(FILES[file].encode(), file)


def untouched(document):
    return [LevelEdit(number) for number in range(len(document.readings()))]


def edited(file, number=0, **changes):
    document = opened(file)
    edits = untouched(document)
    edits[number] = LevelEdit(number, level=replace(document.readings()[number].level, **changes))
    saved = document.save(edits)
    assert (saved.name, saved.notices) == (file, ())
    return saved.data.decode()


def levels_in(saved):
    entries = read_bytes(saved.data, saved.name, warn=ignore)
    return [entry for entry in entries if isinstance(entry, Level)]


@pytest.mark.parametrize("file", FILES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp932"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_file_is_saved_as_it_was_opened_and_holds_what_the_reader_finds(file, encoding, end):
    data = FILES[file].replace("\n", end).encode(encoding)
    document = Document.open(data, file)
    saved = document.save(untouched(document))
    assert (saved.name, saved.data, saved.notices) == (file, data, ())
    found = [reading.level for reading in document.readings() if reading.level]
    assert [replace(a, name="") for a in found] == [replace(a, name="") for a in levels_in(saved)]


@pytest.mark.parametrize("file", [*PACKS, "one.txt"])
def test_a_new_start_changes_nothing_else(file):
    assert edited(file, start="abbc") == FILES[file].replace("abc", "abbc")


@pytest.mark.parametrize("file", PACKS)
def test_a_new_limit_changes_one_rule_and_keeps_its_kind_of_arrow(file):
    rules = parse_rules("ab→a[3], bc→b[2]")
    assert edited(file, rules=rules) == FILES[file].replace("ab->a", "ab->a[3]")


@pytest.mark.parametrize(
    ("file", "number", "changes", "old", "new"),
    [
        ("pack.jsonl", 0, {"par": 3}, '["x"]}', '["x"],"par":3}'),
        ("pack.jsonl", 1, {"par": None}, '"par": 2, ', ""),
        ("pack.jsonl", 3, {"goal": "z"}, '"Goal": "y"', '"Goal": "z"'),
        ("pack.json", 0, {"par": 3}, '"goal": "a"\n', '"goal": "a",\n      "par": 3\n'),
        ("pack.txt", 0, {"par": 3}, "goal: a\n", "goal: a\npar: 3\n"),
        ("pack.txt", 0, {"name": "first"}, "## one", "## first"),
        ("pack.txt", 1, {"answer": None}, "答え：a→b→c\n", ""),
        ("pack.txt", 1, {"goal": "c."}, "目的文字列：c", '目的文字列："c."'),
        ("pack.txt", 0, {"rules": parse_rules("ab→a, bc→b[2], ⇔")}, "[2]\n", "[2]\n  - <=>\n"),
        ("pack.txt", 0, {"rules": parse_rules("ab→a")}, "  - bc -> b[2]\n", ""),
        ("pack.csv", 1, {"start": "=1"}, ";a;c;", ';"""=1""";c;'),
        ("pack.xsb", 1, {"name": "last"}, "; two", "; last"),
        ("puzzle.json", 0, {"start": "abab"}, 'g": "ab"', 'g": "abab"'),
        ("1.in", 0, {"goal": "xy"}, "abcd  xyz", "abcd xy"),
    ],
)
def test_an_edit_changes_only_its_own_place(file, number, changes, old, new):
    assert edited(file, number, **changes) == FILES[file].replace(old, new)


def test_a_table_gains_a_column_for_a_new_key():
    assert edited("pack.csv", 1, par=2) == TABLE.replace("author", "author;par").replace(
        "c;K", "c;K;2"
    )
    assert edited("pack.md", par=2).splitlines()[:4] == [
        "| name | rules | start | goal | par |",
        "| --- | --- | --- | --- | --- |",
        "| one | ab->a, bc -> b[2] | abc | a | 2 |",
        "| two | a→b, b→c | a | c |",
    ]


@pytest.mark.parametrize("file", PACKS)
def test_levels_are_added_deleted_and_reordered_and_keep_their_remarks(file):
    document = opened(file)
    saved = document.save([LevelEdit(1), LevelEdit(level=NEW), LevelEdit(0)])
    assert (saved.name, saved.notices) == (file, ())
    assert [level.name for level in levels_in(saved)] == ["two", "new", "one"]
    text = saved.data.decode()
    assert (
        text.find("My pack") <= text.find("The hard one") < text.find("p→q") or "hard" not in text
    )
    assert "typo" not in text
    if file == "pack.txt":
        assert text.index("## one") < text.index("It is a warm-up.")


def test_a_remark_between_lines_outlives_the_level_below_it():
    saved = opened("pack.jsonl").save([LevelEdit(0)])
    assert saved.data.decode().splitlines() == [*LINES.splitlines()[:2], "// The hard one."]


@pytest.mark.parametrize("file", FILES)
@pytest.mark.parametrize("text", ["rules: ab->a, ca->bb[3\nstart: ab\ngoal: a\n", "rules: a-\n"])
def test_unfinished_text_is_kept_refused_by_readers_and_can_be_mended(file, text):
    document = opened(file)
    others = [reading.level for reading in document.readings()[1:] if reading.level]
    saved = document.save([LevelEdit(0, text), *untouched(document)[1:]])
    assert [level.rules for level in levels_in(saved)] == [level.rules for level in others]
    again = Document.open(saved.data, saved.name)
    reading = again.readings()[0]
    assert reading.level is None and reading.text.endswith(text) and reading.problems
    mended = again.save(
        [LevelEdit(0, "rules: ca->bb[3]\nstart: ca\ngoal: bb"), *untouched(again)[1:]]
    )
    assert levels_in(mended)[0].same_puzzle(make_level("ca→bb[3]", "ca", "bb"))
    assert b"bb[3\\n" not in mended.data


@pytest.mark.parametrize(
    ("file", "number", "typo", "fix"),
    [("pack.jsonl", 2, '"a" "goal"', '"a", "goal"'), ("pack.csv", 2, "a→b[", "a→b")],
)
def test_a_level_with_a_typo_opens_to_be_mended(file, number, typo, fix):
    document = opened(file)
    reading = document.readings()[number]
    assert (reading.name, reading.level) == ("typo", None)
    edits = untouched(document)
    edits[number] = LevelEdit(number, reading.text.replace(typo, fix))
    assert document.save(edits).data.decode() == FILES[file].replace(typo, fix)


def test_a_typo_in_an_array_spoils_only_its_own_level():
    document = Document.open(ARRAY.replace('"abc",', '"abc"').encode(), "pack.json")
    broken, sound = document.readings()
    assert broken.level is None and sound.level.name == "two"
    mended = LevelEdit(0, broken.text.replace('"abc"', '"abc",'))
    assert document.save([mended, LevelEdit(1)]).data.decode() == ARRAY


def test_a_file_with_no_level_opens_as_its_text():
    (reading,) = Document.open(b"Ideas for later\n", "notes.txt").readings()
    assert (reading.level, reading.text) == (None, "Ideas for later\n")


def test_mixed_line_breaks_and_a_damaged_line_survive_an_edit_elsewhere():
    line = b'{"rules": ["a->b"], "start": "%s", "goal": "b"}'
    data = line % "→".encode() + b"\r\n" + line % b"\xff\xfe\xfd" + b"\n" + line % b"a" + b"\r\n"
    document = Document.open(data, "set.jsonl")
    level = replace(document.readings()[2].level, start="aa")
    saved = document.save([LevelEdit(0), LevelEdit(1), LevelEdit(2, level=level)])
    assert saved.data == data.replace(b'"a"', b'"aa"')


def test_what_a_file_cannot_hold_is_saved_in_another_form_with_a_notice():
    document = Document.open("rules: a->é\nstart: a\ngoal: é\n".encode("cp1252"), "l.txt")
    saved = document.save([LevelEdit(0, level=replace(document.readings()[0].level, start="あ"))])
    assert "start: あ" in saved.data.decode() and saved.notices[0].code == "saved-as-utf-8"
    saved = opened("pack.xsb").save([LevelEdit(0), LevelEdit(level=NEW)])
    assert (saved.name, saved.notices[0].code) == ("pack.txt", "saved-afresh")
    assert b"Author: Kim" in saved.data and b"A pack" in saved.data
    assert [level.name for level in levels_in(saved)] == ["one", "new"]


def test_a_level_saved_alone_keeps_its_keys_and_all_of_its_name():
    document = opened("pack.jsonl")
    level = replace(document.readings()[1].level, name="intro v1.2")
    saved = document.save_alone(LevelEdit(1, level=level))
    assert (saved.name, levels_in(saved)) == ("intro v1.2.txt", [level])
    assert b"author: K\n" in saved.data and b"The hard one." in saved.data
    alone = opened("pack.txt").save_alone(LevelEdit(0))
    assert alone.data.decode() == TEXT[TEXT.index("## one") : TEXT.index("\n## two")]


def test_keys_and_comments_typed_into_a_set_are_kept():
    text = "rules: p->q\nstart: p\ngoal: q\nauthor: Kim\n# too easy\n"
    saved = Document.new().save([LevelEdit(text=text), LevelEdit(level=NEW)])
    first = json.loads(saved.data.splitlines()[0])
    assert (saved.name, first["author"], first["comment"]) == ("levels.jsonl", "Kim", "too easy")


def test_typed_text_has_its_problems_on_their_lines_and_follows_the_blocks():
    text = "# note\nrules: a->b  # why\nstart: a\ngoal: b\npra: 2\n"
    reading = read_typed(text, Naming("intro v1.2"))
    assert reading.name == "intro v1.2"
    assert [(p.place.line, p.cause.code) for p in reading.problems] == [(5, "misspelt-key")]
    level = replace(reading.level, rules=parse_rules("a→b, b→c"))
    assert write_typed(level, text, reading.naming).text == text.replace("a->b", "a->b, b->c")
    second = Document.open(f"{text}\n{text}".encode(), "pack.txt").readings()[1]
    assert (second.text, second.problems[0].place.line) == (text, 5)


def random_level(rng, level):
    def string():
        return "".join(rng.choices(rng.choice(["ab", "ab", 'a.|,"λ -#=é']), k=rng.randrange(4)))

    rules = list(level.rules)
    rule = rng.choice(
        [Rule(Kind.REWRITE, string(), string(), rng.choice([None, 2])), Rule(Kind.REVERSE)]
    )
    at = rng.randrange(len(rules) + 1)
    rules[at : at + rng.randrange(2)] = [rule] * rng.randrange(3)
    values = {
        "rules": tuple(rules),
        "start": string(),
        "goal": string(),
        "name": string() + "n",
        "match": rng.choice(list(Match)),
        "par": rng.choice([None, 5]),
        "answer": rng.choice([None, (string(), string())]),
    }
    return replace(level, **dict(rng.sample(sorted(values.items()), 2)))


@pytest.mark.parametrize("file", FILES)
def test_random_edits_are_read_back_and_lose_no_foreign_word(file):
    rng, document = random.Random(file), opened(file)
    readings, in_place = document.readings(), 0
    for _ in range(60):
        edits = [
            LevelEdit(n, level=random_level(rng, r.level)) if r.level else LevelEdit(n)
            for n, r in enumerate(readings)
        ]
        edits += [LevelEdit(level=random_level(rng, NEW))] * rng.randrange(2)
        rng.shuffle(edits)
        saved = document.save(edits)
        in_place += not saved.notices
        wanted = [edit.level for edit in edits if edit.level]
        found = levels_in(saved)
        assert [replace(a, name="") for a in found] == [replace(a, name="") for a in wanted]
        for word in "My pack", "Kim", "hard one", "easy rule", "short", "warm-up", "typo", "007":
            assert word not in FILES[file] or word in saved.data.decode()
    assert in_place > 45 or file not in PACKS or file == "pack.md"


@pytest.mark.parametrize("file", PACKS[:1] + PACKS[2:4])
def test_a_pack_of_2000_levels_saves(file):
    document = opened(file)
    big = document.save([LevelEdit(0)] * 2000)
    document = Document.open(big.data, file)
    edits = untouched(document)
    edits[1000] = LevelEdit(1000, level=replace(document.readings()[1000].level, start="abbc"))
    assert document.save(edits).data.replace(b"abbc", b"abc") == big.data


@pytest.mark.parametrize("text", ["ab c\na c\nb c\n", "e => H\nH => HO\n\nHO\n"])
def test_a_contest_input_has_no_place_for_a_new_name_and_is_saved_as_text(text):
    document = Document.open(text.encode(), "input")
    level = replace(document.readings()[0].level, name="mine")
    saved = document.save([LevelEdit(0, level=level)])
    assert [notice.code for notice in saved.notices] == ["saved-afresh"]
    assert list(read_bytes(saved.data)) == [level]
