"""Replay of a chain, move by move, against the rules and their limits."""

from collections import Counter
from collections.abc import Iterable

from chainproof.puzzles.level import Level, Move
from chainproof.puzzles.moves import apply, places


class ReplayError(ValueError):
    """The moves do not lead from the start to the goal."""


def play(level: Level, moves: Iterable[Move]) -> list[str]:
    """The strings that `moves` pass through, from the start on. Every move must be legal."""
    chain = [level.start]
    uses: Counter[int] = Counter()
    for step, move in enumerate(moves, start=1):
        if not 0 <= move.rule < len(level.rules):
            raise ReplayError(f"move {step} uses rule {move.rule}, which does not exist")
        rule = level.rules[move.rule]
        if move.position not in places(rule, chain[-1], level.match):
            raise ReplayError(f"move {step}: rule {move.rule} does not apply at {move.position}")
        uses[move.rule] += 1
        if rule.limit is not None and uses[move.rule] > rule.limit:
            raise ReplayError(f"move {step} takes rule {move.rule} over its limit of {rule.limit}")
        chain.append(apply(rule, chain[-1], move.position))
    return chain


def replay(level: Level, moves: Iterable[Move]) -> list[str]:
    """Like `play`, and the last string must be the goal."""
    chain = play(level, moves)
    if chain[-1] != level.goal:
        raise ReplayError("the chain does not end on the goal")
    return chain
