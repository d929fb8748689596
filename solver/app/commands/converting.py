"""The commands that print levels."""

import os
import sys
from collections.abc import Iterable
from typing import Annotated, Literal, NoReturn

from typer import BadParameter, Option

from chainproof.puzzles.bundled import bundled_levels
from chainproof.puzzles.causes import counted
from chainproof.puzzles.errors import LevelError, LevelWarning
from chainproof.puzzles.formats.objects import level_to_object
from chainproof.puzzles.formats.origin import Origin
from chainproof.puzzles.formats.reading import format_named
from chainproof.puzzles.formats.writing import write_carried
from chainproof.solver.core.budget import Budget
from . import options
from .output import Exit, complain, finish, interruptible, print_json, say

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
    sort: Annotated[
        Literal["moves", "choices", "losing", "chance"] | None,
        Option(help="Order the levels from easy to hard by this measure, as lint does."),
    ] = None,
    par: Annotated[
        bool, Option("--par", help="Give each level without a par its proved shortest length.")
    ] = False,
    title: Annotated[
        str | None, Option(metavar="TEXT", help="Of the page. Default: the file's name.")
    ] = None,
    hints: Annotated[
        bool, Option("--hints", help="Let the page's players ask for a level's hint key.")
    ] = False,
    format: options.Format = None,
    timeout: options.Timeout = options.DEFAULT_TIMEOUT,
    jobs: options.Jobs = None,
    max_memory: options.MaxMemory = None,
) -> None:
    """Print levels in another format, or as a page that friends can play."""
    from chainproof.puzzles.formats.documents.conversion import convert_sources, read_carried

    is_page = to.lower() == "html"
    if not is_page and (hints or title is not None):
        raise BadParameter("it needs --to html.", param_hint="--hints" if hints else "--title")
    if not (is_page or sort or par):
        _write(convert_sources(sources, to, format))
    from chainproof.solver.jobs.design.packs import prepared

    to = to if is_page else format_named(to)
    entries = list(read_carried(sources, format))
    with interruptible(budget := Budget(timeout, jobs, max_memory)):
        entries = prepared(entries, budget, sort, par)
    if not is_page:
        _write(write_carried(entries, to))
    from chainproof.page.playable import write_playable

    stem = Origin.of_source(os.path.abspath(sources[0])).stem if sources[0] != "-" else ""
    _write(write_playable(entries, title or stem or "chainproof", hints))


def _write(parts: Iterable[bytes | str | LevelError]) -> NoReturn:
    codes = set()
    for part in parts:
        if isinstance(part, LevelWarning):
            complain(f"warning: {part}")
            codes.add(Exit.UNKNOWN if part.cause.code == "par-not-proved" else Exit.OK)
        elif isinstance(part, LevelError):
            complain(str(part))
            codes.add(Exit.BAD_INPUT)
        else:
            data = part.encode("utf-8", "backslashreplace") if isinstance(part, str) else part
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
    finish(codes)
