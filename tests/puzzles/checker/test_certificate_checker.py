import copy
import json
from dataclasses import replace

import pytest
from hypothesis import assume, given, settings

from chainproof.encodings.ends import goals_of, starts_of
from chainproof.puzzles.bundled import bundled_level
from chainproof.puzzles.checker.base import Meter, Rejected
from chainproof.puzzles.checker.certificate import KINDS, check_evidence
from chainproof.puzzles.formats.objects import level_to_object
from chainproof.puzzles.level import Kind, Rule
from chainproof.solver.core.budget import OutOfBudget
from tests import strategies
from tests.certifying import (
    DEAD_END,
    FOUR_MOVES,
    certificate_of,
    drat_evidence,
    meter,
    searched,
    unsealed,
    verify_file,
    verify_json,
)
from tests.support import ROOT, make_level, run

# Written by released versions. They must verify for ever: add to them, and never regenerate one.
STORED = sorted((ROOT / "tests" / "release" / "certificates").glob("*.json"))
each_stored = pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)


def stored_json(path):
    data = json.loads(path.read_text(encoding="utf-8"))
    del data["sha256"]
    return data


def paths_in(value, path=()):
    """The path of every part of a JSON value; of a long list, only its first and last entries."""
    yield path
    if isinstance(value, dict):
        for key in value:
            yield from paths_in(value[key], (*path, key))
    elif isinstance(value, list) and value:
        for index in {0, len(value) - 1}:
            yield from paths_in(value[index], (*path, index))


def with_value(data, path, value):
    data = copy.deepcopy(data)
    parent = data
    for key in path[:-1]:
        parent = parent[key]
    parent[path[-1]] = value
    return data


def test_stored_certificates_of_every_kind_still_verify():
    claims = [verify_file(path) for path in STORED]
    assert {claim.kind for claim in claims} == {*KINDS, None}
    assert {claim.verdict for claim in claims} == {"shortest", "solvable", "unsolvable", "bounded"}


@each_stored
def test_a_certificate_moved_to_a_level_that_one_move_solves_is_rejected(path):
    data = stored_json(path)
    level = verify_file(path).level
    shortcut = Rule(Kind.REWRITE, *(next(end(level).strings()) for end in (starts_of, goals_of)))
    data["level"] = level_to_object(replace(level, rules=(*level.rules, shortcut)))
    if data["verdict"] == "solvable":
        data["level"]["goal"] += "a"
    with pytest.raises(Rejected):
        verify_json(data, folder=path.parent)


@each_stored
def test_a_value_of_any_other_type_or_size_never_crashes_the_checker_or_changes_the_claim(path):
    data = stored_json(path)
    claim = verify_json(data, folder=path.parent)
    for place in list(paths_in(data))[1:]:
        for value in (None, True, -1, 10**30, 1.0, "?", [], {}, [[]]):
            try:
                now = verify_json(with_value(data, place, value), None, meter(20), path.parent)
            except Rejected:
                continue
            assert (now.verdict, now.steps) == (claim.verdict, claim.steps), (place, value)
            assert now.lower_bound == claim.lower_bound, (place, value)


@each_stored
def test_a_file_that_is_cut_short_is_rejected(path, tmp_path):
    content = path.read_bytes().rstrip()
    for size in (0, 1, len(content) // 2, len(content) - 1):
        (tmp_path / "cut.json").write_bytes(content[:size])
        with pytest.raises(Rejected, match="cut short"):
            verify_file(tmp_path / "cut.json")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": "other"}, "not a certificate"),
        ({"version": 3}, "reads versions 1 and 2, not 3"),
        ({"verdict": "unknown"}, "verdict is not one of"),
        ({"verdict": "unsolvable"}, "must be null"),
        ({"steps": 5}, "not the number of moves"),
        ({"steps": 4.0}, "not a whole number"),
        ({"lower_bound": 3}, "does not fit"),
        ({"verdict": "solvable", "lower_bound": 5}, "does not fit"),
        ({"verdict": "solvable", "evidence": None}, "fewer than 0 moves"),
        ({"max_steps": 9}, "must be null"),
        ({"chain": ["abab", "b"]}, "not what the moves give"),
        ({"moves": [{"rule": 0, "position": 1}]}, "does not apply"),
        ({"moves": []}, "does not end on the goal"),
        ({"evidence": None}, "fewer than 0 moves"),
        ({"evidence": {"kind": "trust-me"}}, "kind of evidence"),
        ({"reason": "extra"}, "no key of a certificate"),
        ({"level": level_to_object(FOUR_MOVES) | {"par": 9}}, "no others"),
        ({"level": level_to_object(FOUR_MOVES) | {"rules": ["ab"]}}, "level cannot be read"),
        ({"sha256": "0"}, "edited"),
    ],
)
def test_each_field_of_the_claim_is_checked(change, cause):
    with pytest.raises(Rejected, match=cause):
        verify_json(unsealed(certificate_of(FOUR_MOVES)) | change)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"max_steps": 4}, "one more than"),
        ({"max_steps": 4, "lower_bound": 5}, "fewer than 4 moves"),
        ({"verdict": "unsolvable", "max_steps": None, "lower_bound": None}, "fewer than 4 moves"),
    ],
)
def test_a_bound_cannot_be_stretched(change, cause):
    data = unsealed(certificate_of(FOUR_MOVES, max_steps=3))
    assert verify_json(data).lower_bound == 4
    with pytest.raises(Rejected, match=cause):
        verify_json(data | change)


@pytest.mark.parametrize("kind", ["depths", "drat"])
def test_a_longer_chain_cannot_pass_for_the_shortest(kind):
    level = make_level("a→b, b→c, c→d, a→c", "a", "d")
    data = unsealed(certificate_of(level, evidence=kind == "drat" and drat_evidence(level, 1)))
    assert verify_json(data).kind == kind
    data |= {"steps": 3, "lower_bound": 3, "chain": list("abcd")}
    data["moves"] = [{"rule": rule, "position": 0} for rule in range(3)]
    with pytest.raises(Rejected, match="fewer than 2 moves"):
        verify_json(data)
    if kind == "drat":
        data["evidence"]["max_steps"] = 2
    else:
        data["evidence"]["forward"] += 1
    with pytest.raises(Rejected):
        verify_json(data)


def test_an_edit_that_leaves_the_proof_intact_is_still_noticed():
    data = certificate_of(DEAD_END).to_json()
    data["level"]["name"] = "renamed"
    with pytest.raises(Rejected, match="edited"):
        verify_json(data)


def test_the_level_must_be_the_one_asked_about_whatever_its_name():
    data = certificate_of(FOUR_MOVES).to_json()
    renamed, edited = replace(FOUR_MOVES, name="other"), replace(FOUR_MOVES, match="first")
    assert verify_json(data, renamed).steps == verify_json(data, [DEAD_END, renamed]).steps == 4
    for levels in (edited, [], [DEAD_END], [edited, renamed]):
        with pytest.raises(Rejected, match="another level"):
            verify_json(data, levels)


@pytest.mark.parametrize(
    "content",
    [b'{"verdict": 1, "verdict": 2}', b"[" * 100_000, b"\xff\xfe\x00", b"1" * 9000, b"[]"],
    ids=["repeated key", "deep", "binary", "long number", "list"],
)
def test_odd_files_are_rejected(content, tmp_path):
    (tmp_path / "odd.json").write_bytes(content)
    with pytest.raises(Rejected):
        verify_file(tmp_path / "odd.json")


def test_checking_stops_at_its_limits(tmp_path):
    data = certificate_of(make_level("ba→ab, ab→ba", "ba" * 9, "a" * 10 + "b" * 8)).to_json()
    (tmp_path / "large.json").write_text(json.dumps(data))
    with pytest.raises(OutOfBudget, match="memory"):
        verify_file(tmp_path / "large.json", meter(memory=100))
    with pytest.raises(OutOfBudget, match="time"):
        verify_json(data, None, meter(0))


def test_a_padded_false_proof_about_level_20_is_rejected(tmp_path):
    data = unsealed(certificate_of(FOUR_MOVES, 3, drat_evidence(FOUR_MOVES, 3)))
    level = level_to_object(replace(bundled_level("blockll/20"), par=None, answer=None))
    data |= {"level": level, "max_steps": 20, "lower_bound": 21}
    proof = "1 2 0\n" * 17000 + "90000 -1 0\nd 90000 -1 0\n-90000 0\n0\n"
    data["evidence"] |= {"max_steps": 20, "proof": {"text": proof}}
    (tmp_path / "false.json").write_text(json.dumps(data))
    finished = run("verify", tmp_path / "false.json")
    assert finished.returncode == 3
    assert "of the proof does not follow" in finished.stdout


def search_evidence(level):
    known = searched(level, max_steps=4)
    return known, (known.unsolvable or known.bound).evidence


@settings(max_examples=200)
@given(strategies.any_levels())
def test_the_evidence_of_search_proves_just_what_search_says(level):
    known, evidence = search_evidence(level)
    assume(level.start != level.goal)
    proved = check_evidence(level, evidence, Meter())
    assert proved == (None if known.unsolvable else known.lower_bound)
