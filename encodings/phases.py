"""A level with reversals or swaps, as levels of rewrites alone.

All turns of a chain can be moved to its end, if its rewrites become their mirrored or renamed
images. The *plan* is the sequence of those turns, and it cuts the chain into *phases*. So a chain
with a given plan is one that leads by images of the rules to an image of the goal, and in which no
rewrite takes a letter that a later phase wrote. The converse holds if no rule has an empty side:
two rewrites then commute unless one takes a letter of the other, so they can be sorted by phase.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice

from chainproof.puzzles.level import Kind, Level, Move
from chainproof.puzzles.turns import Plan, sides_after, unturned


@dataclass(frozen=True, slots=True, order=True)
class Provenance:
    """The rule whose image a rewrite is, and whose limit it shares; and the phase that has it."""

    rule: int
    phase: int = 0


@dataclass(frozen=True, slots=True)
class Unturned:
    level: Level
    origins: tuple[Provenance, ...]  # One for each of its rules.


def in_phases(level: Level, plan: Plan) -> Unturned:
    """The level whose chains are those with this plan, less their turns."""
    return _unturned(level, plan, [(phase, plan[:phase]) for phase in range(len(plan) + 1)])


def in_any_order(level: Level, plan: Plan, every_turn: Iterable[Plan]) -> Unturned:
    """A level whose chains include those of all plans that turn a string as `plan` does."""
    return _unturned(level, plan, [(0, turns) for turns in every_turn])


def _unturned(level: Level, plan: Plan, phases: list[tuple[int, Plan]]) -> Unturned:
    images = sorted(
        {
            (Provenance(number, phase), left, right)
            for phase, turns in phases
            for number, left, right in sides_after(level, turns)
        }
    )
    rules = tuple(replace(level.rules[o.rule], left=a, right=b) for o, a, b in images)
    return Unturned(
        replace(level, rules=rules, goal=unturned(level, plan, level.goal)),
        tuple(origin for origin, _, _ in images),
    )


def with_turns(level: Level, plan: Plan, moves: Sequence[Move]) -> tuple[Move, ...]:
    """The chain of `level` for a chain of `in_phases`. Letters get names, to be found again."""
    phased, names = in_phases(level, plan), count()
    if not plan:
        return tuple(replace(move, rule=phased.origins[move.rule].rule) for move in moves)
    start = list(islice(names, len(level.start)))
    string, rewrites = start.copy(), []
    for move in moves:
        rule, position = phased.level.rules[move.rule], move.position or 0
        match = slice(position, position + len(rule.left))
        written = list(islice(names, len(rule.right)))
        rewrites.append((phased.origins[move.rule], string[match], written))
        string[match] = written
    chain, string, way = [], start, 1
    for phase in range(len(plan) + 1):
        for origin, taken, written in rewrites:
            if origin.phase == phase:
                position = string.index(taken[::way][0])
                string[position : position + len(taken)] = written[::way]
                chain.append(Move(origin.rule, position))
        for turn in plan[phase : phase + 1]:
            chain.append(Move(turn))
            if level.rules[turn].kind is Kind.REVERSE:
                string, way = string[::-1], -way
    return tuple(chain)
