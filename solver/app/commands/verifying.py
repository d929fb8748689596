"""`chainproof verify`. Without `--level` it loads no solver, and no reader but the checker's."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.checker.base import Meter, Rejected, as_string, field
from chainproof.puzzles.checker.certificate import Proved, check_certificate
from chainproof.puzzles.checker.reader import read_certificate
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget, OutOfBudget
from . import options
from .output import Exit, finish, print_error, print_json, say

_REPORT_VERSION = 1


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
    as_json: options.AsJson = False,
) -> None:
    """Check certificates. Exit 0 if all are accepted, 3 if one is rejected."""
    levels, codes = None, set()
    if level is not None:
        from chainproof.api.loading import load

        levels = load(level)
    for path in _files(certificates):
        budget = Budget(timeout, max_memory=max_memory).start()
        line = path if isinstance(path, LevelError) else _verified(path, levels, budget)
        if isinstance(line, LevelError):
            print_error(line, as_json)
            codes.add(Exit.BAD_INPUT)
            continue
        if as_json:
            print_json(line)
        else:
            say(f"{path}: {'accepted' if line['accepted'] else 'rejected'}: {line['reason']}")
        codes.add(Exit.OK if line["accepted"] else Exit.NO)
    finish(codes)


def _files(paths: list[str]) -> Iterator[Path | LevelError]:
    """Each file, and the `.json` files of each folder. A folder without any is an error."""
    for path in map(Path, paths):
        found = sorted(filter(Path.is_file, path.glob("*.json"))) if path.is_dir() else [path]
        yield from found
        if not found:
            yield LevelError(Cause("no-certificates"), Place(str(path)))


def _verified(
    path: Path, levels: list[Level] | None, budget: Budget
) -> dict[str, Any] | LevelError:
    name, proved, meter = path.stem, None, Meter(budget.guard())
    try:
        data = read_certificate(path, meter)
        with contextlib.suppress(Rejected):
            name = as_string(field(field(data, "level"), "name"), "the name") or name
        proved = check_certificate(data, meter, levels, path.parent)
        cause = _what_is_proved(proved)
    except OSError as error:
        return LevelError(Cause("unreadable", detail=str(error.strerror).lower()), Place(str(path)))
    except Rejected as rejection:
        cause = Cause("rejected", detail=str(rejection))
    except OutOfBudget as stop:
        cause = stop.cause
    except (MemoryError, RecursionError):
        cause = Cause("check-out-of-memory", limit=budget.memory)
    line = {"name": name, "file": str(path), "accepted": proved is not None}
    claim = {key: getattr(proved, key, None) for key in ("verdict", "steps", "lower_bound", "kind")}
    return line | claim | {"reason": cause, "cause": cause.to_json(), "version": _REPORT_VERSION}


def _what_is_proved(proved: Proved) -> Cause:
    about = {"name": proved.level.name, "kind": proved.kind}
    if proved.steps is not None:
        is_shortest = proved.verdict == "shortest"
        return Cause("verified-chain", **about, shortest=is_shortest, steps=proved.steps)
    if proved.lower_bound is not None:
        return Cause("verified-bound", **about, steps=proved.lower_bound - 1)
    return Cause("verified-unsolvable", **about)
