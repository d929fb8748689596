"""No process outlives the one that started it."""

import os
import signal
import subprocess
import sys
from subprocess import PIPE

import psutil
import pytest

from tests.support import ROOT, has_ended, posix_only, press_ctrl_c, run, start

# A binary counter: it has a chain, so nothing refutes it, but of over 2**30 moves.
COUNTER = "0E->1E, 1E->C0E, 1C->C0, 0C->D1, 0D->D0, 1D->D1, SD->S"
ENDLESS = ["--rules", COUNTER, "--start", f"S{'0' * 30}E", "--goal", f"S{'1' * 30}E"]
STUCK_IN_A_BACK_END = """
import queue
from chainproof.solver.runtime.pool import hire
from chainproof.solver.runtime.worker import Job
from tests.stubs import sort_pigeons

hire(Job(sort_pigeons), mailbox := queue.SimpleQueue())
while True:
    print(mailbox.get()[1], flush=True)
"""


def family_once(program, log, words):
    """The program's descendants, once it has logged these words."""
    assert any(words in line for line in log), "the program ended first"
    return psutil.Process(program.pid).children(recursive=True)


def hang_up(program):
    program.send_signal(signal.SIGHUP)


SUDDEN_ENDS = [pytest.param(hang_up, marks=posix_only), subprocess.Popen.kill]


@pytest.mark.parametrize("end", [press_ctrl_c, subprocess.Popen.terminate, *SUDDEN_ENDS])
def test_no_worker_outlives_the_program(end):
    with start("solve", *ENDLESS, "--engine", "sat", "--json", "-v", stderr=PIPE) as program:
        family = family_once(program, program.stderr, "sat: ")
        end(program)
        printed, _ = program.communicate(timeout=60)
    if end is press_ctrl_c:
        assert program.returncode == 130
        assert '"verdict": "unknown"' in printed
        assert '"code": "interrupted"' in printed
    assert all(has_ended(member.pid) for member in family)


@pytest.mark.parametrize("end", SUDDEN_ENDS)
def test_nor_does_a_worker_that_is_stuck_in_a_back_end(end):
    command = [sys.executable, "-c", STUCK_IN_A_BACK_END]
    with subprocess.Popen(command, cwd=ROOT, stdout=PIPE, text=True) as program:
        family = family_once(program, program.stdout, "sorting")
        end(program)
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
