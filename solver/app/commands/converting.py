"""The commands that print levels."""

import os
import sys
from collections.abc import Iterator
from typing import Annotated

from typer import Option

from chainproof.puzzles.bundled import bundled_levels
from chainproof.puzzles.causes import counted
from chainproof.puzzles.errors import LevelError, LevelWarning
from chainproof.puzzles.formats.objects import level_to_object
from chainproof.puzzles.formats.origin import Origin
from chainproof.puzzles.formats.sources import read_sources
from . import options
from .output import Exit, complain, finish, print_json, say

_TO = (
    "The format to write: jsonl, json, text, japanese, csv, tsv, sed, noip, advent or xsb; "
    "or html, one page to play them on."
)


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
    """Print levels in another format, or as a page that friends can play."""
    code = Exit.OK
    for part in _converted(sources, to, format):
        if isinstance(part, LevelWarning):
            complain(f"warning: {part}")
        elif isinstance(part, LevelError):
            complain(str(part))
            code = Exit.BAD_INPUT
        else:
            sys.stdout.buffer.write(part)
            sys.stdout.buffer.flush()
    finish([code])


def _converted(sources: list[str], to: str, format: str | None) -> Iterator[bytes | LevelError]:
    if to.lower() == "html":
        from chainproof.page.playable import write_playable

        title = Origin.of_source(os.path.abspath(sources[0])).stem if sources[0] != "-" else ""
        return write_playable(read_sources(sources, format), title or "chainproof")
    from chainproof.puzzles.formats.documents.conversion import convert_sources

    return convert_sources(sources, to, format)
