import asyncio
import json
import signal
import socket
import threading
import time
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from chainproof.page.routes import SolveRequest, Solves
from chainproof.page.server import MOST_BYTES
from chainproof.solver.core.budget import Budget
from tests.support import run, serving

RULE = {"kind": "rewrite", "left": "a", "right": "b"}
LEVEL = {"name": "x", "rules": [RULE], "start": "a", "goal": "b"}


@pytest.fixture(scope="module")
def server():
    with serving() as (address, _):
        yield urlsplit(address)


def post(server, path, data, **headers):
    connection = HTTPConnection(server.hostname, server.port, timeout=120)
    body = data if isinstance(data, bytes) else json.dumps(data)
    connection.request("POST", path, body, {"Content-Type": "application/json", **headers})
    with connection.getresponse() as response:
        return response.status, json.load(response), response.headers


def test_the_page_gets_its_verdict_under_a_strict_policy(server):
    status, body, headers = post(
        server, "/api/solve", {"level": LEVEL}, Origin=f"http://{server.netloc}"
    )
    assert (server.hostname, status, body["chain"]) == ("127.0.0.1", 200, ["a", "b"])
    assert "default-src 'self'" in headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test"},
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_origins_and_host_names_are_refused(server, headers):
    assert post(server, "/api/solve", {"level": LEVEL}, **headers)[0] == 403


def test_a_large_request_is_refused(server):
    assert post(server, "/api/read", b"a" * (MOST_BYTES + 1))[0] == 413


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"rules": [RULE | {"kind": "swap", "left": "ab"}]}, "rule 0: a swap takes one letter"),
        ({"rules": [RULE | {"limit": "-1"}]}, "limit"),
        ({"start": None}, "start"),
        ({"start": "a" * 200_000}, "100,000"),
    ],
)
def test_a_bad_level_is_answered_with_its_cause(server, fields, cause):
    status, body, _ = post(server, "/api/solve", {"level": LEVEL | fields})
    assert status == 422
    assert cause in body["error"]


def test_a_job_is_capped_in_time_and_cancelled_when_the_page_hangs_up():
    begun = threading.Event()

    class Leaving:
        async def receive(self):
            await asyncio.to_thread(begun.wait)

    def job(level, budget):
        begun.set()
        while not budget.ended:
            time.sleep(0.01)
        return budget.timeout <= 120, budget.ended.code

    question = SolveRequest(level=LEVEL, seconds=1e9)
    assert asyncio.run(Solves(Budget(120)).run(Leaving(), question, job)) == (True, "interrupted")


def test_a_port_in_use_is_a_clear_error():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        finished = run("serve", "--port", taken.getsockname()[1])
    assert finished.returncode == 2
    assert "is in use" in finished.stderr


def test_ctrl_c_stops_the_server():
    with serving() as (address, process):
        post(urlsplit(address), "/api/solve", {"level": LEVEL})
        process.send_signal(signal.SIGINT)
        assert process.wait(120) == 130
