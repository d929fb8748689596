import base64
import csv
import io
import json
import os
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chainproof.puzzles.bundled import bundled_levels
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.objects import level_from_object, level_to_line
from chainproof.puzzles.formats.sources import read_source, read_text
from chainproof.puzzles.formats.writing import write_levels
from chainproof.puzzles.level import Level, Match
from tests import oracle
from tests.puzzles.test_notation import RULES, SIGNS, STRINGS
from tests.support import (
    SHARED,
    json_lines,
    make_level,
    needs_shared,
    read_bytes,
    run,
    shared_cases,
)

LEVEL = make_level("赤→黄[1], ⇔", "赤青", "青黄")
TEXT = "変換規則：赤→黄[1]、⇔\n元文字列：赤青\n目的文字列：青黄\n"
LINE = level_to_line(LEVEL) + "\n"
TABLE = 'name,rules,start,goal\nx,"赤→黄[1], ⇔",赤青,青黄\n'
LEVELS = st.builds(
    Level,
    st.lists(RULES, max_size=3),
    STRINGS,
    STRINGS,
    st.sampled_from(Match),
    STRINGS.filter(bool),
    st.none() | st.integers(0, 99),
    st.none() | st.lists(STRINGS, min_size=1, max_size=3).map(tuple),
)


def written(levels, format):
    return "".join(write_levels(levels, format))


@pytest.mark.parametrize(
    "text",
    [
        TABLE.replace(",", "\t").replace("\t ", ", "),
        "sep=;\nGOAL;Start;Note;Rules\n青黄;赤青;easy;赤→黄[1]、⇔\n;;;\n",
        "レベル一覧,,,\n,,,\n名前,変換規則,元文字列,目的文字列\nx,赤→黄[1]、⇔,赤青,青黄",
        'rules, start, goal\n"赤→黄[1]\n⇔", 赤青 , 青黄\n# checked\n',
        ",start,goal,rule 1,rule 2,rule 3\n,赤青,青黄,赤→黄[1],⇔,\n",
        "| Rules | Start | Goal |\n|---|---|---|\n| 赤→黄[1], ⇔ | `赤青` | `青黄` |\n\nThe end.",
        f"```json\n{LINE}```",
        f"# my levels\n\n{LINE}\n",
        f"[\n{LINE}]",
        f'{{"levels": [\n{LINE}]}}',
        f'{{"version": 7, "level": {LINE}}}',
        '{"Rules": "赤→黄[1]、⇔", "START": "赤青", "goal": "青黄", "par": null, "x": {"goal": 1}}',
        '{"変換規則": ["赤→黄[1]", "⇔"],\xa0"元文字列": "赤青", "目的文字列": "青黄"}',
    ],
)
def test_tables_and_json_are_read_as_people_save_them(text):
    assert [level.same_puzzle(LEVEL) for level in read_bytes(text.encode())] == [True]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "no level"),
        (b"[]", "no level"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (b"PK\x03\x04....", "workbook"),
        (TEXT.encode()[:-2], "Save it as UTF-8"),
        (TEXT.encode("utf-16")[:-1], "not valid UTF-16"),
        (b'{"x": ' + b"[" * 100_000 + b"]" * 100_000 + b"}", "nested too deeply"),
        (b'{"rules": [], "start": "\\ud800", "goal": ""}', "half of a character"),
        (b'{"rules": [], "start": "a", "goal": "a", "goal": "b"}', "twice"),
        (b'{"rules": [["a", "b"]], "start": "a", "goal": "b"}', "list of strings"),
        (b'{"rules": [], "start": ' + b"1" * 5000 + b', "goal": "b"}', "more digits"),
        (b'{"rules": [], "start": "a"}', '"goal" is missing'),
        (b'{"rules": [], "start": "a", "goal": "a", "match": 1}', '"any" or "first"'),
        (b'{"rules": [], "start": "a", "goal": "a", "format_version": 3}', "Upgrade"),
        ('{"rules": ["ａ→b"], "start": "ａ", "goal": "b"}'.encode(), "literal"),
        (b'{"initial_string": "a", "transitions": [{"src": "a"}]}', '"tgt" is missing'),
        (b'{"problem_id": "1", "solution": [0]}', "not a level"),
        (b"rules,start\na->b,a", 'no "goal" column'),
        (b"rules,start,goal\na->b,b->c,a,c", "4 cells"),
        (b'rules,start,goal\n"a->b,a,b\na->b,a,b', "never closed"),
        (b"rules,start,goal\na->b,a", 'before its "goal"'),
        (b"rules,start,goal\n0->1,1.01E+11,1", "spreadsheet"),
        (b"abcd xyz\nabc xu\nud\ny yz", "not two strings"),
        (b"e => H\nH => HO\n", "goal is missing"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_a_bad_file_gives_one_error_that_names_its_cause(data, words):
    (entry,) = read_bytes(data, "file")
    assert words in entry.cause


@pytest.mark.parametrize("bad", ['{"rules": ["a"], "start": "", "goal": ""}', '{"rules": [', "7"])
@pytest.mark.parametrize("place", [0, 1, 2])
@pytest.mark.parametrize("file", ["set.jsonl", "set"])
def test_one_bad_line_does_not_stop_the_others(bad, place, file):
    lines = [LINE, LINE]
    lines.insert(place, bad + "\n")
    entries = list(read_bytes("".join(lines).encode(), file))
    errors = [(entry.name, entry.place.line) for entry in entries if isinstance(entry, LevelError)]
    assert (len(entries), errors) == (3, [(f"set:{place + 1}", place + 1)])


def test_a_spreadsheets_guards_for_digits_are_not_letters():
    (level,) = read_text('rules,start,goal\n01->1,"=""0101""",\'0011')
    assert (level.start, level.goal) == ("0101", "0011")


def test_a_level_on_standard_input_is_read_before_the_next_line_arrives(monkeypatch):
    reading, writing = os.pipe()
    with open(reading) as pipe, open(writing, "wb", buffering=0) as feed:
        monkeypatch.setattr("sys.stdin", pipe)
        levels = read_source("-")
        for _ in range(2):
            feed.write(LINE.encode())
            assert next(levels) == LEVEL


def test_a_folder_is_read_in_order_with_names_relative_to_it(tmp_path):
    (tmp_path / "hard").mkdir()
    for name in ("10.txt", "2.txt", "hard/1.txt", "README.md", ".hidden"):
        (tmp_path / name).write_text(TEXT, encoding="utf-8")
    (tmp_path / "3.txt").write_bytes(b"\0")
    found = [(entry.name, isinstance(entry, Level)) for entry in read_source(str(tmp_path))]
    assert found == [("2", True), ("3", False), ("10", True), ("hard/1", True)]


@pytest.mark.parametrize("source", ["missing.txt", "blockll/6", "", "a\0b", "x" * 5000])
def test_a_source_that_does_not_exist_gives_a_named_error(source):
    (error,) = read_source(source)
    assert isinstance(error, LevelError)
    assert error.name


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*SIGNS, "rules", "start", "goal", "{", "}", TEXT, LINE, TABLE])),
    st.sampled_from([None, None, "text", "json", "csv", "noip", "advent"]),
)
def test_no_text_makes_a_source_raise(pieces, format):
    entries = list(read_text("".join(pieces), format=format))
    assert entries
    assert all(isinstance(entry, Level | LevelError) for entry in entries)


@pytest.mark.parametrize("format", ["text", "japanese", "jsonl", "json", "csv", "tsv"])
@settings(max_examples=150)
@given(levels=st.lists(LEVELS, min_size=1, max_size=2))
def test_written_levels_read_back_the_same(format, levels):
    assert list(read_bytes(written(levels, format).encode())) == levels


@given(LEVELS)
def test_no_cell_becomes_a_formula_or_a_number(level):
    _, row = csv.reader(io.StringIO(written([level], "csv")))
    assert not any(cell.startswith(tuple("=+-@\t\r")) for cell in row)
    assert not any(cell[:1].isdigit() for cell in row[2:4])


@pytest.mark.parametrize(
    ("format", "level"),
    [
        ("sed", make_level('"[]"→, →a', "a b", "", match="first")),
        ("noip", make_level("abc→xu, ud→y", "abcd", "xyz")),
        ("noip", make_level("a→b", "a", "b")),
        ("advent", make_level("e→H, H→HO", "e", "HO")),
        ("xsb", make_level("@$_→_@$, @_→_@, _@→@_", "@$_", "_@$")),
    ],
)
def test_a_narrow_format_holds_the_levels_that_fit_and_refuses_others(format, level):
    assert list(read_text(written([level], format))) == [level]
    limited = (replace(level.rules[0], limit=1), *level.rules[1:])
    for other in (LEVEL, replace(level, rules=limited)):
        assert [type(piece) for piece in write_levels([other], format)] == [LevelError]


def test_convert_prints_what_fits_and_reports_the_rest():
    finished = run("convert", "blockll/1", "blockll/6", "-", stdin=TEXT)
    assert [line["name"] for line in json_lines(finished)] == ["blockll/1", "stdin"]
    assert all(line["format_version"] == 1 for line in json_lines(finished))
    assert (finished.returncode, "blockll/6" in finished.stderr) == (2, True)


def test_only_the_second_examples_printed_answer_is_wrong():
    examples = [level for level in bundled_levels() if level.answer]
    assert [oracle.is_solution(level, level.answer) for level in examples] == [True, False, True]


@needs_shared
def test_the_bundled_levels_are_those_of_the_article():
    cases = [level_from_object(case) for case in shared_cases("article")]
    assert all(a.same_puzzle(b) for a, b in zip(bundled_levels(), cases, strict=True))
    sample, *printed = read_source(str(SHARED / "reference" / "blockll-article.txt"))
    assert sample.same_puzzle(cases[0])
    for level, case in zip(printed, cases[:10], strict=True):
        assert (level.name, level.same_puzzle(case)) == (case.name.replace("blockll-", "問"), True)


@needs_shared
def test_every_shared_input_gives_its_expected_result():
    for case in shared_cases("inputs"):
        data = base64.b64decode(case["base64"]) if "base64" in case else case["text"].encode()
        (entry,) = read_bytes(data, case["file"])
        expect = case["expect"]
        if isinstance(entry, LevelError):
            assert "verdict" not in expect, entry
        else:
            expect = expect.get("error_or", expect)
            assert oracle.distance(entry, 6) == expect.get("steps", expect["verdict"]), case["file"]


@needs_shared
def test_the_public_sed_puzzles_are_read_as_they_are():
    for line in (SHARED / "public" / "answers.jsonl").read_text().splitlines():
        file = SHARED / "public" / json.loads(line)["file"]
        (level,) = read_source(str(file))
        assert json.loads(written([level], "sed")) == json.loads(file.read_text())


@pytest.mark.parametrize("line", [b"a\n", b"\n"])
def test_a_file_past_the_limit_is_refused_in_little_more_memory_than_the_limit(line, tmp_path):
    import tracemalloc

    (tmp_path / "large.txt").write_bytes(line * (65 * 2**20 // len(line)))
    tracemalloc.start()
    (error,) = read_source(str(tmp_path / "large.txt"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (error.cause.code, peak < 100 * 2**20) == ("file-too-large", True)
