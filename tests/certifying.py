"""What the tests of certificates share."""

import json

from chainproof.puzzles.checker.base import Meter, Rejected
from chainproof.puzzles.checker.certificate import check_certificate, check_evidence
from chainproof.puzzles.checker.reader import read_certificate
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.result import conclude
from chainproof.solver.core.technique import run_for
from chainproof.solver.engines.certified_sat import refute
from chainproof.solver.engines.search import search
from chainproof.solver.portfolio.certify import Certificate
from tests.support import make_level

FOUR_MOVES = make_level("ab→b, aa→b, bb→aa[3], aaa→a", "abab", "b", name="four")
DEAD_END = make_level("ab→ba, a→c[1]", "aab", "bcc", name="dead-end")


def meter(timeout=300, memory=None):
    return Meter(Budget(timeout, max_memory=memory).start().guard())


def proved(level, evidence):
    """The lower bound; infinity if there is no chain; 0 if the evidence is rejected."""
    try:
        return check_evidence(level, evidence, Meter()) or float("inf")
    except Rejected:
        return 0


def verify_json(data, about=None, limits=None, folder=None):
    about = about if about is None or isinstance(about, list) else [about]
    return check_certificate(data, limits or meter(), about, folder)


def verify_file(path, limits=None):
    return verify_json(read_certificate(path, limits or meter()), None, limits, path.parent)


def searched(level, max_steps=None):
    return run_for(search, Knowledge(Task(level, max_steps)), 1000)


def drat_evidence(level, max_steps):
    return run_for(refute, Knowledge(Task(level, max_steps)), 1000).bound.evidence


def taken_on_trust(known):
    return conclude(known, known.claim, known.claim_by, known.claim, 0.0, ())


def certificate_of(level, max_steps=None, evidence=None):
    """Search's verdict, with its own evidence unless other is given. Nothing is checked."""
    result = taken_on_trust(searched(level, max_steps))
    return Certificate(level, result, evidence or result.evidence)


def unsealed(certificate):
    """Its JSON without the checksum, so that only the proof can show an edit."""
    return json.loads(json.dumps(certificate.claim()))
