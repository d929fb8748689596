"""Evidence that a search from one end meets no string of the other. The checker searches again.

The evidence lists the origins, which must include every string of that end, and gives a number of
moves. Layer by layer, each string is kept with the use counts that reach it, unless it was reached
no later with no more uses: whatever can follow here can follow there. If no layer up to that
number holds a target, no chain is that short. If a layer is empty, no chain exists.
"""

from collections.abc import Iterator, Mapping
from operator import ge, sub
from typing import Any

from chainproof.puzzles.level import Level, Match, Rule
from chainproof.puzzles.moves import places, predecessors, successors
from .automaton import Counts, is_forward
from .base import Meter, Rejected, as_int, as_list, as_string, field, require
from .ends import StringSet, read_ends

_BYTES_PER_STATE = 300


def check(level: Level, evidence: Mapping[str, Any], meter: Meter) -> int | None:
    forward = is_forward(evidence)
    origins, targets = read_ends(level, meter)[:: 1 if forward else -1]
    steps = as_int(field(evidence, "steps"), '"steps"', 0)
    limited = [number for number, rule in level.usable_rules() if rule.limit is not None]
    full = tuple(level.rules[number].limit or 0 for number in limited)
    seen: dict[str, list[Counts]] = {}  # With the uses that are left.
    layer: list[tuple[str, Counts]] = []

    def reach(string: str, left: Counts) -> None:
        rivals = seen.setdefault(string, [])
        meter.tick(2 + len(string) // 64 + len(rivals) * (1 + len(left)))
        if not any(all(map(ge, rival, left)) for rival in rivals):
            require(rivals or string not in targets, "the search meets the other end")
            rivals.append(left)
            layer.append((string, left))
            if len(layer) % 1024 == 0:
                meter.reserve(1024 * (_BYTES_PER_STATE + 4 * len(string) + 8 * len(left)))

    for origin in _origins(level, origins, field(evidence, "origins"), meter):
        reach(origin, full)
    for _ in range(steps):
        before, layer = layer, []
        for number, rule in level.usable_rules():
            meter.tick(1 + len(limited))
            spent = [int(number == other) for other in limited]
            for string, left in before:
                meter.tick(1 + len(left) + len(string) // 64)
                if -1 not in (then := tuple(map(sub, left, spent))):
                    for result in _neighbours(rule, string, level.match, forward, meter):
                        reach(result, then)
        if not layer:
            return None
    return steps + 1


def _neighbours(
    rule: Rule, string: str, match: Match, forward: bool, meter: Meter
) -> Iterator[str]:
    if forward:
        yield from (result for _, result in successors(rule, string, match))
        return
    # `match` is heeded here, so that the meter hears of the strings that it rules out.
    for position, source in predecessors(rule, string, Match.ANY):
        meter.tick(1 + len(source) // 64)
        if match is Match.ANY or position in places(rule, source, match):
            yield source


def _origins(level: Level, origins: StringSet, listed: Any, meter: Meter) -> list[str]:
    """The listed strings, once every string of the end is found in the tree of their prefixes."""
    strings = [as_string(string, "an origin") for string in as_list(listed, '"origins"')]
    tree: dict[tuple[int, str], int] = {}
    ends = set()
    for string in strings:
        meter.tick(1 + len(string))
        node = 0
        for letter in string:
            node = tree.setdefault((node, letter), len(tree) + 1)
        ends.add(node)
    if origins.fold(0, lambda node, letter: tree.get((node, letter), -1), level.letters()) - ends:
        raise Rejected("the search leaves out some of its origins")
    return strings
