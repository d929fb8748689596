"""Evidence from search: "depths" and "closure". They list no states. A list would spare the checker
nothing, since it must make every move from every state anyway. So it grows the layers itself.

Layer 0 of a side holds every string of its end. Each later layer holds each state one move beyond
the layer before, unless one that is already held covers it (see states.py). By induction, layers 0
to d cover all that lies within d moves. A pattern whose side need not grow is not listed, so it may
be infinite: strings are tested against it.
"""

from collections.abc import Mapping
from typing import Any

from chainproof.puzzles.level import Level, Match
from . import _compiled
from .base import Meter, as_choice, as_int, field, require
from .ends import StringSet, read_ends
from .states import read_tracked

_DIRECTIONS = "forward", "backward"
# A count grows by at most one in a layer, so no check comes near this. It fits in a machine word.
_HIGHEST_LIMIT = 2**62


def check_depths(level: Level, evidence: Mapping[str, Any], meter: Meter) -> int:
    """No state within a moves of the start meets one within b moves of the goal.

    A chain of at most a+b moves would split at such a meeting. Each new state is held against the
    other side, so the very last layer need not be kept.
    """
    left = [as_int(field(evidence, side), f"the {side} depth", 0) for side in _DIRECTIONS]
    bound, sides = sum(left) + 1, _sides(level, evidence, left, meter)
    while growing := [(sides[n].frontier, n) for n in (0, 1) if left[n] and sides[n].frontier]:
        _, n = min(growing)
        left[n] -= 1
        require(sides[n].grow(sides[1 - n], any(left)), "the two sides meet")
    return bound


def check_closure(level: Level, evidence: Mapping[str, Any], meter: Meter) -> None:
    """One side has an empty layer by `depth`, so it covers all, and it lacks the other end."""
    direction = as_choice(field(evidence, "direction"), "the direction", *_DIRECTIONS)
    depth = as_int(field(evidence, "depth"), "the depth", 0)
    require(runs_out(level, evidence, direction, depth, meter), "the layers go on beyond the depth")


def runs_out(
    level: Level, evidence: Mapping[str, Any], direction: str, depth: int, meter: Meter
) -> bool:
    """Whether one side has an empty layer by `depth`. Its layers must not reach the other end."""
    sides = _sides(level, evidence, [direction == way for way in _DIRECTIONS], meter)
    side, other = sides if direction == "forward" else reversed(sides)
    while depth and side.frontier:
        require(side.grow(other, True), "the layers hold both the start and the goal")
        depth -= 1
    return not side.frontier


def _sides(level: Level, evidence: Mapping[str, Any], grows: list[int], meter: Meter) -> list[Any]:
    """Layer 0 from the start and from the goal, which must be apart."""
    letters, tracked = level.letters(), read_tracked(level, evidence)
    ends: list[list[str] | StringSet]
    if level.has_patterns:
        starts, goals = read_ends(level, meter)
        require(not starts.overlaps(goals, letters), "a start is a goal")
        each = zip((starts, goals), (level.start_pattern, level.goal_pattern), grows, strict=True)
        ends = [end.members(letters) if grown or text is None else end for end, text, grown in each]
    else:  # The same, without the cost of reading them as patterns.
        require(level.start != level.goal, "the start is the goal")
        ends = [[level.start], [level.goal]]
    alphabet, first_only = "".join(letters), level.match is Match.FIRST
    limits = {number: min(limit, _HIGHEST_LIMIT) for number, limit in tracked.items()}
    rules = [(r.kind, r.left, r.right, limits.get(number)) for number, r in level.usable_rules()]
    return [
        _compiled.Side(alphabet, rules, end, forward, first_only, meter.reserve)
        if isinstance(end, list)
        else _compiled.Targets(alphabet, end)
        for forward, end in zip((True, False), ends, strict=True)
    ]
