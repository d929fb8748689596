"""Follows a string back through a sequence of regular sets, and learns from a false chain."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from math import prod

from chainproof.puzzles.level import Match, Move
from chainproof.puzzles.moves import apply, places, predecessors, successors
from .images import Model
from .machines import Counters, Machine, TooLarge

_MOST_COUNTS = 4096


def trace(
    string: str, affordable: int, layers: list[Machine], model: Model
) -> tuple[str, list[Move]]:
    """Follow `string`, which the last layer holds, back to an origin."""
    moves: list[Move] = []
    for layer in reversed(layers[:-1]):
        sources = _sources(string, affordable, model)
        string, affordable, move = next(at for at in sources if layer.label(at[0]) & at[1])
        moves += [move] if move else []
    return string, moves


def _sources(string: str, affordable: int, model: Model) -> Iterator[tuple[str, int, Move | None]]:
    """Where `string` may have come from, and with which counts that may have been reached."""
    yield string, affordable, None
    neighbours = predecessors if model.forward else successors
    for number, rule in model.level.usable_rules():
        match = Match.FIRST if number in model.leftmost else Match.ANY
        for position, source in neighbours(rule, string, match):
            yield source, model.counters.before(affordable, number), Move(number, position)


def heed_broken_rule(model: Model, string: str, moves: list[Move]) -> Model:
    """A model that excludes this chain from `string`; the same model if the chain is legal."""
    level = model.level
    for move in moves:
        rule = level.rules[move.rule]
        if move.position not in places(rule, string, level.match):
            return replace(model, leftmost=model.leftmost | {move.rule})
        string = apply(rule, string, move.position)
    limits = {n: rule.limit for n, rule in level.usable_rules() if rule.limit is not None}
    uses = Counter(move.rule for move in moves)
    broken = [number for number, limit in limits.items() if uses[number] > limit]
    if not broken:
        return model
    groups = [*model.counters.groups, (min(broken, key=limits.__getitem__),)]
    if prod(limits[number] + 1 for (number,) in groups) > _MOST_COUNTS:
        raise TooLarge
    return replace(model, counters=Counters(level, groups))
