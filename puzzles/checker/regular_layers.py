"""Evidence that few moves do not suffice: a regular set for each number of moves from either end.

Each set is an automaton with use counts, as in `automaton.py`. The first set ahead holds every
start, and each further one holds the one before, and all that one move makes of it. So the last,
number a, holds whatever at most a moves reach. Likewise set b behind holds whatever reaches a goal
in at most b moves. A chain of at most a+b moves would pass through a string of both, with counts
that together keep the limits. If there is no such string, there is no such chain.
"""

from collections.abc import Mapping
from itertools import product
from operator import add
from typing import Any

from chainproof.puzzles.level import Level
from .automaton import Automaton, Tracked, check_moves, check_origins, read_letters
from .base import Meter, as_list, field, require
from .ends import read_ends


def check(level: Level, evidence: Mapping[str, Any], meter: Meter) -> int:
    letters, tracked = read_letters(level, evidence), Tracked(level, evidence)
    outermost, moves = [], 0
    for side, origins in zip(("ahead", "behind"), read_ends(level, meter), strict=True):
        layers = as_list(field(evidence, side), f'"{side}"')
        require(layers, f'"{side}" has no layers')
        layer = Automaton(letters, layers[0], len(tracked.room), meter)
        check_origins(layer, origins, tracked)
        for data in layers[1:]:
            inner, layer = layer, Automaton(letters, data, len(tracked.room), meter)
            for old, new in inner.side_by_side(layer, [(0, 0)], letters):
                holds = all(layer.allows(new, counts) for counts in inner.uses[old])
                require(holds, "a layer lacks a string of the one before")
            check_moves(level, inner, layer, tracked, forward=side == "ahead")
            moves += 1
        outermost.append(layer)
    ahead, behind = outermost
    for front, back in ahead.side_by_side(behind, [(0, 0)], letters):
        for spent, needed in product(ahead.uses[front], behind.uses[back]):
            meter.tick(1 + len(spent))
            require(not tracked.fits(map(add, spent, needed)), "the two sides meet")
    return moves + 1
