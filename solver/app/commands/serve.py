"""`chainproof serve`"""

from typing import Annotated

import typer

from chainproof.commands.options import (
    Format,
    Jobs,
    MaxMemory,
    OptionalSources,
    Timeout,
    read_sources,
)
from chainproof.commands.output import say
from chainproof.puzzles.errors import LevelError
from chainproof.solver.core.budget import Budget

Port = Annotated[int, typer.Option("--port", min=0, max=65535, help="0 takes any free port.")]


def command(
    sources: OptionalSources = None,
    port: Port = 8749,
    format: Format = None,
    timeout: Timeout = 30,
    jobs: Jobs = None,
    max_memory: MaxMemory = None,
) -> None:
    """Edit and play levels in the browser, with a verdict after each edit."""
    from chainproof.page.server import serve

    levels = []
    for entry in read_sources(sources or (), format):
        if isinstance(entry, LevelError):
            raise entry
        levels.append(entry)
    serve(
        levels,
        port,
        Budget(timeout, None, jobs, max_memory),
        lambda address: say(f"The editor is at {address} (Ctrl-C stops it)"),
    )
