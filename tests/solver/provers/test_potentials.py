"""A* with potentials that it learns, and their checker."""

from dataclasses import replace
from itertools import product

import pytest
import z3

from chainproof.encodings.potentials import Program
from chainproof.encodings.relaxation import finest
from chainproof.puzzles.checker.base import Meter, Rejected
from chainproof.puzzles.checker.certificate import check_evidence
from chainproof.puzzles.level import Kind
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import run_for
from chainproof.solver.provers.counting import potentials
from chainproof.solver.provers.counting.splits import values_of
from tests import oracle
from tests.solver.provers.specialists import (
    NO_CHAIN,
    assert_no_mutant_overstates,
    assert_sound,
    cases,
    evidence_of,
    proved,
    run,
    unruly,
)
from tests.support import make_level

pytestmark = [
    pytest.mark.compiled,
    pytest.mark.skipif(z3.get_version() < potentials._LEAST_Z3, reason="Z3 is too old"),
]


@pytest.fixture(params=[2, 3])
def eager(request, monkeypatch):
    """It learns from nearly every state, so that small levels rest on potentials too."""
    monkeypatch.setattr(potentials, "_SPANS", {request.param: 0})
    monkeypatch.setattr(potentials, "_LEAST_EFFORT", 1)
    monkeypatch.setattr(potentials, "_WORK_PER_STEP", 0)


def test_it_agrees_with_the_oracle(eager):
    chains, bounds, refutations = assert_sound(potentials.search, unruly, 120, turns=48)
    assert chains > 30 and bounds > 20 and refutations > 15


def test_a_cap_gives_a_bound_and_never_a_false_refutation(eager):
    capped = 0
    for level, near, _ in cases(unruly, 120):
        if steps := near.get(level.goal):
            known = run_for(potentials.search, Knowledge(Task(level, steps - 1)), 120)
            assert not known.unsolvable and known.lower_bound <= steps, level
            capped += known.settled and proved(level, evidence_of(known)) == steps
    assert capped > 20


@pytest.mark.parametrize("span", [2, 3])
def test_no_move_of_the_oracle_lowers_a_solution_by_more_than_it_pays(span):
    def weight(string):
        padded = " " * (span - 1) + string + " " * (span - 1)
        pieces = (padded[at : at + span] for at in range(len(padded) - span + 1))
        return sum(values.get(f"w{numbers[piece]}", 0) for piece in pieces)

    moves = 0
    for level, _, _ in cases(unruly, 60):
        letters = oracle.alphabet(level)
        numbers = {"".join(p): n for n, p in enumerate(product([" ", *letters], repeat=span))}
        room = [(n, rule.limit) for n, rule in enumerate(level.rules) if rule.limit]
        optimizer = z3.Optimize(ctx=z3.Context())
        program = Program(finest(level), span, dict(room))
        optimizer.from_string(program.formula(level.start, room, 0))
        if optimizer.check() == z3.unsat:
            continue
        values = values_of(optimizer.model())
        for (number, rule), string in product(level.usable_rules(), oracle.words(letters, 4)):
            paid = values["rate"] + values.get(f"p{number}", 0)
            for after in oracle.results(level, rule, string) if rule.kind is Kind.REWRITE else ():
                assert weight(string) - weight(after) <= paid, (level, string)
                moves += 1
    assert moves > 2000


@pytest.mark.parametrize(
    ("rules", "start", "goal"),
    [
        ("d⇔c[4], aa→bb[1], ⇔, ab→c, bdd→ad[4], a→baa[4], bdb→ca[1], c→b[2]", "cdabdcdb", "dba"),
        (
            "da→dbd, cd→cab, ab→aa, d→ce[2], cd→e, b→dc[4], ebd→a, ca→ab, cec→beb, e→d, cd→d",
            "acdedbaccc",
            "acad",
        ),
        (
            "cb→ba[2], d⇔b, da→eae[1], b→da[3], aa→db[3], be→b, c→b[3], d→bb, ede→ab[4], a→bb, "
            "ce→ccb",
            "aaccc",
            "baddeba",
        ),
    ],
)
def test_a_level_that_grows_for_ever_is_refuted(rules, start, goal):
    level = make_level(rules, start, goal)
    known = run(potentials.search, level)
    assert str(known.unsolvable.cause).count("counts of letters and their neighbours")
    assert proved(level, evidence_of(known)) == NO_CHAIN


def test_a_level_is_refuted_from_its_goal():
    rules = (
        "cd→d[2], ca→de, bb→d, d→bb[2], eb→ea[3], b→aa[2], cc→b, da→ecd, e→aa[3], eca→eb[4], "
        "ce→ba, be→d[2], c⇔d[1]"
    )
    level = make_level(rules, "cbedeeab", "bbc")
    evidence = evidence_of(run(potentials.search, level))
    assert evidence["direction"] == "backward" and proved(level, evidence) == NO_CHAIN
    assert proved(level, evidence | {"direction": "forward"}) == 0


def test_a_long_sed_puzzle_is_proved_shortest():
    rules = "ac→bb, a→b, ca→cc, ca→ba, b→bc, ac→c, cb→acc, aacc→, aaca→"
    level = make_level(rules, "ccabbbccca", "", match="first")
    known = run(potentials.search, level)
    assert len(known.chain.moves) == proved(level, evidence_of(known)) == 29
    assert proved(level, evidence_of(known) | {"bound": 30}) == 0


@pytest.mark.parametrize(
    ("rules", "start", "goal", "steps"),
    [("ab→ba, a→[1], b→bb", "aabb", "bba", 3), ("aa→b[2], ⇔[1], ab→a, a⇔b", "aaab", "b", 4)],
)
def test_no_changed_evidence_overstates(rules, start, goal, steps):
    level = make_level(rules, start, goal)
    assert oracle.distance(level, 9) == steps
    evidence = evidence_of(run(potentials.search, level))
    assert proved(level, evidence) == steps
    refutation = {key: evidence[key] for key in evidence if key != "bound"} | {"longest": 9}
    for forged in evidence | {"bound": steps + 1}, refutation:
        assert proved(level, forged) == 0
        assert_no_mutant_overstates(level, forged, steps)


def counting_a(weight, prices, rate=0):
    """Over the letters a and b, in pieces of two."""
    return {"weights": [0, weight, 0] * 3, "prices": prices, "rate": rate}


def refutation(*chosen, longest=9):
    how = {"direction": "forward", "span": 2, "longest": longest}
    return {"kind": "potentials", **how, "potentials": list(chosen)}


def test_a_price_is_paid_for_each_use_that_is_left():
    level, evidence = make_level("a→[2], b→bb", "aaab", "b"), refutation(counting_a(1, [1, 0]))
    assert proved(level, evidence) == NO_CHAIN
    assert proved(replace(level, start="aab"), evidence) == 0


@pytest.mark.parametrize(
    ("rules", "evidence", "cause"),
    [
        ("a→[2], b→bb", refutation(counting_a(1, [0, 0])), "a move lowers a weight"),
        ("a→, b→bb", refutation(counting_a(1, [1, 0])), "a price is out of range"),
        ("a→, b→bb", refutation(counting_a(1, [0, 0], rate=1)), "a rate is out of range"),
        ("a→[2], b→bb", refutation(), "does not run out"),
        ("b→, a⇔b", refutation(counting_a(1, [0, 0])), "a move lowers a weight"),
        ("a→[2], b→bb", refutation(counting_a(2**15, [0, 0])), "a weight is out of range"),
    ],
)
def test_false_evidence_is_rejected_for_its_cause(rules, evidence, cause):
    with pytest.raises(Rejected, match=cause):
        check_evidence(make_level(rules, "aaab", "b"), evidence, Meter())


def test_a_weight_may_change_only_at_the_end_of_a_string():
    ends_in_a = {"weights": [0, 0, 0, 1, 0, 0, 0, 0, 0], "prices": [0, 0], "rate": 0}
    assert proved(make_level("b→bb, ab→b", "ba", "b"), refutation(ends_in_a)) == NO_CHAIN
    assert proved(make_level("b→bb, ba→b", "ba", "b"), refutation(ends_in_a)) == 0


@pytest.mark.parametrize(
    ("rules", "start"),
    [("a→b", "a" * 3000), ("a→b, a⇔b, b⇔c, c⇔d", "a"), ("a→b", "".join(map(chr, range(256, 600))))],
    ids=["long", "many turns", "many letters"],
)
def test_it_sits_out_where_its_program_would_be_large(rules, start):
    level = make_level(rules, start, "b")
    assert not list(potentials.search(Task(level), Knowledge(Task(level))))
