"""`chainproof mcp`: the solver as a model's tools."""

from chainproof.commands.options import DEFAULT_TIMEOUT, Jobs, MaxMemory, Timeout
from chainproof.solver.core.budget import Budget
from chainproof.solver.runtime.extras import require_extra


def command(
    timeout: Timeout = DEFAULT_TIMEOUT, jobs: Jobs = None, max_memory: MaxMemory = None
) -> None:
    """Offer solve, check and move as MCP tools, on standard input and output."""
    require_extra("mcp", "mcp", "chainproof mcp")
    from chainproof.mcp_server import build_server

    build_server(Budget(timeout, None, jobs, max_memory)).run("stdio")
