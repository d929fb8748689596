"""The Python functions give what the commands print."""

import json
from dataclasses import FrozenInstanceError, replace

import pytest

import chainproof
from chainproof.puzzles.checker.certificate import checksum
from tests.certifying import FOUR_MOVES
from tests.support import json_lines, run

PATTERNS = chainproof.parse("rules: TN->NT, NT->TN\nstart pattern: N*TN*\ngoal pattern: .*T.*T.*")


def certified(level, folder, **options):
    return chainproof.solve(level, certificate=folder, jobs=1, **options).certificate


def edit(path, **changes):
    """With a new checksum, so that only the proof can show the edit."""
    data = json.loads(path.read_text(encoding="utf-8")) | changes
    path.write_text(json.dumps(data | {"sha256": checksum(data)}), encoding="utf-8")


def test_solve_lists_all_solutions_and_its_statistics_only_when_asked():
    level = chainproof.parse("rules: a->b, a->c, b->d, c->d\nstart: a\ngoal: d")
    result = chainproof.solve(level, all=True, stats=True, jobs=1)
    assert (result.count, sorted(map("".join, result.chains))) == (2, ["abd", "acd"])
    assert "decided" in {row["outcome"] for row in result.to_json()["stats"]}
    plain = chainproof.solve(level, jobs=1).to_json()
    assert plain.keys().isdisjoint({"count", "chains", "stats", "certificate"})


@pytest.mark.parametrize(
    ("level", "options", "claim"),
    [
        (FOUR_MOVES, {}, ("shortest", 4, 4)),
        (FOUR_MOVES, {"max_steps": 2}, ("bounded", None, 3)),
        (PATTERNS, {}, ("unsolvable", None, None)),
    ],
)
def test_a_certificate_from_python_verifies_there_and_by_the_command(
    level, options, claim, tmp_path
):
    path = certified(level, tmp_path, **options)
    checked = chainproof.verify(path, level=level)
    assert checked.accepted and (checked.verdict, checked.steps, checked.lower_bound) == claim
    assert json_lines(run("verify", path, "--json")) == [checked.to_json()]


def test_a_verification_is_frozen_and_has_no_truth_value(tmp_path):
    checked = chainproof.verify(certified(FOUR_MOVES, tmp_path))
    assert isinstance(checked, chainproof.Verification)
    with pytest.raises(TypeError, match="no truth value"):
        bool(checked)
    with pytest.raises(FrozenInstanceError):
        checked.accepted = False


def test_verify_rejects_another_level_and_a_false_claim_and_raises_for_no_file(tmp_path):
    path = tmp_path / "four.json"
    assert certified(FOUR_MOVES, tmp_path, max_steps=2) == str(path)
    for other in replace(FOUR_MOVES, goal="a"), "blockll/1":
        assert "another level" in chainproof.verify(path, level=other).reason
    edit(path, max_steps=4, lower_bound=5)
    checked = chainproof.verify(path)
    assert (checked.accepted, checked.verdict, checked.cause.code) == (False, None, "rejected")
    with pytest.raises(chainproof.LevelError, match="no such file"):
        chainproof.verify(tmp_path / "missing.json")


def test_a_certificate_with_a_pattern_has_version_2_and_no_other(tmp_path):
    certified(PATTERNS, tmp_path)
    (path,) = tmp_path.iterdir()
    assert json.loads(path.read_text(encoding="utf-8"))["version"] == 2
    for version, reason in (1, "what version 1 cannot"), (3, "not 3"):
        edit(path, version=version)
        assert reason in chainproof.verify(path).reason


def test_rules_as_text_are_refused_when_the_level_is_made():
    with pytest.raises(TypeError, match=r"chainproof\.parse"):
        chainproof.Level(rules=["a->b"], start="a", goal="b")


def test_an_object_in_place_of_a_level_or_its_text_is_named():
    line = {"rules": ["a->b"], "start": "a", "goal": "b"}
    for call in lambda: chainproof.parse(line), lambda: chainproof.score([line], {}):
        with pytest.raises(TypeError, match="dict"):
            call()


def test_load_reads_the_format_that_it_is_given(tmp_path):
    (path := tmp_path / "level").write_text("ab cb\na c\n")
    assert [level.goal for level in chainproof.load(path, format="noip")] == ["cb"]
    with pytest.raises(chainproof.LevelError):
        chainproof.load(path, format="xsb")
