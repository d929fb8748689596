import json
from collections import Counter

import pytest

import chainproof
from chainproof import compute_score
from chainproof.solver.jobs.generation.likeness import fingerprint
from tests import oracle
from tests.support import json_lines, run

SMALL = ("--split", "train=12,test=6", "--steps", "2..4", "--unsolvable", 1 / 3, "--jobs", 1)


def rows_of(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("options", [(), ("--family", "sed"), ("--match", "first")])
def test_each_split_has_its_exact_shares_and_true_labels(tmp_path, options):
    folder, key = tmp_path / "set", tmp_path / "key.jsonl"
    assert run("dataset", folder, *SMALL, *options, "--key", key).returncode == 0
    chains = {line["name"]: line["chain"] for line in rows_of(key)}
    for split, size in ("train", 12), ("test", 6):
        rows, levels = (read(folder / f"{split}.jsonl") for read in (rows_of, chainproof.load))
        assert Counter(row["solvable"] for row in rows) == {True: size * 2 / 3, False: size / 3}
        for row, level in zip(rows, levels, strict=True):
            assert (level.name, level.match) == (row["name"], "first" if options else "any")
            assert row["prompt"] == [{"role": "user", "content": chainproof.prompt(level)}]
            assert (oracle.distance(level, 5) == row["depth"]) == row["solvable"]
            chain = chains[row["name"]]
            answer = "→".join(string or "ε" for string in chain) if chain else "no solution"
            assert compute_score("", f"Answer: {answer}", row["ground_truth"], shaped=True) == 1


def test_sed_tasks_convert_to_sed_puzzles(tmp_path):
    tasks = run("generate", "--family", "sed", "--steps", "3..9", "--count", 7, "--jobs", 1).stdout
    converted = run("convert", "-", "--to", "sed", stdin=tasks)
    assert (converted.returncode, converted.stderr) == (0, "")
    solved = json_lines(run("solve", "-", "--json", stdin=converted.stdout))
    assert sorted(line["steps"] for line in solved) == list(range(3, 10))


def test_no_level_is_like_another_of_any_split_even_where_there_are_few(tmp_path):
    few = {"steps": 1, "letters": "ab", "rules": 1, "limits": 0, "jobs": 1}
    files = chainproof.dataset(tmp_path / "one", {"train": 100, "test": 100}, **few)
    more = chainproof.dataset(tmp_path / "two", "test=100", exclude=files.values(), **few)
    levels = [level for file in (*files.values(), more["test"]) for level in chainproof.load(file)]
    assert len({fingerprint(level) for level in levels}) == len({x.name for x in levels}) == 300


@pytest.mark.parametrize("shares", [(0.5, 0), (1, 0.4), (1, 1), (0.3, 1)])
def test_a_run_resumes_to_the_same_bytes_with_any_jobs(tmp_path, shares):
    run("dataset", tmp_path, *SMALL)
    whole = contents(tmp_path)
    for name, share in zip(("test.jsonl", "train.jsonl"), shares, strict=True):
        (tmp_path / name).write_bytes(whole[name][: int(share * len(whole[name]))])
    assert run("dataset", tmp_path, *SMALL, "--jobs", 2).returncode == 0
    assert contents(tmp_path) == whole


def test_the_folder_of_another_run_is_left_as_it_is(tmp_path):
    run("dataset", tmp_path, *SMALL)
    whole = contents(tmp_path)
    for other in ("--seed", 2), ("--language", "ja"), ("--answer-format", "tags"):
        finished = run("dataset", tmp_path, *SMALL, *other)
        assert (finished.returncode, "left as it is" in finished.stderr) == (2, True)
    assert run("dataset", tmp_path, *SMALL, "--exclude", tmp_path / "test.jsonl").returncode == 2
    assert run("dataset", tmp_path, *SMALL, "--key", tmp_path / "test.jsonl").returncode == 2
    assert contents(tmp_path) == whole


@pytest.mark.parametrize("split", ["train", "train=0", "a=1,A=2", "../a=1", "a=1,", "a=-1", ""])
def test_a_bad_split_is_refused_before_anything_is_written(tmp_path, split):
    finished = run("dataset", tmp_path / "set", "--split", split, "--steps", 2)
    assert (finished.returncode, "--split takes" in finished.stderr) == (2, True)
    assert not contents(tmp_path)


def test_parquet_has_the_same_rows_and_the_columns_that_verl_reads(tmp_path):
    parquet = pytest.importorskip("pyarrow.parquet")
    run("dataset", tmp_path / "lines", *SMALL)
    assert run("dataset", tmp_path / "table", *SMALL, "--to", "parquet").returncode == 0
    table = parquet.read_table(tmp_path / "table" / "train.parquet").to_pylist()
    for number, row in enumerate(rows_of(tmp_path / "lines" / "train.jsonl")):
        assert row.items() <= table[number].items()
        assert table[number]["reward_model"]["ground_truth"] == row["ground_truth"]
        assert table[number]["extra_info"]["index"] == number
        assert table[number]["data_source"] == "chainproof"
    (tmp_path / "lines" / "mine.parquet").write_text("precious")
    refused = run(
        "dataset", tmp_path / "lines", "--split", "mine=1", "--steps", 2, "--to", "parquet"
    )
    assert (refused.returncode, (tmp_path / "lines" / "mine.parquet").read_text()) == (
        2,
        "precious",
    )
