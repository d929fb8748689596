"""Breadth-first layers that remember a path to each state, and how many paths there are.

A state is dropped only if an earlier layer holds its string with no higher use counts. No shortest
chain passes through such a state, since the earlier visit would give a shorter one.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from chainproof.puzzles.level import Kind, Level, Move
from chainproof.puzzles.moves import apply
from chainproof.solver.core.findings import Chain
from chainproof.solver.core.technique import Knowledge, Task, run_for
from chainproof.solver.core.uses import Uses
from chainproof.solver.engines.search import search
from .request import Recipe

_STATES_PER_TURN = 2000


@dataclass(slots=True)
class Visit:
    ways: int = 1
    parent: "Visit | None" = None
    rule: int = -1
    position: int | None = None

    def moves(self) -> tuple[Move, ...]:
        visit, moves = self, []
        while visit.parent:
            moves.append(Move(visit.rule, visit.position))
            visit = visit.parent
        return tuple(reversed(moves))


Layer = dict[tuple[str, int], Visit]  # By string and packed uses.


class Exploration:
    """From the start, or back from the goal, of a `match: any` level, within `width` letters."""

    def __init__(self, level: Level, forward: bool = True, width: int = sys.maxsize) -> None:
        origin = level.start if forward else level.goal
        self.uses, self.width = Uses(level), width
        self.layer: Layer = {(origin, 0): Visit()}
        self.depth, self.states = 0, 1
        self.first_seen = {origin: 0}
        self._earlier = defaultdict(list, {origin: [0]})
        self._rules = [
            (number, rule, *((rule.left, rule.right) if forward else (rule.right, rule.left)))
            for number, rule in level.usable_rules()
        ]

    def reach(self, depth: int, most_states: int) -> bool:
        """Go on to `depth`, and say whether it got there before states or budget ran out."""
        while self.depth < depth and self.layer and self.states <= most_states:
            self._advance()
        return self.depth >= depth and bool(self.layer)

    def _advance(self) -> None:
        layer: Layer = {}
        uses, earlier = self.uses, self._earlier
        for (string, used_before), parent in self.layer.items():
            for number, position, after in self._steps(string):
                used = used_before + uses.one[number]
                if used and not uses.fits(used):
                    continue
                if after in earlier and (
                    earlier[after][0] == 0 or uses.is_beaten(used, earlier[after])
                ):
                    continue
                if visit := layer.get((after, used)):
                    visit.ways += parent.ways
                else:
                    layer[after, used] = Visit(parent.ways, parent, number, position)
        self.depth += 1
        for string, used in layer:
            earlier[string].append(used)
            self.first_seen.setdefault(string, self.depth)
        self.layer = layer
        self.states += len(layer)

    def _steps(self, string: str) -> Iterator[tuple[int, int | None, str]]:
        room = self.width - len(string)
        for number, rule, old, new in self._rules:
            if rule.kind is not Kind.REWRITE:
                yield number, None, apply(rule, string)
            elif len(new) - len(old) <= room:
                # Spelled out, as `successors` takes twice as long.
                at = string.find(old)
                while at >= 0:
                    yield number, at, string[:at] + new + string[at + len(old) :]
                    at = string.find(old, at + 1)


def count_shortest(level: Level, steps: int, most_states: int) -> int | None:
    """How many sequences of moves solve a level of depth `steps`; None if the budget ends."""
    ahead, behind = Exploration(level), Exploration(level, forward=False)
    for _ in range(steps):
        side = min(ahead, behind, key=lambda side: len(side.layer))
        if not side.reach(side.depth + 1, most_states):
            return None
    endings = defaultdict(list)
    for (string, used), visit in behind.layer.items():
        endings[string].append((used, visit.ways))
    return sum(
        visit.ways * ways
        for (string, used), visit in ahead.layer.items()
        for later, ways in endings.get(string, ())
        if ahead.uses.fits(used + later)
    )


@dataclass(frozen=True, slots=True)
class Draft:
    """A level with a shortest chain, or with None if it is unsolvable."""

    level: Level
    moves: tuple[Move, ...] | None


def investigate(draft: Draft, turns: int) -> Knowledge:
    """What search finds out. The draft's chain is replayed, and only shorter ones are sought."""
    known = Knowledge(Task(draft.level))
    if draft.moves is not None:
        known.add(Chain(draft.moves), "search")
    return run_for(search, known, turns)


def is_proved(draft: Draft, recipe: Recipe, turns: int) -> bool:
    """Whether the draft is what it claims to be, and as unique as ordered."""
    known = investigate(draft, turns)
    if draft.moves is None:
        return known.unsolvable is not None
    if not len(draft.moves) == known.lower_bound == recipe.steps:
        return False
    most_states = turns * _STATES_PER_TURN
    return not recipe.unique or count_shortest(draft.level, recipe.steps, most_states) == 1
