"""What a resumed `solve --output` keeps, and what it does again."""

import json
import shutil

import pytest

from tests.support import json_lines, run

LEVELS = ["blockll/1", "blockll/3", "blockll/49"]
CRASH = {"code": "crashed", "technique": "sat", "detail": "Killed"}


@pytest.fixture
def output(tmp_path):
    return tmp_path / "results.jsonl"


def stored(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def test_an_output_file_resumes_without_repeats(output):
    run("solve", LEVELS[2], "--output", output)
    first = output.read_bytes()
    finished = run("solve", LEVELS[2], LEVELS[0], "--output", output)
    assert finished.returncode == 3
    assert output.read_bytes().startswith(first)
    assert [line["name"] for line in stored(output)] == [LEVELS[2], LEVELS[0]]


@pytest.mark.parametrize(
    ("story", "is_redone"),
    [
        ({"cause": CRASH}, True),
        ({"cause": {"code": "out-of-time", "also": [CRASH]}}, True),
        ({"reason": "the back end crashed (Killed); no chain has fewer than 2 moves"}, True),
        ({"error": "internal fault: a bug", "internal": True}, True),
        ({"reason": "time ran out; no chain has fewer than 2 moves"}, False),
        ({"cause": {"code": "out-of-time", "also": []}}, False),
    ],
)
def test_a_line_that_a_crash_cut_short_is_solved_again(story, is_redone, output):
    run("solve", *LEVELS, "--output", output)
    lines = stored(output)
    del lines[1]["cause"]
    lines[1] |= {"verdict": "unknown"} | story
    output.write_text("".join(json.dumps(line) + "\n" for line in lines))
    printed = json_lines(run("solve", *LEVELS, "--output", output, "--json"))
    verdicts = ["shortest", "shortest" if is_redone else "unknown", "unsolvable"]
    assert (
        [line["verdict"] for line in printed]
        == [line["verdict"] for line in stored(output)]
        == verdicts
    )
    assert all(line["cause"]["code"] for line in printed)
    assert stored(output)[::2] == lines[::2]


def test_certificates_are_written_into_a_new_or_emptied_folder(output, tmp_path):
    def certify_into(name, *options):
        run("solve", *LEVELS, "--output", output, "--certificate", tmp_path / name, *options)
        return run("verify", tmp_path / name).stdout.count("accepted")

    assert certify_into("first") == certify_into("second") == 3
    assert all("second" in line["certificate"] for line in stored(output))
    before = output.read_bytes()
    assert certify_into("second") == 3
    assert output.read_bytes() == before
    shutil.rmtree(tmp_path / "second")
    assert certify_into("second") == 3


def test_a_verdict_is_not_lost_when_its_new_certificate_runs_out_of_time(output, tmp_path):
    command = "solve", "blockll/20", "--engine", "sat", "--max-steps", 5, "--output", output
    run(*command, "--certificate", tmp_path / "first")
    finished = run(*command, "--certificate", tmp_path / "second", "--timeout", 0)
    assert finished.returncode == 4
    assert "no certificate, as no checkable proof was found: time ran out" in finished.stderr
    assert [(line["verdict"], line["certificate"]) for line in stored(output)] == [
        ("bounded", None)
    ]


def test_a_level_that_was_mended_is_solved(output):
    level = '{"rules": ["a→b[2"], "start": "a", "goal": "b"}\n'
    assert run("solve", "-", "--output", output, stdin=level).returncode == 2
    assert run("solve", "-", "--output", output, stdin=level.replace("[2", "")).returncode == 0
    assert [line["verdict"] for line in stored(output)] == ["shortest"]
