"""`chainproof verify`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from chainproof.api import load
from chainproof.commands import options
from chainproof.commands.output import Exit, finish, print_error, print_json, say
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.result import counted

if TYPE_CHECKING:
    from chainproof.puzzles.checker.certificate import Proved

_REPORT_VERSION = 1


def command(
    certificates: Annotated[
        list[str], typer.Argument(metavar="CERTIFICATE...", help="A file, or a folder of them.")
    ],
    level: Annotated[
        str | None,
        typer.Option("--level", metavar="SOURCE", help="The level that each must be about."),
    ] = None,
    timeout: Annotated[
        float, typer.Option("--timeout", min=0, help="Wall seconds for each certificate.")
    ] = 600,
    max_memory: options.MaxMemory = None,
    as_json: options.AsJson = False,
) -> None:
    """Check certificates. Exit 0 if all are accepted, 3 if one is rejected."""
    from chainproof.solver.portfolio.verify import certificate_files

    try:
        budget = Budget(timeout, max_memory=max_memory)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from error
    levels = None if level is None else load(level)
    codes = set()
    for path in certificate_files(certificates):
        try:
            if isinstance(path, LevelError):
                raise path
            codes.add(_report(path, levels, budget, as_json))
        except LevelError as error:
            print_error(error, as_json)
            codes.add(Exit.BAD_INPUT)
    finish(codes)


def _report(path: Path, levels: list[Level] | None, budget: Budget, as_json: bool) -> Exit:
    from chainproof.puzzles.checker.base import Limits, Rejected
    from chainproof.solver.portfolio.verify import verify_file

    line: dict[str, Any] = {"name": None, "file": str(path), "accepted": False}
    line |= dict.fromkeys(("verdict", "steps", "lower_bound", "kind"))
    try:
        claim = verify_file(path, levels, Limits(budget.timeout, budget.memory))
    except Rejected as rejection:
        line |= {"name": rejection.name or path.stem, "reason": str(rejection)}
    else:
        line |= {key: getattr(claim, key) for key in ("verdict", "steps", "lower_bound", "kind")}
        line |= {"name": claim.level.name, "accepted": True, "reason": _describe(claim)}
    if as_json:
        print_json(line | {"version": _REPORT_VERSION})
    else:
        say(f"{path}: {'accepted' if line['accepted'] else 'rejected'}: {line['reason']}")
    return Exit.OK if line["accepted"] else Exit.NO


def _describe(claim: "Proved") -> str:
    if claim.steps is not None:
        article = "a shortest" if claim.verdict == "shortest" else "a"
        fact = f"has {article} chain of {counted(claim.steps, 'move')}"
    elif claim.lower_bound is not None:
        fact = f"has no chain of at most {counted(claim.lower_bound - 1, 'move')}"
    else:
        fact = "is unsolvable"
    return f"{claim.level.name} {fact}" + (f" ({claim.kind})" if claim.kind else "")
