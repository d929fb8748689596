"""The `chainproof` program: finds the command, and turns errors into messages and exit codes."""

import io
import os
import signal
import sys
from importlib import import_module
from typing import Annotated

import typer

from chainproof.commands.output import Exit, complain
from chainproof.puzzles.errors import LevelError
from chainproof.solver.core.findings import InternalFault

# Each is the function `command` of the module of that name in `commands`.
COMMANDS = (
    *("solve", "levels", "encode", "verify"),
    *("check", "crosscheck", "convert"),
    *("diff", "lint", "repair", "serve"),
    *("generate", "prompt", "score", "mcp"),
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("chainproof", version("chainproof"))
        raise typer.Exit


def _program(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Prove string-rewriting puzzles shortest or unsolvable."""


def build_app(arguments: list[str]) -> typer.Typer:
    """The program, with only the command that `arguments` name: start-up time matters."""
    app = typer.Typer(
        callback=_program,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        app.command(name)(import_module(f"chainproof.commands.{name}").command)
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        build_app(sys.argv[1:])(prog_name="chainproof")
    except LevelError as error:
        complain(str(error))
        sys.exit(Exit.BAD_INPUT)
    except InternalFault as fault:
        complain(f"internal fault: {fault}")
        sys.exit(Exit.FAULT)
    except OSError as error:
        complain(f"{os.fsdecode(error.filename or 'chainproof')}: {error.strerror or error}")
        sys.exit(Exit.BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(Exit.INTERRUPTED)
