"""Evidence from parsing: what each letter can become, and in how few moves.

No left side may have more than one letter. Then no move spans a cut in a string, so a chain falls
into one chain for each letter and for each gap between them, where insertions grow. `spans` lists,
for a left side and a place in the goal, where the pieces end that it can become by a first move and
any others, and the least cost of each. It is enough that no rule, with its right side read by the
list, gives a piece that is missing or cheaper: by induction on the moves, then no chain does.
Backwards, sides and ends change places. Limits and `match: first` are ignored, which adds chains.
"""

from collections.abc import Mapping
from heapq import heappop, heappush
from typing import Any

from chainproof.puzzles.level import Level
from .base import Meter, as_int, as_list, as_string, field, read_direction, require

_Pieces = dict[int, int]  # By the place where a piece ends.


def check(level: Level, evidence: Mapping[str, Any], meter: Meter) -> int | None:
    direction = read_direction(evidence)
    order = 1 if direction == "forward" else -1
    origin, target = (level.start, level.goal)[::order]
    results: dict[str, list[str]] = {}
    for number, rule in level.usable_rules():
        left, right = (rule.left, rule.right)[::order]
        require(len(left) <= 1, f"rule {number} is not context-free")
        results.setdefault(left, []).append(right)
    spans = dict(_read_span(entry, meter) for entry in as_list(field(evidence, "spans"), '"spans"'))

    def pieces(left: str, at: int) -> _Pieces:
        require(left not in results or (left, at) in spans, "a left side is missing at some place")
        listed = spans.get((left, at), {})
        meter.tick(1 + len(listed))
        return listed

    def after_gap(reached: _Pieces) -> _Pieces:
        pending = sorted(reached) if "" in results else []
        while pending:
            at = heappop(pending)
            for end, cost in pieces("", at).items():
                if end not in reached:
                    heappush(pending, end)
                _lower(reached, end, reached[at] + cost)
        return reached

    def read(string: str, begin: int) -> _Pieces:
        meter.tick()
        reached = after_gap({begin: 0})
        for letter in string:
            meter.tick()
            further = {at + 1: n for at, n in reached.items() if target.startswith(letter, at)}
            for at, spent in reached.items():
                for end, cost in pieces(letter, at).items():
                    _lower(further, end, spent + cost)
            reached = after_gap(further)
        return reached

    for (left, at), listed in spans.items():
        for right in results.get(left, ()):
            for end, cost in read(right, at).items():
                require(end in listed and listed[end] <= cost + 1, "a piece is missing or too dear")
    return read(origin, 0).get(len(target))


def _lower(costs: _Pieces, end: int, cost: int) -> None:
    if cost < costs.get(end, cost + 1):
        costs[end] = cost


def _read_span(entry: Any, meter: Meter) -> tuple[tuple[str, int], _Pieces]:
    left, at, pieces = as_list(entry, "a span", 3)
    begin, costs = as_int(at, "a place", 0), {}
    for piece in as_list(pieces, "a span's pieces"):
        meter.tick(2)
        end, cost = as_list(piece, "a piece", 2)
        costs[as_int(end, "a piece's end", begin)] = as_int(cost, "a cost", 0, 2**512)
    return (as_string(left, "a left side"), begin), costs
