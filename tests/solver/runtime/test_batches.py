import json
import os
import threading

import pytest

from chainproof.puzzles.errors import LevelError
from chainproof.solver.core.findings import InternalFault
from chainproof.solver.runtime.extras import require_extra
from chainproof.solver.runtime.journal import Earlier, Journal, resume, stamp
from chainproof.solver.runtime.pool import map_in_processes

WORDS = ["a", "é", "a", "a", "b"]


def shout(path, words, cancel=None, settings=""):
    """The outcomes of a resumable run that turns words to upper case."""
    return resume(
        path,
        words,
        lambda word: stamp(settings, word),
        lambda rest: map(str.upper, rest),
        lambda outcome: {"name": outcome},
        cancel or threading.Event(),
    )


def test_a_run_cut_at_any_byte_resumes_to_the_same_file(tmp_path):
    path = tmp_path / "out.jsonl"
    assert list(shout(path, WORDS)) == [word.upper() for word in WORDS]
    whole = path.read_bytes()
    for cut in range(len(whole) + 1):
        path.write_bytes(whole[:cut])
        outcomes = list(shout(path, WORDS))
        assert path.read_bytes().rstrip() == whole.rstrip()
        assert len(outcomes) == len(WORDS)
        assert sum(isinstance(o, Earlier) for o in outcomes) == whole[:cut].count(b"}")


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
    path, cancel = tmp_path / "out.jsonl", threading.Event()
    for _ in shout(path, WORDS, cancel):
        cancel.set()
    assert [json.loads(line)["name"] for line in path.read_bytes().splitlines()] == ["A"]


@pytest.mark.skipif(os.name == "nt", reason="no file locks")
def test_two_runs_cannot_write_one_file(tmp_path):
    with Journal(tmp_path / "out"), pytest.raises(LevelError, match="another run"):
        Journal(tmp_path / "out")


def test_processes_keep_the_order_of_a_stream_longer_than_their_window():
    outcomes = map_in_processes(abs, range(0, -600, -1), 2, threading.Event())
    assert list(outcomes) == list(range(600))


def test_a_process_that_dies_is_a_fault_and_no_hang():
    with pytest.raises(InternalFault, match="died"):
        list(map_in_processes(os._exit, [1], 1, threading.Event()))


def test_what_a_job_raises_in_a_process_is_raised_here():
    with pytest.raises(ValueError, match="invalid literal"):
        list(map_in_processes(int, ["1", "x"], 1, threading.Event()))


def test_a_missing_extra_says_what_to_install():
    with pytest.raises(LevelError, match=r'pip install "\.\[plot\]"'):
        require_extra("plot", "a_module_that_is_not_installed", "--plot")
