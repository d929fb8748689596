"""A whole certificate: every field of its claim is held against the chain and the evidence."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from chainproof.puzzles.level import ON_PATTERNS, ON_REWRITES, ON_STRINGS, Feature, Level, Move
from chainproof.puzzles.moves import LongChain, ReplayError, replay
from .base import Meter, Rejected, as_choice, as_int, as_list, as_string, field, require, unpacked
from .long_chains import StoredChain

FORMAT = "chainproof-certificate"
VERSIONS = (1, 2)
# Laying out a formula's rows cannot be interrupted, so their number is capped.
MOST_DRAT_STEPS = 1_000
_LETTERS_PER_TICK = 100


class KindOfEvidence(NamedTuple):
    since: int  # The first version that has it.
    takes: frozenset[Feature]  # On a level with any other feature it proves nothing.
    # "module:function", which answers as `check_evidence` does. A check loads only its own.
    checker: str


KINDS = {
    "layers": KindOfEvidence(1, ON_STRINGS, "states:check_layers"),
    "closed-set": KindOfEvidence(1, ON_STRINGS, "states:check_closed_set"),
    "depths": KindOfEvidence(2, ON_PATTERNS, "depths:check_depths"),
    "closure": KindOfEvidence(2, ON_PATTERNS, "depths:check_closure"),
    "sweep": KindOfEvidence(2, ON_STRINGS, "sweeps:check"),
    "guided": KindOfEvidence(2, ON_STRINGS, "leftmost:check"),
    "potentials": KindOfEvidence(2, ON_STRINGS, "potentials:check"),
    "timeline": KindOfEvidence(2, ON_REWRITES, "timelines:check"),
    "distances": KindOfEvidence(1, ON_STRINGS, "distances:check"),
    "automaton": KindOfEvidence(1, ON_PATTERNS, "automaton:check"),
    "normal-forms": KindOfEvidence(1, ON_STRINGS, "normal_forms:check"),
    "weights": KindOfEvidence(1, ON_STRINGS, "weights:check"),
    "inversions": KindOfEvidence(2, ON_REWRITES, "inversions:check"),
    "cancellation": KindOfEvidence(2, ON_REWRITES, "cancellation:check"),
    "spans": KindOfEvidence(2, ON_REWRITES, "spans:check"),
    "stages": KindOfEvidence(2, ON_REWRITES, "stages:check"),
    "queue": KindOfEvidence(2, ON_REWRITES, "queues:check"),
    "scores": KindOfEvidence(2, ON_REWRITES, "scores:check"),
    "tested-strings": KindOfEvidence(2, ON_PATTERNS, "tested_strings:check"),
    "regular-layers": KindOfEvidence(2, ON_PATTERNS, "regular_layers:check"),
    "end-weights": KindOfEvidence(2, ON_PATTERNS, "end_weights:check"),
    "drat": KindOfEvidence(1, ON_STRINGS, "certificate:check_sat_proof"),
    "lrat": KindOfEvidence(2, ON_STRINGS, "certificate:check_sat_proof"),
    "length-bound": KindOfEvidence(1, ON_STRINGS, "certificate:check_length_bound"),
}

# The fields that each verdict fills in. The others must be null.
_CLAIMS = {
    "shortest": ("steps", "lower_bound", "chain", "moves"),
    "solvable": ("steps", "lower_bound", "chain", "moves"),
    "bounded": ("max_steps", "lower_bound"),
    "unsolvable": (),
}
_CLAIM_KEYS = ("steps", "lower_bound", "max_steps", "chain", "moves")
_KEYS = ("format", "version", "level", "verdict", *_CLAIM_KEYS, "evidence", "sha256")


@dataclass(frozen=True, slots=True)
class Proved:
    """What an accepted certificate proves. `kind` names its evidence, if it needs any."""

    level: Level
    verdict: str
    steps: int | None
    lower_bound: int | None
    kind: str | None


def check_certificate(
    data: Any, meter: Meter, about: Sequence[Level] | None = None, folder: Path | None = None
) -> Proved:
    """The claim, if `data` proves it and concerns one of the levels `about`. Raises Rejected.

    Proof files are looked for in `folder`.
    """
    level, evidence = check_claim(data, meter, about), field(data, "evidence")
    proved = 0 if evidence is None else check_evidence(level, evidence, meter, folder)
    if proved is None:
        require(data["chain"] is None, "the evidence denies that there is a chain")
    else:
        enough = data["verdict"] != "unsolvable" and proved >= data["lower_bound"]
        require(enough, f"the evidence shows only that no chain has fewer than {proved} moves")
    return check_seal(level, data, meter)


def check_seal(level: Level, data: Any, meter: Meter) -> Proved:
    """After `check_claim`: the version and the checksum, on which no verdict rests."""
    evidence = field(data, "evidence")
    require(data["version"] >= _first_version(level, evidence), "it holds what version 1 cannot")
    intact = "sha256" not in data or data["sha256"] == checksum(data, meter)
    require(intact, "it was edited: its checksum does not match")
    kind = evidence and evidence["kind"]
    return Proved(level, data["verdict"], data["steps"], data["lower_bound"], kind)


def check_claim(data: Any, meter: Meter, about: Sequence[Level] | None) -> Level:
    """All but the evidence: the level, the chain, and that the numbers fit. Raises Rejected."""
    from .reader import read_level

    require(isinstance(data, Mapping) and data.get("format") == FORMAT, "it is not a certificate")
    version = as_int(field(data, "version"), "the version")
    require(version in VERSIONS, f"this chainproof reads versions 1 and 2, not {version}")
    for key in data:
        require(key in _KEYS, f"{key!r:.80} is no key of a certificate")
    level = read_level(field(data, "level"))
    if about is not None:
        # In a set, a namesake that differs is an edit of the level, whatever else the set holds.
        candidates = [other for other in about if other.name == level.name] or about
        require(any(map(level.same_puzzle, candidates)), "it is about another level")
    verdict = as_choice(field(data, "verdict"), "the verdict", *_CLAIMS)
    for key in _CLAIM_KEYS:
        needed = key in _CLAIMS[verdict]
        must = "be set" if needed else "be null"
        require((field(data, key) is not None) == needed, f'"{key}" must {must} for "{verdict}"')
    if verdict != "unsolvable":
        _check_numbers(level, data, meter)
    return level


def check_evidence(
    level: Level, evidence: Any, meter: Meter, folder: Path | None = None
) -> int | None:
    """n if no chain has fewer than n moves; None if there is no chain at all. Raises Rejected."""
    module, function = _kind_of(level, evidence).checker.split(":")
    check: Callable[..., int | None] = getattr(import_module(f"{__package__}.{module}"), function)
    if module == "certificate":  # Only the kinds in this file may name a file.
        return check(level, evidence, meter, folder)
    return check(level, evidence, meter)


def check_sat_proof(level: Level, evidence: Any, meter: Meter, folder: Path | None) -> int:
    """The formula is rebuilt from the level: one that came with the proof could say anything."""
    from . import certified_v1, drat, lrat
    from .reader import read_proof

    as_choice(field(evidence, "encoding"), "the encoding", certified_v1.NAME)
    steps = as_int(field(evidence, "max_steps"), "the number of moves refuted", 0, MOST_DRAT_STEPS)
    meter.reserve(certified_v1.memory_needed(level, steps))
    formula, proof = certified_v1.Formula(level, steps).clauses(), field(evidence, "proof")
    if evidence["kind"] == "lrat":
        lrat.check_proof(formula, unpacked(proof, "the proof", meter), meter)
    else:
        drat.check_proof(formula, read_proof(proof, folder, meter), meter)
    return steps + 1


def check_length_bound(level: Level, evidence: Any, meter: Meter, folder: Path | None) -> None:
    from . import length_bound

    most, refutation = length_bound.check(level, evidence), field(evidence, "refutation")
    is_other = field(refutation, "kind") != evidence["kind"]
    require(is_other, "the refutation is not of another kind of evidence")
    bound = check_evidence(level, refutation, meter, folder)
    require(bound is None or bound > most, "not every length up to the bound is refuted")


def checksum(data: Mapping[str, Any], meter: Meter | None = None) -> str:
    """Shows edits that leave the proof intact. No claim rests on it."""
    dump, meter = partial(json.dumps, sort_keys=True, separators=(",", ":")), meter or Meter()
    digest = hashlib.sha256()
    for number, key in enumerate(sorted(data.keys() - {"sha256"})):
        digest.update(f"{',' if number else '{'}{dump(key)}:".encode())
        if not isinstance(data[key], LongChain | StoredChain):
            digest.update(dump(data[key]).encode())
            continue
        for step, string in enumerate(data[key]):
            digest.update(f"{',' if step else '['}{json.dumps(string)}".encode())
            meter.tick(1 + len(string) // _LETTERS_PER_TICK)
        digest.update(b"]")
    digest.update(b"}")
    return digest.hexdigest()


def _strings(chain: Any) -> Iterable[Any]:
    return chain if isinstance(chain, LongChain | StoredChain) else as_list(chain, '"chain"')


def _kind_of(level: Level, evidence: Any) -> KindOfEvidence:
    name = as_choice(field(evidence, "kind"), "the kind of evidence", *KINDS)
    if untaken := level.features() - KINDS[name].takes:
        raise Rejected(f'evidence of the kind "{name}" says nothing of {min(untaken)}')
    return KINDS[name]


def _first_version(level: Level, evidence: Any) -> int:
    if evidence is not None and _kind_of(level, evidence) is KINDS["length-bound"]:
        evidence = field(evidence, "refutation")
    is_new = evidence is not None and (_kind_of(level, evidence).since > 1 or "longest" in evidence)
    return 2 if is_new or level.has_patterns else 1


def _check_numbers(level: Level, data: Mapping[str, Any], meter: Meter) -> None:
    bound = as_int(data["lower_bound"], '"lower_bound"', 0)
    if data["verdict"] == "bounded":
        most = as_int(data["max_steps"], '"max_steps"', 0)
        require(bound == most + 1, '"lower_bound" is not one more than "max_steps"')
        return
    moves = as_list(data["moves"], '"moves"')
    start, strings = level.start, _strings(data["chain"])
    if level.start_pattern is not None:
        start = as_string(next(iter(strings), None), "the first string")
    try:
        chain = replay(level, _read_moves(level, len(start), moves, meter), start)
    except ReplayError as error:
        raise Rejected(str(error)) from error
    if level.has_patterns:
        from .ends import check_ends

        check_ends(level, chain, meter)
    for written, replayed in zip_longest(strings, chain, fillvalue=range(0)):  # No JSON equals it.
        require(written == replayed, "the chain is not what the moves give")
        meter.tick(1 + len(replayed) // _LETTERS_PER_TICK)
    require(as_int(data["steps"], '"steps"') == len(moves), '"steps" is not the number of moves')
    fits = bound == len(moves) if data["verdict"] == "shortest" else bound <= len(moves)
    require(fits, '"lower_bound" does not fit "steps"')


def _read_moves(level: Level, length: int, moves: list[Any], meter: Meter) -> Iterator[Move]:
    for move in moves:
        rule = as_int(field(move, "rule"), "a move's rule", 0, len(level.rules) - 1)
        position = field(move, "position")
        length += level.rules[rule].growth
        meter.tick(1 + abs(length) // _LETTERS_PER_TICK)
        yield Move(rule, None if position is None else as_int(position, "a move's position"))
