"""The bound from inversions, and the descent that meets it."""

from chainproof.solver.provers.counting import orders
from tests.solver.provers.specialists import (
    assert_no_mutant_overstates,
    assert_sound,
    evidence_of,
    proved,
    run,
    shuffling,
)
from tests.support import make_level


def test_inversions_agree_with_the_oracle():
    chains, bounds, _ = assert_sound(orders.bound, shuffling, 120)
    assert min(chains, bounds) > 20


def test_leapfrog_is_proved_shortest_far_beyond_search():
    toads, frogs = "T" * 30, "F" * 25
    level = make_level("T_→_T, _F→F_, TF_→_FT, _TF→FT_", f"{toads}_{frogs}", f"{frogs}_{toads}")
    known = run(orders.bound, level)
    assert len(known.chain.moves) == proved(level, evidence_of(known)) == 30 * 25 + 30 + 25
    assert_no_mutant_overstates(level, evidence_of(known), known.lower_bound)


def test_a_bound_that_forgets_the_letters_around_a_move_is_caught(monkeypatch):
    monkeypatch.setattr(orders, "_around", lambda level, rule: ())
    level = make_level("ba→ab, ab→ba, →a, a→", "bbbba", "abbbb")
    known = run(orders.bound, level)
    assert known.lower_bound == 4
    assert not proved(level, evidence_of(known))
