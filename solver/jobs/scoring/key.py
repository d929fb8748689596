"""Reads the key that `generate --key` writes. The output of `solve --json` serves as one too."""

from collections.abc import Mapping
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place, without_errors
from chainproof.puzzles.formats.decoding import AUTO, reading_as
from chainproof.puzzles.formats.fields import check_version
from chainproof.puzzles.formats.json_values import Value, read_document, read_lines
from chainproof.puzzles.formats.objects import level_from_object, name_in
from chainproof.puzzles.formats.sources import open_source
from chainproof.puzzles.formats.streams import lines_or_text
from chainproof.puzzles.level import Level, Move
from chainproof.puzzles.moves import replay
from chainproof.solver.core.result import Result, Verdict
from chainproof.solver.runtime.upgrading import upgrader

_CAUSE = Cause("from-key")


def read_key(file: str, levels: Mapping[str, Level]) -> dict[str, Result]:
    """The result of each level that the key decides. Chains are replayed; the rest is trusted."""
    results: dict[str, Result | None] = {}
    upgrade = upgrader(levels.values())
    for data, place in _values(file):
        if not isinstance(data, dict) or not ("verdict" in data or "error" in data):
            raise LevelError(Cause("bad-key-line"), place)
        check_version(data.get("version"), place)
        if (name := name_in(upgrade(data), "name")) in results:
            raise LevelError(Cause("second-key-line", name=name), place)
        if name in levels:
            results[name] = _result(data, levels[name], place)
    for name in levels:
        if name not in results:
            raise LevelError(Cause("no-key-line", name=name), Place(file))
    return {name: result for name, result in results.items() if result is not None}


def _values(file: str) -> list[Value]:
    # chainproof wrote it, so the encoding of the user's own files says nothing about it.
    with reading_as(AUTO), open_source(file) as stream:
        text = lines_or_text(stream, file)
        read = read_document(text, file) if isinstance(text, str) else read_lines(text, file)
        return list(without_errors(read))


def _result(data: dict[str, Any], level: Level, place: Place) -> Result | None:
    try:
        if "certificate" in data:
            proved = level_from_object(data["certificate"]["level"])
            if not proved.same_puzzle(level):
                raise ValueError("its certificate is about another level")
        if data.get("verdict") == Verdict.UNSOLVABLE:
            return Result(level.name, Verdict.UNSOLVABLE, None, None, None, None, "", _CAUSE, 0)
        if data.get("verdict") != Verdict.SHORTEST:
            return None
        moves = [Move(move["rule"], move["position"]) for move in data["moves"]]
        first = None if level.start_pattern is None else data["chain"][0]
        chain, steps = replay(level, moves, first), len(moves)
    except (LookupError, TypeError) as error:
        raise LevelError(Cause("damaged-key-line", name=level.name), place) from error
    except ValueError as error:
        raise LevelError(Cause("key-misfit", name=level.name, detail=str(error)), place) from error
    return Result(level.name, Verdict.SHORTEST, steps, steps, chain, moves, "", _CAUSE, 0)
