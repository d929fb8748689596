"""A certificate, as it is held in memory."""

from dataclasses import dataclass, field, replace
from typing import Any

from chainproof.puzzles.checker.certificate import FORMAT, VERSION, checksum
from chainproof.puzzles.formats.objects import level_to_object
from chainproof.puzzles.level import Level
from chainproof.solver.findings import Evidence
from chainproof.solver.result import Result, Verdict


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
            "version": VERSION,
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
