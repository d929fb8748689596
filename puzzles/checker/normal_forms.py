"""Evidence that the start and the goal simplify to different strings.

Each simplification makes a string shorter, or as long but earlier in the alphabet, so simplifying
ends. If every overlap of two left sides simplifies to one string both ways, the order of steps
never matters (Newman's lemma), and each string has one normal form. If both sides of a rule have
the same one, no use of that rule changes it.
"""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from chainproof.puzzles.level import Level
from .base import Meter, as_list, as_string, field, require
from .orbits import orbits_of

Simplification = tuple[str, str]


def check(level: Level, evidence: Mapping[str, Any], meter: Meter) -> None:
    orbits = orbits_of(level, evidence, meter)
    steps = [_read_step(step) for step in as_list(field(evidence, "rules"), '"rules"')]

    def agree(one: str, other: str) -> bool:
        return _normal_form(one, steps, meter) == _normal_form(other, steps, meter)

    for first, second in product(steps, repeat=2):
        for one, other in _overlaps(first, second, meter):
            require(agree(one, other), "the result of simplifying depends on the order of steps")
    for number, left, right in orbits.rewrites:
        require(agree(left, right), f"rule {number} changes the normal form")
    for start in orbits.starts:
        require(not agree(start, orbits.goal), "the start and the goal have the same normal form")


def _read_step(step: Any) -> Simplification:
    left, right = (as_string(side, "a side") for side in as_list(step, "a simplification", 2))
    require((len(right), right) < (len(left), left), "a simplification does not simplify")
    return left, right


def _normal_form(string: str, steps: list[Simplification], meter: Meter) -> str:
    while True:
        before = string
        for left, right in steps:
            meter.tick(1 + len(string) // 64)
            string = string.replace(left, right)
        if string == before:
            return string


def _overlaps(
    first: Simplification, second: Simplification, meter: Meter
) -> Iterator[tuple[str, str]]:
    """Both results, for each way in which the second left side can begin inside the first."""
    (outer, outer_result), (inner, inner_result) = first, second
    for at in range(len(outer)):
        meter.tick(1 + (len(outer) + len(inner)) // 64)
        whole = outer + inner[len(outer) - at :]
        if whole.startswith(inner, at):
            yield (
                outer_result + whole[len(outer) :],
                whole[:at] + inner_result + whole[at + len(inner) :],
            )
