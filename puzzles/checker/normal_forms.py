"""Evidence that the start and the goal simplify to different strings.

Each simplification makes a string shorter, or as long but earlier in the alphabet, so simplifying
ends. If every overlap of two left sides simplifies to one string both ways, the order of steps
never matters (Newman's lemma), and each string has one normal form. If both sides of a rule have
the same one, no use of that rule changes it.

Two kinds of overlap need no check. If neither left side spans the overlap, and a third lies inside
it and touches neither end, each of the two agrees with the third within a shorter string. And if
no rule changes the length, no string is ever longer than the start, so `longest` may cap overlaps.
"""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from chainproof.puzzles.level import Level
from .base import Meter, as_int, as_list, as_string, field, require
from .orbits import orbits_of

Simplification = tuple[str, str]


class Simplifier:
    def __init__(self, steps: list[Simplification], meter: Meter) -> None:
        self.steps, self.meter = steps, meter
        self.results = dict(steps)
        meter.reserve(sum(len(left) * (8 * len(left) + 300) for left, _ in steps))
        self.endings = {left[at:] for left, _ in steps for at in range(len(left))}
        self.beginning: dict[str, list[Simplification]] = {}
        for step in steps:
            for size in range(1, len(step[0]) + 1):
                self.beginning.setdefault(step[0][:size], []).append(step)

    def left_side_before(self, string: str, end: int) -> str | None:
        """One that ends at `end`."""
        for at in range(end - 1, -1, -1):
            piece = string[at:end]
            if piece in self.results or piece not in self.endings:
                self.meter.tick(1 + len(piece))
                return piece if piece in self.results else None
        self.meter.tick(1 + end)
        return None

    def normal_form(self, string: str) -> str:
        end = 1  # No left side ends before it.
        while end <= len(string):
            if left := self.left_side_before(string, end):
                self.meter.tick(len(string) // 256)
                string = string[: end - len(left)] + self.results[left] + string[end:]
                end -= len(left)
            end += 1
        return string

    def overlaps(self, longest: float) -> Iterator[tuple[str, str]]:
        """Both results, for each way in which a left side can begin inside another."""
        for outer, outer_result in self.steps:
            for at in range(len(outer)):
                self.meter.tick(1 + len(outer))
                inside = (outer[at:end] for end in range(at + 1, len(outer)))
                steps = [(piece, self.results[piece]) for piece in inside if piece in self.results]
                for inner, inner_result in steps + self.beginning.get(outer[at:], []):
                    self.meter.tick()
                    whole = outer + inner[len(outer) - at :]
                    spanned = whole in (outer, inner)
                    if len(whole) <= longest and (spanned or not self.applies(whole[1:-1])):
                        yield (
                            outer_result + whole[len(outer) :],
                            whole[:at] + inner_result + whole[at + len(inner) :],
                        )

    def applies(self, string: str) -> bool:
        return any(self.left_side_before(string, end) for end in range(len(string), 0, -1))


def check(level: Level, evidence: Mapping[str, Any], meter: Meter) -> None:
    orbits = orbits_of(level, evidence, meter)
    steps = [_read_step(step) for step in as_list(field(evidence, "rules"), '"rules"')]
    simplifier = Simplifier(steps, meter)
    longest = math.inf
    if "longest" in evidence:
        longest = as_int(evidence["longest"], '"longest"', len(level.start))
        for number, left, right in orbits.rewrites:
            require(len(left) == len(right), f"rule {number} changes the length")

    def agree(one: str, other: str) -> bool:
        return simplifier.normal_form(one) == simplifier.normal_form(other)

    for one, other in simplifier.overlaps(longest):
        require(agree(one, other), "the result of simplifying depends on the order of steps")
    for number, left, right in orbits.rewrites:
        require(len(left) > longest or agree(left, right), f"rule {number} changes the normal form")
    for start in orbits.starts:
        require(not agree(start, orbits.goal), "the start and the goal have the same normal form")


def _read_step(step: Any) -> Simplification:
    left, right = (as_string(side, "a side") for side in as_list(step, "a simplification", 2))
    require((len(right), right) < (len(left), left), "a simplification does not simplify")
    return left, right
