"""`chainproof convert`"""

from typing import Annotated

import typer

from chainproof.commands import options
from chainproof.commands.output import Exit, complain, finish
from chainproof.puzzles.errors import LevelError

_TO = "The format to write: jsonl, json, text, japanese, csv, tsv, sed, noip, advent or xsb."


def command(
    sources: options.Sources,
    to: Annotated[str, typer.Option("--to", metavar="FORMAT", help=_TO)] = "jsonl",
    format: options.Format = None,
) -> None:
    """Print levels in another format."""
    from chainproof.puzzles.formats.writing import write_levels

    code = Exit.OK
    for piece in write_levels(options.read_sources(sources, format), to):
        if isinstance(piece, LevelError):
            complain(str(piece))
            code = Exit.BAD_INPUT
        else:
            print(piece, end="", flush=True)
    finish([code])
