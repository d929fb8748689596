"""One side of the breadth-first search. The loop is in layers.hpp."""

from collections import Counter
from collections.abc import Generator, Iterator
from itertools import islice, repeat

from chainproof.puzzles.level import Level, Match
from chainproof.solver.core.uses import WORD, State, Uses
from ._compiled import Layers

# A call takes longer as the search grows, up to about 10 ms. So a caller that stops after a few
# turns wastes little.
_WORK_PER_EXTRA_TURN = 200_000
_MOST_TURNS_PER_CALL = 16
_STATES_PER_CALL = 2_000


class PackedSide:
    def __init__(self, level: Level, uses: Uses, forward: bool, counters: Counter[str]) -> None:
        self.forward, self._counters = forward, counters
        self.sizes = [1]
        self._letters = ["", *level.letters()]
        self._codes = {letter: code for code, letter in enumerate(self._letters)}
        rules = []
        for number, rule in level.usable_rules():
            old, new = (rule.left, rule.right) if forward else (rule.right, rule.left)
            bit = uses.one[number].bit_length() - 1 if uses.one[number] else None
            rules.append((rule.kind.value, self._spell(old), self._spell(new), bit))
        offsets = range(0, uses.guards.bit_length(), WORD)
        self._layers = Layers(
            self._spell(level.start if forward else level.goal),
            rules,
            max(1, len(self._letters) - 1).bit_length(),
            forward,
            level.match is Match.FIRST,
            *(
                [packed >> at & 2**WORD - 1 for at in offsets]
                for packed in (uses.guards, uses.room)
            ),
        )

    @property
    def work(self) -> int:
        return self._layers.work

    @property
    def strings(self) -> int:
        return self._layers.strings

    @property
    def bytes(self) -> int:
        return self._layers.bytes

    def advance(
        self, other: "PackedSide | None", memory: int
    ) -> Generator[None, None, tuple[list[State], list[State]] | None]:
        mine, theirs = self._layers, other._layers if other else None
        memory = max(0, memory - (theirs.bytes if theirs else 0))
        counted = before = mine.states
        ended = False
        while not ended:
            at_once = min(1 + mine.work // _WORK_PER_EXTRA_TURN, _MOST_TURNS_PER_CALL)
            turns, ended = mine.advance(theirs, at_once, memory)
            self._counters["states"] += mine.states - counted
            counted = mine.states
            yield from repeat(None, turns)
            if mine.bytes > memory:
                raise MemoryError
        if theirs and (ways := mine.meeting(theirs)):
            return [*map(self._state, ways[0])], [*map(self._state, ways[1])]
        self.sizes.append(counted - before)
        return None

    @property
    def layers(self) -> list[list[State]]:
        states = map(self._state, self._layers.listing(sum(self.sizes)))
        return [list(islice(states, size)) for size in self.sizes]

    def every_string(self) -> set[str]:
        """Those of an unfinished layer too."""
        return {self._string(codes) for codes, _ in self._layers.listing(self._layers.states)}

    def holds(self, string: str, depth: int) -> bool:
        numbers = self._layers.numbers_of(self._spell(string))
        first = sum(self.sizes[:depth]) if numbers else 0
        return any(0 <= number - first < self.sizes[depth] for number in numbers)

    def shared(self, other: "PackedSide") -> Iterator[list[str]]:
        end = sum(self.sizes)
        for first in range(end - self.sizes[-1], end, _STATES_PER_CALL):
            found = self._layers.shared(other._layers, first, min(end, first + _STATES_PER_CALL))
            yield [*map(self._string, found)]

    def _spell(self, string: str) -> list[int]:
        return [*map(self._codes.__getitem__, string)]

    def _string(self, codes: list[int]) -> str:
        return "".join(map(self._letters.__getitem__, codes))

    def _state(self, packed: tuple[list[int], list[int]]) -> State:
        codes, words = packed
        used = sum([word << WORD * place for place, word in enumerate(words)])
        return self._string(codes), used
