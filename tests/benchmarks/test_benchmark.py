"""The benchmark's harness: its checks, limits, results file and report."""

import json
import re
import subprocess
import sys
import threading
from dataclasses import replace

import pytest

from benchmarks import generate, worth
from benchmarks.figures import figures
from benchmarks.judge import Case, Expect, Outcome, judge, solve_claims
from benchmarks.limits import Limits, run_limited
from benchmarks.report import problems, publish
from benchmarks.results import Batch, Conditions, Invocation, Proof, Results, Roster, Run
from benchmarks.tables import certificate_rows, family_table, peer_wins, set_table
from chainproof.puzzles.errors import LevelError
from tests import oracle
from tests.support import ROOT, has_ended, make_level

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the benchmark needs Linux")

LEVEL = make_level("a→c[1], a→b, b→c", "aa", "cc")
CHAIN = [(0, "ca"), (1, "cb"), (2, "cc")]


def test_a_chain_with_its_bound_decides_a_level():
    outcome = judge(Case(LEVEL, Expect(3, 3)), [["chain", 1, CHAIN], ["at_least", 2, 3]], 10)
    assert (outcome.decided, outcome.decided_at, outcome.steps) == (True, 2, 3)


@pytest.mark.parametrize(("verdict", "steps"), [("solvable", 3), ("shortest", None)])
def test_an_open_solve_may_print_just_after_the_limit(verdict, steps):
    chain = {"chain": ["aa", "ca", "cb", "cc"], "moves": [{"rule": rule} for rule, _ in CHAIN]}
    claims = solve_claims({"verdict": verdict, "seconds": 10.02, **chain}, 10)
    assert judge(Case(LEVEL, Expect()), claims, 10).steps == steps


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
        (Expect(verdict="solvable"), [["no_chain", 1]], "denies"),
        (Expect(verdict="unsolvable"), [["some_chain", 1, None]], "`expect`"),
        (Expect(3, 3), [["some_chain", 1, 2]], "`expect`"),
        (Expect(), [["chain", 1, CHAIN[1:], "ca"]], "does not begin on the start"),
        (Expect(verdict="unsolvable"), [["at_least", 1, 3], ["chain", 1, CHAIN]], "`expect`"),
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
    add_set(results, "hard", "x", "y")
    return results


def add_set(results, name, *levels, **expect):
    results.add(Roster(name, "made up", "", dict.fromkeys(levels, Expect(**expect))))


def add_run(results, level, contestant, bounds=(), steps=None, decided_at=None, on="hard", **more):
    outcome = Outcome(tuple(bounds), steps, False, decided_at, steps and (decided_at or 1))
    results.add(Run(on, level, contestant, outcome, None, **{"peak_memory": 2**20} | more))


def add_proved(results, level, contestant, seconds, **more):
    add_run(results, level, contestant, [(3, seconds)], 3, seconds, **more)


def figure(results, words):
    (found,) = (measured for what, measured in figures(results) if words in what)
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
    assert set_table(results, "hard").splitlines()[2:] == [
        "| chainproof auto | 1 of 2 | 10.500 s | 1 MiB |  |  |",
        "| bfs | 0 of 1 | 20.000 s | 1 MiB | 1 of 1 | 1.000 s |",
    ]


def test_the_speed_up_is_taken_at_the_peers_deepest_bound(results):
    add_set(results, "article", "easy")
    add_proved(results, "easy", "clingo", 1, on="article")
    add_run(results, "x", "clingo", [(3, 1), (4, 8)])
    add_run(results, "x", "sat", [(3, 0.01), (5, 0.1), (9, 7)])
    add_run(results, "y", "clingo", [(6, 4)])
    add_run(results, "y", "sat", [(5, 0.1)])
    measured = figure(results, "over `clingo`")
    assert measured.startswith("4.00× over 2 levels")  # The mean of 8/0.1 and 4/20.
    assert "on 1 it did not reach" in measured


def test_a_level_lost_to_a_peer_is_named(results):
    add_run(results, "x", "auto", steps=3)
    add_run(results, "x", "maude", [(3, 1)], 3, decided_at=1)
    assert figure(results, "a peer decides") == "1 of 1; namely x; tries: maude 1"
    assert [row[:3] for row in peer_wins(results)] == [["hard", "maude", "x"]]


def test_the_frontier_is_counted_by_family_and_by_chains(results):
    add_set(results, "frontier", "long-0", "long-1", "two-way-0", at_most=9)
    add_proved(results, "long-0", "auto", 1, on="frontier")
    add_run(results, "long-1", "auto", steps=9, on="frontier")
    add_proved(results, "two-way-0", "auto", 1, on="frontier")
    assert family_table(results, "frontier").endswith("| chainproof auto | 1 of 2 | 1 of 1 |")
    assert figure(results, "planted") == "3 of 3"


def test_search_races_the_cpp_in_time_and_in_memory_beyond_start_up(results):
    add_proved(results, "x", "cpp", 1, peak_memory=50, idle_memory=10)
    add_proved(results, "x", "search", 2, peak_memory=60, idle_memory=40)
    assert [figure(results, f"The {cost}")[:5] for cost in ("time", "memory")] == ["2.00×", "0.50×"]


def test_two_cores_count_only_on_slow_levels(results):
    add_set(results, "frontier", "slow-0", "fast-0")
    for level, seconds in ("slow-0", 4), ("fast-0", 0.5):
        add_proved(results, level, "auto", seconds, on="frontier")
        add_proved(results, level, "two-cores", 2, on="frontier")
    assert figure(results, "two cores").startswith("2.00× over 1 levels")


@pytest.mark.parametrize("weaker", [None, Proof("solvable", None, 99, 1, 1, 2**20)])
def test_a_proved_level_needs_a_certificate_of_that_verdict(results, weaker):
    add_proved(results, "x", "certified", 1, proof=Proof("shortest", "depths", 99, 3, 1, 2**32))
    add_proved(results, "y", "certified", 9, proof=weaker)
    ((_, certified, _, _, _, memory),) = certificate_rows(results)
    assert (certified, memory) == ("1 of 2", "4,096 MiB")


def test_a_word_problem_is_answered_by_any_chain(results):
    add_set(results, "outside", "x", "y", verdict="solvable")
    add_run(results, "x", "auto", steps=50, on="outside")
    add_run(results, "y", "auto", on="outside")
    for level in "xy":
        outcome = judge(Case(LEVEL, Expect()), [["some_chain", 2, None]], 10)
        results.add(Run("outside", level, "libsemigroups", outcome, None, 1))
    assert figure(results, "decided") == "1 of 2; not y"
    assert figure(results, "libsemigroups") == "1 against 2, of 2"
    assert [row[:3] for row in peer_wins(results)] == [["outside", "libsemigroups", "y"]]


def test_a_whole_program_stands_beside_its_peer_and_owns_up_to_open_levels(results):
    add_set(results, "edits", "x", "y")
    results.add(Batch("edits", "bidirectional", 2, 2, 2.0, 2**20, None, None))
    results.add(Batch("edits", "auto", 2, 1, 1.0, 2**21, None, None))
    assert figure(results, "edits") == "1.00 s, 2 MiB, 1 undecided; `bidirectional` 2.00 s, 1 MiB"


def test_results_survive_a_line_that_was_cut_short(results):
    add_run(results, "x", "auto", [(3, 0.5)])
    with results.file.open("a") as file:
        file.write('{"version": 1, "ty')
    add_run(Results(results.file), "y", "auto")
    runs = Results(results.file).runs("hard", "auto")
    assert [(run.level, run.outcome.bounds) for run in runs] == [("x", ((3, 0.5),)), ("y", ())]


def test_results_of_another_version_are_refused(tmp_path):
    (tmp_path / "results.jsonl").write_text('{"version": 1}\n')
    with pytest.raises(LevelError, match=r"results\.jsonl:1: .*version is 1"):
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
    command += ["--sets", "classic", "--contestants", "auto,bfs,certified", "--more", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", timeout=300)


def write_case(folder, steps):
    level = {"name": "sort", "rules": ["ba→ab"], "start": "baba", "goal": "aabb"}
    case = level | {"expect": {"verdict": "shortest", "steps": steps}}
    (folder / "classic.jsonl").write_text(json.dumps(case) + "\n")


def test_a_run_writes_its_report_and_resumes_only_on_the_same_terms(tmp_path):
    write_case(tmp_path, steps=3)
    first, again = benchmark(tmp_path), benchmark(tmp_path)
    assert first.returncode == again.returncode == 0
    assert "| bfs | 1 of 1 |" in first.stdout
    assert "| chainproof auto | 1 of 1 |" in first.stdout
    assert "| classic | 1 of 1 |" in first.stdout
    assert "bfs on sort" in first.stderr
    assert "on sort" not in again.stderr
    assert again.stdout == first.stdout == (tmp_path / "out" / "report.md").read_text("utf-8")
    redone = benchmark(tmp_path, "--redo", "bfs")
    assert re.findall(r": (.+) on sort", redone.stderr) == ["bfs"]
    refused = benchmark(tmp_path, "--timeout", "3")
    assert refused.returncode == 2
    assert "other limits" in refused.stderr


def test_a_run_ends_when_its_minutes_are_up_and_records_nothing_unfinished(tmp_path):
    level = {"rules": ["a→ab", "b→ba"], "start": "ab", "goal": "ba"}
    (tmp_path / "classic.jsonl").write_text(json.dumps(level) + "\n")
    finished = benchmark(tmp_path, "--contestants", "bfs", "--timeout", "999", "--minutes", "0.02")
    assert (finished.returncode, finished.stderr[:11]) == (0, "Out of time")
    assert Results(tmp_path / "out" / "results.jsonl").runs("classic", "bfs") == []


def test_a_chain_from_a_start_pattern_is_replayed_from_its_own_start(tmp_path):
    level = {"rules": ["aa→b"], "start_pattern": "a+", "goal_pattern": "b{3}"}
    (tmp_path / "patterns.jsonl").write_text(json.dumps(level) + "\n")
    finished = benchmark(tmp_path, "--sets", "patterns", "--timeout", "200")
    assert finished.returncode == 0
    assert "| `patterns`: decided | 1 of 1 |" in finished.stdout


def test_an_answer_that_differs_from_the_expected_one_fails_the_run(tmp_path):
    write_case(tmp_path, steps=2)
    finished = benchmark(tmp_path)
    assert finished.returncode == 1
    assert "bfs on sort: it rules out a chain of at most 2 moves" in finished.stdout


def test_a_technique_earns_the_levels_that_are_lost_or_slow_without_it(tmp_path):
    runs = {
        "lost": [("shortest", 1, ["sweep"]), ("solvable", 10, [])],
        "no-chain": [("solvable", 10, ["sweep"]), ("unknown", 10, [])],
        "slow": [("unsolvable", 1, ["sweep"]), ("unsolvable", 3, [])],
        "noise": [("shortest", 0.01, ["sweep"]), ("shortest", 0.1, [])],
        "other": [("shortest", 1, ["search"])],
    }
    file = tmp_path / "worth.jsonl"
    lines = [
        json.dumps([[worth.VERSION, 10, "set", name, without], trial]) + "\n"
        for name, trials in runs.items()
        for without, trial in zip(["", "sweep"], trials, strict=False)
    ]
    file.write_text("".join(lines))
    levels = [("set", replace(LEVEL, name=name)) for name in [*runs, "unsolved-so-far"]]
    (row,) = worth.rows(worth.Trials(file, 10), levels, ["sweep"], enough=0)
    assert row == ["`sweep`", "4", "4", "2", "1", "lost, no-chain, slow"]
    assert worth.Trials(file, 10).of(*levels[-1]).credited == ["search"]
