"""The causes that several provers give. Strings and rules stand in them in the notation."""

from collections.abc import Collection, Iterable, Mapping

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Level
from chainproof.puzzles.notation import format_rule, format_string


def strings(items: Iterable[str]) -> list[str]:
    return list(map(format_string, sorted(items)))


def limits_of(level: Level, numbers: Iterable[int]) -> list[str]:
    """The rules on whose limits a refutation rests."""
    return [format_rule(level.rules[number]) for number in sorted(numbers)]


def count_of(weights: Mapping[str, int], letters: Collection[str]) -> Cause:
    """A weighted count as a phrase. It may weigh `letters`, pairs, "starts x" and "ends x"."""
    if all(weight == 1 and len(feature) == 1 for feature, weight in weights.items()):
        if len(weights) == len(letters):
            return Cause("length")
        return Cause("letter-count", letters=strings(weights), together=len(weights) > 1)
    ordered = sorted(weights.items(), key=lambda term: term[1] < 0)
    return Cause("weighted-count", terms=[_term(*term) for term in ordered])


def _term(feature: str, weight: int) -> dict[str, str | int]:
    place = "any" if len(feature) <= 2 else "start" if feature.startswith("starts") else "end"
    string = feature if place == "any" else feature[-1]
    return {"weight": weight, "string": format_string(string), "place": place}


def upright(weights: Mapping[str, int]) -> dict[str, int]:
    """The same count or its opposite, so that not all weights are negative."""
    sign = -1 if max(weights.values(), default=0) < 0 else 1
    return {feature: sign * weight for feature, weight in weights.items()}


def remainder_cause(
    level: Level, quantity: Cause, modulus: int, starts: list[int], goals: list[int]
) -> Cause:
    """Every move keeps a quantity's remainder, and those of `starts` and of `goals` differ."""
    kept = {"quantity": quantity, "modulus": modulus}
    if level.has_patterns:
        have, want = (list(map(str, rests)) for rests in (starts, goals))
        return Cause("remainders-differ", **kept, starts=have, goals=want)
    code = "parity" if modulus == 2 else "remainder"
    return Cause(code, **kept, remainder=starts[0] % modulus, goal=goals[0])


def drift_cause(
    level: Level, quantity: Cause, start: int, goal: int, priced: Iterable[int], room: int
) -> Cause:
    """A quantity must move from `start` to `goal`, and only `priced` rules move it that way."""
    gap = {"quantity": quantity, "way": "raise" if goal > start else "lower", "start": start}
    if limits := limits_of(level, priced):
        code = "out-of-reach-for-all" if level.has_patterns else "out-of-reach"
        return Cause(code, **gap, goal=goal, room=room, limits=limits)
    return Cause("one-way-for-all" if level.has_patterns else "one-way", **gap, goal=goal)
