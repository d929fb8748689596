"""Evidence that no move lowers a string's score, and that the goal's is below the start's.

The score is the most that the weights add up to along a path of an automaton, from state 0, that
spells the string and then its end. With no such path, it is below every number. So it can be, say,
the largest surplus of `a` over `b` in any prefix, which no finite automaton keeps track of.

Take a best path, and the piece of it that spells a rule's old side and the one symbol after that.
If the new side and that symbol lead between the same two states for no less, the move loses
nothing. Under `match: first`, the piece begins only in a state that some prefix leads to after
which the left side is leftmost. Backwards, the ends and the sides trade places. Limits are ignored,
which only adds chains.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from chainproof.puzzles.level import Level, Match
from .base import Meter, as_int, as_list, as_string, field, read_direction, require
from .ends import closure

_END = ""


class _Weighted:
    def __init__(self, evidence: Any, meter: Meter) -> None:
        self._meter = meter
        self._edges: dict[tuple[int, str], list[tuple[int, int]]] = {}
        for edge in as_list(field(evidence, "edges"), '"edges"'):
            meter.tick(4)
            source, symbol, weight, target = as_list(edge, "an edge", 4)
            require(len(as_string(symbol, "a letter")) <= 1, "an edge has more than one letter")
            row = self._edges.setdefault((as_int(source, "a state", 0), symbol), [])
            row.append((as_int(weight, "a weight"), as_int(target, "a state", 0)))

    def best(self, source: int, symbols: Iterable[str]) -> dict[int, int]:
        """For each state that a path leads to, the largest sum."""
        sums = {source: 0}
        for symbol in symbols:
            self._meter.tick(1 + len(sums))
            before, sums = sums, {}
            for state, so_far in before.items():
                for weight, target in self._edges.get((state, symbol), ()):
                    self._meter.tick()
                    sums[target] = max(sums.get(target, so_far + weight), so_far + weight)
        return sums

    def places(self, left: str, match: Match, letters: list[str]) -> set[int]:
        """The states of the prefixes after which `left` may be rewritten."""

        def longer(prefix: tuple[int, str]) -> Iterator[tuple[int, str]]:
            # `tail` is the longest end of the prefix that could grow into an occurrence.
            for letter in letters:
                tail = prefix[1] + letter if match is Match.FIRST else ""
                while not left.startswith(tail):
                    self._meter.tick(1 + len(tail) // 256)
                    tail = tail[1:]
                if match is Match.ANY or tail != left:
                    yield from ((state, tail) for state in self.best(prefix[0], [letter]))

        prefixes = closure([(0, "")], longer, self._meter)
        return {state for state, tail in prefixes if (tail + left).find(left) == len(tail)}


def check(level: Level, evidence: Mapping[str, Any], meter: Meter) -> None:
    order = 1 if read_direction(evidence) == "forward" else -1
    automaton, letters = _Weighted(evidence, meter), level.letters()
    origin, target = (automaton.best(0, [*s, _END]) for s in (level.start, level.goal)[::order])
    require(origin, "the origin has no score")
    require(all(low < max(origin.values()) for low in target.values()), "the scores are not apart")
    for number, rule in level.usable_rules():
        old, new = (rule.left, rule.right)[::order]
        for state in automaton.places(rule.left, level.match, letters):
            for symbol in *letters, _END:
                before, after = (automaton.best(state, [*side, symbol]) for side in (old, new))
                is_kept = all(end in after and after[end] >= had for end, had in before.items())
                require(is_kept, f"rule {number} can lower the score")
