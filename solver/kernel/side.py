"""One side of the breadth-first search. layers.hpp has the loop, and says why it misses nothing."""

import sys
from collections.abc import Iterator
from itertools import repeat

from chainproof.puzzles.level import Level, Match
from chainproof.puzzles.patterns import read_pattern
from chainproof.solver.core.uses import WORD, State, Uses
from ._compiled import Layers
from ._compiled import Targets as Targets

# A call takes longer as the search grows, up to about 10 ms. So a caller that stops after a few
# slices wastes little.
_WORK_PER_EXTRA_SLICE = 200_000
_MOST_SLICES_PER_CALL = 16
_STATES_PER_CALL = 2_000


class Side(Layers):
    """The states within some moves of the start, or of the goal, numbered in the order found.

    `origins` are the strings of an end that is a pattern. No move makes a string of more than
    `longest` letters. With `every_way`, it knows which states only one shortest way leads to.
    """

    def __init__(
        self,
        level: Level,
        forward: bool,
        origins: list[str] | None = None,
        *,
        longest: int = sys.maxsize,
        every_way: bool = False,
    ) -> None:
        self.forward, self.uses = forward, Uses(level)
        self.origins = origins or [level.start if forward else level.goal]
        self.sizes = [len(self.origins)]  # Of its whole layers.
        self.layer = range(len(self.origins))  # The states of the last of them.
        rules = []
        for number, rule in level.usable_rules():
            old, new = (rule.left, rule.right) if forward else (rule.right, rule.left)
            one = self.uses.one[number]
            rules.append((rule.kind, old, new, one.bit_length() - 1 if one else None))
        offsets = range(0, self.uses.guards.bit_length(), WORD)
        guards = [self.uses.guards >> at & 2**WORD - 1 for at in offsets]
        room = [self.uses.room >> at & 2**WORD - 1 for at in offsets]
        letters, first_only = "".join(level.letters()), level.match is Match.FIRST
        super().__init__(
            letters, self.origins, rules, forward, first_only, guards, room, longest, every_way
        )

    @property
    def depth(self) -> int:
        return len(self.sizes) - 1

    def advance(self, other: "Side | Targets | None", memory: int) -> Iterator[None]:
        """Add a layer, with a pause after each slice, or stop early at a `meeting` with `other`.

        Raises MemoryError if the two come to hold more than `memory` bytes.
        """
        side, automaton = (other, None) if isinstance(other, Side) else (None, other)
        memory, ended = max(0, memory - (side.bytes if side else 0)), False
        while not ended:
            at_once = min(1 + self.work // _WORK_PER_EXTRA_SLICE, _MOST_SLICES_PER_CALL)
            slices, ended = self.expand(side, automaton, at_once, memory)
            yield from repeat(None, slices)
            if self.bytes > memory:
                raise MemoryError
        if not self.meeting:
            self.layer = range(self.layer.stop, self.states)
            self.sizes.append(len(self.layer))

    def way_home(self, state: int) -> list[State]:
        """From that state back to an origin."""
        return [
            (string, sum([word << WORD * place for place, word in enumerate(words)]))
            for string, words in self.ancestry(state)
        ]

    def meetings(self, other: "Side") -> Iterator[list[tuple[int, int]]]:
        """The states of both last layers that join up to a chain, in batches."""
        for first in self.layer[::_STATES_PER_CALL]:
            end = min(first + _STATES_PER_CALL, self.layer.stop)
            yield self.partners(first, end, other, other.layer.start)


def targets(level: Level, text: str) -> Targets:
    """A pattern as something for a side to meet."""
    pattern = read_pattern(text)
    columns = [pattern.columns.get(letter, 0) for letter in level.letters()]
    return Targets(columns, pattern.next, pattern.accepting, pattern.dead)
