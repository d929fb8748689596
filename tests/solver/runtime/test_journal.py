import errno
import json

import pytest

from chainproof.puzzles.errors import LevelError
from chainproof.solver.core.budget import Budget
from chainproof.solver.runtime.journal import Journal, resume, stamp
from chainproof.solver.runtime.overwriting import written_at_once

WORDS = ["a", "é", "a", "a", "b"]


def shout(path, words, budget=None, settings="", is_stale=lambda record: False, mark=""):
    """The outputs of a resumable run that turns words to upper case; None for a line it kept."""
    lines = resume(
        path,
        words,
        lambda word, name: stamp(settings, word),
        lambda rest: map(str.upper, rest),
        lambda output, stale: {"name": output + mark},
        budget or Budget(),
        lambda record, word: is_stale(record),
    )
    return (output for _, output in lines)


def names_in(path):
    return [json.loads(line)["name"] for line in path.read_bytes().splitlines()]


def test_stale_lines_are_made_again_in_their_places(tmp_path):
    path = tmp_path / "out.jsonl"
    list(shout(path, WORDS[:4]))
    again = shout(path, WORDS, is_stale=lambda record: record["name"] == "A", mark="!")
    assert list(again) == ["A", None, "A", "A", "B"]
    assert names_in(path) == ["A!", "É", "A!", "A!", "B!"]
    assert list(tmp_path.iterdir()) == [path]


def test_a_run_cut_at_any_byte_resumes_to_the_same_file(tmp_path):
    path = tmp_path / "out.jsonl"
    assert list(shout(path, WORDS)) == [word.upper() for word in WORDS]
    whole = path.read_bytes()
    for cut in range(len(whole) + 1):
        path.write_bytes(whole[:cut])
        outcomes = list(shout(path, WORDS))
        assert path.read_bytes().rstrip() == whole.rstrip()
        assert len(outcomes) == len(WORDS)
        assert outcomes.count(None) == whole[:cut].count(b"}")


@pytest.mark.parametrize(
    ("words", "settings"), [(["a", "x", *WORDS], ""), (WORDS[:2], ""), (WORDS, "other")]
)
def test_the_file_of_another_run_is_refused_and_kept(tmp_path, words, settings):
    path = tmp_path / "out.jsonl"
    list(shout(path, WORDS))
    before = path.read_bytes()
    with pytest.raises(LevelError, match="same input and options"):
        list(shout(path, words, settings=settings))
    assert path.read_bytes() == before


@pytest.mark.parametrize("content", [b"my notes", b'{"name": "a"}', b"{\n}\n", b"\xff\xfe\n"])
def test_a_file_that_no_run_wrote_is_refused_and_kept(tmp_path, content):
    path = tmp_path / "notes"
    path.write_bytes(content)
    with pytest.raises(LevelError, match=":1: "):
        list(shout(path, WORDS))
    assert path.read_bytes() == content


def test_outcomes_after_a_cancel_are_not_kept(tmp_path):
    path, budget = tmp_path / "out.jsonl", Budget()
    for _ in shout(path, WORDS, budget):
        budget.cancel()
    assert names_in(path) == ["A"]


def test_two_runs_cannot_write_one_file(tmp_path):
    with Journal(tmp_path / "out"), pytest.raises(LevelError, match="another run"):
        Journal(tmp_path / "out")


def test_a_file_that_cannot_be_locked_is_not_written(tmp_path, monkeypatch):
    def refuse(descriptor, blocking):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("filelock.lock_descriptor", refuse)
    with pytest.raises(LevelError, match=r"out: it cannot be locked.*No locks available"):
        list(shout(tmp_path / "out", WORDS))
    assert (tmp_path / "out").read_bytes() == b""


def test_a_write_that_fails_or_comes_second_leaves_the_old_file_alone(tmp_path):
    (path := tmp_path / "file").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), written_at_once(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    with pytest.raises(FileExistsError), written_at_once(path, replacing=False) as file:
        file.write(b"second")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"old", [path])
