"""A chain whose strings do not fit in memory together is written and read one string at a time."""

import json
import tracemalloc

import pytest

import chainproof
from chainproof.commands.output import print_json
from chainproof.commands.solve_report import Printer
from chainproof.puzzles.checker import long_chains
from chainproof.puzzles.checker.base import Rejected
from chainproof.puzzles.checker.certificate import checksum
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.level import Move
from chainproof.puzzles.moves import LongChain, replay
from chainproof.solver.core.findings import Chain
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.jobs.solve_sets import Solved
from chainproof.solver.portfolio.certify import Certificate
from chainproof.solver.portfolio.store import CertificateFolder
from chainproof.solver.runtime.journal import Journal
from tests.certifying import taken_on_trust, verify_file
from tests.support import make_level


def solved(length, letter="b"):
    level = make_level(f"a→{json.dumps(letter)}", "a" * length, letter * length)
    known = Knowledge(Task(level))
    known.add(Chain(tuple(Move(0, at) for at in range(length))), "search")
    return Solved(level, taken_on_trust(known))


def strings(length, letter="b"):
    return [letter * step + "a" * (length - step) for step in range(length + 1)]


def test_a_long_chain_reads_like_the_list_of_its_strings():
    found, expected = solved(1100), strings(1100)
    chain = replay(found.level, found.result.moves)
    assert isinstance(chain, LongChain) and chain == expected != chain[:-1]
    assert (len(chain), chain[7], chain[-2], chain[-1]) == (
        1101,
        *map(expected.__getitem__, (7, -2, -1)),
    )
    assert found.result.to_json()["chain"] == json.loads(json.dumps(expected))
    assert type(chainproof.solve(found.level, jobs=1).chain) is list


def test_text_json_journals_and_certificates_never_hold_all_the_strings(tmp_path, monkeypatch):
    found, size = solved(6000), 6000 * 6001
    tracemalloc.start()
    try:
        with (tmp_path / "printed").open("w", encoding="utf-8") as file:
            monkeypatch.setattr("sys.stdout", file)
            Printer(as_json=False, svg=None).show(found.result.line(), found)
            with Journal(tmp_path / "out.jsonl") as journal:
                journal.append(found.result.line(), "stamp")
            with Journal(tmp_path / "out.jsonl") as journal:
                print_json(journal.recall(["stamp"]))
        path = CertificateFolder(tmp_path).write(Certificate(found.level, found.result, None))
        assert verify_file(path).steps == 6000
        assert tracemalloc.get_traced_memory()[1] < size * 2 / 3
    finally:
        tracemalloc.stop()
    lines = (tmp_path / "printed").read_text(encoding="utf-8").splitlines()
    assert lines[2] == "答え：" + "→".join(strings(6000))
    assert json.loads(lines[-1])["chain"] == strings(6000)


@pytest.mark.parametrize("indent", [None, 1])
def test_a_stored_chain_is_checked_like_any_other(indent, tmp_path):
    found, path = solved(1500, '"'), tmp_path / "long.json"
    data = Certificate(found.level, found.result, None).to_json()

    def verified(**changes):
        path.write_text(
            json.dumps(data | changes, indent=indent) + " " * long_chains.BYTES_PER_READ
        )
        return verify_file(path)

    assert data["sha256"] == checksum(json.loads(json.dumps(data))) and verified().steps == 1500
    chain = data["chain"]
    for forged in chain[:-1], [*chain, ""], [*chain[:9], "a", *chain[10:]], [*chain[:-1], None]:
        with pytest.raises(Rejected, match="chain"):
            verified(chain=forged, sha256=checksum(data | {"chain": forged}))
    with pytest.raises(Rejected, match="within another value"):
        verified(level={"chain": chain})


def test_a_long_line_that_is_torn_is_dropped_and_one_that_is_damaged_is_refused(tmp_path):
    path, line = tmp_path / "out.jsonl", solved(2200).result.line()
    with Journal(path) as journal:
        journal.append(line, "stamp")
    whole = path.read_bytes()
    path.write_bytes(whole + whole[:-200_000])
    with Journal(path) as journal:
        journal.replace(1, journal.recall(["stamp"]), "stamp")
        assert journal.recall(["stamp"]) is None
        journal.append(line, "stamp")
    assert path.read_bytes() == whole * 2
    path.write_bytes(whole[:-200_000] + b"\n" + whole)
    with Journal(path) as journal, pytest.raises(LevelError, match="left as it is"):
        journal.recall(["stamp"])


def test_a_chain_too_long_to_draw_is_refused(tmp_path):
    found = solved(500)
    with pytest.raises(LevelError, match="limit of 200,000"):
        Printer(as_json=True, svg=tmp_path / "a.svg").show(found.result.line(), found)


@pytest.mark.parametrize("digits", [101, 4300, 600_000])
@pytest.mark.parametrize("old", ['"forward": 0', '"a→b'])
def test_a_certificate_with_too_many_digits_is_rejected(old, digits, tmp_path):
    found, path = solved(1), tmp_path / "one.json"
    evidence = {"kind": "depths", "tracked": [], "forward": 0, "backward": 0}
    text = json.dumps(Certificate(found.level, found.result, evidence).claim(), ensure_ascii=False)
    new = f"{old}[{'9' * digits}]" if "→" in old else old[:-1] + "9" * digits
    path.write_text(text.replace(old, new), encoding="utf-8")
    checked = chainproof.verify(path)
    assert checked.accepted is False and "100" in checked.reason and "digits" in checked.reason
