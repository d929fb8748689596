import json

import pytest

from chainproof.puzzles.errors import LevelError, LevelWarning
from chainproof.puzzles.formats.documents.conversion import convert_sources
from chainproof.puzzles.formats.sources import ignore
from chainproof.puzzles.level import Level
from tests.support import read_bytes
from .test_documents import FILES, PACKS

FOREIGN = {
    "id": 7,
    "code": "007",
    "number": "12",
    "tags": ["easy", "a→b"],
    "note": "two\nlines, goal: b",
    "sum": "=1+1",
    "more": {"x": None},
    "作者": "金",
}
LEVEL = {"name": "x", "rules": ["ab→a"], "start": "ab", "goal": "a"}


@pytest.fixture
def convert(tmp_path):
    def convert(data, to, file="pack"):
        (tmp_path / file).write_bytes(data if isinstance(data, bytes) else data.encode())
        parts = list(convert_sources([str(tmp_path / file)], to))
        problems = [part for part in parts if isinstance(part, LevelError)]
        return b"".join(part for part in parts if isinstance(part, bytes)), problems

    return convert


@pytest.mark.parametrize("format", ["text", "japanese", "json", "csv", "tsv"])
def test_foreign_keys_come_back_with_their_values(convert, format):
    there, problems = convert(json.dumps(LEVEL | FOREIGN), format)
    back = json.loads(convert(there, "jsonl")[0])
    assert not problems and {key: back[key] for key in LEVEL | FOREIGN} == LEVEL | FOREIGN
    assert b",=1" not in there


@pytest.mark.parametrize("format", ["text", "csv"])
def test_a_foreign_key_that_the_target_would_read_becomes_a_comment(convert, format):
    keys = {"target": "kids", "solution": "ask me", "stage 1": "x", "a: b": "c"}
    there, _ = convert(json.dumps(LEVEL | keys), format)
    (level,) = read_bytes(there)
    assert (
        (level.name, level.goal) == ("x", "a") and b"target: kids" in there and b"ask me" in there
    )


@pytest.mark.parametrize("file", [*PACKS, "pack.xsb"])
@pytest.mark.parametrize("format", ["text", "japanese", "jsonl", "json", "csv", "tsv"])
def test_comments_are_carried_and_change_no_level(convert, file, format):
    def levels(data):
        return [e for e in read_bytes(data, file, warn=ignore) if isinstance(e, Level)]

    converted, problems = convert(FILES[file], format, file)
    assert levels(converted) == levels(FILES[file].encode())
    assert len(problems) == ("typo" in FILES[file])
    for word in "pack", "in order", "Kim", "hard one", "easy rule", "short", "warm-up", "is all":
        assert word not in FILES[file] or word in converted.decode()


@pytest.mark.parametrize("file", ["pack.jsonl", "pack.json", "pack.txt", "pack.csv", "pack.xsb"])
def test_a_file_with_more_than_levels_is_unchanged_in_its_own_format(convert, file):
    data = FILES[file].replace("\n", "\r\n").encode("cp932")
    assert convert(data, file.removeprefix("pack."), file)[0] == data


def test_a_remark_in_place_of_an_answer_is_carried(convert):
    assert b"// answer: ask Kim" in convert(json.dumps(LEVEL | {"answer": "ask Kim"}), "text")[0]


def test_what_the_target_cannot_hold_is_named(convert):
    text = "rules: ab->a  # easy\nstart: ab\ngoal: a\npar: 1\nauthor: Kim\n"
    converted, (warning,) = convert(text, "noip")
    assert converted == b"ab a\nab a\n" and isinstance(warning, LevelWarning)
    assert warning.cause.values["keys"] == ["par", "author", "comments"]
