"""Techniques that go wrong in every way, and levels for them. Workers import them from here."""

import time

import psutil

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Feature, Move
from chainproof.solver.core.findings import Chain, LowerBound, Unsolvable, UpperBound
from chainproof.solver.core.technique import Role, Technique
from tests.certifying import DEAD_END, searched

# Search alone cannot end on this level: both sides grow for ever.
ENDLESS = ["--rules", "a->ab, b->ba, ab->a, ba->b", "--start", "a", "--goal", "b"]


def stub(name, role=Role.ENGINE):
    return Technique(name, f"tests.stubs:{name}", role, frozenset(Feature))


def hangs(task, known):
    yield LowerBound(1)
    while True:
        pass


def fails_at_once(task, known):
    raise RuntimeError("no luck")


def aborts(task, known):
    yield LowerBound(1)
    psutil.Process().kill()


def raises(task, known):
    yield LowerBound(1)
    raise RuntimeError("no luck")


def hoards(task, known):
    yield LowerBound(1)
    hoard = []
    while True:
        hoard.append(b"x" * 2**20)
        time.sleep(0.001)


def finds_the_chain(task, known):
    yield Chain((Move(0, 0), Move(1, 0)))


def builds_on_the_chain(task, known):
    while not known.chain:
        time.sleep(0.01)
        yield None
    yield LowerBound(2)


def invents_a_move(task, known):
    yield Chain((Move(len(task.level.rules)),))


def denies(task, known):
    yield LowerBound(3)
    yield from finds_the_chain(task, known)


def raises_a_bound_on_its_word(task, known):
    yield LowerBound(3)


def refutes_anything(task, known):
    yield Unsolvable(Cause("start-is-stuck"), searched(DEAD_END).unsolvable.evidence)


def refutes_on_its_word(task, known):
    yield Unsolvable(Cause("start-is-stuck"))


def passes_a_bound_off_as_a_refutation(task, known):
    yield Unsolvable(Cause("start-is-stuck"), searched(task.level).bound.evidence)


def raises_a_bound(task, known):
    yield LowerBound(9, searched(task.level).bound.evidence)


def caps_the_length(task, known):
    evidence = {"kind": "length-bound", "weights": {}, "max_steps": 0}
    yield UpperBound(0, Cause("start-is-stuck"), evidence)


def sort_pigeons(link):
    """CaDiCaL holds the interpreter for hours on this, so no other thread of the worker runs."""
    from pysat.examples.genhard import PHP
    from pysat.solvers import Solver

    solver = Solver(name="cadical195", bootstrap_with=PHP(16).clauses)
    link.send("sorting")
    solver.solve()


def memory_of(item, budget):
    return budget.memory
