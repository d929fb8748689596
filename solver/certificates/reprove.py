"""Proves a verdict again, with techniques that leave evidence."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace
from functools import partial

from chainproof.puzzles.level import Level
from chainproof.solver.budget import Budget
from chainproof.solver.certificates import native
from chainproof.solver.findings import (
    Findings,
    InternalFault,
    Knowledge,
    LowerBound,
    Task,
    Technique,
    Unsolvable,
)
from chainproof.solver.lineup import SEARCH
from chainproof.solver.member import Engine, Member
from chainproof.solver.portfolio import Watch, run_briefly, run_portfolio
from chainproof.solver.provers.lineup import PROVERS, QUICK_PROVERS
from chainproof.solver.result import Result

# Its one long call cannot take turns, so its share gets it a core of its own.
DRAT = Member("drat", "chainproof.solver.certificates.drat_prover:refute", share=1000)
DISTANCES = Member("distances", "chainproof.solver.engines.sweep.evidence:refute", share=2)
# Of their findings, only those with evidence count.
REPROVERS: tuple[Member, ...] = (SEARCH, DISTANCES, *PROVERS[Engine.AUTO], DRAT)
# Most levels take less than starting a worker does, so these get a short run first.
IN_PROCESS: tuple[Member, ...] = (*QUICK_PROVERS, SEARCH)

# It only relays what others have refuted.
_LENGTH_BOUND = "chainproof.solver.provers.length_bound:prove"
# Checking a DRAT proof takes many times as long as finding it, and far longer in pure Python. So
# the others go first, for this multiple of the time that the verdict took.
_HEAD_START_NATIVE, _HEAD_START_PYTHON = 2, 10
_LEAST_HEAD_START_SECONDS = 1.0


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
