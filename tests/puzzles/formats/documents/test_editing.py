"""What Text shows is the whole level, and is what is saved."""

import itertools
import json
import random
import re
from dataclasses import replace

import pytest

from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.documents.document import Document, EditError, LevelEdit
from chainproof.puzzles.formats.documents.pieces import Naming
from chainproof.puzzles.formats.documents.typed import read_several, read_typed, write_typed
from chainproof.puzzles.notation import parse_rules
from .test_documents import NEW, levels_in, random_level, untouched

# Each word like w12 is in one place. Those from w90 on belong to the file, and to no level.
FILES = {
    "pack.jsonl": """\
// w90

// w1
{"name": "one", "rules": ["ab->a"], "start": "ab", "goal": "a", "par": 1, "comment": "w2\\nw3"}
{"id": "w4", "rules": "a→b", "start": "a", "goal": "b", "tags": ["w5"], "a.b": {"w6": null}} // w7
// w8
{"name": "x", "rules": ["⇔"], "start": "ab", "goal": "ba", "answer": "w9", "must_use": ["⇔"]}
{"name": "typo", "rules": ["a→b"], "start": "a" "goal": "b", "by": "w10"}
// w91
""",
    "pack.json": """\
{
  "title": "w90",
  "levels": [
    {
      "name": "one",
      "rules": ["ab->a"],
      "start": "ab",
      "goal": "a",
      "solution": "w2",
      "match": "any",
      "batch": "w3"
    },
    {"name": "two", "rules": ["a→b"], "start": "a", "goal": "b", "answer": "a→b (w4)"}
  ]
}
""",
    "sed.jsonl": """\
{"problem_id": "0", "initial_string": "ab", "transitions": [{"src": "ab", "tgt": ""}], "x": "w1"}
{"problem_id": "1", "initial_string": "b", "transitions": [{"src": "b", "tgt": ""}], "x": "w2"}
""",
    "pack.txt": """\
# w90

// w1

name: one
rules: ab->a  # w2
start: ab
goal: a
par: 1
by: w3

// w4

変換規則：a→b、b→c
元文字列：a
目的文字列：c
答え：a→b→c

Thanks for playing, w91.
""",
    "headings.md": """\
# w90

## one
```
rules:
  - ab->a
  - b->c  # w1
start: ab
goal: a
```
It is about w2.

## two
```
rules: a->b
start: a
goal: b
hint: w3
```
""",
    "pack.csv": """\
w90,,,
name,rules,start,goal,answer,comment,tags,,tags
# w1
one,ab->a,ab,a,w2,w3,w4,w5,w6
,a→b,a,b,,,"[""w7""]"
typo,a→b[,a,b,,w8
""",
    "pack.tsv": "rules\tstart\tgoal\tby\nab->a\tab\ta\tw1\na→b\ta\tb\tw2\n",
    "table.md": """\
| name | rules | start | goal | note |
| --- | --- | --- | --- | --- |
| one | ab->a | ab | a | w1 |
| two | a→b | a | b | w2 |

That is all, w90.
""",
    "pack.xsb": "; w90\n\n; one\n######\n#@$ .#\n######\nAuthor: w1\n\n; two\n7#|#@-$-.#|7#\n",
    "1.in": "abcd  xyz\nabc   xu\nud y\n",
    "day19": "e => H\nH  =>  HO\n\nHO\n",
    "one.txt": "# w1\nrules: ab->a; start: abc; goal: a\n\nIt is about w2.\n",
}
SET_LINE = '{"name": "%s", "rules": ["a->b"], "start": "a", "goal": "b", "by": "Kim"}'
TEXTS = "text", "japanese", "xsb"
LINES = "{0}: hard", "tags: {}", "comment: {}", "// {}", "# {}", "Mind {} here.", "par 2 # {}"
LINES += "answer: {}", 'hint: "{} | a->b"', '"x.y": ["{}"]', "Level: {}", "pra: {}"


def shown(reading):
    """The text that the page's Text view has."""
    if reading.text is not None:
        return reading
    return write_typed(reading.level, None, reading.naming, reading.notes)


def words(text):
    return set(re.findall(r"w[0-9]+", text))


def retyped(rng, text, word):
    lines = text.split("\n")
    at = rng.randrange(len(lines))
    line, column = lines[at], rng.randrange(len(lines[at]) + 1)
    slips = [line.replace(":", "", 1), line[:column] + line[column + 1 :], f"{line}[", line[::-1]]
    added = rng.choice(LINES).format(word)
    lines[at : at + 1] = rng.choice([[], [rng.choice(slips)], *[[line, added]] * 3])
    pasted = f"{text}\nname: n{word[1:]}\nrules: p->q\nstart: p\ngoal: q\n"
    return rng.choices(["\n".join(lines), f"{text}{added}\n", pasted, ""], [12, 8, 1, 1])[0]


def edit_at_random(rng, pack, word):
    """Each level of the pack is its edit, and what the page shows for it."""
    at = rng.randrange(len(pack))
    (edit, seen), action = pack[at], rng.randrange(12)
    if action < 3 and seen.level:
        level = random_level(rng, seen.level)
        level = replace(level, must_use=level.rules[: rng.randrange(2)])
        seen = write_typed(level, seen.text, seen.naming)
        before = pack[at][1]
        assert seen.level == level and words(before.text) - words(seen.text) <= {before.name}
        pack[at] = replace(edit, level=level), seen
    elif action < 9:
        readings = read_several(retyped(rng, seen.text, word), seen.naming)
        pack[at : at + 1] = [
            (LevelEdit(None if n else edit.was, each.text, None, each.naming), each)
            for n, each in enumerate(readings)
        ]
    elif action == 9:
        pack.insert(rng.randrange(len(pack)), pack.pop(at))
    elif action == 10:
        pack.insert(at, (LevelEdit(level=NEW), write_typed(NEW)))
    elif len(pack) > 1:
        del pack[at]


def doubts(reading):
    codes = "key-without-colon", "answer-is-no-chain"
    return sorted(each.cause for each in reading.problems if each.cause.code in codes)


def edit_save_and_reopen(seed, file):
    """Returns how often the file kept its format."""
    rng, fresh = random.Random(seed), (f"w{n}" for n in itertools.count(100))
    name, data, kept = file, FILES[file].encode(), 0
    for _ in range(3):
        document = Document.open(data, name)
        pack = list(zip(untouched(document), map(shown, document.readings()), strict=True))
        in_sight = words("\n".join(seen.text for _, seen in pack))
        of_file = words(data.decode()) - in_sight
        for _ in range(rng.randrange(1, 6)):
            edit_at_random(rng, pack, next(fresh))
        saved = document.save([edit for edit, _ in pack])
        name, data, kept = saved.name, saved.data, kept + (not saved.notices)
        reopened = Document.open(data, name)
        again = list(map(shown, reopened.readings()))
        in_sight = words("\n".join(seen.text for _, seen in pack))
        assert in_sight | of_file <= words(data.decode())
        if len(again) > len(pack):  # Text that holds parts of several levels opens as those.
            assert any(seen.level is None for _, seen in pack)
            continue
        for (_, seen), found in zip(pack, again, strict=True):
            is_placed = re.fullmatch(rf"{file.partition('.')[0]}(:\d+)?|level", seen.name)
            name_then = seen.name if is_placed else found.name
            assert (found.level and replace(found.level, name=name_then)) == seen.level
            if reopened.format not in TEXTS:  # There a line between two levels may be either's.
                assert words(seen.text) <= words(found.text)
                assert doubts(found) == doubts(seen) or not seen.level
    return kept


@pytest.mark.parametrize("file", FILES)
def test_random_edits_and_typos_in_both_views_are_saved_and_reopened_without_loss(file):
    kept = sum(edit_save_and_reopen(f"{file} {seed}", file) for seed in range(12))
    assert kept >= (33 if file.endswith(("jsonl", "json", "sv", "md", "txt")) else 12)


def retyped_in(file, number, old, new, text=None):
    """The file after one change in Text, and that level when it is opened again."""
    document = Document.open((text or FILES[file]).encode(), file)
    edits, seen = untouched(document), shown(document.readings()[number])
    assert old in seen.text
    edits[number] = LevelEdit(number, seen.text.replace(old, new))
    saved = document.save(edits)
    assert (saved.name, saved.notices) == (file, ())
    return saved.data.decode(), shown(Document.open(saved.data, file).readings()[number])


@pytest.mark.parametrize(
    ("typo", "code", "keys"),
    [
        ("par 1", "key-without-colon", {"unread_text": "par 1"}),
        ("answer: a-b-c", "answer-is-no-chain", {"answer": "a-b-c"}),
    ],
)
def test_a_typo_in_a_record_comes_back_with_its_warning_and_spares_the_comment(typo, code, keys):
    text, again = retyped_in("pack.jsonl", 0, "par: 1", typo)
    level = {"name": "one", "rules": ["ab->a"], "start": "ab", "goal": "a", "comment": "w2\nw3"}
    assert json.loads(text.splitlines()[3]) == level | keys
    (problem,) = again.problems
    assert (again.text.splitlines()[problem.place.line - 1], problem.cause.code) == (typo, code)
    assert retyped_in("pack.jsonl", 0, typo, "par: 1", text)[0].count("unread_text") == 0


@pytest.mark.parametrize("file", FILES)
def test_text_shows_each_word_of_a_level_and_a_line_that_is_deleted_there_is_gone(file):
    document = Document.open(FILES[file].encode(), file)
    texts = [shown(reading).text for reading in document.readings()]
    assert {w for w in words(FILES[file]) if len(w) < 3 or w < "w9"} <= words("\n".join(texts))
    for number, text in enumerate(texts):
        for line in filter(words, text.splitlines(keepends=True)):
            if not re.search(r'rules|->|→|"name"', line):
                saved, _ = retyped_in(file, number, line, "")
                assert words(saved) == words(FILES[file]) - words(line)


@pytest.mark.parametrize(("file", "number"), [("headings.md", 0), ("table.md", 1), ("pack.txt", 1)])
def test_a_name_from_the_blocks_outlives_an_edit_of_the_text(file, number):
    document = Document.open(FILES[file].encode(), file)
    old = document.readings()[number]
    seen = write_typed(replace(old.level, name="fresh"), old.text, old.naming, old.notes)
    assert "fresh" in seen.text
    edits = untouched(document)
    edits[number] = LevelEdit(number, f"{seen.text}par: 7\n")
    assert [(x.name, x.par) for x in levels_in(document.save(edits))][number] == ("fresh", 7)


def test_a_heading_still_names_the_one_level_that_is_left():
    saved = Document.open(FILES["headings.md"].encode(), "headings.md").save([LevelEdit(1)])
    assert [level.name for level in levels_in(saved)] == ["two"]


@pytest.mark.parametrize(
    "parts",
    [
        ("// top\n\n", "// 1\nA\n", "", "// 2\nB\n", "// end\n"),
        ("name,rules,start,goal\n", "# 1\na,a->b,a,b\n", "", "# 2\nb,a->b,a,b\n", "# end\n"),
        ("# Pack\n\n", "// 1\n\nname: a\nX\n", "\n", "// 2\n\nname: b\nX\n", "\nThanks!\n\nBye.\n"),
        ("# Pack\n\n", "## a\nX\n\nOf a.\n", "\n---\n\n", "## b\nX\n", "\nThanks for playing.\n"),
        (
            "",
            "## a\n```\nX\n```\nOf a.\n",
            "\n",
            "## b\n```\nX\n```\nOf b.\n",
            "\n## Credits\nMe\n",
        ),
    ],
)
def test_comments_move_with_their_level_and_the_files_own_words_stay(parts):
    def filled(*parts):
        text = "".join(parts).replace("X", "rules: a->b\nstart: a\ngoal: b")
        return re.sub(r"\b[AB]\b", lambda name: SET_LINE % name[0], text).encode()

    head, first, gap, second, tail = parts
    saved = Document.open(filled(*parts), "pack").save([LevelEdit(1), LevelEdit(0)])
    assert saved.data == filled(head, second, gap, first, tail)


@pytest.mark.parametrize("file", ["pack.jsonl", "pack.txt", "pack.csv", "headings.md"])
def test_an_emptied_level_keeps_its_place_and_a_pasted_one_gets_its_own(file):
    document = Document.open(FILES[file].encode(), file)
    first, *rest = untouched(document)
    emptied = Document.open(document.save([LevelEdit(0, ""), *rest]).data, file).readings()
    assert (len(emptied), emptied[0].level) == (len(rest) + 1, None)
    text = shown(document.readings()[0]).text + "\n## pasted\nrules: p->q\nstart: p\ngoal: q\n"
    names = [level.name for level in levels_in(document.save([replace(first, text=text), *rest]))]
    assert names[:2] == ["one", "pasted"]


@pytest.mark.parametrize("first", ["name: a\nrules: a->b\nstart: a\ngoal: b", SET_LINE % "a"])
def test_a_line_of_a_level_set_is_pasted_with_its_keys(first):
    readings = read_several(f"{first}\n{SET_LINE % 'b'}\n", Naming())
    assert [(each.name, each.level.goal) for each in readings] == [("a", "b"), ("b", "b")]
    assert readings[1].notes == ["by: Kim"]


def test_a_second_level_is_split_off_only_once_it_is_whole():
    text = "rules: a->b\nstart: a\ngoal: b\n\nrules: p->q\nstart: p\n"
    (both,) = read_several(text, Naming())
    assert [each.cause.code for each in both.problems] == ["missing-field"]
    assert read_several(f"{text}goal: ", Naming())[1].text == "rules: p->q\nstart: p\ngoal: "


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("rules: a->b[2\nstart: a\ngoal: b\npar: two\n", [1, 4]),
        ("rules:\n  a->b[\n  b->c\n  c->[d\nstart: a[\ngaol: b\nmatch: frist\n", [2, 4, 5, 6, 7]),
        ("rules: a->b\nstrat: a\ngaol: b\n", [2, 3]),
    ],
)
def test_every_typo_is_marked(text, lines):
    assert sorted(each.place.line for each in read_typed(text).problems) == lines


def test_a_failed_save_gives_the_place_of_its_level():
    document = Document.open(FILES["pack.txt"].encode(), "pack.txt")
    text = "name: twin\nrules: a->b\nstart: a\ngoal: b\n"
    with pytest.raises(EditError) as failure:
        document.save([LevelEdit(0, text), LevelEdit(1, f"{text}// \a")])
    assert isinstance(failure.value, LevelError) and failure.value.at == 1


@pytest.mark.parametrize("file", ["pack.jsonl", "sed.jsonl", "pack.txt", "pack.csv", "table.md"])
def test_must_use_is_shown_and_kept(file):
    document = Document.open(FILES[file].encode(), file)
    level = document.readings()[0].level
    level = replace(level, must_use=parse_rules("ab→a"))
    saved = document.save([LevelEdit(0, level=level), *untouched(document)[1:]])
    again = shown(Document.open(saved.data, file).readings()[0])
    assert again.level == level and "must_use: ab→a" in again.text


def test_keys_beside_the_unfinished_text_of_a_record_are_shown_and_kept():
    line = '{"name": "n", "tags": ["w1"], "unfinished_text": "rules: a->b[\\nstart: a\\ngoal: b"}\n'
    text, again = retyped_in("old.jsonl", 0, "b[", "b", line)
    assert (again.name, json.loads(text)["tags"], again.problems) == ("n", ["w1"], ())
