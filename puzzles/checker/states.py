"""States, and the evidence that lists them and shows that none is missing: "layers" and
"closed-set", which stored certificates hold. depths.py makes the same claims without a list.

A state is a string with the use counts of the tracked rules. Other limits are ignored, which only
adds chains. A listed state *covers* one with the same string and no smaller counts: whatever can
follow the latter can follow the former. Backwards, moves are undone, starting from the goal.
"""

from collections.abc import Iterator, Mapping
from operator import le, sub
from typing import Any

from chainproof.puzzles.level import Level
from chainproof.puzzles.moves import predecessors, successors
from .base import Meter, Rejected, as_choice, as_int, as_list, as_string, field, require

_Counts = tuple[int, ...]
Position = tuple[str, _Counts]


def check_closed_set(level: Level, evidence: Mapping[str, Any], meter: Meter) -> None:
    """The states cover one end and all that follows any of them, yet lack the other end."""
    direction = as_choice(field(evidence, "direction"), "the direction", "forward", "backward")
    side = Listing(level, evidence, direction, meter)
    states = side.add(field(evidence, "states"))
    side.require_origin()
    side.require_neighbours(states, "the set")
    far_end = level.goal if direction == "forward" else level.start
    require(far_end not in side.counts, "the set holds both the start and the goal")


def check_layers(level: Level, evidence: Mapping[str, Any], meter: Meter) -> int:
    """Layers 0 to a cover all within a moves of the start; layers 0 to b, within b of the goal.

    A chain of at most a+b moves splits into at most a moves and at most b moves, so both sides
    would hold the string at the split, with counts that together keep the limits.
    """
    ahead = Listing(level, evidence, "forward", meter)
    behind = Listing(level, evidence, "backward", meter)
    depth = ahead.add_layers(field(evidence, "forward"))
    depth += behind.add_layers(field(evidence, "backward"))
    for string, counts in ahead.counts.items():
        if any(behind.meets(string, before) for before in counts):
            raise Rejected(f"the two sides meet at {string!r:.80}")
    return depth + 1


def read_tracked(level: Level, evidence: Mapping[str, Any]) -> dict[int, int]:
    """The limit of each tracked rule, by its number."""
    limits: dict[int, int] = {}
    for entry in as_list(field(evidence, "tracked"), "tracked"):
        number = as_int(entry, "a tracked rule's number", 0, len(level.rules) - 1)
        limit = level.rules[number].limit
        if limit is None or number in limits:
            raise Rejected(f"rule {number} is tracked twice, or has no limit")
        limits[number] = limit
    return limits


class Listing:
    """The states listed so far for one direction."""

    def __init__(
        self, level: Level, evidence: Mapping[str, Any], direction: str, meter: Meter
    ) -> None:
        self.level, self.direction, self.meter = level, direction, meter
        self.origin = level.start if direction == "forward" else level.goal
        self.counts: dict[str, list[_Counts]] = {}
        self.rules = level.usable_rules()
        limits = read_tracked(level, evidence)
        self.slots = {number: slot for slot, number in enumerate(limits)}  # Where its count stands.
        self.most = list(limits.values())

    def add(self, entries: Any) -> list[Position]:
        states = []
        for entry in as_list(entries, "a set of states"):
            string, numbers = as_list(entry, "a state", 2)
            numbers = as_list(numbers, "a state's counts", len(self.most))
            counts = tuple([as_int(number, "a use count", 0) for number in numbers])
            self.counts.setdefault(as_string(string, "a state's string"), []).append(counts)
            states.append((string, counts))
            self.meter.tick(2 + len(counts))
        return states

    def add_layers(self, entries: Any) -> int:
        """Check that each layer, with those before it, covers one more move. Returns the depth."""
        layers = as_list(entries, f"the {self.direction} side")
        require(layers, f"the {self.direction} side has no layers")
        states = self.add(layers[0])
        self.require_origin()
        for depth in range(1, len(layers)):
            previous, states = states, self.add(layers[depth])
            self.require_neighbours(previous, f"{self.direction} layer {depth}")
        return len(layers) - 1

    def require_origin(self) -> None:
        if not self.covers(self.origin, (0,) * len(self.most)):
            end = "start" if self.direction == "forward" else "goal"
            raise Rejected(f"the states do not begin with the {end}")

    def require_neighbours(self, states: list[Position], where: str) -> None:
        for state in states:
            for number, string, counts in self.neighbours(*state):
                if not self.covers(string, counts):
                    link = f"which rule {number} links to {state[0]!r:.80}"
                    raise Rejected(f"{where} lacks {string!r:.80}, {link}")

    def neighbours(self, string: str, counts: _Counts) -> Iterator[tuple[int, str, _Counts]]:
        step = successors if self.direction == "forward" else predecessors
        for number, rule in self.rules:
            self.meter.tick(1 + len(string) // 256)
            now = counts
            if (slot := self.slots.get(number)) is not None:
                if counts[slot] >= self.most[slot]:
                    continue
                now = (*counts[:slot], counts[slot] + 1, *counts[slot + 1 :])
            for _, neighbour in step(rule, string, self.level.match):
                yield number, neighbour, now

    def meets(self, string: str, counts: _Counts) -> bool:
        """Whether a state has `string`, with counts that keep the limits together with these."""
        return self.covers(string, tuple(map(sub, self.most, counts)))

    def covers(self, string: str, counts: _Counts) -> bool:
        listed = self.counts.get(string, ())
        self.meter.tick(1 + len(string) // 256 + len(listed))
        return counts in listed or any(all(map(le, fewer, counts)) for fewer in listed)
