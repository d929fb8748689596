"""The solver as tools of the Model Context Protocol. They take text, and never open a file."""

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any

import anyio
import anyio.to_thread
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from chainproof.api import parse
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.xsb import lurd
from chainproof.puzzles.level import Level
from chainproof.solver.budget import Budget
from chainproof.solver.findings import InternalFault
from chainproof.solver.referee.grade import grade
from chainproof.solver.scoring.one_move import make_move
from chainproof.solver.solve import solve_level

Json = dict[str, Any]

_LEVEL = (
    'One level: lines such as "rules: ab->a, bc->b[2], <=>, a<=>c", "start: abcab" and '
    '"goal: aab", or a JSON object with those keys, or an XSB corridor.'
)
LevelText = Annotated[str, Field(description=_LEVEL)]
_HARMLESS = ToolAnnotations(read_only_hint=True, open_world_hint=False)


def build_server(budget: Budget) -> MCPServer[Any]:
    """Calls that solve take turns, and each gets the whole `budget`."""
    server: MCPServer[Any] = MCPServer(
        "chainproof", instructions="Solves string-rewriting puzzles.", log_level="WARNING"
    )
    turn = anyio.CapacityLimiter(1)

    @server.tool(annotations=_HARMLESS)
    async def solve(
        level: LevelText,
        max_steps: Annotated[int | None, Field(ge=0, description="The most moves.")] = None,
    ) -> Json:
        """Find a shortest chain from the start to the goal, or prove that there is none."""

        def job(puzzle: Level, cancel: threading.Event) -> Json:
            result = solve_level(puzzle, replace(budget, max_steps=max_steps), cancel=cancel)
            moves = lurd(puzzle, result.chain) if result.chain else None
            return result.to_json() | ({} if moves is None else {"lurd": moves})

        return await _run(level, job, turn)

    @server.tool(annotations=_HARMLESS)
    async def check(
        level: LevelText,
        answer: Annotated[str, Field(description='A chain such as "ab->a", or "no solution".')],
    ) -> Json:
        """Say whether an answer is right, where it first goes wrong, and the shortest length."""

        def job(puzzle: Level, cancel: threading.Event) -> Json:
            return grade(puzzle, answer, budget, cancel=cancel).to_json()

        return await _run(level, job, turn)

    @server.tool(annotations=_HARMLESS)
    async def move(
        level: LevelText,
        rule: Annotated[int, Field(description="The rule's number, from 0.")],
        position: Annotated[
            int | None, Field(description="Where its left side begins, from 0.")
        ] = None,
    ) -> Json:
        """Use one rule once on the start string. To go on, pass the `level` that this returns."""
        return await _run(level, lambda puzzle, _: make_move(puzzle, rule, position), None)

    return server


async def _run(
    text: str, job: Callable[[Level, threading.Event], Json], turn: anyio.CapacityLimiter | None
) -> Json:
    """Run in a thread, which stops if the client cancels the call or goes away."""
    cancel = threading.Event()
    try:
        return await anyio.to_thread.run_sync(
            lambda: job(parse(text), cancel), abandon_on_cancel=True, limiter=turn
        )
    except (LevelError, InternalFault) as error:
        raise ToolError(str(error)) from error
    finally:
        cancel.set()
