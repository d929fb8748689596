"""Bytes become the right text, or an error or a warning that names `--encoding`."""

import codecs
import io
import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest

import chainproof
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.decoding import decode, reading_as
from chainproof.puzzles.formats.documents.document import Document, LevelEdit
from chainproof.puzzles.formats.streams import lines_or_text
from chainproof.puzzles.formats.writing import write_levels
from chainproof.puzzles.level import Kind, Level, Rule
from tests.support import json_lines, make_level, read_bytes, run
from .test_level_files import LEVEL, LINE, TABLE, TEXT

FOUND = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp932", "euc_jp"]
NAMED = ["utf-16-le", "utf-16-be", "iso2022_jp"]
REPLY = "答え：赤青→黄青→青黄\n"


@pytest.mark.parametrize("text", [TEXT, LINE, TABLE])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *((encoding, None) for encoding in FOUND),
        *((encoding, encoding) for encoding in FOUND + NAMED),
        ("utf-16-le", "UTF-16"),
    ],
)
def test_every_encoding_and_line_break_gives_the_same_level(text, newline, encoding, name):
    with reading_as(name):
        levels = read_bytes((text * 2).replace("\n", newline).encode(encoding))
        assert [level.same_puzzle(LEVEL) for level in levels] == [True, True]


@pytest.mark.parametrize("encoding", NAMED)
@pytest.mark.parametrize("text", [TEXT, LINE])
def test_an_encoding_that_leaves_control_characters_must_be_named(encoding, text):
    (error,) = read_bytes(text.encode(encoding))
    assert (error.cause.code, error.place.line, "--encoding" in str(error)) == ("binary", 1, True)


@pytest.mark.parametrize("control", "\0\a\x1b\x7f\x9b")
@pytest.mark.parametrize("name", [None, "utf-8"])
def test_a_control_character_is_refused_at_its_place(control, name):
    with reading_as(name):
        (error,) = read_bytes(f"rules: a->b\r\nstart: a{control}\r\ngoal: b".encode(), "f")
    assert str(error).startswith(f"f:2:9: the control character U+{ord(control):04X}")


@pytest.mark.parametrize("format", ["text", "japanese", "jsonl", "csv", "tsv"])
def test_control_characters_are_written_so_that_they_can_be_read(format):
    odd = "a\0\a\x1b\x7f\x9b"
    level = Level((Rule(Kind.REWRITE, odd, "b"),), odd, "b", name=odd)
    assert list(read_bytes("".join(write_levels([level], format)).encode())) == [level]


@pytest.mark.parametrize("letters", ["赤黄", "éü", "жя"])
def test_utf8_with_a_byte_lost_or_spoilt_is_never_read_as_another_encoding(letters):
    data = "rules: {0}->{1}\nstart: {0}\ngoal: {1}".format(*letters).encode()
    for at in (at for at, byte in enumerate(data) if byte > 127):
        for spoilt in b"", b"\xff", b"\xc0":
            with pytest.raises(LevelError, match=r"f:\d:\d+: these bytes are damaged"):
                decode(data[:at] + spoilt + data[at + 1 :], "f")


def test_a_byte_order_mark_is_believed():
    with pytest.raises(LevelError, match="f:1:7: this is not valid UTF-8"):
        decode(codecs.BOM_UTF8 + b"goal: \xe9", "f")


def test_the_library_obeys_no_declaration_asks_no_detector_and_logs_nothing(caplog, monkeypatch):
    monkeypatch.setattr("bs4.dammit._chardet_dammit", lambda data: "koi8-r")
    for head in b"", b'<?xml version="1.0" encoding="koi8-r"?>':
        with pytest.raises(LevelError, match="--encoding"):
            decode(head + b"\x81 \x8d ", "f")
    assert [decode(data, "f") for data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF32)] == [""] * 3
    assert decode("“é” ’".encode("cp1252"), "f") == "“é” ’"
    assert not caplog.records


def test_bytes_that_may_be_western_or_japanese_are_reported_once(tmp_path):
    line = '{"rules": ["a->b"], "start": "éa", "goal": "éb"}\n'
    (file := tmp_path / "set.jsonl").write_bytes(line.encode("cp1252") * 2)
    assert run("solve", file).stderr.count("could be cp1252 too") == 1
    named = run("solve", file, "--encoding", "cp1252")
    assert (named.returncode, named.stderr) == (0, "")


@pytest.mark.parametrize("name", ["klingon", "", "hex", "rot13", "idna", "a\0"])
def test_a_name_that_is_no_encoding_is_refused(name):
    with pytest.raises(LevelError, match="is not an encoding"):
        chainproof.load("blockll/1", encoding=name)


@pytest.mark.parametrize(("encoding", "bad"), [("utf-16-be", b"\xdc\0"), ("iso2022_jp", b"\xff")])
def test_json_lines_in_a_named_encoding_stream_and_a_bad_one_spoils_no_other(encoding, bad):
    reading, writing = os.pipe()
    with reading_as(encoding), open(reading, "rb") as source, io.FileIO(writing, "w") as sink:
        sink.write(LINE.encode(encoding))
        lines = lines_or_text(source, "f")
        assert next(lines) == LINE
        sink.write(bad + f"\n{LINE}".encode(encoding))
        assert str(next(lines)).startswith("f:2:1: this is not valid")
        assert next(lines) == LINE


@pytest.mark.parametrize("encoding", FOUND + NAMED)
@pytest.mark.parametrize("text", [TEXT, LINE, TABLE])
def test_an_edit_is_saved_in_the_named_encoding(encoding, text):
    with reading_as(encoding):
        document = Document.open(text.encode(encoding), "f")
        level = replace(document.readings()[0].level, start="赤赤")
        saved = document.save([LevelEdit(0, level=level)])
    assert (saved.data, saved.notices) == (text.replace("赤青", "赤赤").encode(encoding), ())


def test_nothing_is_saved_that_would_not_open_again():
    with pytest.raises(LevelError, match="the control character"):
        Document.open(TEXT.encode(), "f").save([LevelEdit(0, text=f"{TEXT}# a\a")])
    (board,) = read_bytes(b"#####\n#@$.#\n#####")
    written = "".join(write_levels([replace(board, name="\a")], "xsb"))
    assert next(read_bytes(written.encode())).same_puzzle(board)


@pytest.fixture
def files(tmp_path):
    answers = json.dumps({"name": LEVEL.name, "answer": REPLY}, ensure_ascii=False)
    texts = {"set": LINE * 9, "one": LINE, "reply": REPLY, "answers": answers, "model": "UNSAT"}
    for name, text in texts.items():
        (tmp_path / name).write_bytes(text.encode("utf-16-be"))
    return tmp_path


@pytest.mark.parametrize(
    "command",
    [
        "solve one one one set",
        "solve -",
        "check one reply",
        "score one answers",
        "lint one one one --quiet --jobs 1",
        "diff one one",
        "repair one",
        "prompt one",
        "convert one",
        "convert -",
        "encode one --steps 1",
        "crosscheck one --engine search --engine auto",
        "generate --steps 2 --exclude one",
    ],
)
def test_every_command_takes_the_option(command, files):
    options = {"cwd": files, "stdin": LINE.encode("utf-16-be").decode("latin-1")}

    def finished(*more):
        return run(*command.split(), *more, **options, encoding="latin-1")

    refused, read = finished(), finished("--encoding", "utf-16-be")
    assert (refused.returncode, "--encoding" in refused.stderr) == (2, True)
    assert read.returncode == 0, read.stderr


def test_the_option_reaches_git_but_not_the_files_that_chainproof_wrote(files):
    def finished(*command):
        return run(*command, "--encoding", "utf-16-be", cwd=files)

    (files / "key").write_text(finished("solve", "one", "--json").stdout, encoding="utf-8")
    assert finished("check", "one", "reply", "--key", "key").returncode == 0
    finished("solve", "one", "--certificate", "proofs")
    assert finished("verify", "proofs", "--level", "one").returncode == 0
    for command in ["init", "-q"], ["add", "one"]:
        subprocess.run(["git", *command], cwd=files, check=True)
    assert finished("lint", "one", "--staged", "--quiet").returncode == 0


def test_the_api_takes_an_encoding_wherever_it_reads_a_file(files):
    named = {"encoding": "utf-16-be"}
    assert chainproof.load(files / "one", **named) == [LEVEL]
    assert chainproof.score(files / "one", files / "answers", **named).lines[0]["correct"]
    assert next(chainproof.generate(steps=2, exclude=files / "one", **named))
    with pytest.raises(LevelError, match='says "UNSAT'):
        chainproof.encode(LEVEL, steps=1, model=files / "model", **named)
    with pytest.raises(LevelError, match="--encoding"):
        chainproof.load(files / "one")


def test_a_reply_may_hold_odd_characters(tmp_path):
    odd = "\x1b[1m\x08oxed\x1b[0m \x7f\x9d\nAnswer: ab→a"
    (tmp_path / "reply").write_text(odd, encoding="utf-8")
    line = json.dumps({"name": "level", "answer": odd}, ensure_ascii=False)
    (tmp_path / "answers").write_text(line, encoding="utf-8")
    assert json_lines(run("check", "blockll/1", tmp_path / "reply", "--json"))[0]["correct"]
    levels = [make_level("ab→a", "ab", "a", name=name) for name in ("level", "other")]
    assert chainproof.score(levels, tmp_path / "answers").lines[0]["correct"]


def test_a_bundled_level_loads_no_library_for_files():
    script = "import sys, chainproof; chainproof.load('blockll'); print('bs4' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
