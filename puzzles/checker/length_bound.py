"""Evidence "length-bound": no shortest chain is longer than n moves, and none is that short.

Each letter has a weight, and a string weighs the sum of its letters. Every rewrite without a limit
must lose weight, and every swap must trade letters of equal weight. Together those rewrites then
lose at most the start's weight, minus the goal's, plus what the limited rewrites can add. That
bounds their number. (With negative weights, this is the argument from the goal backwards.)

Between two other moves, a shortest chain repeats no string by reversals and swaps without limits,
since the loop could be cut out. That bounds each run of them by the size of their group.
"""

import math
from collections.abc import Mapping
from typing import Any

from chainproof.puzzles.level import Kind, Level
from .base import as_int, as_object, field, require


def check(level: Level, evidence: Mapping[str, Any]) -> int:
    """The n that the weights prove. That no chain is so short is for other evidence to show."""
    weights = {
        letter: as_int(weight, "a letter's weight", -(2**64), 2**64)
        for letter, weight in as_object(field(evidence, "weights"), "weights").items()
    }
    most = as_int(field(evidence, "max_steps"), "the bound on the length", 0)
    require(most_moves(level, weights) <= most, "the weights allow longer chains than it says")
    return most


def most_moves(level: Level, weights: Mapping[str, int]) -> int:
    """The most moves that a shortest chain can have. Letters that are not listed weigh 0."""

    def lost(before: str, after: str) -> int:
        return sum(weights.get(x, 0) for x in before) - sum(weights.get(x, 0) for x in after)

    to_lose, limited = lost(level.start, level.goal), 0
    losses: list[int] = []
    swapped: set[str] = set()
    reverses = False
    for number, rule in level.usable_rules():
        loss = lost(rule.left, rule.right)
        require(rule.kind is not Kind.SWAP or loss == 0, f"rule {number} swaps unequal weights")
        if rule.limit is not None:
            limited += rule.limit
            to_lose += rule.limit * max(0, -loss)
        elif rule.kind is Kind.REVERSE:
            reverses = True
        elif rule.kind is Kind.SWAP:
            swapped |= {rule.left, rule.right}
        elif rule.left != rule.right:  # A shortest chain has no move that changes nothing.
            require(loss > 0, f"rule {number} has no limit and loses no weight")
            losses.append(loss)
    counted = limited + (max(0, to_lose) // min(losses) if losses else 0)
    group = math.factorial(len(swapped)) * (2 if reverses else 1)
    return counted + (counted + 1) * (group - 1)
