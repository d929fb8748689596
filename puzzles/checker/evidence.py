"""Hands evidence to the checker of its kind."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from chainproof.puzzles.checker import distances, invariants, length_bound, states
from chainproof.puzzles.checker.base import Checker, Limits, as_choice, as_object, field
from chainproof.puzzles.level import Level

KINDS: dict[str, Checker] = {
    "layers": states.check_layers,
    "closed-set": states.check_closed_set,
    "distances": distances.check,
    **invariants.KINDS,
}


def check_evidence(
    level: Level, evidence: Any, limits: Limits, drat: Checker | None = None
) -> int | None:
    """n if no chain has fewer than n moves; None if there is no chain at all. Raises Rejected.

    The kind "drat" needs an encoding, which this package lacks, so the caller brings its checker.
    """
    kinds = KINDS | ({"drat": drat} if drat else {})
    bounded = partial(length_bound.check, refute=partial(_dispatch, kinds))
    evidence = as_object(evidence, "the evidence")
    return _dispatch(kinds | {"length-bound": bounded}, level, evidence, limits)


def _dispatch(
    kinds: Mapping[str, Checker], level: Level, evidence: Mapping[str, Any], limits: Limits
) -> int | None:
    kind = as_choice(field(evidence, "kind"), "the kind of evidence", *kinds)
    return kinds[kind](level, evidence, limits)
