"""The commands that print levels."""

from typing import Annotated

from typer import Option

from chainproof.puzzles.bundled import bundled_levels
from chainproof.puzzles.causes import counted
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.objects import level_to_object
from chainproof.puzzles.formats.sources import read_sources
from . import options
from .output import Exit, complain, finish, print_json, say

_TO = "The format to write: jsonl, json, text, japanese, csv, tsv, sed, noip, advent or xsb."


def levels(as_json: options.AsJson = False) -> None:
    """List the bundled levels: BlockLL, by mirrormouse."""
    for level in bundled_levels():
        if as_json:
            print_json(level_to_object(level))
        else:
            rules = counted(len(level.rules), "rule")
            say(f"{level.name:<12} {rules:>8}  from {level.start} to {level.goal}")


def convert(
    sources: options.Sources,
    to: Annotated[str, Option("--to", metavar="FORMAT", help=_TO)] = "jsonl",
    format: options.Format = None,
) -> None:
    """Print levels in another format."""
    from chainproof.puzzles.formats.writing import write_levels

    code = Exit.OK
    for piece in write_levels(read_sources(sources, format), to):
        if isinstance(piece, LevelError):
            complain(str(piece))
            code = Exit.BAD_INPUT
        else:
            print(piece, end="", flush=True)
    finish([code])
