"""Proofs about drafts, within budgets that count work."""

from dataclasses import dataclass

from chainproof.puzzles.level import Level, Move
from chainproof.solver.engines.search import search
from chainproof.solver.findings import Chain, Knowledge, Task, run_for
from chainproof.solver.generation.explore import count_shortest
from chainproof.solver.generation.request import Order

_STATES_PER_TURN = 2000


@dataclass(frozen=True, slots=True)
class Draft:
    """A level with a shortest chain, or with None if it is unsolvable."""

    level: Level
    moves: tuple[Move, ...] | None


def investigate(draft: Draft, turns: int, wants_evidence: bool = False) -> Knowledge:
    """What search finds out. The draft's chain is replayed, and only shorter ones are sought."""
    known = Knowledge(Task(draft.level, wants_evidence=wants_evidence))
    if draft.moves is not None:
        known.add(Chain(draft.moves), "search")
    return run_for(search, known, turns)


def is_proved(draft: Draft, order: Order, turns: int) -> bool:
    """Whether the draft is what it claims to be, and as unique as ordered."""
    known = investigate(draft, turns)
    if draft.moves is None:
        return known.unsolvable is not None
    if not len(draft.moves) == known.lower_bound == order.steps:
        return False
    most_states = turns * _STATES_PER_TURN
    return not order.unique or count_shortest(draft.level, order.steps, most_states) == 1
