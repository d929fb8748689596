"""What the drafters ask of search. Work is counted, never timed, so that seeds repeat."""

import sys
from dataclasses import dataclass

from chainproof.puzzles.level import Level, Move
from chainproof.solver.core.findings import Chain
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import run_for
from chainproof.solver.engines.search import search
from chainproof.solver.kernel.side import Side
from .request import Recipe

_STATES_PER_SLICE = 2000


@dataclass(frozen=True, slots=True)
class Draft:
    """A level with a shortest chain, or with None if it is unsolvable."""

    level: Level
    moves: tuple[Move, ...] | None


def investigate(draft: Draft, slices: int) -> Knowledge:
    """What search finds out. The draft's chain is replayed, and only shorter ones are sought."""
    known = Knowledge(Task(draft.level))
    if draft.moves is not None:
        known.add(Chain(draft.moves), "search")
    return run_for(search, known, slices)


def is_proved(draft: Draft, recipe: Recipe, slices: int) -> bool:
    """Whether the draft is what it claims to be, and as unique as ordered."""
    known = investigate(draft, slices)
    if draft.moves is None:
        return known.unsolvable is not None
    if not len(draft.moves) == known.lower_bound == recipe.steps:
        return False
    most_states = slices * _STATES_PER_SLICE
    return not recipe.unique or is_unique(draft.level, recipe.steps, most_states)


def is_unique(level: Level, steps: int, most_states: int) -> bool:
    """Whether so many states show that just one sequence of moves solves a level of that depth."""
    ahead, behind = (Side(level, forward, every_way=True) for forward in (True, False))
    for _ in range(steps):
        side = min(ahead, behind, key=lambda side: len(side.layer))
        if not reaches(side, side.depth + 1, most_states):
            return False
    pairs = [pair for batch in ahead.meetings(behind) for pair in batch]
    return len(pairs) == 1 and ahead.has_one_way(pairs[0][0]) and behind.has_one_way(pairs[0][1])


def reaches(side: Side, depth: int, most_states: int) -> bool:
    """Go on to `depth`, and say whether it got there before states or budget ran out."""
    while side.depth < depth and side.layer and side.states <= most_states:
        for _ in side.advance(None, sys.maxsize):
            pass
    return side.depth >= depth and bool(side.layer)
