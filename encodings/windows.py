"""Windows: the rewrites that each step of a sorted chain of k moves can make.

The chain's parse (`chart`) is in the *forest* of all parses that cost no more than k moves. Give
the edges any weights that are not negative. Then what the chain pays before one of its rewrites is
at least the least that the forest pays before that edge, and so is what it pays afterwards. Each
kind of weight in `_weights` makes a bound of that: on the step, on the number of heads that wait,
or on the length of the string.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from .chart import Edge, Grammar

# Takes a label and a weight for each edge, and then for reading each letter of the start. For each
# label but -1, and each number of letters that have stayed, it gives the least before and after.
Around = Callable[[list[int], list[int]], dict[tuple[int, int], tuple[int, int]]]


class Window(NamedTuple):
    """Of one rewrite at one position and step."""

    stayed: int  # No later move touches so many letters.
    shortest: int  # The string before it.
    longest: int


Step = dict[tuple[int, int], Window]  # By rule and position.


@dataclass(frozen=True, slots=True)
class Windows:
    steps: list[Step]
    read: list[int]  # By the end of each step, no later letter of the start is touched.


class _Kind(NamedTuple):
    """Rewrites whose edges differ in nothing that matters here."""

    rule: int
    heads: int  # So many are known to wait below it,
    letters: int  # with so many letters.
    is_all: bool


def find_windows(grammar: Grammar, around: Around, moves: int) -> Windows:
    level = grammar.case.level
    grows = max(0, *(rule.growth for rule in level.rules))
    shrinks = max(0, *(-rule.growth for rule in level.rules))
    kinds: dict[_Kind, int] = {}
    labels = [
        -1 if e.rule is None else kinds.setdefault(_kind(e, e.rule), len(kinds))
        for e in grammar.edges
    ]
    labels += range(len(kinds), len(kinds) + len(level.start))

    def weights(edge: Edge) -> tuple[int, ...]:
        """Moves made; moves begun; both; and how far a move is from the most and least growth."""
        begun = int(not edge.taken and (bool(edge.waits) or edge.rule is not None))
        if edge.rule is None:
            return 0, begun, begun, 0, 0
        growth = level.rules[edge.rule].growth
        return 1, begun, 1 + begun, grows - growth, shrinks + growth

    made, begun, both, ungrown, unshrunk = (
        around(labels, [*column, *[0] * len(level.start)])
        for column in zip(*map(weights, grammar.edges), strict=True)
    )
    windows = Windows([{} for _ in range(moves)], [0] * moves)
    longest_head, kind_of = max(map(len, grammar.heads), default=0), list(kinds)
    for key, (earliest, fewest_later) in made.items():
        label, stayed = key
        if label >= len(kinds):
            if earliest < moves:
                windows.read[earliest] = max(windows.read[earliest], label - len(kinds) + 1)
            continue
        number, heads, letters, is_all = kind_of[label]
        rule = level.rules[number]
        own, goal = len(rule.left) > 1, len(level.goal) - rule.growth
        for step in range(earliest, moves - fewest_later):
            later = moves - 1 - step
            most_heads = min(later - begun[key][1], 2 * later - both[key][1])
            most_heads = min(most_heads, heads) if is_all else most_heads
            fewest_heads = max(heads, begun[key][0] - step - own, both[key][0] - 2 * step - own)
            shortest = max(
                len(level.start) - shrinks * step + unshrunk[key][0],
                goal - grows * later + ungrown[key][1],
            )
            longest = min(
                len(level.start) + grows * step - ungrown[key][0],
                goal + shrinks * later - unshrunk[key][1],
            )
            if fewest_heads > most_heads or shortest > longest:
                continue
            first = stayed + letters + fewest_heads - heads
            last = stayed + letters + (most_heads - heads) * longest_head
            for position in range(first, min(last, longest - len(rule.left)) + 1):
                old = windows.steps[step].get((number, position), (stayed, shortest, longest))
                windows.steps[step][number, position] = Window(
                    min(stayed, old[0]), min(shortest, old[1]), max(longest, old[2])
                )
    for step in range(1, moves):
        windows.read[step] = max(windows.read[step - 1 : step + 1])
    return windows


def _kind(edge: Edge, rule: int) -> _Kind:
    is_all = not edge.below[0]
    return _Kind(rule, len(edge.below) - is_all, sum(map(len, edge.below)), is_all)
