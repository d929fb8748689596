"""`chainproof verify`. Without `--level` it loads no solver, and no reader but the checker's."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chainproof.api import proving
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.folders import is_output
from . import options
from .output import Exit, complain, finish, print_error, print_json, say

_OUTCOMES = {
    True: ("accepted", Exit.OK),
    False: ("rejected", Exit.NO),
    None: ("undecided", Exit.UNKNOWN),
}


def verify(
    certificates: Annotated[
        list[str], Argument(metavar="CERTIFICATE...", help="A file, or a folder of them.")
    ],
    level: Annotated[
        str | None, Option("--level", metavar="SOURCE", help="The level that each must be about.")
    ] = None,
    timeout: Annotated[
        float,
        Option(
            "--timeout", min=0, callback=options.a_number, help="Wall seconds for each certificate."
        ),
    ] = 600,
    max_memory: options.MaxMemory = None,
    lean: Annotated[
        bool, Option("--lean", help="Use the checker that is proved correct. It needs Lean 4.")
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """Check certificates. Exit 0 if all are accepted, 3 if one is rejected, 5 if undecided."""
    levels, codes = None, set()
    if level is not None:
        from chainproof.api.loading import load

        levels = load(level)
    if lean:
        from chainproof.solver.jobs.lean_checker import program

        if not program().exists():
            complain(str(Cause("lean-building", folder=str(program().parent))))
    for path in _files(certificates):
        try:
            if isinstance(path, LevelError):
                raise path
            checked = proving.verify(
                path, level=levels, timeout=timeout, max_memory=max_memory, lean=lean
            )
        except LevelError as error:
            if not error.place.file:  # No other file would fare better.
                raise
            print_error(error, as_json)
            codes.add(Exit.BAD_INPUT)
            continue
        word, code = _OUTCOMES[checked.accepted]
        if as_json:
            print_json(checked.to_json())
        else:
            say(f"{path}: {word}: {checked.reason}")
        codes.add(code)
    finish(codes)


def _files(paths: list[str]) -> Iterator[Path | LevelError]:
    """Each file, and the `.json` files of each folder. A folder without any is an error."""
    for path in map(Path, paths):
        listed = (p for p in path.glob("*.json") if p.is_file() and not is_output.get()(str(p)))
        found = sorted(listed) if path.is_dir() else [path]
        yield from found
        if not found:
            yield LevelError(Cause("no-certificates"), Place(str(path)))
