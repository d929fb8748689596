"""How techniques share a core, by a clock that only they advance."""

from collections import Counter
from types import SimpleNamespace

import pytest

from chainproof.puzzles.level import Move
from chainproof.solver.core.findings import Chain, LowerBound
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Technique
from chainproof.solver.portfolio import scheduler
from tests.stubs import stub
from tests.support import make_level

BOUNDS = {"ahead": 30, "behind": 10, "silent": 0}


@pytest.fixture
def seconds_in(monkeypatch):
    spent = Counter()

    def load(technique):
        def finder(task, known):
            if bound := BOUNDS[technique.name]:
                yield LowerBound(bound, {"kind": "unread"})
            while True:
                spent[technique.name] += 1 / 32
                yield None

        return finder

    def race(seconds, with_a_chain):
        known = Knowledge(Task(make_level("a→", "a" * 40, "")))
        if with_a_chain:
            known.add(Chain((Move(0, 0),) * 40))
        techniques = [*map(stub, BOUNDS)]
        for report in scheduler.share_a_core(techniques, known, lambda: spent.total() >= seconds):
            if report.finding:
                known.add(report.finding, report.technique)
        return spent

    monkeypatch.setattr(Technique, "load", load)
    monkeypatch.setattr(scheduler, "time", SimpleNamespace(perf_counter=spent.total))
    return race


def test_without_a_chain_the_shares_hold(seconds_in):
    assert seconds_in(9, with_a_chain=False) == pytest.approx(dict.fromkeys(BOUNDS, 3), abs=0.05)


def test_with_a_chain_the_best_bound_gets_most_time(seconds_in):
    spent = seconds_in(10, with_a_chain=True)
    assert spent["ahead"] > 7 and spent["behind"] > 0.9


def test_one_that_has_shown_no_bound_yet_is_not_starved(seconds_in):
    spent = seconds_in(0.6, with_a_chain=True)
    assert spent["silent"] >= 0.25 > spent["behind"]
