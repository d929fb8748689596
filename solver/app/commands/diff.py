"""`chainproof diff`"""

from typing import Annotated

import typer

from chainproof.commands.each_level import EachLevel
from chainproof.commands.options import DEFAULT_TIMEOUT, AsJson, Format, Jobs, MaxMemory, Timeout
from chainproof.commands.output import Exit
from chainproof.solver.core.budget import Budget
from chainproof.solver.jobs.design.diff import Change, Difference, compare
from chainproof.solver.jobs.design.pairing import pair_sources
from chainproof.solver.jobs.design.reports import difference_lines

_EXITS = {Change.BROKEN: Exit.NO, Change.UNDECIDED: Exit.UNKNOWN}


def command(
    old: Annotated[str, typer.Argument(metavar="OLD", help="A level, a set or a folder.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="The same after the edits.")],
    format: Format = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    jobs: Jobs = None,
    max_memory: MaxMemory = None,
    as_json: AsJson = False,
) -> None:
    """Say what edits did to levels. Exit 3 if one broke, else 5 if one is undecided."""
    budget = Budget(timeout, None, jobs, max_memory)
    EachLevel(compare, difference_lines, _exit).run(pair_sources(old, new, format), budget, as_json)


def _exit(difference: Difference) -> Exit:
    return _EXITS.get(difference.change, Exit.OK)
