"""The benchmark's harness: its checks, limits, results file and report."""

import json
import subprocess
import sys
import threading

import pytest

from benchmarks import generate
from benchmarks.judge import Case, Expect, Outcome, judge
from benchmarks.limits import Limits, run_limited
from benchmarks.report import problems, publish
from benchmarks.results import Batch, Conditions, Invocation, Results, Roster, Run
from benchmarks.tables import peer_wins, set_table
from benchmarks.targets import targets
from chainproof.puzzles.errors import LevelError
from tests import oracle
from tests.support import ROOT, has_ended, make_level

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the benchmark needs Linux")

LEVEL = make_level("a→c[1], a→b, b→c", "aa", "cc")
CHAIN = [(0, "ca"), (1, "cb"), (2, "cc")]


def test_a_chain_with_its_bound_decides_a_level():
    outcome = judge(Case(LEVEL, Expect(3, 3)), [["chain", 1, CHAIN], ["at_least", 2, 3]], 10)
    assert (outcome.decided, outcome.decided_at, outcome.steps) == (True, 2, 3)


def test_a_claim_after_the_time_limit_does_not_count():
    outcome = judge(Case(LEVEL, Expect()), [["chain", 1, CHAIN], ["at_least", 10.1, 3]], 10)
    assert (outcome.decided, outcome.steps, outcome.lower_bound) == (False, 3, 0)


@pytest.mark.parametrize(
    ("expect", "claims", "fault"),
    [
        (Expect(), [["chain", 1, [(0, "ca"), (0, "cc")]]], "over its limit"),
        (Expect(), [["chain", 1, [(0, "cc")]]], "does not turn"),
        (Expect(), [["chain", 1, CHAIN[:2]]], "does not end on the goal"),
        (Expect(), [["at_least", 1, 4], ["chain", 1, CHAIN]], "rules out"),
        (Expect(at_most=3), [["no_chain", 1]], "rules out"),
        (Expect(3, 3), [["at_least", 1, 4]], "rules out"),
        (Expect(unsolvable=True), [["at_least", 1, 3], ["chain", 1, CHAIN]], "`expect`"),
    ],
)
def test_a_wrong_answer_is_caught(expect, claims, fault):
    outcome = judge(Case(LEVEL, expect), claims, 10)
    assert fault in outcome.fault
    assert not outcome.decided


@pytest.fixture
def results(tmp_path):
    results = Results(tmp_path / "results.jsonl")
    results.add(Conditions(10, 2**30, 0, "a machine"))
    results.add(Invocation("python -m benchmarks", "Python", 1))
    results.add(Roster("hard", "made up", "", ["x", "y"], [], sample=1))
    return results


def add_run(results, level, contestant, bounds=(), steps=None, decided_at=None):
    outcome = Outcome(tuple(bounds), steps, decided_at=decided_at)
    results.add(Run("hard", level, contestant, outcome, 2**20, None))


def target(results, words):
    (found,) = (t for t in targets(results) if words in t.wording)
    return found


def test_a_rivals_chain_refutes_a_bound(results):
    add_run(results, "x", "bfs", [(5, 1)], 5, decided_at=1)
    assert problems(results) == []
    add_run(results, "x", "auto", steps=4)
    assert problems(results) == ["bfs on x: it rules out the chain of 4 moves that auto found"]
    assert not results.run("hard", "x", "bfs").outcome.decided


def test_par2_charges_twice_the_limit_and_a_sample_stands_apart(results):
    add_run(results, "x", "auto", [(3, 1)], 3, decided_at=1)
    add_run(results, "y", "auto")
    add_run(results, "x", "bfs")
    assert set_table(results, results.rosters["hard"]).splitlines()[2:] == [
        "| chainproof auto | 1 | 10.500 s | 1 MiB | 1 | 1.000 s | 1 MiB |",
        "| bfs | – | – | – | 0 | 20.000 s | 1 MiB |",
    ]


def test_the_speed_up_is_taken_at_the_peers_deepest_bound(results):
    add_run(results, "x", "clingo", [(3, 1), (4, 8)])
    add_run(results, "x", "sat", [(3, 0.01), (5, 0.1), (9, 7)])
    add_run(results, "y", "clingo", [(6, 4)])
    add_run(results, "y", "sat", [(5, 0.1)])
    measured = target(results, "clingo")
    assert measured.measured.startswith("4.0× over 2 levels")  # The mean of 8/0.1 and 4/20.
    assert "on 1 it did not reach" in measured.measured
    assert not measured.met


def test_a_level_lost_to_a_peer_is_named(results):
    add_run(results, "x", "auto", steps=3)
    add_run(results, "x", "maude", [(3, 1)], 3, decided_at=1)
    lost = target(results, "loses no level")
    assert (lost.measured, lost.met, lost.complete) == ("1 lost: x", False, False)
    assert [row[:3] for row in peer_wins(results)] == [["hard", "maude", "x"]]


@pytest.mark.parametrize(("seconds", "decided", "met"), [(3.1, 2, 1), (3.3, 2, 0), (1, 1, 0)])
def test_a_whole_program_must_be_fast_and_decide_everything(results, seconds, decided, met):
    results.add(Roster("edits", "made up", "", ["x", "y"], [], sample=1))
    results.add(Batch("edits", "bidirectional", 2, 2, 2.0, 1, None, None))
    results.add(Batch("edits", "auto", 2, decided, seconds, 1, None, None))
    assert target(results, "edits").met == met


def test_results_survive_a_line_that_was_cut_short(results):
    add_run(results, "x", "auto", [(3, 0.5)])
    with results.file.open("a") as file:
        file.write('{"version": 1, "ty')
    add_run(Results(results.file), "y", "auto")
    runs = Results(results.file).runs("hard", "auto")
    assert [(run.level, run.outcome.bounds) for run in runs] == [("x", ((3, 0.5),)), ("y", ())]


def test_results_of_another_version_are_refused(tmp_path):
    (tmp_path / "results.jsonl").write_text('{"version": 2}\n')
    with pytest.raises(LevelError, match=r"results\.jsonl:1: .*version is 2"):
        Results(tmp_path / "results.jsonl")


def test_publishing_replaces_the_results_and_keeps_the_page(results, tmp_path):
    page = tmp_path / "speed.md"
    page.write_bytes((ROOT / "docs" / "speed.md").read_bytes())
    publish(results, page)
    once = page.read_text(encoding="utf-8")
    publish(results, page)
    assert page.read_text(encoding="utf-8") == once
    assert once.count("Measured by") == 1
    assert "a machine" in once
    assert "## Method" in once


CHILD = "import os, time; held = b'x' * 2**27; print(os.getpid(), flush=True); time.sleep(300)"
PARENT = (
    "import subprocess, sys, time\n"
    f"subprocess.Popen([sys.executable, '-c', {CHILD!r}], start_new_session=True)\n"
    "time.sleep(300)"
)


def run_parent(seconds, memory):
    command = [sys.executable, "-c", PARENT]
    return run_limited(command, Limits(seconds, memory), threading.Event(), staged=True)


def test_the_time_limit_ends_the_whole_tree_and_its_memory_counts():
    finished = run_parent(0.2, 2**30)
    assert finished.stopped == "time"
    assert finished.peak_memory > 2**27
    assert has_ended(int(finished.lines[0]))


def test_the_memory_limit_counts_children():
    assert run_parent(200, 2**26).stopped == "memory"


def test_generated_sets_depend_on_the_seed_alone():
    assert list(generate.edits(1, bases=1)) == list(generate.edits(1, bases=1))
    assert list(generate.edits(1, bases=1)) != list(generate.edits(2, bases=1))
    assert list(generate.hard(1, count=1)) == list(generate.hard(1, count=1))
    assert [len(case.level.start) for case in generate.growth(1)] == [200, 2000, 50]


def test_planted_levels_have_their_chain():
    assert all(oracle.distance(case.level, 3) in (1, 2, 3) for case in generate.stream(1, 50))


def benchmark(folder, *arguments):
    command = [sys.executable, "-m", "benchmarks", "--cases", folder, "--out", folder / "out"]
    command += ["--sets", "classic", "--contestants", "auto,bfs", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", timeout=300)


def write_case(folder, steps):
    level = {"name": "sort", "rules": ["ba→ab"], "start": "baba", "goal": "aabb"}
    case = level | {"expect": {"verdict": "shortest", "steps": steps}}
    (folder / "classic.jsonl").write_text(json.dumps(case) + "\n")


def test_a_run_writes_its_report_and_resumes_only_on_the_same_terms(tmp_path):
    write_case(tmp_path, steps=3)
    first, again = benchmark(tmp_path), benchmark(tmp_path)
    assert first.returncode == again.returncode == 0
    assert "| bfs | 1 |" in first.stdout
    assert "| chainproof auto | 1 |" in first.stdout
    assert "bfs on sort" in first.stderr
    assert "on sort" not in again.stderr
    assert again.stdout == first.stdout == (tmp_path / "out" / "report.md").read_text("utf-8")
    refused = benchmark(tmp_path, "--timeout", "3")
    assert refused.returncode == 2
    assert "other limits" in refused.stderr


def test_an_answer_that_differs_from_the_expected_one_fails_the_run(tmp_path):
    write_case(tmp_path, steps=2)
    finished = benchmark(tmp_path)
    assert finished.returncode == 1
    assert "bfs on sort: it rules out a chain of at most 2 moves" in finished.stdout
