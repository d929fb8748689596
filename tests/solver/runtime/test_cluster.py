"""A real Dask scheduler and two real workers, all on 127.0.0.1."""

import json
import subprocess
import sys
import time

import psutil
import pytest

from tests.support import PROGRAM, json_lines, run

distributed = pytest.importorskip("distributed")

GENERATE = ("generate", "--steps", "6..9", "--count", "40", "--seed", "3")
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The scheduler's address, and the workers' processes."""
    folder = tmp_path_factory.mktemp("dask")
    processes = []

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        command += ["--scheduler-file", folder / "scheduler.json"]
        processes.append(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port", "0")
        for _ in range(2):
            start("worker", "--no-nanny", "--nthreads", "1", "--local-directory", folder)
        with distributed.Client(
            scheduler_file=str(folder / "scheduler.json"), timeout=120
        ) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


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


def test_a_malformed_address_is_bad_input():
    finished = run("generate", "--steps", 3, "--scheduler", "nonsense://")
    assert (finished.returncode, finished.stderr.count("\n")) == (2, 1)
