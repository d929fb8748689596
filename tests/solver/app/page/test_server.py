import asyncio
import base64
import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from starlette.testclient import TestClient

from chainproof.page.file_routes import Opening
from chainproof.page.server import Guard
from chainproof.page.solver_routes import SolveRequest, Solves, ask
from chainproof.solver.core.budget import Budget
from tests.support import press_ctrl_c, run, serving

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


def test_a_large_request_is_refused():
    client = TestClient(Guard(None, 80, 2**20), base_url="http://127.0.0.1")
    refusal = client.post("/api/open", content=b"a" * (2**20 + 1))
    assert (refusal.status_code, refusal.json()["cause"]["code"]) == (413, "request-too-large")


def test_repair_lists_the_edits_that_make_a_level_solvable(server):
    found = post(server, "/api/repair", {"level": LEVEL | {"goal": "c"}})[1]
    assert found["complete"]
    assert {"part": "goal", "after": "b", "steps": 1, "verdict": "shortest"} in found["repairs"]


def test_tighten_aims_at_par_where_the_answer_has_another_length(server):
    rules = [RULE | {"left": a, "right": b} for a, b in ("ab", "ac", "cb")]
    level = LEVEL | {"rules": rules, "par": 2, "answer": ["a", "b"]}
    found = post(server, "/api/tighten", {"level": level})[1]
    assert found["edits"] == [{"part": "rule", "number": 0, "after": RULE | {"limit": "0"}}]
    found = post(server, "/api/tighten", {"level": LEVEL | {"par": 2}})[1]
    assert (found["edits"], found["complete"]) == (None, True)
    assert found["why_none"][1].startswith("回数制限を下げても")


def test_a_source_opens_as_its_file_and_several_as_one_set_with_their_own_keys(tmp_path):
    line = '{"id": 7, "rules": ["a→b"], "start": "a", "goal": "b"}\n'
    typo, good = tmp_path / "typo.jsonl", tmp_path / "good.jsonl"
    typo.write_text(line + "{oops\n", encoding="utf-8")
    good.write_text(line, encoding="utf-8")
    opened = Opening.of_sources([str(typo)], None)
    assert (opened.name, opened.data) == ("typo.jsonl", typo.read_bytes())
    assert [level["unread"] for level in opened.to_json()["levels"]] == [False, True]
    joined = Opening.of_sources([str(good), "blockll/1"], None)
    assert [json.loads(each).get("id") for each in joined.data.splitlines()] == [7, None]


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
        return ask(public_function, level, budget)

    def public_function(level, timeout, jobs, max_memory):
        budget = Budget(timeout, jobs, max_memory).start()
        begun.set()
        while not budget.ended:
            time.sleep(0.01)
        return budget.timeout <= 120, budget.ended.code

    question = SolveRequest(level=LEVEL, seconds=1e9)
    with ThreadPoolExecutor() as thread:  # Playwright may have its loop running in this one.
        found = thread.submit(asyncio.run, Solves(Budget(120)).run(Leaving(), question, job))
    assert found.result() == (True, "interrupted")


def test_a_port_in_use_is_a_clear_error():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        finished = run("serve", "--port", taken.getsockname()[1])
    assert finished.returncode == 2
    assert "is in use" in finished.stderr


def test_ctrl_c_stops_the_server():
    with serving() as (address, process):
        post(urlsplit(address), "/api/solve", {"level": LEVEL})
        press_ctrl_c(process)
        assert process.wait(120) == 130


def test_a_file_keeps_the_encoding_that_was_named_when_it_was_opened(server):
    data = "rules: 赤→青\nstart: 赤\ngoal: 青\n".encode("iso2022_jp")
    assert post(server, "/api/open", data)[1]["cause"]["code"] == "binary"
    with serving("--encoding", "iso-2022-jp") as (address, _):
        opened = post(urlsplit(address), "/api/open", data)[1]
    piece = {"was": 0, "level": opened["levels"][0] | {"start": "赤赤"}}
    saved = post(server, "/api/save", {"file": opened["file"], "pieces": [piece]})[1]
    assert "start: 赤赤" in base64.b64decode(saved["file"]["data"]).decode("iso2022_jp")
