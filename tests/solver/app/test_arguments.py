"""What stands on the command line arrives as it was typed. On Windows, sources are expanded."""

import sys

import pytest

from tests.support import json_lines, run

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="elsewhere the shell expands them")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    monkeypatch.setenv("b", "a")
    for name in "a1.txt", "a[1].txt", "b.txt":
        (tmp_path / name).write_text("rules: a->b\nstart: a\ngoal: b\n")


@pytest.mark.parametrize(
    ("start", "goal", "end"),
    [("bb", "--goal-pattern=a*", "aa"), ("%b%", "--goal=%a%", "%a%"), ("~", "--goal=~", "~")],
)
def test_an_option_is_no_file_pattern_variable_or_home_folder(start, goal, end):
    finished = run("solve", "--rules", "b->a", "--start", start, *goal.split("="), "--json")
    assert json_lines(finished)[0]["chain"][-1] == end


@on_windows
def test_a_source_is_a_file_pattern():
    finished = run("solve", "a*.txt", "~/?.txt", "a[1].txt", "a[1]*", "c*", "--json")
    names = [line["name"] for line in json_lines(finished)]
    assert (names, finished.returncode) == (["a1", "a[1]", "b", "a[1]", "a[1]", "c*"], 2)


@on_windows
def test_a_pattern_for_one_source_must_name_one_file():
    assert run("encode", "b*", "--steps", 1).returncode == 0
    finished = run("diff", "a*", "b*")
    assert (finished.returncode, "names 2 files" in finished.stderr) == (2, True)
