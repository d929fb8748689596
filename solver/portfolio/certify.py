"""Turns a result into a certificate that the checker has accepted."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.checker.base import Meter, Rejected
from chainproof.puzzles.checker.certificate import FORMAT, check_certificate, checksum, version_for
from chainproof.puzzles.errors import InternalFault
from chainproof.puzzles.formats.objects import level_to_object
from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget, OutOfBudget
from chainproof.solver.core.findings import Evidence, LowerBound
from chainproof.solver.core.result import Result, Verdict
from chainproof.solver.core.technique import Knowledge, Role, Task, Technique
from .lineup import lineup, opening
from .race import Race

# What is in hand gets checked even if solving has used up the time.
_LEAST_SECONDS_TO_CHECK = 1.0
# A SAT proof is the largest evidence, and the slowest to make. So the other techniques go first,
# for this multiple of the time that the verdict took.
_DRAT, _HEAD_START, _LEAST_HEAD_START_SECONDS = "drat", 10, 1.0

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Certificate:
    level: Level
    result: Result
    evidence: Evidence | None = field(repr=False)

    def to_json(self) -> dict[str, Any]:
        """All of it in one object, with any proof inline."""
        data = self.claim()
        return data | {"sha256": checksum(data)}

    def claim(self) -> dict[str, Any]:
        """The same without the checksum, which is slow to compute for large evidence."""
        result = self.result.to_json()
        # A chain alone proves no lower bound.
        bound = 0 if self.result.verdict is Verdict.SOLVABLE else result["lower_bound"]
        return {
            "format": FORMAT,
            "version": version_for(self.level, self.evidence),
            "level": level_to_object(replace(self.level, par=None, answer=None)),
            "verdict": result["verdict"],
            "steps": result["steps"],
            "lower_bound": bound,
            "max_steps": bound - 1 if self.result.verdict is Verdict.BOUNDED else None,
            "chain": result["chain"],
            "moves": result["moves"],
            "evidence": self.evidence,
        }


def drat_part(evidence: Evidence | None) -> Evidence | None:
    """The part of `evidence` that holds a DRAT proof, if any does."""
    if evidence and evidence["kind"] == "length-bound":
        evidence = evidence["refutation"]
    return evidence if evidence and evidence["kind"] == "drat" else None


def certify(level: Level, result: Result, budget: Budget) -> Certificate | Cause:
    """A checked certificate for `result`, or why there is none. The verdict stands either way.

    Raises InternalFault if proving it again finds a chain that it rules out.
    """
    if result.verdict is Verdict.UNKNOWN:
        return Cause("no-verdict")
    budget, why = budget.start(), None
    for technique, evidence in _candidates(level, result, budget):
        certificate = Certificate(level, result, evidence)
        meter = Meter(budget.start(at_least=_LEAST_SECONDS_TO_CHECK).guard())
        try:
            check_certificate(certificate.claim(), meter, [level])
            return certificate
        except OutOfBudget as stop:
            why = stop.cause
        except MemoryError:
            why = Cause("check-out-of-memory", limit=budget.memory)
        except Rejected as rejection:
            why = Cause("evidence-rejected", technique=technique, detail=str(rejection))
            log.warning("%s: %s", level.name, why)
    return Cause("no-proof", why=why or budget.ended or Cause("no-progress"))


def _candidates(
    level: Level, result: Result, budget: Budget
) -> Iterator[tuple[str, Evidence | None]]:
    """Evidence for the verdict and who made it, the cheapest first. A chain alone needs none."""
    if result.verdict is Verdict.SOLVABLE or result.lower_bound == 0:
        yield result.engine, None
        return
    own = result.evidence
    frame = own if own and own["kind"] == "length-bound" else None
    # A length bound lacks its refutation if that came from an engine that leaves no proof.
    if own and (not frame or frame["refutation"]):
        yield result.engine, own
    most = frame["max_steps"] if frame else result.lower_bound and result.lower_bound - 1
    task = Task(level, most, budget.memory // 2, wants_evidence=True, needs_evidence=True)
    spent = {_DRAT} if most is None else set()  # It needs a length to refute.
    while not budget.ended:
        known = _prove_again(task, result, budget, spent)
        if known.chain:
            found = f"{known.chain_by} found a chain of {len(known.chain.moves)} moves"
            raise InternalFault(f"{found} for {level.name}, which {result.engine} had ruled out")
        if not known.settled:
            return
        finding, by = known.unsolvable or known.bound, known.unsolvable_by or known.bound_by
        if frame and isinstance(finding, LowerBound):
            yield by, frame | {"refutation": finding.evidence}
        else:
            yield by, finding.evidence
        spent.add(by)


def _prove_again(task: Task, result: Result, budget: Budget, spent: set[str]) -> Knowledge:
    def useful(techniques: list[Technique]) -> list[Technique]:
        # A bound is not checked as it arrives, since `certify` checks the one that it takes.
        return [
            replace(technique, role=Role.ENGINE) if technique.role is Role.BOUNDER else technique
            for technique in techniques
            if technique.name not in spent and not (technique.role is Role.PROVER and result.chain)
        ]

    race, techniques = Race(task, budget), useful(lineup("proof", task.level))
    race.run_here(useful(opening("proof")))
    if _DRAT not in spent:
        seconds = max(_LEAST_HEAD_START_SECONDS, _HEAD_START * result.seconds)
        others = [technique for technique in techniques if technique.name != _DRAT]
        race.run_in_workers(others, at_most=min(seconds, budget.seconds_left / 2))
    race.run_in_workers(techniques)
    return race.known
