"""Turns a result into a certificate that the checker has accepted."""

import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, field, replace
from functools import partial
from typing import Any

from chainproof.puzzles.checker.base import Limits, Rejected, Unfinished
from chainproof.puzzles.checker.certificate import FORMAT, VERSION, checksum
from chainproof.puzzles.formats.objects import level_to_object
from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.findings import (
    Evidence,
    Findings,
    InternalFault,
    Knowledge,
    LowerBound,
    Task,
    Technique,
    Unsolvable,
)
from chainproof.solver.core.result import Result, Verdict
from chainproof.solver.core.technique import Engine, Member
from chainproof.solver.portfolio import native
from chainproof.solver.portfolio.lineup import PROVERS, QUICK_PROVERS, SEARCH
from chainproof.solver.portfolio.race import Watch, run_briefly, run_portfolio
from chainproof.solver.portfolio.verify import verify_json

# What is in hand gets checked even if solving has used up the time.
_LEAST_SECONDS_TO_CHECK = 1.0
# Its one long call cannot take turns, so its share gets it a core of its own.
DRAT = Member("drat", "chainproof.solver.engines.certified_sat:refute", share=1000)
DISTANCES = Member("distances", "chainproof.solver.engines.sweep.evidence:refute", share=2)
# Of their findings, only those with evidence count.
REPROVERS: tuple[Member, ...] = (SEARCH, DISTANCES, *PROVERS[Engine.AUTO], DRAT)
# Most levels take less than starting a worker does, so these get a short run first.
IN_PROCESS: tuple[Member, ...] = (*QUICK_PROVERS, SEARCH)

# It only relays what others have refuted.
_LENGTH_BOUND = "chainproof.solver.provers.termination:prove"
# Checking a DRAT proof takes many times as long as finding it, and far longer in pure Python. So
# the others go first, for this multiple of the time that the verdict took.
_HEAD_START_NATIVE, _HEAD_START_PYTHON = 2, 10
_LEAST_HEAD_START_SECONDS = 1.0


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


class _WithEvidence(Member):
    """A member whose bare word is ignored: it would end the run with nothing to show."""

    def load(self) -> Technique:
        return partial(_with_evidence, super().load())


def _with_evidence(technique: Technique, task: Task, known: Knowledge) -> Findings:
    for finding in technique(task, known):
        if not isinstance(finding, LowerBound | Unsolvable) or finding.evidence:
            yield finding


def prove_again(
    level: Level, result: Result, max_steps: int | None, budget: Budget, watch: Watch
) -> Iterator[LowerBound | Unsolvable]:
    """Proofs that no chain has at most `max_steps` moves (None: any), each by another member."""
    task = Task(level, max_steps, budget.memory // 2, wants_evidence=True)
    spent = {DRAT.name} if max_steps is None else set()  # It needs a length to refute.

    def useful(members: Sequence[Member]) -> list[Member]:
        return [
            _WithEvidence(*astuple(member))
            for member in members
            if member.name not in spent and member.path != _LENGTH_BOUND
            if not (member.only_without_chain and result.chain)
        ]

    while not watch.cause_to_stop():
        known = Knowledge(task)
        for member in useful(IN_PROCESS):
            run_briefly(member, known, watch)
        members = useful(REPROVERS)
        others = [member for member in members if member.path != DRAT.path]
        if others != members and not known.settled:
            early = _head_start(result, watch)
            run_portfolio(others, known, early, budget.cores, budget.memory)
        if not known.settled and not watch.cause_to_stop():
            run_portfolio(members, known, watch, budget.cores, budget.memory)
        if known.chain:
            found = f"{known.chain_by} found a chain of {len(known.chain.moves)} moves"
            raise InternalFault(f"{found} for {level.name}, which {result.engine} had ruled out")
        if not known.settled:
            return
        yield known.unsolvable or known.bound
        spent.add(known.unsolvable_by or known.bound_by)


def _head_start(result: Result, watch: Watch) -> Watch:
    multiple = _HEAD_START_NATIVE if native.installed() else _HEAD_START_PYTHON
    seconds = max(_LEAST_HEAD_START_SECONDS, multiple * result.seconds)
    now = time.monotonic()
    return replace(watch, deadline=now + min(seconds, (watch.deadline - now) / 2))
