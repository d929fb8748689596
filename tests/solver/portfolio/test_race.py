"""Budgets, crashes and contradictions, with real worker processes."""

import os
import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import chainproof
from chainproof.puzzles.level import Move
from chainproof.solver.core.findings import (
    Chain,
    InternalFault,
    Knowledge,
    LowerBound,
    Task,
    Unsolvable,
)
from chainproof.solver.core.result import conclude
from chainproof.solver.core.technique import Member
from chainproof.solver.portfolio.race import Watch, run_portfolio
from chainproof.solver.runtime.batch import map_in_order
from tests.support import PROGRAM, json_lines, make_level, run

LEVEL = make_level("a→b, b→c", "a", "c")
# Search alone cannot end on this level: both sides grow for ever.
ENDLESS = ["--rules", "a->ab, b->ba, ab->a, ba->b", "--start", "a", "--goal", "b"]


def hangs(task, known):
    yield LowerBound(1)
    while True:
        pass


def aborts(task, known):
    yield LowerBound(1)
    os.kill(os.getpid(), signal.SIGKILL)


def raises(task, known):
    yield LowerBound(1)
    raise RuntimeError("no luck")


def hoards(task, known):
    yield LowerBound(1)
    hoard = []
    while True:
        hoard.append(b"x" * 2**20)
        time.sleep(0.001)


def finds_the_chain(task, known):
    yield Chain((Move(0, 0), Move(1, 0)))


def builds_on_the_chain(task, known):
    while not known.chain:
        time.sleep(0.01)
        yield None
    yield LowerBound(2)


def denies(task, known):
    yield LowerBound(3)
    yield from finds_the_chain(task, known)


def run_members(*names, cores=1, memory=2**30, cancel=None, on_progress=None):
    known = Knowledge(Task(LEVEL))
    members = [Member(name, f"{__name__}:{name}") for name in names]
    run_portfolio(members, known, Watch(time.monotonic() + 120, cancel, on_progress), cores, memory)
    return conclude(known, "auto", 0)


def test_a_back_end_that_never_yields_is_killed_and_its_bound_kept():
    cancel, busy = threading.Event(), []

    def stop(known):
        busy.extend(psutil.Process().children())
        cancel.set()

    result = run_members("hangs", cancel=cancel, on_progress=stop)
    assert (result.verdict, result.lower_bound) == ("unknown", 1)
    assert any(not child.is_running() for child in busy)


@pytest.mark.parametrize(
    ("member", "cause"),
    [("aborts", "crashed (Killed"), ("raises", "RuntimeError: no luck"), ("hoards", "memory ran")],
)
def test_a_failing_back_end_gives_unknown_with_its_cause(member, cause):
    result = run_members(member, memory=200 * 2**20)
    assert (result.verdict, result.lower_bound) == ("unknown", 1)
    assert cause in result.reason


@pytest.mark.parametrize("cores", [1, 2])
def test_members_share_findings_and_outlive_one_that_fails(cores):
    result = run_members("raises", "builds_on_the_chain", "finds_the_chain", cores=cores)
    assert (result.verdict, result.chain) == ("shortest", ["a", "b", "c"])


def test_a_contradiction_in_a_worker_is_a_fault():
    with pytest.raises(InternalFault, match="needs 3"):
        run_members("denies")


def test_a_wrong_chain_is_a_fault_and_so_is_a_chain_for_an_unsolvable_level():
    known = Knowledge(Task(LEVEL))
    with pytest.raises(InternalFault, match="does not end on the goal"):
        known.add(Chain((Move(0, 0),)), "test")
    known.add(Unsolvable("no reason"), "test")
    with pytest.raises(InternalFault, match="there is none"):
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


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_the_program(number):
    command = [*PROGRAM, "solve", *ENDLESS, "--engine", "search", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as program:
        while not (workers := psutil.Process(program.pid).children()):
            time.sleep(0.05)
        program.send_signal(number)
        printed, _ = program.communicate(timeout=60)
    if number == signal.SIGINT:
        assert program.returncode == 130
        assert '"verdict": "unknown"' in printed
        assert "interrupted" in printed
    for _ in range(600):
        if all(map(has_ended, workers)):
            return
        time.sleep(0.05)
    pytest.fail("a worker is still running")


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_solving_works_from_many_threads():
    levels = [make_level("a→aa", "a", "a" * size) for size in range(2, 8)]
    with ThreadPoolExecutor(3) as pool:
        results = pool.map(lambda level: chainproof.solve(level, engine="sat"), levels)
        assert [result.steps for result in results] == [1, 2, 3, 4, 5, 6]


def test_a_stream_keeps_its_order_and_is_not_read_to_its_end():
    taken = []

    def items():
        for number in range(10**6):
            taken.append(number)
            yield number

    outcomes = map_in_order(lambda number: number * 2, items(), 3, threading.Event())
    assert [next(outcomes) for _ in range(50)] == list(range(0, 100, 2))
    outcomes.close()
    assert len(taken) < 1000
