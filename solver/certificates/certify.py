"""Turns a result into a certificate that the checker has accepted."""

import threading
import time
from collections.abc import Iterator

from chainproof.puzzles.checker.base import Limits, Rejected, Unfinished
from chainproof.puzzles.level import Level
from chainproof.solver.budget import Budget
from chainproof.solver.certificates.certificate import Certificate
from chainproof.solver.certificates.reprove import prove_again
from chainproof.solver.certificates.verify import verify_json
from chainproof.solver.findings import Evidence, InternalFault, LowerBound
from chainproof.solver.portfolio import Watch
from chainproof.solver.result import Result, Verdict

# What is in hand gets checked even if solving has used up the time.
_LEAST_SECONDS_TO_CHECK = 1.0


def certify(
    level: Level, result: Result, budget: Budget, *, cancel: threading.Event | None = None
) -> Certificate | None:
    """A checked certificate for `result`; None for `unknown`, or if `budget` ends first.

    Raises InternalFault if the result is contradicted, or if the only evidence for it is wrong.
    """
    if result.verdict is Verdict.UNKNOWN:
        return None
    watch = Watch(time.monotonic() + budget.timeout, cancel)
    fault = None
    for evidence in _candidates(level, result, budget, watch):
        certificate = Certificate(level, result, evidence)
        seconds = max(watch.deadline - time.monotonic(), _LEAST_SECONDS_TO_CHECK)
        try:
            verify_json(certificate.claim(), level, Limits(seconds, budget.memory, cancel))
            return certificate
        except Unfinished:
            continue
        except Rejected as rejection:
            fault = InternalFault(f"the checker rejects the proof for {level.name}: {rejection}")
    if fault:
        raise fault
    return None


def _candidates(
    level: Level, result: Result, budget: Budget, watch: Watch
) -> Iterator[Evidence | None]:
    """Evidence for the verdict, the cheapest first. None stands for a claim that needs none."""
    if result.verdict is Verdict.SOLVABLE or result.lower_bound == 0:
        yield None
        return
    evidence = result.evidence
    most = None if result.lower_bound is None else result.lower_bound - 1
    frame = evidence if evidence and evidence["kind"] == "length-bound" else None
    # A length bound lacks its refutation if that came from an engine that leaves no proof.
    if evidence and (not frame or frame["refutation"]):
        yield evidence
    for found in prove_again(level, result, frame["max_steps"] if frame else most, budget, watch):
        if frame and isinstance(found, LowerBound):
            yield frame | {"refutation": found.evidence}
        else:
            yield found.evidence
