import json
from dataclasses import replace

import pytest
from hypothesis import assume, given, settings

from chainproof.puzzles.checker.base import Meter, Rejected
from chainproof.puzzles.checker.certificate import check_evidence
from chainproof.puzzles.formats.objects import level_to_line
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.result import Verdict
from chainproof.solver.core.technique import Engine
from chainproof.solver.portfolio.certify import certify
from chainproof.solver.portfolio.lineup import TECHNIQUES
from chainproof.solver.portfolio.solve import solve_level
from chainproof.solver.portfolio.store import CertificateFolder
from tests import oracle, strategies
from tests.certifying import (
    DEAD_END,
    FOUR_MOVES,
    certificate_of,
    drat_evidence,
    verify_file,
    verify_json,
)
from tests.support import json_lines, make_level, run

AMPLE = Budget(300, jobs=1)


def confirmed(level, engine, max_steps=None, only=TECHNIQUES):
    """The certificate of an engine that leaves no evidence, or why there is none."""
    without = TECHNIQUES.keys() - {engine, *only}
    result = solve_level(level, AMPLE, engine, max_steps=max_steps, without=without, confirm=True)
    return certify(level, result, AMPLE)


@settings(max_examples=100)
@given(strategies.any_levels())
def test_a_verdict_without_evidence_is_proved_again(level):
    certificate = confirmed(level, Engine.SAT, 4)
    claim, result = verify_json(json.loads(json.dumps(certificate.to_json()))), certificate.result
    assert (claim.verdict, claim.lower_bound) == (result.verdict, result.lower_bound)


@settings(max_examples=100)
@given(strategies.any_levels())
def test_the_proofs_of_the_sat_solver_are_accepted(level):
    assume(oracle.distance(level, 3) in (oracle.OPEN, oracle.UNSOLVABLE))
    assert check_evidence(level, drat_evidence(level, 3), Meter()) == 4


def test_a_drat_proof_is_made_where_no_other_is(tmp_path):
    path = CertificateFolder(tmp_path).write(confirmed(FOUR_MOVES, Engine.SAT, only=["drat"]))
    assert (verify_file(path).kind, verify_file(path).steps) == ("drat", 4)


def test_a_length_bound_is_given_the_refutation_that_it_lacks(tmp_path):
    level = make_level("a→bb[2], b→a[2]", "a", "aaa")
    certificate = confirmed(level, Engine.SMT, only=["length-bound", "drat"])
    path = CertificateFolder(tmp_path).write(certificate)
    assert (verify_file(path).kind, verify_file(path).verdict) == ("length-bound", "unsolvable")
    assert len(list(tmp_path.glob("*.drat"))) == 1


def test_a_dead_end_of_sat_is_proved_for_every_length_and_not_only_for_those_asked_about():
    certificate = confirmed(DEAD_END, Engine.SAT, max_steps=20, only=["search"])
    assert verify_json(certificate.to_json()).verdict == "unsolvable"


def test_a_chain_alone_is_certified_without_time_and_claims_no_bound():
    result = replace(certificate_of(FOUR_MOVES).result, verdict=Verdict.SOLVABLE, lower_bound=2)
    claim = verify_json(certify(FOUR_MOVES, result, Budget(0)).to_json())
    assert (claim.verdict, claim.steps, claim.lower_bound) == ("solvable", 4, 0)


def test_there_is_no_certificate_for_unknown_or_for_an_unchecked_verdict():
    result, cancelled = replace(certificate_of(FOUR_MOVES).result, checked=False), Budget()
    cancelled.cancel()
    assert certify(FOUR_MOVES, replace(result, verdict=Verdict.UNKNOWN), AMPLE).code == "no-verdict"
    assert certify(FOUR_MOVES, result, Budget(0)).values["why"].code == "out-of-time"
    assert certify(FOUR_MOVES, result, cancelled).values["why"].code == "interrupted"


def test_every_certificate_is_written_in_the_latest_version():
    assert certificate_of(FOUR_MOVES, evidence=drat_evidence(FOUR_MOVES, 3)).claim()["version"] == 2


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("../{}", "not in the certificate's folder"),
        ("{folder}/{}", "not in the certificate's folder"),
        ("..\\{}", "not in the certificate's folder"),
        ("..", "missing"),
        ("other.drat", "missing"),
        ("link.drat", "missing"),
        ("cut.drat", "cut short or edited"),
        ("x" * 5000, "cannot be read"),
    ],
    ids=range(8),
)
def test_a_proof_file_must_be_whole_and_beside_its_certificate(name, cause, tmp_path):
    folder = tmp_path / "inner"
    certificate = certificate_of(FOUR_MOVES, evidence=drat_evidence(FOUR_MOVES, 3))
    path = CertificateFolder(folder).write(certificate)
    data = json.loads(path.read_text(encoding="utf-8"))
    proof = folder / data["evidence"]["proof"]["file"]
    (tmp_path / proof.name).write_bytes(proof.read_bytes())
    (folder / "link.drat").symlink_to(tmp_path / proof.name)
    (folder / "cut.drat").write_bytes(proof.read_bytes()[:-1])
    data["evidence"]["proof"]["file"] = name.format(proof.name, folder=tmp_path)
    with pytest.raises(Rejected, match=cause):
        verify_json(data, folder=folder)


def test_verify_reports_each_file_and_exits_with_the_weightiest_code(tmp_path):
    folder = CertificateFolder(tmp_path / "all")
    four, _ = (folder.write(certificate_of(level)) for level in (FOUR_MOVES, DEAD_END))
    source = tmp_path / "four.jsonl"
    source.write_text(level_to_line(FOUR_MOVES), encoding="utf-8")

    finished = run("verify", folder.path)
    assert finished.returncode == 0
    assert "accepted: four has a shortest chain of 4 moves (depths)" in finished.stdout

    finished = run("verify", folder.path, "--level", source, "--json")
    assert finished.returncode == 3
    assert [(line["name"], line["accepted"], line["verdict"]) for line in json_lines(finished)] == [
        ("dead-end", False, None),
        ("four", True, "shortest"),
    ]

    (tmp_path / "empty").mkdir()
    finished = run("verify", tmp_path / "missing.json", tmp_path / "empty", four, "--json")
    assert finished.returncode == 2
    assert ["error" in line for line in json_lines(finished)] == [True, True, False]

    for option, value, cause in ("--timeout", 0, "out of time"), ("--max-memory", "1k", "memory"):
        finished = run("verify", four, option, value)
        assert finished.returncode == 5
        assert f"{four}: undecided: " in finished.stdout
        assert cause in finished.stdout
    finished = run("verify", four, tmp_path / "missing.json", "--timeout", 0, "--json")
    assert (finished.returncode, json_lines(finished)[0]["accepted"]) == (2, None)
