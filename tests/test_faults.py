"""Inputs on which a release failed, each run as its user ran it."""

import pytest

from tests.support import SHARED, json_lines, needs_shared, run, shared_cases

CASES = [
    # The replies among the older ones are tested with the grader.
    *(case for case in shared_cases("faults") if case["args"][0] != "check"),
    *shared_cases("reported"),
] if SHARED.is_dir() else []  # fmt: skip


@needs_shared
@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_a_known_fault_is_mended(case, tmp_path):
    for name, text in case["files"].items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    arguments = list(case["args"])
    if "--timeout" in arguments:  # The result is tested here, and its speed elsewhere.
        arguments[arguments.index("--timeout") + 1] = "120"
    finished = run(*arguments, cwd=tmp_path)
    assert finished.returncode == case["exit"], finished.stderr
    lines = json_lines(finished)
    assert lines
    for line in lines:
        assert {key: line.get(key) for key in case["json"]} == case["json"]
    assert case.get("stderr", "") in finished.stderr
