"""The solver as tools of the Model Context Protocol. They take text, and never open a file."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any

import anyio
import anyio.to_thread
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BeforeValidator, Field, WithJsonSchema

from chainproof.api import evaluating, proving
from chainproof.api.loading import parse
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import InternalFault, LevelError
from chainproof.puzzles.formats.text import level_to_text
from chainproof.puzzles.level import Kind, Level
from chainproof.puzzles.moves import apply, places
from chainproof.puzzles.notation import format_rule
from chainproof.solver.core.budget import Budget

Json = dict[str, Any]

_LEVEL = (
    'One level: lines such as "rules: ab->a, bc->b[2], <=>, a<=>c", "start: abcab" and '
    '"goal: aab", or a JSON object with those keys, or an XSB corridor.'
)
# Typed as plain text, since the SDK would parse any other type's JSON text, and more laxly.
LevelText = Annotated[
    str,
    BeforeValidator(
        lambda level: json.dumps(level, ensure_ascii=False) if isinstance(level, dict) else level
    ),
    WithJsonSchema({"anyOf": [{"type": "string"}, {"type": "object"}], "description": _LEVEL}),
]
_HARMLESS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_PLACES_LISTED = 20
_PATIENCE_SECONDS = 50  # The client for TypeScript gives up on a call after 60.
_LEAST_SECONDS = 1  # Enough for most levels.


def build_server(budget: Budget) -> MCPServer[Any]:
    """Calls that solve take turns, and each gets the whole `budget`, if its client will wait."""
    server: MCPServer[Any] = MCPServer(
        "chainproof", instructions="Solves string-rewriting puzzles.", log_level="WARNING"
    )
    turn = anyio.CapacityLimiter(1)

    async def in_turn(function: Callable[..., Any], text: str, **settings: Any) -> Json:
        call = budget.start()

        def job(level: Level) -> Json:
            timeout = seconds_for_call(budget.timeout, waited=call.seconds_spent)
            limits = {"timeout": timeout, "jobs": budget.jobs, "max_memory": budget.max_memory}
            return dict(function(level, **settings, **limits).to_json())

        return await _run(text, job, budget, turn)

    @server.tool(annotations=_HARMLESS)
    async def solve(
        level: LevelText,
        max_steps: Annotated[int | None, Field(ge=0, description="The most moves.")] = None,
    ) -> Json:
        """Find a shortest chain from the start to the goal, or prove that there is none."""
        return await in_turn(proving.solve, level, max_steps=max_steps)

    @server.tool(annotations=_HARMLESS)
    async def check(
        level: LevelText,
        answer: Annotated[str, Field(description='A chain such as "ab->a", or "no solution".')],
        strict: Annotated[bool, Field(description='Read only the last "Answer:" line.')] = False,
    ) -> Json:
        """Say whether an answer is right, where it first goes wrong, and the shortest length."""
        return await in_turn(evaluating.check, level, reply=answer, strict=strict)

    @server.tool(annotations=_HARMLESS)
    async def move(
        level: LevelText,
        rule: Annotated[int, Field(description="The rule's number, from 0.")],
        position: Annotated[
            int | None, Field(description="Where its left side begins, from 0.")
        ] = None,
    ) -> Json:
        """Use one rule once on the start string. To go on, pass the `level` that this returns."""
        return await _run(level, lambda puzzle: make_move(puzzle, rule, position), budget, None)

    return server


def seconds_for_call(timeout: float, waited: float) -> float:
    """Whoever sets a `timeout` beyond the usual client's patience has a more patient one."""
    if timeout > _PATIENCE_SECONDS:
        return timeout
    return min(timeout, max(_LEAST_SECONDS, _PATIENCE_SECONDS - waited))


async def _run(
    text: str,
    job: Callable[[Level], Json],
    budget: Budget,
    turn: anyio.CapacityLimiter | None,
) -> Json:
    """Run in a thread, which stops if the client cancels the call or goes away."""
    budget = budget.each()
    try:
        with budget.enclosing():  # The thread gets a copy of this context.
            return await anyio.to_thread.run_sync(
                lambda: job(parse(text)), abandon_on_cancel=True, limiter=turn
            )
    except (LevelError, InternalFault) as error:
        raise ToolError(str(error)) from error
    finally:
        budget.cancel()


def make_move(level: Level, number: int, position: int | None) -> dict[str, Any]:
    """The new string, and the level that is left: it starts there, with one use spent.

    `position` may be left out if the rule applies in one place only.
    """
    if level.start_pattern is not None:
        level.require_strings("move")
    if not 0 <= number < len(level.rules):
        raise LevelError(Cause("no-such-rule", number=number, count=len(level.rules)))
    rule = level.rules[number]
    named = {"number": number, "rule": format_rule(rule)}
    if rule.limit == 0:
        raise LevelError(Cause("no-use-left", **named))
    options = list(places(rule, level.start, level.match))
    if not options:
        raise LevelError(Cause("no-match", **named))
    if rule.kind is not Kind.REWRITE or (position is None and len(options) == 1):
        position = options[0]
    if position not in options:
        listed, more = options[:_PLACES_LISTED], len(options) > _PLACES_LISTED
        raise LevelError(Cause("bad-position", positions=listed, more=more, **named))
    rules = list(level.rules)
    rules[number] = replace(rule, limit=None if rule.limit is None else rule.limit - 1)
    string = apply(rule, level.start, position)
    rest = Level(tuple(rules), string, level.goal, level.match, goal_pattern=level.goal_pattern)
    return {"string": string, "solved": level.is_goal(string), "level": level_to_text(rest)}
