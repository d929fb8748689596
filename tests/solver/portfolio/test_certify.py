import json
from dataclasses import replace

import pytest
from hypothesis import assume, given, settings

from chainproof.puzzles.checker.base import Rejected
from chainproof.puzzles.errors import InternalFault
from chainproof.puzzles.formats.objects import level_to_line
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.findings import LowerBound
from chainproof.solver.core.result import Verdict, conclude
from chainproof.solver.core.technique import Knowledge, Task, run_for
from chainproof.solver.portfolio import certify as certifying
from chainproof.solver.portfolio.certify import Certificate, certify
from chainproof.solver.portfolio.lineup import TECHNIQUES
from chainproof.solver.portfolio.store import CertificateFolder
from chainproof.solver.provers import termination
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


def bare(level, max_steps=None):
    """A result as an engine gives it that leaves no proof."""
    return replace(certificate_of(level, max_steps).result, evidence=None)


def bounded_at(level, lower_bound):
    known = Knowledge(Task(level, lower_bound - 1))
    known.add(LowerBound(lower_bound), "an engine")
    return conclude(known, "sat", 0.0)


@pytest.fixture
def only_drat(monkeypatch):
    monkeypatch.setattr(certifying, "opening", lambda name: [])
    monkeypatch.setattr(certifying, "lineup", lambda name, level: [TECHNIQUES["drat"]])


@settings(max_examples=100)
@given(strategies.any_levels())
def test_a_verdict_without_evidence_is_proved_again(level):
    result = bare(level, 4)
    claim = verify_json(json.loads(json.dumps(certify(level, result, AMPLE).to_json())), level)
    assert (claim.verdict, claim.lower_bound) == (result.verdict, result.lower_bound)


@settings(max_examples=100)
@given(strategies.any_levels())
def test_the_proofs_of_cadical_are_accepted(level):
    assume(oracle.distance(level, 3) in (oracle.OPEN, oracle.UNSOLVABLE))
    certificate = Certificate(level, bounded_at(level, 4), drat_evidence(level, 3))
    assert verify_json(certificate.to_json()).lower_bound == 4


def test_a_drat_proof_is_made_where_no_other_is(only_drat, tmp_path):
    path = CertificateFolder(tmp_path).write(certify(FOUR_MOVES, bare(FOUR_MOVES), AMPLE))
    assert (verify_file(path).kind, verify_file(path).steps) == ("drat", 4)


def test_a_length_bound_is_given_the_refutation_that_it_lacks(only_drat, tmp_path):
    level = make_level("a→bb[2], b→a[2]", "a", "aaa")
    known = Knowledge(Task(level))
    known.add(LowerBound(5), "smt")
    result = conclude(run_for(termination.prove, known, 10), "smt", 0.0)
    path = CertificateFolder(tmp_path).write(certify(level, result, AMPLE))
    assert (verify_file(path).kind, verify_file(path).verdict) == ("length-bound", "unsolvable")
    assert len(list(tmp_path.glob("*.drat"))) == 1


def test_an_endless_level_is_proved_again_by_a_prover():
    level = make_level("a→aa, b→bb, aa→a, bb→b", "ab", "ba")
    result = replace(bare(DEAD_END), name=level.name)
    assert verify_json(certify(level, result, AMPLE).to_json()).verdict == "unsolvable"


def test_a_chain_alone_is_certified_without_time_and_claims_no_bound():
    result = replace(bare(FOUR_MOVES), verdict=Verdict.SOLVABLE, lower_bound=2)
    claim = verify_json(certify(FOUR_MOVES, result, Budget(0)).to_json())
    assert (claim.verdict, claim.steps, claim.lower_bound) == ("solvable", 4, 0)


def test_there_is_no_certificate_for_unknown_or_once_the_budget_has_ended():
    result, cancelled = bare(FOUR_MOVES), Budget()
    cancelled.cancel()
    assert certify(FOUR_MOVES, replace(result, verdict=Verdict.UNKNOWN), AMPLE).code == "no-verdict"
    assert certify(FOUR_MOVES, result, Budget(0)).values["why"].code == "out-of-time"
    assert certify(FOUR_MOVES, result, cancelled).values["why"].code == "interrupted"


def test_a_wrong_verdict_is_a_fault_and_never_a_certificate():
    with pytest.raises(InternalFault, match="chain of 4 moves"):
        certify(FOUR_MOVES, bounded_at(FOUR_MOVES, 5), AMPLE)


def test_rejected_evidence_is_a_warning_and_the_verdict_is_proved_again(caplog):
    result = replace(bare(FOUR_MOVES), evidence=certificate_of(DEAD_END).evidence)
    assert certify(FOUR_MOVES, result, Budget(0)).values["why"].code == "evidence-rejected"
    assert "the checker rejects the evidence of search" in caplog.text
    assert verify_json(certify(FOUR_MOVES, result, AMPLE).to_json()).steps == 4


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
    assert "accepted: four has a shortest chain of 4 moves (layers)" in finished.stdout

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
        assert finished.returncode == 3
        assert cause in finished.stdout
