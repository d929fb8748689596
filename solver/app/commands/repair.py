"""`chainproof repair`"""

from chainproof.commands.each_level import EachLevel
from chainproof.commands.options import (
    AsJson,
    Format,
    Jobs,
    MaxMemory,
    Source,
    Timeout,
    read_sources,
)
from chainproof.commands.output import Exit
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.result import Verdict
from chainproof.solver.jobs.design.repair import Repairs, find_repairs
from chainproof.solver.jobs.design.reports import repair_lines

# Among hundreds of edits some are nearly always hard, so repair tends to use all its time.
_DEFAULT_TIMEOUT = 25.0


def command(
    source: Source,
    format: Format = None,
    timeout: Timeout = _DEFAULT_TIMEOUT,
    jobs: Jobs = None,
    max_memory: MaxMemory = None,
    as_json: AsJson = False,
) -> None:
    """List the smallest edits that make an unsolvable level solvable."""
    levels, budget = read_sources([source], format), Budget(timeout, None, jobs, max_memory)
    EachLevel(find_repairs, repair_lines, _exit).run(levels, budget, as_json)


def _exit(found: Repairs) -> Exit:
    if found.repairs or found.result.chain:
        return Exit.OK
    is_proved = found.complete and found.result.verdict is Verdict.UNSOLVABLE
    return Exit.NO if is_proved else Exit.UNKNOWN
