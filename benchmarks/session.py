"""Carries out a plan, adding to the results that are already there."""

import os
import platform
import re
import sys
from contextlib import closing, suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from benchmarks.lanes import run_in_lanes
from benchmarks.plan import Plan
from benchmarks.results import Batch, Conditions, Invocation, Roster, Run
from benchmarks.tables import label, mebibytes
from chainproof.puzzles.errors import LevelError, Place
from chainproof.solver.core.budget import machine_memory

_PACKAGES = ("chainproof", "python-sat", "z3-solver", "clingo", "maude")


def carry_out(plan: Plan, lanes: int, command: str) -> None:
    _begin(plan)
    plan.results.add(Invocation(command, _software(), lanes))
    for title, jobs in plan.stages():
        with closing(run_in_lanes(jobs, lanes, plan.bench.cancel)) as records:
            for number, record in enumerate(records, start=1):
                plan.results.add(record)
                print(f"{title} {number}/{len(jobs)}: {_summary(record)}", file=sys.stderr)


def _begin(plan: Plan) -> None:
    """Record what the runs share, and refuse to mix them with runs that had other terms."""
    results, limits = plan.results, plan.bench.limits
    conditions = Conditions(limits.seconds, limits.memory, plan.seed, _machine())
    rosters = [
        Roster(
            name,
            level_set.origin,
            level_set.digest(),
            levels=[case.level.name for case in level_set.cases],
            unsolvable=[case.level.name for case in level_set.cases if case.expect.unsolvable],
            sample=plan.sample_size(name),
        )
        for name, level_set in plan.sets.items()
    ]
    other_levels = any(results.rosters.get(r.name, r).digest != r.digest for r in rosters)
    if other_levels or results.conditions not in (None, conditions):
        cause = "these results had other limits, levels, seed or machine. Choose another --out."
        raise LevelError(cause, Place(str(results.file)))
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
    notes = (what, mebibytes(record.peak_memory), record.stopped, fault and f"WRONG: {fault}")
    return f"{label(record.contestant)} on {where}: {'; '.join(filter(None, notes))}"
