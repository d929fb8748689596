import asyncio
import json
import os
import subprocess
import sys
from subprocess import PIPE

import pytest

from tests.support import PROGRAM, posix_only, press_ctrl_c, run, start

LEVEL = "rules: ab->a, bc->b[1]\nstart: abcab\ngoal: aab"


def test_a_real_mcp_client_solves_checks_and_plays():
    mcp = pytest.importorskip("mcp")
    server = mcp.StdioServerParameters(
        command=PROGRAM[0], args=[*PROGRAM[1:], "mcp", "--jobs", "1"], env=dict(os.environ)
    )

    async def session():
        async with mcp.Client(server) as client:

            async def call(tool, level=LEVEL, **arguments):
                result = await client.call_tool(tool, {"level": level, **arguments})
                return result.content[0].text if result.is_error else result.structured_content

            tools = (await client.list_tools()).tools
            assert {tool.name for tool in tools} == {"solve", "check", "move"}
            assert (await call("solve"))["chain"] == ["abcab", "abab", "aab"]
            assert (await call("solve", max_steps=1))["verdict"] == "bounded"
            assert (await call("solve", "######\n#. $@#\n######"))["lurd"] == "LL"
            as_json = json.dumps({"rules": ["a→b"], "start": "a", "goal": "c"})
            assert (await call("solve", as_json))["verdict"] == "unsolvable"
            assert (await call("solve", json.loads(as_json)))["verdict"] == "unsolvable"
            assert "is missing" in await call("solve", {"rules": ["a→b"], "start": "a"})
            assert (await call("check", answer="abcab→abab→aab"))["correct"] is True
            assert (await call("check", answer="abcab→abab→bab"))["step"] == 2
            assert (await call("check", answer="abcab→abab→aab", strict=True))["correct"] is False
            open_goal = LEVEL.replace("goal: aab", "goal pattern: (ab)*")
            assert (await call("move", open_goal, rule=1))["solved"] is True
            first = await call("move", rule=1)
            assert (first["string"], first["solved"]) == ("abab", False)
            assert "no use left" in await call("move", first["level"], rule=1)
            assert "positions: 0, 2" in await call("move", first["level"], rule=0)
            assert (await call("move", first["level"], rule=0, position=0))["solved"] is True
            assert "no rule -1" in await call("move", rule=-1)
            assert "level:1:" in await call("solve", LEVEL.replace("[1]", "[1"))

    asyncio.run(session())


@pytest.mark.parametrize(
    ("timeout", "waited", "seconds"), [(30, 0, 30), (30, 30, 20), (30, 55, 1), (90, 90, 90)]
)
def test_a_call_that_waited_still_ends_before_its_client_gives_up(timeout, waited, seconds):
    pytest.importorskip("mcp")
    from chainproof.mcp_server import seconds_for_call

    assert seconds_for_call(timeout, waited) == seconds


@pytest.mark.parametrize(
    ("end", "code"),
    [(press_ctrl_c, 130), pytest.param(subprocess.Popen.terminate, 143, marks=posix_only)],
)
def test_a_signal_ends_the_mcp_server_while_its_input_is_open(end, code):
    pytest.importorskip("mcp")
    with start("mcp", stdin=PIPE, stderr=PIPE) as server:
        server.stdin.write('{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        server.stdin.flush()
        assert json.loads(server.stdout.readline())["id"] == 1
        end(server)
        assert server.wait(60) == code
        assert server.stderr.read() == ""


def test_inspect_runs_the_task_with_our_scorer(tmp_path, monkeypatch):
    inspect_ai = pytest.importorskip("inspect_ai")
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    from chainproof.inspect_task import rewriting

    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    tasks, key = tmp_path / "tasks.jsonl", tmp_path / "key.jsonl"
    run("generate", "--steps", "2..5", "--count", 4, "--jobs", 1, "--output", tasks, "--key", key)
    chains = [json.loads(line)["chain"] for line in key.read_text(encoding="utf-8").splitlines()]

    def three_moves_at_most(messages, *_):
        (chain,) = (c for c in chains if messages[-1].text.endswith(f"{c[0]}\ngoal: {c[-1]}"))
        output = ModelOutput.from_content("mockllm", "Answer: " + "→".join(chain[:4]))
        output.usage = ModelUsage()  # Or the mock would fetch a tokenizer to count with.
        return output

    (log,) = inspect_ai.eval(
        rewriting(str(tasks), str(key)),
        model=get_model("mockllm/model", custom_outputs=three_moves_at_most),
        log_dir=str(tmp_path / "logs"),
        display="none",
    )
    assert log.status == "success"
    assert log.results.scores[0].metrics["accuracy"].value == 0.5
    scores = [sample.scores["referee"] for sample in log.samples]
    by_depth = {score.metadata["shortest"]: score.value for score in scores}
    assert by_depth == {2: "C", 3: "C", 4: "I", 5: "I"}
    assert all(not sample.target for sample in log.samples)

    again = tmp_path / "again.eval"
    command = ["score", log.location, "--action", "overwrite", "--output-file", again]
    subprocess.run([sys.executable, "-m", "inspect_ai._cli.main", *command], check=True)
    (rescored,) = inspect_ai.log.read_eval_log(str(again)).results.scores
    assert (rescored.name, rescored.metrics["accuracy"].value) == ("referee", 0.5)
