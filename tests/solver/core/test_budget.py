import math
import pickle

import pytest

from chainproof.solver.core import budget as machine
from chainproof.solver.core.budget import Budget


def test_a_part_lies_within_the_whole_and_ends_with_it():
    whole = Budget(100, 4, 1000).start()
    half, brief = whole.start(0.5), whole.start(at_most=0)
    assert 40 < half.timeout <= 50
    assert (half.ended, brief.ended.code) == (None, "out-of-time")
    half.cancel()
    assert whole.ended is None
    inner = whole.split(9)[1].start()
    whole.cancel()
    assert (inner.cores, inner.memory, inner.ended.code) == (1, 250, "interrupted")


def test_the_clock_stands_until_it_is_started():
    assert Budget(5).seconds_left == pickle.loads(pickle.dumps(Budget(5).each())).seconds_left == 5
    assert Budget(math.inf).start(0, at_least=2).timeout == 2


def test_a_host_with_little_memory_caps_the_budget():
    assert Budget().within(500).memory == 250
    assert Budget(max_memory=9000).within(500).memory == 500


@pytest.mark.parametrize(
    ("membership", "files", "caps"),
    [
        ("0::/", {"memory.max": "5000", "cpu.max": "50000 100000"}, (5000, 1)),
        (
            "0::/a/b",
            {"a/b/memory.max": "max", "a/memory.max": "7000", "cpu.max": "max 9"},
            (7000, 64),
        ),
        (
            "4:memory:/docker/1\n3:cpu,cpuacct:/docker/1",
            {
                "memory/memory.limit_in_bytes": "9000",
                "cpu/cpu.cfs_quota_us": "250000",
                "cpu/cpu.cfs_period_us": "100000",
            },
            (9000, 3),
        ),
    ],
)
def test_a_containers_limits_count(membership, files, caps, tmp_path, monkeypatch):
    for name, content in (files | {"membership": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content + "\n")
    monkeypatch.setattr(machine, "_MEMBERSHIPS", tmp_path / "membership")
    monkeypatch.setattr(machine, "_CONTROL_GROUPS", tmp_path)
    monkeypatch.setattr("os.sched_getaffinity", lambda pid: range(64), raising=False)
    assert (machine.machine_memory.__wrapped__(), machine.machine_cores.__wrapped__()) == caps
