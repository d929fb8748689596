import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import permutations

import pytest

from chainproof.puzzles.level import Move
from chainproof.solver.core.findings import Chain
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.portfolio.certify import Certificate
from chainproof.solver.portfolio.store import CertificateFolder
from tests.certifying import FOUR_MOVES, certificate_of, drat_evidence, taken_on_trust, verify_file
from tests.support import json_lines, make_level, run


def numbered(name, number=1):
    """Levels with different numbers differ."""
    return certificate_of(make_level("a→", "a" * number, "", name=name))


def steps_in(folder):
    """NAME.json comes before NAME~HASH.json."""
    return [verify_file(path).steps for path in sorted(folder.glob("*.json"))]


def chain_of(steps):
    level = make_level("a→a, a→b", "aaa", "bbb", name="x")
    known = Knowledge(Task(level))
    known.add(Chain((*[Move(0, 0)] * (steps - 3), *(Move(1, at) for at in range(3)))))
    return Certificate(level, taken_on_trust(known), None)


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
    assert [verify_file(path).steps for path in paths] == list(range(7))
    for _ in range(2):
        paths = list(map(CertificateFolder(tmp_path).write, certificates[7:]))
        assert [verify_file(path).steps for path in paths] == list(range(7, 14))
        assert sorted(steps_in(tmp_path)) == list(range(14))
    assert len({name.casefold() for name in os.listdir(tmp_path)}) == len(names)


def test_two_runs_at_once_keep_both_files(tmp_path):
    folders = CertificateFolder(tmp_path), CertificateFolder(tmp_path)
    for number, folder in enumerate(folders):
        folder.write(numbered("x", number))
    assert steps_in(tmp_path) == [1, 0]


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
        folder.write(certificate_of(FOUR_MOVES))
    assert os.listdir(tmp_path) == [path.name]
    assert verify_file(path).verdict == "shortest"


def test_in_any_order_the_strongest_claim_stays_and_each_claim_has_a_file_that_proves_it(tmp_path):
    level = chain_of(3).level
    bounds = [certificate_of(level, max_steps=most) for most in (0, 1)]
    rising = [*bounds, chain_of(5), chain_of(4), certificate_of(level)]
    for number, order in enumerate(permutations(range(5), 3)):
        folder = tmp_path / str(number)
        for count, index in enumerate(order, start=1):
            asked, best = rising[index].result, rising[max(order[:count])].result
            proved = verify_file(CertificateFolder(folder).write(rising[index]))
            assert proved.lower_bound >= asked.lower_bound
            assert asked.steps is None or proved.steps <= asked.steps
            kept = verify_file(folder / "x.json")
            assert (kept.steps, kept.lower_bound) == (best.steps, best.lower_bound)
        assert len(os.listdir(folder)) <= 2


def test_a_damaged_certificate_does_not_count_as_stronger(tmp_path):
    path = CertificateFolder(tmp_path).write(certificate_of(FOUR_MOVES))
    path.write_bytes(path.read_bytes().replace(b'"depths"', b'"closure"'))
    CertificateFolder(tmp_path).write(certificate_of(FOUR_MOVES, max_steps=2))
    assert verify_file(path).verdict == "bounded"


def test_an_edit_takes_the_name_and_going_back_restores_the_strongest(tmp_path):
    proved = certificate_of(FOUR_MOVES, evidence=drat_evidence(FOUR_MOVES, 3))
    CertificateFolder(tmp_path).write(proved)
    CertificateFolder(tmp_path).write(numbered("four", 2))
    assert steps_in(tmp_path) == [2, 4]
    CertificateFolder(tmp_path).write(certificate_of(FOUR_MOVES, max_steps=1))
    assert steps_in(tmp_path) == [4, 2]
    CertificateFolder(tmp_path).note(numbered("four", 9).level)
    assert sorted(steps_in(tmp_path)) == [2, 4] and not (tmp_path / "four.json").exists()


def test_each_line_names_its_own_levels_file_and_the_last_namesake_has_the_name(tmp_path):
    levels = [f"name: x\nrules: a->\nstart: {'a' * count}\ngoal: ε\n" for count in (1, 2)]
    (tmp_path / "pack.txt").write_text("".join(levels), encoding="utf-8")
    options = "--certificate", tmp_path / "p", "--json", "--jobs", 1
    for _ in range(2):  # The second run resumes, after another has displaced a file.
        lines = json_lines(
            run("solve", tmp_path / "pack.txt", "--output", tmp_path / "o", *options)
        )
        assert [verify_file(tmp_path / line["certificate"]).steps for line in lines] == [1, 2]
        assert steps_in(tmp_path / "p")[0] == 2
        CertificateFolder(tmp_path / "p").write(numbered("x", 3))
