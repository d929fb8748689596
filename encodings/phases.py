"""A level with reversals or swaps, as levels of rewrites alone.

All turns of a chain can be moved to its end, if its rewrites become their mirrored or renamed
images. The *plan* is the sequence of those turns, and it cuts the chain into *phases*. So a chain
with a given plan is one that leads by images of the rules to an image of the goal, and in which no
rewrite takes a letter that a later phase wrote. The converse holds if no rule has an empty side:
two rewrites then commute unless one takes a letter of the other, so they can be sorted by phase.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import NamedTuple

from chainproof.puzzles.level import Kind, Level, Move, Rule
from chainproof.puzzles.turns import Plan, sides_after, unturned


@dataclass(frozen=True, slots=True)
class Provenance:
    """The rule whose image a rewrite is, and whose limit it shares; and the phase that has it."""

    rule: int
    phase: int = 0


class View(NamedTuple):
    mirrored: bool  # Every string is read from right to left.
    backwards: bool  # Chains lead from the goal to the start.


@dataclass(frozen=True, slots=True)
class Unturned:
    level: Level
    origins: tuple[Provenance, ...]  # One for each of its rules.
    limits: dict[int, int]  # For each rule of an origin that has one.

    def seen(self, view: View) -> "Unturned":
        """The same chains, in another view. Backwards needs right sides that are not empty."""
        level, origins, way = self.level, self.origins, -1 if view.mirrored else 1
        pairs = [(level.start, level.goal), *((rule.left, rule.right) for rule in level.rules)]
        if view.backwards:
            last = max(origin.phase for origin in origins)
            origins = tuple(Provenance(origin.rule, last - origin.phase) for origin in origins)
            pairs = [(new, old) for old, new in pairs]
        ends, *sides = ((old[::way], new[::way]) for old, new in pairs)
        rules = tuple(Rule(Kind.REWRITE, *pair) for pair in sides)
        return Unturned(Level(rules, *ends), origins, self.limits)

    def moves_from(self, view: View, moves: Sequence[Move]) -> Iterator[Move]:
        """The chain here for one in that view."""
        length = len(self.level.start)
        for move in moves[:: -1 if view.backwards else 1]:
            rule, position = self.level.rules[move.rule], move.position or 0
            yield Move(move.rule, length - len(rule.left) - position if view.mirrored else position)
            length += rule.growth


def in_phases(level: Level, plan: Plan) -> Unturned:
    """The level whose chains are those with this plan, less their turns."""
    return in_any_of(level, plan, [[plan[:phase]] for phase in range(len(plan) + 1)])


def in_any_of(level: Level, plan: Plan, phases: Sequence[Iterable[Plan]]) -> Unturned:
    """Likewise for the goal's image under `plan`, where each phase has the rules of some plans."""
    images = sorted(
        {
            (phase, number, left, right)
            for phase, plans in enumerate(phases)
            for turns in plans
            for number, left, right in sides_after(level, turns)
        }
    )
    # A rule without a limit can make every move of another with the same sides.
    free = {(phase, a, b): n for phase, n, a, b in images if level.rules[n].limit is None}
    images = [(phase, n, a, b) for phase, n, a, b in images if free.get((phase, a, b), n) == n]
    rules = tuple(Rule(Kind.REWRITE, left, right) for _, _, left, right in images)
    return Unturned(
        Level(rules, level.start, unturned(level, plan, level.goal)),
        tuple(Provenance(number, phase) for phase, number, _, _ in images),
        {n: r.limit for n, r in enumerate(level.rules) if r.kind is Kind.REWRITE and r.limit},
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
