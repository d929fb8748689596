"""A spreadsheet changes no text in the tables that chainproof writes."""

import csv
import io
import json
import shutil
import subprocess

import pytest

from chainproof.puzzles.formats.cells import is_text, write_row
from chainproof.puzzles.formats.documents.conversion import convert_sources, read_carried

PATTERNS = ["(10)", "1e5", "TRUE", "10am", "1+", "1/2", "5%", "'10", "'a", "...", "0*1*", "a;=1"]
STRINGS = [
    "dec1",
    "sep2",
    "Jan-1",
    "true",
    "WAHR",
    "1e5",
    "0101",
    "=1+1",
    "-a",
    "x;=1",
    "mon jan 1",
]
FOREIGN = [
    *STRINGS,
    "x,=1+1",
    "(10)",
    "$5",
    "1.10",
    "2020-01-01",
    "1年1月1日",
    "+81 3",
    "#N/A",
    "'a",
]
LEVELS = [
    *({"name": "p", "rules": ["a→b"], "start": "a", "goal_pattern": p} for p in PATTERNS),
    *({"name": s, "rules": [f'"{s}"→b'], "start": s, "goal": "b"} for s in STRINGS),
    *({"name": "f", "rules": ["a→b"], "start": "a", "goal": "b", "id": v} for v in FOREIGN),
]


def converted(path, to):
    return b"".join(convert_sources([str(path)], to))


@pytest.fixture(params=["csv", "tsv"])
def table(request, tmp_path):
    source, path = tmp_path / "levels.jsonl", tmp_path / f"levels.{request.param}"
    source.write_text("\n".join(map(json.dumps, LEVELS)))
    path.write_bytes(converted(source, request.param))
    return path


def test_a_table_reads_back_as_it_was_written(table):
    assert [*read_carried([str(table)])] == [*read_carried([str(table.with_suffix(".jsonl"))])]


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is missing")
def test_libreoffice_changes_no_cell(table, tmp_path):
    """It parts cells at commas, semicolons and tabs, detects dates, and computes formulas."""
    reading = "--infilter=CSV:44/59/9,34,76,1,,1033,false,true,false,false,false,0,true"
    writing = (
        "--convert-to",
        "csv:Text - txt - csv (StarCalc):44,34,76",
        "--outdir",
        tmp_path / "out",
    )
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", "--headless", profile, reading, *writing, table], check=True)
    saved = tmp_path / "out" / "levels.csv"
    assert converted(saved, "jsonl") == converted(table, "jsonl")


@pytest.mark.parametrize("cell", ["ab", "level1", "gpt-4", "o3", "may", "a→b[2]", "(0|1)*", ".*b"])
def test_ordinary_text_is_left_bare(cell):
    assert is_text(cell)


@pytest.mark.parametrize("cell", [*STRINGS[:-2], "(10)", "1,000", "１２", "€5", "5 EUR", "H1.1.1"])
def test_what_some_spreadsheet_converts_is_no_text(cell):
    assert not is_text(cell)


def test_a_row_is_valid_csv():
    cells = ["a, b", 'say "x"', "x;=1", "two\nlines", "a\tb", "", "plain"]
    for delimiter in ",\t":
        assert [*csv.reader(io.StringIO(write_row(cells, delimiter)), delimiter=delimiter)] == [
            cells
        ]
