"""Misspelt keys, signs that may not be letters, patterns, and picking a level by its name."""

import json
from dataclasses import replace

import pytest

from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.documents.document import Document, LevelEdit
from chainproof.puzzles.formats.objects import level_to_object
from chainproof.puzzles.formats.sources import read_source, read_text
from chainproof.puzzles.formats.text import level_to_text
from chainproof.puzzles.formats.writing import write_levels
from chainproof.puzzles.level import Level
from chainproof.puzzles.notation import parse_rules
from tests.support import make_level, run

TEXT = "rules: ab->a\nstart: abab\ngoal: aba\n"
OBJECT = {"rules": ["ab→a"], "start": "abab", "goal": "aba"}
TABLE = "name,rules,start,goal"
RULES = parse_rules("ab→a")


def read(text):
    warnings = []
    (entry,) = read_text(text, warn=warnings.append)
    return entry, [(w.place.line, w.cause.values.get("meant", w.cause.code)) for w in warnings]


def line_of(**keys):
    return json.dumps(OBJECT | keys, ensure_ascii=False)


@pytest.mark.parametrize(
    ("text", "line", "meant"),
    [
        (TEXT + "pra: 2", 4, "par"),
        (TEXT + "part: 2", 4, "par"),
        (TEXT + "\n- **Anwser**: abab→aba", 5, "answer"),
        (TEXT + "mach: any", 4, "match"),
        ("nmae: x\n" + TEXT, 1, "name"),
        (TEXT + "par 2", 4, "par"),
        (TEXT + "par; 2", 4, "par"),
        (TEXT + "answer abab -> aba", 4, "answer"),
        (TEXT + "答え　abab→aba", 4, "answer"),
        ("rules:\nab->a\npra: 2\nstart: abab\ngoal: aba", 3, "par"),
        ("rules: ab->a\nanswr: abab->aba\nstart: abab\ngoal: aba", 2, "answer"),
        (line_of(pra=2), 1, "par"),
        (json.dumps(OBJECT | {"answr": "abab→aba"}, indent=1), 7, "answer"),
        (json.dumps(OBJECT | {"pär": 2}, indent=1), 7, "par"),
        (f"title,,,\n{TABLE},parr\nx,ab->a,abab,aba,1", 2, "par"),
    ],
)
def test_a_near_miss_is_a_warning_that_names_its_line_and_the_key(text, line, meant):
    level, warnings = read(text)
    assert level.same_puzzle(make_level("ab→a", "abab", "aba")) and warnings == [(line, meant)]


@pytest.mark.parametrize(
    ("text", "line", "meant"),
    [
        (TEXT + "par: 1\nmach: first", 5, "match"),
        (TEXT + "\nMatch first", 5, "match"),
        (TEXT + "par: 1\nmtach： First  # as in sed", 5, "match"),
        (TEXT + "par: 1\nmach: 'first'", 5, "match"),
        (TEXT + "par: 1\nmach:\n  first", 5, "match"),
        (TEXT + "\n## Match\n\nfirst", 5, "match"),
        ("matsh: first\n\n" + TEXT, 1, "match"),
        ("name: x\nrules: ab->a\nstart: abab\ngaol: aba", 4, "goal"),
        ("name: x\nrules: ab->a\nstart: abab\ngoal aba", 4, "goal"),
        ("name: x\nrlues: ab->a\nstart: abab\ngoal: aba", 2, "rules"),
        ("rules: ab->a\nstart: abab\ngoal patern: a*", 3, "goal_pattern"),
        ("変換規則：ab→a\n元文字列：abab\n目的文学列：aba", 3, "goal"),
        (line_of(mach="first"), 1, "match"),
        (line_of().replace("start", "strat"), 1, "start"),
        (f"{TABLE},macth\nx,ab->a,abab,aba,first", 1, "match"),
        ("name,rules,start,gaol\nx,ab->a,abab,aba", 1, "goal"),
    ],
)
def test_a_near_miss_that_the_verdict_needs_is_refused(text, line, meant):
    error, warnings = read(text)
    assert (error.place.line, error.cause.values["meant"], warnings) == (line, meant, [])


@pytest.mark.parametrize(
    "text",
    [
        TEXT + "par: 1\npart: 2",
        TEXT + "match: any\nmach: first",
        TEXT + "author: Kim\nnote: par 2\n// pra: 2\n# mach: first",
        TEXT + "\nStart here\nMatch the pairs, and par is 2.\nAnswer with a chain like a→b.",
        line_of(id=1, tags=[], note="", match="any", batch="first"),
    ],
)
def test_the_designers_own_keys_and_prose_are_no_near_misses(text):
    level, warnings = read(text)
    assert isinstance(level, Level) and not warnings


@pytest.mark.parametrize(
    "settings", ["match:\n  first\npar:\n\n- 2", "match: first  # as in sed\npar: 2  // or so"]
)
def test_a_setting_may_stand_below_its_key_or_before_a_comment(settings):
    level, warnings = read(TEXT + settings)
    assert (level.match, level.par, warnings) == ("first", 2, [])
    edit = LevelEdit(0, level=replace(level, par=3))
    saved = Document.open((TEXT + settings).encode(), "level").save([edit])
    assert saved.data.decode() == TEXT + settings.replace("2", "3")


def test_a_near_miss_goes_with_its_own_level_and_to_standard_error():
    text = f"{TEXT}\n{TEXT}mach: first\n\n{TEXT}pra: 1\n"
    assert [type(entry) for entry in read_text(text)] == [Level, LevelError, Level]
    finished = run("solve", "-", "--json", "--jobs", 1, stdin=TEXT + "pra: 1\n")
    assert finished.returncode == 0 and finished.stderr.startswith('warning: <stdin>:4:1: "pra"')


@pytest.mark.parametrize("sign", ["''", "λ", "Λ", "‘’", "$\\epsilon$", "𝜀", "empty"])
@pytest.mark.parametrize(
    "form",
    [
        "rules: ab->{}\nstart: ab\ngoal: ε",
        "rules:\n- {} → ab[1]\nstart: ab\ngoal: abab",
        TABLE + "\nx,ab->{},ab,ε",
        TABLE + "\nx,ab->,ab,{}",
        '{{"rules": ["ab→{}"], "start": "ab", "goal": ""}}',
    ],
)
def test_another_spelling_of_the_empty_string_is_refused(form, sign):
    error, _ = read(form.format(json.dumps(sign)[1:-1] if form[0] == "{" else sign))
    assert (error.cause.code, error.cause.values["sign"]) == ("doubtful-sign", sign)


@pytest.mark.parametrize(
    "text",
    [
        'rules: ab->"λ"\nstart: ab\ngoal: ε',
        "rules: ab->λ, λa->b\nstart: ab\ngoal: b",
        "rules: ab->λ\nstart: ab\ngoal: ε\nformat_version: 1",
        line_of(rules=["ab→λ"], format_version=1),
        json.dumps({"level": OBJECT | {"rules": ["ab→λ"]}}),
        f"{TABLE},format_version\nx,ab->λ,ab,a.,1",
        level_to_text(make_level("ab→λ", "ab", "")),
        json.dumps(level_to_object(make_level("ab→λ", "ab", ""))),
    ],
)
def test_a_quoted_used_or_stored_sign_is_a_letter(text):
    level, warnings = read(text)
    assert level.rules[0].right == "λ" and not warnings


@pytest.mark.parametrize("rest", ["\nstart: ab\ngoal: λ", ", λ->b\nstart: ab\ngoal: b"])
def test_a_sign_that_is_both_made_and_wanted_is_a_letter_with_a_warning(rest):
    level, warnings = read("rules: ab->λ" + rest)
    assert (level.rules[0].right, warnings) == ("λ", [(1, "doubtful-sign")])


@pytest.mark.parametrize(
    "row",
    [
        "ab->a,ab,a.",
        "ab->a.,ab,a",
        "ab->a,ab。,a。",
        "ab->a,ab,a｡",
        "()->,(()),().",
        "ab->a(2),ab,a",
    ],
)
def test_punctuation_in_a_cell_is_refused_as_in_text(row):
    assert read(f"{TABLE}\nx,{row}")[0].cause.code == "doubtful-sign"


@pytest.mark.parametrize("row", ['ab->a,ab,"""a."""', "a.b->a,a.b,a.", "ab->a.,ab,a."])
def test_a_stop_in_a_cell_may_be_a_letter(row):
    assert read(f"{TABLE}\nx,{row}")[0].goal == "a."


def test_a_stop_after_a_sign_is_a_letter_in_a_file_with_a_version():
    text = "rules: ()->\nstart: (())\ngoal: ().\n"
    assert read(text)[0].cause.code == "doubtful-sign"
    assert read(text + "format_version: 1")[0].goal == "()."


BOARD = "######\n#@$ .#\n######\n"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (f"Title: A\n{BOARD}\nTitle: B\nAuthor: K\n\n{BOARD}", ["A", "B"]),
        (f"Title: A\n; by K\n{BOARD}Title: B\n{BOARD}\n{BOARD}", ["A", "B", "level:3"]),
        (f"Title: A\n\n; by K\n{BOARD}\ntitle：B\n\n; by L\n{BOARD}", ["A", "B"]),
        (f"{BOARD}Title: A\n\n{BOARD}Title: B\n", ["A", "B"]),
        (f"Title: All\n\n{BOARD}Title: A\n\n{BOARD}Title: B\n", ["A", "B"]),
        (f"Title: All\n\n; A\n{BOARD}\n; B\n{BOARD}", ["A", "B"]),
        ("; A\n6#|#@$-.#|6#\n; B\n6#\n#@$-.#\n6#\n", ["A", "B"]),
        ("3(2#)|#@$ .#|6#|\n6#|#@$-.#|6#\n", ["level:1", "level:2"]),
        ("6#|#@$-.#|\n6#\n", ["level"]),
    ],
)
def test_boards_are_named_by_their_titles_and_may_be_run_length_coded(text, names):
    assert [(level.name, level.start) for level in read_text(text)] == [(n, "@$__") for n in names]


def test_a_huge_run_is_refused_without_being_spelled_out():
    assert read("9999999999999(999999#)|#@$-.#|6#")[0].cause.code == "corridor-too-long"


@pytest.mark.parametrize(
    "pattern", [".*bb.*", "[^a]{2,}", 'a, "b" ａ', "(a|b)*\\.", "=a", "'-", "01", ""]
)
@pytest.mark.parametrize("format", ["text", "japanese", "jsonl", "json", "csv", "tsv"])
def test_patterns_read_back_and_only_their_levels_get_the_new_version(format, pattern):
    levels = [
        Level(RULES, start_pattern="a+", goal_pattern=pattern, name="p"),
        Level(RULES, start_pattern=pattern, goal="", name="q", answer=("ab", "a")),
        Level(RULES, "ab", "a", name="r"),
    ]
    text = "".join(write_levels(levels, format))
    assert list(read_text(text)) == levels
    assert text.replace("{2,}", "").count("2") == 2


@pytest.mark.parametrize("format", ["sed", "noip", "advent", "xsb"])
def test_other_formats_refuse_patterns(format):
    (error,) = write_levels([Level(RULES, "e", goal_pattern="a")], format)
    assert isinstance(error, LevelError)


@pytest.mark.parametrize(
    "text",
    [
        "rules: ab->a\nStart Pattern:  a*b*\ngoal: a",
        "rules: ab->a\n**start pattern:** a*b*\ngoal: a",
        "rules: ab->a\nstart_pattern:\n  a*b*\ngoal: a",
        "rules: ab->a; start pattern: a*b*; goal: a",
        "rules,start,start pattern,goal\nab->a,,a*b*,a",
        line_of(start=None, start_pattern="a*b*", goal="a", goal_pattern=None),
    ],
)
def test_a_pattern_is_taken_as_it_stands(text):
    assert read(text)[0].ends == {"start_pattern": "a*b*", "goal": "a"}


@pytest.mark.parametrize(
    "text",
    [TEXT + "goal pattern: a*", line_of(goal_pattern="a*"), f"{TABLE},goal_pattern\nx,a->b,a,b,b*"],
)
def test_both_forms_of_an_end_are_refused(text):
    assert read(text)[0].cause.code == "string-and-pattern"


@pytest.mark.parametrize("note", ["", " note |"])
def test_a_bar_in_a_markdown_cell_is_escaped_and_never_cuts_a_pattern_short(note):
    text = f"| rules | start | goal pattern |{note}\n| ab->a | ab | a\\|b\\. |{' |' * bool(note)}\n"
    level, _ = read(text)
    assert level.goal_pattern == "a|b\\."
    assert read(text.replace("\\|", "|"))[0].cause.code == "bar-in-cell"
    edit = LevelEdit(0, level=replace(level, goal_pattern="a|bb|b\\."))
    saved = Document.open(text.encode(), "level").save([edit])
    assert saved.data.decode() == text.replace("a\\|", "a\\|bb\\|")


def test_a_bad_pattern_is_reported_at_its_column_and_quotes_around_one_are_doubted():
    error, _ = read("rules: a->b\nstart: a\ngoal pattern: (a)\\1")
    assert (error.place.line, error.place.column) == (3, 18)
    for pattern in '"a*"', "`a*`", "a*  # any":
        level, warnings = read(f"rules: a->b\nstart: a\ngoal pattern: {pattern}")
        assert (level.goal_pattern, warnings) == (pattern, [(3, "sign-in-pattern")])


@pytest.mark.parametrize(
    "text", [TEXT + "author: Kim\n", line_of(by="Kim"), f"{TABLE},by\nx,ab->a,ab,a,Kim\n"]
)
def test_a_document_swaps_a_string_for_a_pattern_and_back(text):
    document = Document.open(text.encode(), "file")
    plain = document.readings()[0].level
    for level in replace(plain, goal=None, goal_pattern=".*a # b"), plain:
        saved = document.save([LevelEdit(0, level=level)])
        document = Document.open(saved.data, "file")
        assert document.readings()[0].level == level
        assert not saved.notices and b"Kim" in saved.data
        assert (b"2" in saved.data) == level.has_patterns


def test_one_level_of_a_pack_is_picked_by_its_name(tmp_path):
    pack = tmp_path / "a#b.jsonl"
    names = ["intro", "no. #2", "twin", "twin"]
    pack.write_text("\n".join([*(line_of(name=name) for name in names), "{"]), encoding="utf-8")
    assert len(list(read_source(str(pack)))) == 5
    assert [level.name for level in read_source(f"{pack}#no. #2")] == ["no. #2"]
    assert [level.name for level in read_source("blockll#ex1")] == ["blockll/ex1"]
    assert [error.cause.code for error in read_source(f"{pack}#twin")] == ["name-of-several"]
    unread, missing = read_source(f"{pack}#intr")
    assert (unread.cause.code, missing.cause.values["names"]) == ("bad-json", ["intro"])
