import csv
import json
import random
from itertools import combinations
from statistics import mean

import pytest

import chainproof
from chainproof.puzzles.formats.objects import level_to_object
from chainproof.solver.jobs.scoring.inference import difference_interval, sign_test
from chainproof.solver.jobs.scoring.presentation import write_plot
from tests.support import json_lines, make_level, run

LEVELS = [make_level("a→b", "a" * n, "b" * n, name=f"t{n}") for n in range(1, 7)]


def line(level, is_right, **labels):
    size = len(level.start)
    chain = ["b" * n + "a" * (size - n) for n in range(size + 1)]
    return {"name": level.name, "answer": "→".join(chain) if is_right else "no solution", **labels}


def write(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def test_pass_at_k_is_the_mean_over_every_draw_of_k_samples():
    rng = random.Random(1)
    outcomes = {level: [rng.random() < 0.3 for _ in range(5)] for level in LEVELS}
    answers = [line(x, ok, sample=n) for x in LEVELS for n, ok in enumerate(outcomes[x])]
    (model,) = chainproof.score(LEVELS, answers, jobs=1).summary["by_model"]
    for k in range(1, 6):
        drawn = mean(mean(map(any, combinations(samples, k))) for samples in outcomes.values())
        low, high = model["pass_at_interval"][str(k)]
        assert low <= model["pass_at"][str(k)] == pytest.approx(drawn, abs=1e-4)
        assert drawn <= high
    assert model["accuracy"] == model["pass_at"]["1"] < model["pass_at"]["5"]


def test_more_samples_of_the_same_tasks_do_not_narrow_the_interval():
    def interval(samples):
        answers = [line(x, x in LEVELS[:3], sample=n) for x in LEVELS for n in range(samples)]
        whole = chainproof.score(LEVELS, answers, jobs=1).summary["all"]
        return whole["low"], whole["high"]

    assert interval(1) == interval(4)


def test_the_paired_statistics_have_their_textbook_values():
    assert [sign_test(5, 0), sign_test(2, 8), sign_test(0, 0)] == pytest.approx([1 / 16, 7 / 64, 1])
    low, high = difference_interval([1] * 30 + [-1] * 10 + [0] * 58)
    assert (low, high) == pytest.approx((0.0808, 0.3192), abs=1e-4)


def test_files_are_models_and_are_compared_task_by_task(tmp_path):
    pytest.importorskip("matplotlib")
    tasks = write(tmp_path / "tasks.jsonl", map(level_to_object, LEVELS))
    big = write(tmp_path / "big.jsonl", (line(x, True) for x in LEVELS))
    small = write(tmp_path / "=small.jsonl", (line(x, x is LEVELS[0]) for x in LEVELS))
    files = "--csv", tmp_path / "s.csv", "--plot", tmp_path / "s.svg"
    finished = run("score", tasks, big, small, "--json", "--jobs", 1, *files)
    (pair,) = json_lines(finished)[-1]["summary"]["comparisons"]
    assert (finished.returncode, pair["models"]) == (0, ["big", "=small"])
    assert [pair[key] for key in ("wins", "losses", "ties", "p_value")] == [5, 0, 1, 0.0625]
    assert pair["low"] < pair["difference"] == 0.8333 < pair["high"]
    with (tmp_path / "s.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {row["model"] for row in csv.DictReader(file)} == {"big", '"=small"', ""}
    assert all(name in (tmp_path / "s.svg").read_text("utf-8") for name in pair["models"])


def test_figures_that_rest_on_doubled_replies_say_so(tmp_path):
    tasks = write(tmp_path / "tasks.jsonl", map(level_to_object, LEVELS))
    answers = [line(level, True) for level in LEVELS * 2]
    finished = run("score", tasks, write(tmp_path / "a.jsonl", answers), "--jobs", 1)
    assert (finished.returncode, '"model" or "sample"' in finished.stderr) == (2, True)
    assert "*0%" in finished.stdout and "counts 6 answers as wrong" in finished.stdout
    with pytest.raises(chainproof.LevelError, match="a second answer"):
        chainproof.score(LEVELS, answers)


def test_a_mean_that_time_cut_short_says_so():
    summary = chainproof.score(LEVELS[-1:], {"t6": "aaaaaa→baaaaa"}, timeout=0, jobs=1).summary
    assert "undecided-moves-needed" in [caveat["code"] for caveat in summary["caveats"]]
    assert (summary["all"]["moves_needed"], summary["all"]["moves_needed_undecided"]) == (None, 1)


@pytest.mark.filterwarnings("error")  # Matplotlib warns of each letter that it cannot draw.
@pytest.mark.parametrize("suffix", ["png", "svg", "pdf"])
def test_a_plot_draws_names_in_any_script(suffix, tmp_path):
    pytest.importorskip("matplotlib")
    names = "日本語モデル", "通义千问", "한국어", "Модель", "ไทย🦙"
    answers = [line(LEVELS[0], True) | {"model": name} for name in names]
    write_plot(chainproof.score(LEVELS, answers, jobs=1).summary, plot := tmp_path / f"s.{suffix}")
    if suffix == "svg":
        assert all(name in plot.read_text("utf-8") for name in (*names[:4], r"\U0001f999"))
