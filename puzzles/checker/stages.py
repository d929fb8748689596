"""Evidence for levels that first grow and then cancel: a search on pairs of strings.

No late rule's right side may overlap an early rule's left side. Then a late move and an early move
after it touch different letters and can trade places, so any chain can make its early moves first.
Such a chain is followed on two sides at once, inwards from its ends or outwards from its middle.
From any pair of strings, either side may be chosen: it makes its next move, or it has none left.

`pairs` lists each with a cost and the side chosen. Whatever follows a listed pair is listed at no
more than its cost, or costs `bound`, and no listed pair ends a chain. So no chain costs less than
`bound`. Limits and `match: first` are ignored, which only adds chains.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count, product
from typing import Any

from chainproof.puzzles.level import Level
from chainproof.puzzles.moves import occurrences
from .base import Meter, as_choice, as_int, as_list, as_string, field, require

RuleSides = tuple[str, str]
StagePair = tuple[str, str, int]  # The early side, the late side, and which has stopped, if any.
_EARLY, _LATE, _NEITHER = 0, 1, -1


def check(level: Level, evidence: Mapping[str, Any], meter: Meter) -> int | None:
    early = {as_int(n, "an early rule") for n in as_list(field(evidence, "early"), '"early"')}
    rules: tuple[list[RuleSides], ...] = [], []
    for number, rule in level.usable_rules():
        rules[_EARLY if number in early else _LATE].append((rule.left, rule.right))
    for (needed, _), (_, made) in product(*rules):
        meter.tick()
        for at in range(1 - len(needed), len(made)):
            meter.tick(1 + len(needed + made) // 64)
            one, other = made[max(at, 0) :], needed[max(-at, 0) :]
            apart = not one.startswith(other) and not other.startswith(one)
            require(apart, "a late move can prepare an early one")
    way = as_choice(field(evidence, "direction"), '"direction"', "inward", "outward")
    markers = set(as_string(field(evidence, "markers"), '"markers"'))
    search = (_Inward if way == "inward" else _Outward)(level, rules, markers, meter)
    bound = None if field(evidence, "bound") is None else as_int(evidence["bound"], '"bound"', 0)
    listed = dict(_read_pair(entry, meter) for entry in as_list(field(evidence, "pairs"), "pairs"))

    def require_listed(node: StagePair | None, cost: int) -> None:
        if node and (bound is None or cost < bound):
            require(node in listed and listed[node][0] <= cost, "a pair is missing or too dear")

    for node in search.first():
        require_listed(node, 0)
    for node, (cost, side) in listed.items():
        for result, price in search.after(node, side):
            require_listed(result, cost + price)
    return bound


def _read_pair(entry: Any, meter: Meter) -> tuple[StagePair, tuple[int, int]]:
    meter.tick(4)
    one, other, stopped, cost, side = as_list(entry, "a pair", 5)
    node = as_string(one, "a side"), as_string(other, "a side"), as_int(stopped, "a stop", -1, 1)
    require(side != stopped, "the side chosen has stopped")
    return node, (as_int(cost, "a cost", 0), as_int(side, "the side chosen", 0, 1))


class _Inward:
    """Early moves rewrite the start, and late ones are undone on the goal, until both are equal.

    No rule may add markers, so a rule that loses more than the pair has to spare is of no use. If
    no other rule of a side can match at an end of its string, that end stays as it is. Ends that
    stay on both sides must agree, and are cut off.
    """

    def __init__(
        self, level: Level, rules: Sequence[list[RuleSides]], markers: set[str], meter: Meter
    ) -> None:
        self.level, self.markers, self.meter = level, markers, meter
        # For each side: what a move finds, what it leaves, and how many markers the rule loses.
        self.rules = (
            [(left, right, self.count(left) - self.count(right)) for left, right in rules[_EARLY]],
            [(right, left, self.count(left) - self.count(right)) for left, right in rules[_LATE]],
        )
        require(all(n >= 0 for side in self.rules for *_, n in side), "a rule adds markers")

    def count(self, string: str) -> int:
        self.meter.tick(1 + len(string) // 16)
        return sum(map(self.markers.__contains__, string))

    def usable(self, node: StagePair, side: int) -> list[RuleSides]:
        spare = self.count(node[0]) - self.count(node[1])
        self.meter.tick(len(self.rules[side]))
        return [(old, new) for old, new, n in self.rules[side] if n <= spare and side != node[2]]

    def trimmed(self, node: StagePair) -> StagePair | None:
        """Without the ends that stay; None if they differ. "" is the end of an empty string."""
        one, other, stopped = node
        usable = self.usable(node, _EARLY), self.usable(node, _LATE)
        for end, rest in (slice(1), slice(1, None)), (slice(-1, None), slice(-1)):
            early, late = ({old[end] for old, _ in rules} for rules in usable)
            while not ({"", one[end]} & early or {"", other[end]} & late) and (one or other):
                self.meter.tick(1 + len(one) // 256)
                if one[end] != other[end]:
                    return None
                one, other = one[rest], other[rest]
        return one, other, stopped

    def first(self) -> list[StagePair | None]:
        return [self.trimmed((self.level.start, self.level.goal, _NEITHER))]

    def after(self, node: StagePair, side: int) -> Iterator[tuple[StagePair | None, int]]:
        one, other, stopped = node
        require(one != other, "the two stages meet")
        if stopped == _NEITHER:
            yield self.trimmed((one, other, side)), 0
        string = other if side else one
        for old, new in self.usable(node, side):
            for at in occurrences(old, string):
                result = string[:at] + new + string[at + len(old) :]
                yield self.trimmed((one, result, stopped) if side else (result, other, stopped)), 1


class _Outward:
    """From the string between the stages, early moves are undone and late ones made.

    The start and each left side must have one marker, and so must each right side, unless it is
    late and has none. Then every move happens at the string's only marker. A pair holds what is
    known around the marker on each side; beyond that, both have the same unknown letters. A move
    that needs some of them makes them known to the other side. A side stops by matching its whole
    end of the chain, between two edges.
    """

    def __init__(
        self, level: Level, rules: Sequence[list[RuleSides]], markers: set[str], meter: Meter
    ) -> None:
        self.markers, self.meter = markers, meter
        letters = set(level.letters()) | markers
        edge = next(x for x in map(chr, count()) if x not in letters)
        # For each side: what a step finds, what it leaves (None if it stops), and its cost.
        early: list[tuple[str, str | None, int]] = [(edge + level.start + edge, None, 0)]
        early += [(right, left, 1) for left, right in rules[_EARLY]]
        late: list[tuple[str, str | None, int]] = []
        if not markers.isdisjoint(level.goal):
            late.append((edge + level.goal + edge, None, 0))
        for left, right in rules[_LATE]:
            if not markers.isdisjoint(right):
                late.append((left, right, 1))
            elif markers.isdisjoint(level.goal):  # No move can follow it.
                for at in occurrences(right, level.goal):
                    meter.reserve(8 * len(late) * len(level.goal))
                    before = level.goal[:at] + left + level.goal[at + len(right) :]
                    late.append((edge + before + edge, None, 1))
        for left, right in rules[_EARLY] + rules[_LATE]:
            self.place(left)
            self.place(left if markers.isdisjoint(right) else right)
        self.steps = [[(self.place(step[0]), *step) for step in side] for side in (early, late)]

    def place(self, string: str) -> int:
        self.meter.tick(1 + len(string) // 8)
        places = [at for at, letter in enumerate(string) if letter in self.markers]
        require(len(places) == 1, "a string has not just one marker")
        return places[0]

    def first(self) -> list[StagePair | None]:
        return [(marker, marker, _NEITHER) for marker in self.markers]

    def after(self, node: StagePair, side: int) -> Iterator[tuple[StagePair | None, int]]:
        piece, other = node[:2] if side == _EARLY else node[1::-1]
        place = self.place(piece)  # It has none if both sides have stopped, and so made a chain.
        for offset, old, new, cost in self.steps[side]:
            self.meter.tick(2 + len(piece + other + old) // 256)
            before, beyond = old[: max(offset - place, 0)], old[offset + len(piece) - place :]
            whole, at = before + piece + beyond, max(place - offset, 0)
            if whole.startswith(old, at):
                result = "" if new is None else whole[:at] + new + whole[at + len(old) :]
                around, stopped = before + other + beyond, side if new is None else node[2]
                yield ((around, result, stopped) if side else (result, around, stopped)), cost
