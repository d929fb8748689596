"""A real Dask scheduler and two real workers, all on 127.0.0.1."""

import json
import re
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import pytest

from chainproof.puzzles.errors import LevelError
from chainproof.solver.core.budget import Budget
from chainproof.solver.runtime.batch import run_batch
from tests.stubs import memory_of
from tests.support import PROGRAM, ROOT, json_lines, run

distributed = pytest.importorskip("distributed")

GENERATE = ("generate", "--steps", "6..9", "--count", "40", "--seed", "3")
WORKER = ("worker", "--no-nanny", "--nthreads", "1", "--memory-limit", "500MB")
WITHOUT_CHAINPROOF = "import sys; sys.modules['chainproof'] = None"
OTHER_VERSION = "from chainproof.solver.runtime import cluster; cluster.VERSION = '9.9'"
OTHER_PYTHON = """
import importlib.metadata, sys, types, chainproof.solver.core.budget, chainproof.puzzles.errors
real, sys.version_info = sys.version_info, types.SimpleNamespace(major=3, minor=99)
from chainproof.solver.runtime import cluster
sys.version_info = real
"""
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@contextmanager
def running(folder, workers=("", ""), scheduler=""):
    """The scheduler's address, and the workers' processes. Each first runs its line of Python."""
    processes = []

    def start(prelude, *arguments):
        command = [sys.executable, "-c", f"{prelude}\nfrom dask.cli import run_cli; run_cli()"]
        command += [*arguments, *LOOPBACK, "--scheduler-file", folder / "scheduler.json"]
        processes.append(subprocess.Popen(command, cwd=ROOT, stderr=subprocess.DEVNULL))

    try:
        start(scheduler, "scheduler", "--port", "0")
        for prelude in workers:
            start(prelude, *WORKER, "--local-directory", folder)
        with distributed.Client(
            scheduler_file=str(folder / "scheduler.json"), timeout=120
        ) as client:
            client.wait_for_workers(len(workers), timeout=120)
            address = client.scheduler.address
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with running(tmp_path_factory.mktemp("dask")) as started:
        yield started


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    """The task and key files of a run without a cluster."""
    folder = tmp_path_factory.mktemp("local")
    run(*GENERATE, "--jobs", 1, "--output", folder / "tasks", "--key", folder / "key")
    return folder / "tasks", folder / "key"


def test_generating_survives_the_loss_of_a_worker(cluster, local, tmp_path):
    address, workers = cluster
    tasks, key = tmp_path / "tasks", tmp_path / "key"
    command = [*PROGRAM, *GENERATE, "--scheduler", address, "--output", tasks, "--key", key]
    with subprocess.Popen(command) as process:
        # Stopped, the worker keeps the jobs that it is dealt, so it dies in the middle of the run.
        victim = psutil.Process(workers[0].pid)
        victim.suspend()
        with distributed.Client(address) as client:
            while process.poll() is None and not all(client.processing().values()):
                time.sleep(0.05)
        victim.kill()
        assert process.wait(300) == 0
    assert (tasks.read_bytes(), key.read_bytes()) == tuple(path.read_bytes() for path in local)


def test_scores_are_those_of_a_local_run(cluster, local, tmp_path):
    lines = map(json.loads, local[1].read_text(encoding="utf-8").splitlines())
    answers = "".join(
        json.dumps({"name": line["name"], "answer": "→".join(line["chain"][:8])}) + "\n"
        for line in lines
    )
    command = ("score", local[0], "-", "--key", local[1], "--json")
    here = json_lines(run(*command, "--jobs", 1, stdin=answers))
    assert json_lines(run(*command, "--scheduler", cluster[0], stdin=answers)) == here
    assert here[-1]["summary"]["all"]["accuracy"] == 0.5


def test_an_error_in_a_job_keeps_its_message(cluster):
    finished = run("generate", "--steps", 9, "--rules", 1, "--limits", 1, "--scheduler", cluster[0])
    assert (finished.returncode, finished.stderr.count("\n")) == (2, 1)
    assert "impossible" in finished.stderr


def test_solving_gives_the_verdicts_of_a_local_run(cluster, local):
    def verdicts(*options):
        lines = json_lines(run("solve", local[0], "--json", "--engine", "search", *options))
        return [(line["name"], line["verdict"], line["chain"]) for line in lines]

    assert verdicts("--scheduler", cluster[0]) == verdicts("--jobs", 1) != []


def test_a_job_gets_no_more_memory_than_its_worker_has(cluster):
    memories = run_batch(memory_of, [1], Budget(max_memory=2**34), scheduler=cluster[0])
    assert list(memories) == [500_000_000]


@pytest.mark.parametrize(
    ("workers", "scheduler", "message"),
    [
        (["", WITHOUT_CHAINPROOF], "", r"the Dask worker at \S+ cannot import chainproof"),
        ([""], WITHOUT_CHAINPROOF, "the Dask scheduler cannot import chainproof"),
        ([OTHER_PYTHON], "", r"the Dask worker at \S+ has chainproof \S+ \(Python 3.99\)"),
    ],
    ids=["worker", "scheduler", "version"],
)
def test_an_unfit_machine_is_named_before_any_job_is_sent(workers, scheduler, message, tmp_path):
    with running(tmp_path, workers, scheduler) as (address, processes):
        finished = run("solve", "blockll/1", "--scheduler", address, timeout=100)
        assert all(process.poll() is None for process in processes)
    assert (finished.returncode, finished.stdout, finished.stderr.count("\n")) == (2, "", 1)
    assert re.match(message, finished.stderr)


@pytest.mark.parametrize(
    ("prelude", "message"), [(WITHOUT_CHAINPROOF, "cannot import"), (OTHER_VERSION, "has .* 9.9")]
)
def test_an_unfit_worker_that_joins_later_lives_to_say_so(prelude, message, tmp_path, monkeypatch):
    monkeypatch.setattr("chainproof.solver.runtime.cluster._check_versions", lambda client: None)
    with running(tmp_path, [prelude]) as (address, processes):
        with pytest.raises(LevelError, match=message):
            list(run_batch(memory_of, [1], Budget(), scheduler=address))
        assert processes[0].poll() is None


def test_a_malformed_address_is_bad_input():
    finished = run("generate", "--steps", 3, "--scheduler", "nonsense://")
    assert (finished.returncode, finished.stderr.count("\n")) == (2, 1)
