import pytest
from hypothesis import given, settings

from chainproof import load, solve
from chainproof.solver.core.findings import Chain, LowerBound
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import run_for
from chainproof.solver.engines import smt
from tests import oracle, strategies
from tests.certifying import FOUR_MOVES
from tests.support import SHARED, make_level, needs_shared, shared_cases


def deepened(level, max_steps=None, **fields):
    return run_for(smt.deepen, Knowledge(Task(level, max_steps, **fields)), 10_000)


@settings(max_examples=100)
@given(strategies.any_levels())
def test_smt_agrees_with_the_oracle(level):
    known, distance = deepened(level, 5), oracle.distance(level, 5)
    if distance in (oracle.OPEN, oracle.UNSOLVABLE):
        assert (known.chain, known.lower_bound) == (None, 6)
    else:
        assert len(known.chain.moves) == known.lower_bound == distance


@pytest.mark.parametrize(("name", "steps"), [("5", 6), ("28", 7), ("ex2", 2), ("ex3", 2)])
def test_smt_proves_the_articles_levels(name, steps):
    result = solve(load(f"blockll/{name}")[0], engine="smt", jobs=1, timeout=300)
    assert (result.verdict, result.steps) == ("shortest", steps)


@needs_shared
def test_smt_finds_the_shortest_chains_of_a_sample_of_small_levels():
    cases = zip(load(SHARED / "cases" / "small.jsonl"), shared_cases("small"), strict=True)
    solvable = [(level, case["expect"]) for level, case in cases if "steps" in case["expect"]]
    for level, expected in solvable[::15]:
        assert len(deepened(level, 10).chain.moves) == expected["steps"]


def test_a_slice_that_ends_early_refutes_nothing(monkeypatch):
    monkeypatch.setattr(smt, "_CONFLICTS_PER_SLICE", 10)
    known = Knowledge(Task(load("blockll/28")[0]))
    findings = list(smt.deepen(known.task, known))
    assert findings.count(None) > 8
    assert [f.steps for f in findings if isinstance(f, LowerBound)] == list(range(1, 8))
    assert len(findings[-1].moves) == 7


def test_smt_skips_the_lengths_that_others_have_refuted():
    known = Knowledge(Task(FOUR_MOVES))
    known.add(LowerBound(4), "another")
    assert [type(finding) for finding in smt.deepen(known.task, known) if finding] == [Chain]


def test_a_formula_that_would_not_fit_is_not_built():
    known = deepened(make_level("a→bb", "a" * 50_000, "b" * 100_000), memory=2**26)
    assert "would not fit in memory" in known.causes[0]
