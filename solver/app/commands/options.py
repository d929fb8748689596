"""Options that several commands share."""

import math
import re
from collections.abc import Iterable, Iterator
from typing import Annotated

import typer

from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.formats.sources import read_source
from chainproof.puzzles.level import Level
from chainproof.solver.core.technique import Engine

DEFAULT_TIMEOUT = 60.0
_UNITS = {"": 2**20, "k": 2**10, "m": 2**20, "g": 2**30, "t": 2**40}


def _bytes(text: str) -> int:
    size = re.fullmatch(r"(\d{1,15}(?:\.\d+)?) ?(?:([kmgt])(?:i?b)?)?", text.strip().lower())
    if not size or not (count := int(float(size[1]) * _UNITS[size[2] or ""])):
        raise typer.BadParameter(f"{text!r} is not a size. Write one like 500M or 2G.")
    return count


def _a_number(seconds: float) -> float:
    if math.isnan(seconds):
        raise typer.BadParameter("it must be a number of seconds.")
    return seconds


_SOURCE = "A file, a folder, - for standard input, or a bundled level such as blockll/20."
Source = Annotated[str, typer.Argument(metavar="SOURCE", help=_SOURCE)]
Sources = Annotated[list[str], typer.Argument(metavar="SOURCE...", help=_SOURCE)]
OptionalSources = Annotated[list[str] | None, typer.Argument(metavar="SOURCE...", help=_SOURCE)]
Format = Annotated[
    str | None, typer.Option("--format", help="The format of the levels. Default: detected.")
]
EngineChoice = Annotated[Engine, typer.Option("--engine", help="Which techniques to use.")]
Timeout = Annotated[
    float,
    typer.Option("--timeout", min=0, callback=_a_number, help="Wall seconds for each level."),
]
MaxSteps = Annotated[
    int | None, typer.Option("--max-steps", min=0, help="Ask only about chains this short.")
]
Jobs = Annotated[int | None, typer.Option("--jobs", min=1, help="Most cores used. Default: all.")]
MaxMemory = Annotated[
    int | None,
    typer.Option(
        "--max-memory",
        parser=_bytes,
        metavar="SIZE",
        help="Such as 500M or 2G; a bare number is MiB. Default: half the machine's.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]


def read_sources(sources: Iterable[str], format: str | None) -> Iterator[Level | LevelError]:
    for source in sources:
        yield from read_source(source, format)


def read_one_level(source: str, format: str | None) -> Level:
    """The level of a source that must hold exactly one."""
    entries = list(read_source(source, format))
    if len(entries) != 1:
        raise LevelError(f"holds {len(entries)} levels, and this command takes one.", Place(source))
    if isinstance(entries[0], LevelError):
        raise entries[0]
    return entries[0]
