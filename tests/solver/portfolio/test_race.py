"""Budgets, crashes and contradictions, with real worker processes."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import chainproof
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import InternalFault
from chainproof.puzzles.level import Move
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.findings import Chain, Unsolvable
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Role
from chainproof.solver.portfolio.lineup import TECHNIQUES
from chainproof.solver.portfolio.race import run_in_workers
from chainproof.solver.portfolio.solve import referee_for, solve_with
from tests.stubs import ENDLESS, stub
from tests.support import ROOT, json_lines, make_level, run

LEVEL = make_level("a→b, b→c", "a", "c")


def run_members(*names, cores=1, budget=None, on_progress=None):
    budget = budget or Budget(120, cores, 200 * 2**20)
    referee = referee_for(LEVEL, budget, needs_evidence=False, on_progress=on_progress)
    run_in_workers(referee, list(map(stub, names)), referee.budget)
    return referee.result("stubs")


def test_a_back_end_that_never_yields_is_killed_and_its_bound_kept():
    budget, busy = Budget(120), []

    def stop(known):
        busy.extend(psutil.Process().children())
        budget.cancel()

    result = run_members("hangs", budget=budget, on_progress=stop)
    assert (result.verdict, result.lower_bound) == ("unknown", 1)
    assert any(not child.is_running() for child in busy)


@pytest.mark.parametrize(
    ("member", "cause"),
    [("aborts", "crashed ("), ("raises", "RuntimeError: no luck"), ("hoards", "memory ran")],
)
def test_a_failing_back_end_gives_unknown_with_its_cause(member, cause):
    result = run_members(member)
    assert (result.verdict, result.lower_bound) == ("unknown", 1)
    assert cause in result.reason


@pytest.mark.parametrize("cores", [1, 2])
@pytest.mark.parametrize("failing", ["raises", "aborts"])
def test_members_share_findings_and_outlive_one_that_fails(cores, failing):
    result = run_members(failing, "builds_on_the_chain", "finds_the_chain", cores=cores)
    assert (result.verdict, result.chain) == ("shortest", ["a", "b", "c"])


@pytest.mark.parametrize("cores", [1, 2])
def test_a_claim_that_a_chain_disproves_is_withdrawn_and_the_others_begin_again(cores):
    result = run_members("denies", "builds_on_the_chain", cores=cores)
    assert (result.verdict, result.engine) == ("shortest", "builds_on_the_chain")
    assert (result.stats[0].outcome, result.stats[0].cause.code) == ("crashed", "false-finding")


def test_a_wrong_chain_is_a_fault_and_so_is_a_chain_for_an_unsolvable_level():
    known = Knowledge(Task(LEVEL))
    with pytest.raises(InternalFault, match="does not end on the goal"):
        known.add(Chain((Move(0, 0),)), "test")
    known.add(Unsolvable(Cause("start-is-stuck")), "test")
    with pytest.raises(InternalFault, match="rules out the chain of 2 moves"):
        known.add(Chain((Move(0, 0), Move(1, 0))), "test")


def test_a_chain_beyond_max_steps_is_not_reported():
    known = Knowledge(Task(LEVEL, max_steps=1))
    assert not known.add(Chain((Move(0, 0), Move(1, 0))), "test")


def test_a_timeout_gives_unknown_with_what_was_proved():
    finished = run("solve", *ENDLESS, "--engine", "search", "--timeout", 1, "--json")
    (result,) = json_lines(finished)
    assert (finished.returncode, result["verdict"]) == (5, "unknown")
    assert result["lower_bound"] >= 1
    assert "time ran out" in result["reason"]


def test_running_out_of_memory_gives_unknown():
    finished = run("solve", *ENDLESS, "--engine", "search", "--max-memory", "80M", "--json")
    assert finished.returncode == 5
    assert "memory" in json_lines(finished)[0]["reason"]


def run_with_opening(name, role, *arguments):
    """The real program, in which a stub goes before the opening techniques."""
    script = f"""
from chainproof import cli
from chainproof.solver.core.technique import Role
from chainproof.solver.portfolio import lineup
from tests.stubs import stub
lineup.TECHNIQUES["invariant"] = stub("{name}", Role.{role})
cli.main()
"""
    command = [sys.executable, "-c", script, "solve", "blockll/4", "--stats", "--json", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, cwd=ROOT)


@pytest.mark.parametrize("certifying", [False, True])
@pytest.mark.parametrize(
    ("name", "role", "code"),
    [
        ("refutes_anything", "PROVER", "evidence-rejected"),
        ("refutes_anything", "ENGINE", "evidence-rejected"),
        ("refutes_on_its_word", "PROVER", "evidence-rejected"),
        ("passes_a_bound_off_as_a_refutation", "PROVER", "evidence-rejected"),
        ("caps_the_length", "PROVER", "evidence-rejected"),
        ("raises_a_bound", "BOUNDER", "false-finding"),
        ("raises", "ENGINE", "crashed"),
    ],
)
def test_a_false_claim_or_a_crash_is_a_warning_and_the_others_go_on(
    name, role, code, certifying, tmp_path
):
    finished = run_with_opening(name, role, *["--certificate", tmp_path] * certifying)
    (result,) = json_lines(finished)
    assert (finished.returncode, result["verdict"], result["steps"]) == (0, "shortest", 3)
    assert finished.stderr.startswith("warning: blockll/4: ")
    assert (result["stats"][0]["outcome"], result["stats"][0]["cause"]["code"]) == ("crashed", code)
    assert bool(result.get("certificate")) is certifying


def test_an_engines_verdict_stands_when_nothing_can_certify_it(tmp_path):
    others = [f"--without={name}" for name in TECHNIQUES.keys() - {"sat"}]
    arguments = "blockll/4", "--engine", "sat", "--json", "--certificate", tmp_path
    finished = run("solve", *arguments, *others)
    (result,) = json_lines(finished)
    assert (finished.returncode, result["verdict"], result["certificate"]) == (0, "shortest", None)
    assert result["certificate_cause"] == {"code": "no-proof", "why": {"code": "no-progress"}}
    assert "blockll/4: no certificate, as no checkable proof was found" in finished.stderr


def test_a_provers_evidence_is_checked_whatever_the_engine():
    result = solve_with([stub("refutes_anything", Role.PROVER)], LEVEL, Budget(120, 1))
    assert (result.verdict, result.cause.code) == ("unknown", "evidence-rejected")


def test_solving_works_from_many_threads():
    levels = [make_level("a→aa", "a", "a" * size) for size in range(2, 8)]
    with ThreadPoolExecutor(3) as pool:
        results = pool.map(lambda level: chainproof.solve(level, engine="sat"), levels)
        assert [result.steps for result in results] == [1, 2, 3, 4, 5, 6]
