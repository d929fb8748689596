"""What the tests of techniques and evidence for patterns share."""

import json
from functools import cache

from chainproof.puzzles.checker.base import Meter, Rejected
from chainproof.puzzles.checker.certificate import check_evidence
from chainproof.puzzles.level import Level
from chainproof.puzzles.notation import parse_rules
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import run_for
from chainproof.solver.portfolio.lineup import TECHNIQUES
from tests import oracle

NO_CHAIN = float("inf")
STEPS = 3  # How far the oracle looks, from starts of up to 4 letters.


def level_of(rules, match="any", **ends):
    return Level(parse_rules(rules), match=match, **ends)


def outcome(name, level, max_steps=STEPS, turns=40):
    """What one technique finds. Nothing is checked but its chain."""
    known = Knowledge(Task(level, max_steps))
    return run_for(TECHNIQUES[name].load(), known, turns)


def claim_of(known):
    """The fewest moves that it allows, and the evidence as a file would hold it."""
    evidence = json.loads(json.dumps((known.unsolvable or known.bound).evidence))
    return NO_CHAIN if known.unsolvable else known.lower_bound, evidence


def granted(level, evidence):
    """The fewest moves that the checker allows; 0 if it rejects the evidence."""
    try:
        bound = check_evidence(level, evidence, Meter())
    except Rejected:
        return 0
    return NO_CHAIN if bound is None else bound


@cache
def known_chain(level):
    """The moves of the shortest chain that the oracle sees. No true claim is higher."""
    steps = oracle.distance(level, STEPS, 4)
    return steps if isinstance(steps, int) else NO_CHAIN
