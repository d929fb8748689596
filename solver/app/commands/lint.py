"""`chainproof lint`"""

from chainproof.commands.each_level import EachLevel
from chainproof.commands.options import (
    DEFAULT_TIMEOUT,
    AsJson,
    Format,
    Jobs,
    MaxMemory,
    Sources,
    Timeout,
    read_sources,
)
from chainproof.commands.output import Exit
from chainproof.solver.core.budget import Budget
from chainproof.solver.jobs.design.lint import Review, lint
from chainproof.solver.jobs.design.reports import review_lines


def command(
    sources: Sources,
    format: Format = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    jobs: Jobs = None,
    max_memory: MaxMemory = None,
    as_json: AsJson = False,
) -> None:
    """Find dead and needed rules, slack limits, shortcuts and wrong answers."""
    budget = Budget(timeout, None, jobs, max_memory)
    EachLevel(lint, review_lines, _exit).run(read_sources(sources, format), budget, as_json)


def _exit(review: Review) -> Exit:
    if any(fault.proved for fault in review.faults):
        return Exit.NO
    return Exit.UNKNOWN if review.faults else Exit.OK
