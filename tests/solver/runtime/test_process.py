"""No process outlives the one that started it."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.support import PROGRAM, ROOT, has_ended, run

# A binary counter: it has a chain, so nothing refutes it, but of over 2**30 moves.
COUNTER = "0E->1E, 1E->C0E, 1C->C0, 0C->D1, 0D->D0, 1D->D1, SD->S"
ENDLESS = ["--rules", COUNTER, "--start", f"S{'0' * 30}E", "--goal", f"S{'1' * 30}E"]
STUCK_IN_A_BACK_END = """
import queue
from chainproof.solver.runtime.pool import hire
from chainproof.solver.runtime.worker import Job
from tests.stubs import sort_pigeons

hire(Job(sort_pigeons), mailbox := queue.SimpleQueue())
mailbox.get()
"""


def busy_family(program, seconds):
    """The program's descendants, once one of them has worked for so long."""
    while program.poll() is None:
        family = psutil.Process(program.pid).children(recursive=True)
        if any(member.cpu_times().user > seconds for member in family):
            return family
        time.sleep(0.05)
    pytest.fail("the program ended first")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_no_worker_outlives_the_program(number):
    command = [*PROGRAM, "solve", *ENDLESS, "--engine", "sat", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as program:
        family = busy_family(program, 0.2)
        program.send_signal(number)
        printed, _ = program.communicate(timeout=60)
    if number == signal.SIGINT:
        assert program.returncode == 130
        assert '"verdict": "unknown"' in printed
        assert '"code": "interrupted"' in printed
    assert all(has_ended(member.pid) for member in family)


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGKILL])
def test_nor_does_a_worker_that_is_stuck_in_a_back_end(number):
    with subprocess.Popen([sys.executable, "-c", STUCK_IN_A_BACK_END], cwd=ROOT) as program:
        family = busy_family(program, 1)
        program.send_signal(number)
    survivors = [member for member in family if not has_ended(member.pid)]
    for member in survivors:
        member.kill()
    assert not survivors


@pytest.mark.parametrize("code", ["print('Hi', flush=True)", "import os; os.write(1, b'\\x80.')"])
def test_what_python_prints_at_start_up_does_not_garble_a_worker(code, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(code)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    finished = run("solve", "blockll/1", "--engine", "sat", "--jobs", 1, errors="replace")
    assert (finished.returncode, finished.stderr) == (0, "")
