"""Carries out a plan, adding to the results that are already there."""

import os
import platform
import re
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from datetime import timedelta
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from benchmarks.lanes import run_in_lanes
from benchmarks.limits import Cancelled
from benchmarks.plan import Plan, Stage
from benchmarks.results import Batch, Conditions, Invocation, Roster, Run, Withdrawal
from benchmarks.tables import label, mebibytes
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from chainproof.solver.core.budget import machine_cores, machine_memory

_PACKAGES = ("chainproof", "python-sat", "z3-solver", "clingo", "maude", "libsemigroups-pybind11")


def carry_out(plan: Plan, lanes: int, minutes: float, redo: Sequence[str], command: str) -> None:
    """Whatever still runs after so many minutes is ended, and left for the next time."""
    _begin(plan)
    plan.results.add(Invocation(command, _software(), lanes))
    if redo:
        plan.results.add(Withdrawal(list(plan.sets), list(redo)))
    began, deadline = time.monotonic(), threading.Timer(60 * minutes, plan.bench.cancel.set)
    deadline.start()
    try:
        for stage in plan.stages():
            if stage.cores <= machine_cores():
                _run_stage(plan, stage, 1 if stage.alone else lanes, began)
    except Cancelled:
        print("Out of time. The same command resumes.", file=sys.stderr)
    finally:
        deadline.cancel()


def _run_stage(plan: Plan, stage: Stage, lanes: int, began: float) -> None:
    with closing(run_in_lanes(stage.jobs, lanes, stage.cores, plan.bench.cancel)) as finished:
        for number, records in enumerate(finished, start=1):
            clock = timedelta(seconds=round(time.monotonic() - began))
            for record in records:
                plan.results.add(record)
                place = f"{clock} {stage.title} {number}/{len(stage.jobs)}"
                print(f"{place}: {_summary(record)}", file=sys.stderr)


def _begin(plan: Plan) -> None:
    """Record what the runs share, and refuse to mix them with runs that had other terms."""
    results, limits = plan.results, plan.bench.limits
    conditions = Conditions(limits.seconds, limits.memory, plan.seed, _machine())
    rosters = [
        Roster(name, each.origin, each.digest(), {c.level.name: c.expect for c in each.cases})
        for name, each in plan.sets.items()
    ]
    other_levels = any(results.rosters.get(r.name, r).digest != r.digest for r in rosters)
    if other_levels or results.conditions not in (None, conditions):
        cause = "these results had other limits, levels, seed or machine. Choose another --out."
        raise LevelError(Cause("other", detail=cause), Place(str(results.file)))
    if results.conditions is None:
        results.add(conditions)
    for roster in rosters:
        if results.rosters.get(roster.name) != roster:
            results.add(roster)


def _machine() -> str:
    model = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    processor = model[1] if model else platform.machine()
    return f"{processor} ({os.cpu_count()} cores, {machine_memory() / 2**30:.0f} GiB, Linux)"


def _software() -> str:
    names = [f"Python {platform.python_version()}"]
    for package in _PACKAGES:
        with suppress(PackageNotFoundError):
            names.append(f"{package} {version(package)}")
    return ", ".join(names)


def _summary(record: Run | Batch) -> str:
    if isinstance(record, Batch):
        where, fault = record.set, record.fault
        what = f"{record.decided} of {record.levels} decided in {record.seconds:.2f} s"
    else:
        where, outcome, fault = record.level, record.outcome, record.outcome.fault
        what = f"at least {outcome.lower_bound} moves"
        if outcome.decided:
            answer = "unsolvable" if outcome.unsolvable else f"{outcome.steps} moves"
            what = f"{answer}, proved in {outcome.decided_at:.3f} s"
        if record.proof:
            what += f"; its certificate takes {record.proof.seconds:.3f} s to check"
    notes = (what, mebibytes(record.peak_memory), record.stopped, fault and f"WRONG: {fault}")
    return f"{label(record.contestant)} on {where}: {'; '.join(filter(None, notes))}"
