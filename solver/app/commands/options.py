"""Options that several commands share."""

import math
import re
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Annotated, Any, cast

import typer
from typer import Argument, Option

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, LevelWarning, Place
from chainproof.puzzles.level import Level, Match
from chainproof.puzzles.patterns import suggesting_pattern
from chainproof.solver.runtime.overwriting import guarding

DEFAULT_TIMEOUT = 60.0
_UNITS = {"": 2**20, "k": 2**10, "m": 2**20, "g": 2**30, "t": 2**40}


def _bytes(text: str) -> int:
    size = re.fullmatch(r"(\d{1,15}(?:\.\d+)?) ?(?:([kmgt])(?:i?b)?)?", text.strip().lower())
    if not size or not (count := int(float(size[1]) * _UNITS[size[2] or ""])):
        raise typer.BadParameter(f"{text!r} is not a size. Write one like 500M or 2G.")
    return count


def a_number(seconds: float | None) -> float | None:
    if seconds and math.isnan(seconds):
        raise typer.BadParameter("it must be a number of seconds.")
    return seconds


_SOURCE = (
    "A file, a folder, - for standard input, or a bundled level such as blockll/20. "
    "PACK#NAME is one level of a pack."
)
Source = Annotated[str, Argument(metavar="SOURCE", help=_SOURCE)]
Sources = Annotated[list[str], Argument(metavar="SOURCE...", help=_SOURCE)]
OptionalSources = Annotated[list[str] | None, Argument(metavar="SOURCE...", help=_SOURCE)]
Format = Annotated[
    str | None, Option("--format", help="The format of the levels. Default: detected.")
]
LevelName = Annotated[
    str | None,
    Option("--name", metavar="NAME", help="The level to take from a pack, as in SOURCE#NAME."),
]
StartPattern = Annotated[
    str | None, Option("--start-pattern", help="Instead of --start: any match of 'a+b'.")
]
GoalPattern = Annotated[
    str | None, Option("--goal-pattern", help="Instead of --goal: any match of '.*bb.*'.")
]
Timeout = Annotated[
    float, Option("--timeout", min=0, callback=a_number, help="Wall seconds for each level.")
]
MaxSteps = Annotated[
    int | None, Option("--max-steps", min=0, help="Ask only about chains this short.")
]
Jobs = Annotated[int | None, Option("--jobs", min=1, help="Most cores used. Default: all.")]
MaxMemory = Annotated[
    int | None,
    Option(
        "--max-memory",
        parser=_bytes,
        metavar="SIZE",
        help="Such as 500M or 2G; a bare number is MiB. Default: half of what there is.",
    ),
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
Scheduler = Annotated[
    str | None,
    Option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers."),
]
_RESUMES = "Append JSON Lines here as they come. Run the same command again to resume."
OutputFile = Annotated[Path | None, Option("--output", metavar="FILE", help=_RESUMES)]


def typed_level(
    rules: str | None,
    start: str | None,
    goal: str | None,
    match: Match | None,
    start_pattern: str | None,
    goal_pattern: str | None,
) -> Level | LevelError:
    """The level that the options of these names give, or what is wrong with it."""
    # Not at the top, since `verify` loads no lenient reader.
    from chainproof.puzzles.formats.doubts import judged
    from chainproof.puzzles.formats.fields import parse_pattern
    from chainproof.puzzles.formats.sources import log_warning
    from chainproof.puzzles.notation import parse_rules, parse_string

    if rules is None or (None, None) in ((start, start_pattern), (goal, goal_pattern)):
        raise LevelError(Cause("no-source"))
    written = [(rules, Place("--rules", 1, 1))]
    ends: dict[str, Any] = {}
    try:
        parsed = parse_rules(*written[0])
        for end, string, pattern in ("start", start, start_pattern), ("goal", goal, goal_pattern):
            if string is not None:
                written.append((string, Place(f"--{end}", 1, 1)))
                with suggesting_pattern(end, string):
                    ends[end] = parse_string(*written[-1])
            if pattern is not None:
                ends[f"{end}_pattern"] = parse_pattern(pattern, Place(f"--{end}-pattern", 1, 1))
        *warnings, level = judged(Level(parsed, **ends, match=match or Match.ANY), written)
        for warning in warnings:
            log_warning(cast(LevelWarning, warning))
    except LevelError as error:
        return error.spoiling("level")
    return level


def guarding_files(ctx: Any) -> AbstractContextManager[None]:
    """Keeps any command's outputs from its inputs, which it tells by their declarations.

    Every `Path` is an output, and with the metavar DIR a folder to add files to. Any other
    argument is an input, and so is an option with the metavar FILE or SOURCE.
    """
    sources: list[str] = []
    replaced: list[Path] = []
    resumed: list[Path] = []
    filled: list[Path] = []
    for parameter in ctx.command.params:
        given = ctx.params.get(parameter.name) or ()
        values = given if isinstance(given, list | tuple) else [given]
        if parameter.type.name != "path":
            if parameter.param_type_name == "argument" or parameter.metavar in ("FILE", "SOURCE"):
                sources += values
        elif parameter.metavar == "DIR":
            filled += map(Path, values)
        elif parameter.help == _RESUMES:
            resumed += map(Path, values)
        # A picture that cannot be written costs no verdict.
        elif parameter.name != "svg" or all(Path(value).parent.is_dir() for value in values):
            replaced += map(Path, values)
    return guarding(sources, replaced, resumed, filled, streams=(1, 2))
