"""A whole certificate: every field of its claim is held against the chain and the evidence."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from chainproof.puzzles.checker.base import (
    Checker,
    Limits,
    Rejected,
    as_choice,
    as_int,
    as_list,
    as_object,
    field,
    require,
)
from chainproof.puzzles.checker.evidence import check_evidence
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.objects import level_from_object
from chainproof.puzzles.level import Level, Move
from chainproof.puzzles.moves import ReplayError, replay

FORMAT = "chainproof-certificate"
VERSION = 1

# The fields that each verdict fills in. The others must be null.
_CLAIMS = {
    "shortest": ("steps", "lower_bound", "chain", "moves"),
    "solvable": ("steps", "lower_bound", "chain", "moves"),
    "bounded": ("max_steps", "lower_bound"),
    "unsolvable": (),
}
_CLAIM_KEYS = ("steps", "lower_bound", "max_steps", "chain", "moves")
_KEYS = ("format", "version", "level", "verdict", *_CLAIM_KEYS, "evidence", "sha256")
_LEVEL_KEYS = ("name", "rules", "start", "goal", "match")


@dataclass(frozen=True, slots=True)
class Proved:
    """What an accepted certificate proves. `kind` names its evidence, if it needs any."""

    level: Level
    verdict: str
    steps: int | None
    lower_bound: int | None
    kind: str | None


def check_certificate(
    data: Any, limits: Limits, about: Sequence[Level] | None = None, drat: Checker | None = None
) -> Proved:
    """The claim, if `data` proves it and concerns one of the levels `about`. Raises Rejected."""
    require(isinstance(data, Mapping) and data.get("format") == FORMAT, "it is not a certificate")
    version = as_int(field(data, "version"), "the version")
    require(version == VERSION, f"this chainproof reads version {VERSION}, not {version}")
    for key in data:
        require(key in _KEYS, f"{key!r:.80} is no key of a certificate")
    level = _read_level(field(data, "level"), about)
    verdict = as_choice(field(data, "verdict"), "the verdict", *_CLAIMS)
    for key in _CLAIM_KEYS:
        needed = key in _CLAIMS[verdict]
        must = "be set" if needed else "be null"
        require((field(data, key) is not None) == needed, f'"{key}" must {must} for "{verdict}"')
    if verdict != "unsolvable":
        _check_numbers(level, data, limits)
    evidence = field(data, "evidence")
    proved = 0 if evidence is None else check_evidence(level, evidence, limits, drat)
    if proved is None:
        require(data["chain"] is None, "the evidence denies that there is a chain")
    else:
        enough = verdict != "unsolvable" and proved >= data["lower_bound"]
        require(enough, f"the evidence shows only that no chain has fewer than {proved} moves")
    if "sha256" in data:
        require(data["sha256"] == checksum(data), "it was edited: its checksum does not match")
    return Proved(level, verdict, data["steps"], data["lower_bound"], evidence and evidence["kind"])


def checksum(data: Mapping[str, Any]) -> str:
    """Shows edits that leave the proof intact. No claim rests on it."""
    content = {key: value for key, value in data.items() if key != "sha256"}
    text = json.dumps(content, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode("ascii")).hexdigest()


def _read_level(data: Any, about: Sequence[Level] | None) -> Level:
    # Level sets are read leniently, but here nothing may stand that a person could misread.
    plain = set(as_object(data, "the level")) == set(_LEVEL_KEYS)
    require(plain, f"its level must have the keys {', '.join(_LEVEL_KEYS)}, and no others")
    try:
        level = level_from_object(data)
    except LevelError as error:
        raise Rejected(f"its level cannot be read: {error}") from error
    if about is not None:
        # In a set, a namesake that differs is an edit of the level, whatever else the set holds.
        candidates = [other for other in about if other.name == level.name] or about
        require(any(map(level.same_puzzle, candidates)), "it is about another level")
    return level


def _check_numbers(level: Level, data: Mapping[str, Any], limits: Limits) -> None:
    bound = as_int(data["lower_bound"], '"lower_bound"', 0)
    if data["verdict"] == "bounded":
        most = as_int(data["max_steps"], '"max_steps"', 0)
        require(bound == most + 1, '"lower_bound" is not one more than "max_steps"')
        return
    moves = as_list(data["moves"], '"moves"')
    try:
        chain = replay(level, _read_moves(level, moves, limits))
    except ReplayError as error:
        raise Rejected(str(error)) from error
    require(as_list(data["chain"], '"chain"') == chain, "the chain is not what the moves give")
    require(as_int(data["steps"], '"steps"') == len(moves), '"steps" is not the number of moves')
    fits = bound == len(moves) if data["verdict"] == "shortest" else bound <= len(moves)
    require(fits, '"lower_bound" does not fit "steps"')


def _read_moves(level: Level, moves: list[Any], limits: Limits) -> Iterator[Move]:
    length = len(level.start)
    for move in moves:
        rule = as_int(field(move, "rule"), "a move's rule", 0, len(level.rules) - 1)
        position = field(move, "position")
        length += level.rules[rule].growth
        limits.tick(1 + abs(length))
        yield Move(rule, None if position is None else as_int(position, "a move's position"))
