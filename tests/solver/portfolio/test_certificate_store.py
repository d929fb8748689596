import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from chainproof.solver.portfolio.store import CertificateFolder
from tests.certifying import FOUR_MOVES, certificate_of, drat_evidence, verify_file
from tests.support import make_level


def numbered(name, number=1):
    """Levels with different numbers differ."""
    return certificate_of(make_level("a→", "a" * number, "", name=name))


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("blockll-49", "blockll-49.json"),
        ("Level_1.2", "Level_1.2.json"),
        ("問題1", "問題1.json"),
        ("blockll/49", "blockll%2F49.json"),
        ("../up", "%2E.%2Fup.json"),
        ("/etc\\x:y\0", "%2Fetc%5Cx%3Ay%00.json"),
        ("--level", "%2D-level.json"),
        ("NUL", "%4EUL.json"),
        ("50%~", "50%25%7E.json"),
        ("", "%.json"),
        ("あ" * 500, "あ" * 53 + ".json"),
    ],
    ids=range(11),
)
def test_a_name_becomes_one_safe_file_in_the_folder(name, file, tmp_path):
    path = CertificateFolder(tmp_path / "new" / "out").write(numbered(name))
    assert [p for p in tmp_path.rglob("*") if p.is_file()] == [tmp_path / "new" / "out" / file]
    assert verify_file(path).steps == 1


def test_no_level_overwrites_another_in_one_run_or_the_next(tmp_path):
    names = ["x", "x", "X", "\u212b", "\u00c5", "y" * 300 + "1", "y" * 300 + "2"] * 2
    certificates = [numbered(name, number) for number, name in enumerate(names)]
    with ThreadPoolExecutor(4) as pool:
        paths = list(pool.map(CertificateFolder(tmp_path).write, certificates[:7]))
    paths += map(CertificateFolder(tmp_path).write, certificates[7:])
    assert [verify_file(path).steps for path in paths] == list(range(len(names)))
    assert len({path.name.casefold() for path in paths}) == len(names)

    again = CertificateFolder(tmp_path)
    assert [again.write(certificate) for certificate in reversed(certificates)] == paths[::-1]
    assert len(os.listdir(tmp_path)) == len(names)


def test_two_runs_at_once_keep_both_files(tmp_path):
    folders = CertificateFolder(tmp_path), CertificateFolder(tmp_path)
    paths = [folder.write(numbered("x", number)) for number, folder in enumerate(folders)]
    assert [verify_file(path).steps for path in paths] == [0, 1]


def test_a_file_that_is_no_certificate_is_left_alone(tmp_path):
    (tmp_path / "x.json").write_text("the level itself")
    assert CertificateFolder(tmp_path).write(numbered("x")).name.startswith("x~")
    assert (tmp_path / "x.json").read_text() == "the level itself"


def test_a_new_certificate_of_the_same_level_takes_the_old_proof_away(tmp_path):
    proved = certificate_of(FOUR_MOVES, evidence=drat_evidence(FOUR_MOVES, 3))
    CertificateFolder(tmp_path).write(proved)
    assert verify_file(CertificateFolder(tmp_path).write(proved)).kind == "drat"
    CertificateFolder(tmp_path).write(certificate_of(replace(FOUR_MOVES, par=4)))
    assert os.listdir(tmp_path) == ["four.json"]


def test_a_write_that_fails_leaves_the_old_certificate_whole(tmp_path, monkeypatch):
    folder = CertificateFolder(tmp_path)
    path = folder.write(certificate_of(FOUR_MOVES))

    def full_disk(descriptor):
        raise OSError("no space left")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="no space"):
        folder.write(certificate_of(FOUR_MOVES, max_steps=2))
    assert os.listdir(tmp_path) == [path.name]
    assert verify_file(path).verdict == "shortest"
