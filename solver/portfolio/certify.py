"""A checked result, as a certificate."""

from dataclasses import dataclass, field
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.checker.base import Meter, Rejected
from chainproof.puzzles.checker.certificate import FORMAT, VERSIONS, check_claim, checksum
from chainproof.puzzles.formats.objects import level_to_object
from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.findings import Evidence
from chainproof.solver.core.result import Result, Verdict


@dataclass(frozen=True, slots=True)
class Certificate:
    level: Level
    result: Result
    evidence: Evidence | None = field(repr=False)

    def to_json(self) -> dict[str, Any]:
        """All of it in one object, with any proof inline."""
        data = self.claim()
        return data | {"chain": data["chain"] and list(data["chain"]), "sha256": checksum(data)}

    def claim(self) -> dict[str, Any]:
        """The same without what is slow to make: the checksum, and a list of a long chain."""
        result = self.result.line()
        # A chain alone proves no lower bound.
        bound = 0 if self.result.verdict is Verdict.SOLVABLE else result["lower_bound"]
        return {
            "format": FORMAT,
            "version": VERSIONS[-1],
            "level": level_to_object(self.level.without_intentions()),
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
    """The certificate of `result`, or why there is none. A chain alone needs no evidence."""
    if result.verdict is Verdict.UNKNOWN:
        return Cause("no-verdict")
    if result.is_final and not result.checked:
        return Cause("no-proof", why=budget.ended or Cause("no-progress"))
    certificate = Certificate(level, result, result.evidence if result.is_final else None)
    try:
        # The evidence has been accepted. The checker must also read the level as it is written.
        check_claim(certificate.claim(), Meter(), [level])
    except Rejected as rejection:
        return Cause("no-proof", why=Cause("rejected", detail=str(rejection)))
    return certificate
