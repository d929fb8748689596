"""Finds the command, sets up its log, and turns errors into messages and exit codes."""

import errno
import io
import logging
import os
import sys
from contextlib import ExitStack
from importlib import import_module
from typing import Annotated, Any

import typer
from typer import Option
from typer.core import TyperArgument, TyperCommand, TyperOption

from chainproof.puzzles.errors import InternalFault, LevelError
from .options import guarding_files
from .output import Exit, complain

# Each command is the function of that name in one of these modules.
COMMANDS = {
    "solving": ("solve",),
    "verifying": ("verify",),
    "checking": ("check",),
    "solvers": ("crosscheck", "encode"),
    "designing": ("compose", "diff", "lint", "repair", "tighten", "serve"),
    "generating": ("generate", "dataset"),
    "studies": ("prompt", "score", "mcp"),
    "converting": ("levels", "convert"),
}
_VERBOSE = "Log what each technique finds on standard error. Twice: the workers too."
_ENCODING = "The encoding of the files to read, such as utf-16-le or iso-2022-jp. Default: auto."
_READ_NO_FILE = "levels", "mcp"

log = logging.getLogger("chainproof")


class _ToStandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(f"{record.levelname.lower()}: {record.getMessage()}")


def _log_more(times: int) -> None:
    log.setLevel(max(logging.DEBUG, log.level - 10 * times))


def _is_closed_pipe(error: BaseException | None) -> bool:
    """Windows reports a write to one as an invalid argument."""
    codes = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)
    return isinstance(error, OSError) and error.errno in codes and error.filename is None


def _expanded(source: str) -> list[str]:
    """The files that a Unix shell would give for `~`, `*` and `?`. A `[` may be part of a name."""
    from glob import glob

    if os.path.lexists(source):
        return [source]
    source = os.path.expanduser(source)
    return sorted(glob(source.replace("[", "[[]"), recursive=True)) or [source]


class _Command(TyperCommand):
    """What all commands have in common: `-v`, `--encoding`, guarded files, and their errors."""

    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        names = ["verbose", "--verbose", "-v"]
        flag = TyperOption(param_decls=names, count=True, default=0, type=int, help=_VERBOSE)
        self.params.append(flag)
        if self.name not in _READ_NO_FILE:
            option = TyperOption(param_decls=["--encoding"], metavar="NAME", help=_ENCODING)
            self.params.append(option)

    def invoke(self, ctx: Any) -> None:
        _log_more(ctx.params.pop("verbose"))
        if sys.platform == "win32":
            self._expand_sources(ctx)
        try:
            with ExitStack() as stack:
                stack.callback(sys.stdout.flush)
                if (encoding := ctx.params.pop("encoding", None)) is not None:
                    # Not at the top, since `verify` loads no lenient reader.
                    from chainproof.puzzles.formats.decoding import reading_as

                    stack.enter_context(reading_as(encoding))
                stack.enter_context(guarding_files(ctx))
                super().invoke(ctx)
        except (LevelError, InternalFault) as error:
            is_fault = isinstance(error, InternalFault)
            complain(error.cause if is_fault else str(error))
            sys.exit(Exit.FAULT if is_fault else Exit.BAD_INPUT)
        except OSError as error:
            if _is_closed_pipe(error):
                raise
            complain(f"{os.fsdecode(error.filename or 'chainproof')}: {error.strerror or error}")
            sys.exit(Exit.BAD_INPUT)

    def _expand_sources(self, ctx: Any) -> None:
        """No shell of Windows does. Every argument names files, while an option may be a rule."""
        for param in self.params:
            if isinstance(param, TyperArgument) and (given := ctx.params[param.name]):
                if param.nargs != 1:
                    ctx.params[param.name] = [file for each in given for file in _expanded(each)]
                elif len(files := _expanded(given)) == 1:
                    ctx.params[param.name] = files[0]
                else:
                    raise typer.BadParameter(f"{given} names {len(files)} files.", ctx, param)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("chainproof", version("chainproof"))
        raise typer.Exit


def _program(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
    verbose: Annotated[
        int, Option("--verbose", "-v", count=True, show_default=False, help=_VERBOSE)
    ] = 0,
) -> None:
    """Prove string-rewriting puzzles shortest or unsolvable."""
    _log_more(verbose)


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    log.setLevel(logging.WARNING)
    log.addHandler(_ToStandardError())
    log.propagate = False
    app = typer.Typer(
        callback=_program,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    modules = {name: module for module, names in COMMANDS.items() for name in names}
    # Only the command that is named, as start-up time matters.
    for name in modules.keys() & sys.argv[1:2] or modules:
        function = getattr(import_module(f"chainproof.commands.{modules[name]}"), name)
        app.command(name, cls=_Command)(function)
    try:
        app(prog_name="chainproof", windows_expand_args=False)
    except (SystemExit, OSError) as ending:
        if any(map(_is_closed_pipe, (ending, ending.__context__))):  # Typer would exit 1.
            os._exit(Exit.CLOSED_PIPE)
        raise
