"""Looks for any chain by sweeping the level without its limited rules.

The estimate ignores limits, so on a long string a few scarce rules can hold the sweep up for long.
Without them it is nearly exact. Such a chain is one of the level too, but the bounds are not.
"""

from dataclasses import replace

from chainproof.puzzles.level import Match
from chainproof.solver.core.findings import Chain
from chainproof.solver.core.technique import Findings, Knowledge, Task
from .rounds import sweep


def sweep_unlimited(task: Task, known: Knowledge) -> Findings:
    level = task.level
    kinds = {rule.limit is None for _, rule in level.usable_rules()}
    if level.match is Match.FIRST or kinds != {False, True} or known.chain:
        return
    rules = (rule if rule.limit is None else replace(rule, limit=0) for rule in level.rules)
    own = Knowledge(replace(task, level=replace(level, rules=tuple(rules))))
    for finding in sweep(own.task, own):
        if finding:
            own.add(finding, "sweep")
        yield finding if isinstance(finding, Chain) else None
        if known.chain or own.settled:
            return
