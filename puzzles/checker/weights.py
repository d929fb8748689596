"""Evidence that no numbers of rule uses turn the start's counts into the goal's.

A chain gives each kind of move (an "unknown": a rewrite and, if pairs are counted, its two
neighbours) a whole number of uses. Their effects add up to the goal's counts minus the start's, and
they keep some caps: the limits, the number of moves if that is bounded, and the splits made so far.
A proof is a tree that splits the possible numbers into cases, and weighs each case to nonsense.
"""

from collections import Counter
from collections.abc import Mapping
from itertools import pairwise, product
from typing import Any

from chainproof.puzzles.level import Level
from .base import Meter, as_bool, as_int, as_list, as_object, field, require
from .orbits import orbits_of

Effect = Counter[str]
# The sum of coefficient × uses, over some unknowns, is at most a bound.
Inequality = tuple[dict[int, int], int]

_LARGEST = 2**512  # Keeps every product cheap.
_DEEPEST = 200


def check(level: Level, evidence: Mapping[str, Any], meter: Meter) -> int | None:
    orbits = orbits_of(level, evidence, meter)
    pairs = as_bool(field(evidence, "pairs"), '"pairs"')
    neighbours = ["", *orbits.letters] if pairs else [""]
    effects: list[Effect] = []
    caps: dict[str, Inequality] = {}
    for number, left, right in orbits.rewrites:
        for before, after in product(neighbours, repeat=2):
            meter.tick(10 + len(left) + len(right))
            if (limit := level.rules[number].limit) is not None:
                caps.setdefault(f"rule {number}", ({}, limit))[0][len(effects)] = 1
            effects.append(_change([before, *left, after], [before, *right, after], pairs))
    steps = None
    if "steps" in evidence:
        steps = _number(evidence["steps"], '"steps"', least=1)
        caps["moves"] = dict.fromkeys(range(len(effects)), 1), steps - 1
    cases = as_object(field(evidence, "cases"), '"cases"')
    for start in orbits.starts:
        meter.tick(len(start) + len(orbits.goal))
        require(start in cases, "the weights have no case for the start or one of its images")
        needed = _change(["", *start, ""], ["", *orbits.goal, ""], pairs)
        _refute(cases[start], effects, needed, caps, 0, meter)
    return steps


def _change(old: list[str], new: list[str], pairs: bool) -> Effect:
    """How counts differ between two pieces, each with its neighbours ("" for an end)."""
    change: Effect = Counter()
    for sign, piece in (-1, old), (1, new):
        for letter in piece[1:-1]:
            change[letter] += sign
        for x, y in pairwise(piece) if pairs else ():
            if x or y:
                change[x + y if x and y else f"ends {x}" if x else f"starts {y}"] += sign
    return change


def _refute(
    node: Any,
    effects: list[Effect],
    needed: Effect,
    caps: dict[str, Inequality],
    depth: int,
    meter: Meter,
) -> None:
    require(depth <= _DEEPEST, "the splits are nested too deeply")
    meter.tick(len(caps))
    if "split" not in as_object(node, "a case"):
        _weigh(node, effects, needed, caps, meter)
        return
    form = {}
    for term in as_list(node["split"], "a split"):
        meter.tick()
        unknown, coefficient = as_list(term, "a term of a split", 2)
        form[as_int(unknown, "an unknown", 0, len(effects) - 1)] = _number(coefficient, "a factor")
    at = _number(field(node, "at"), '"at"')
    # A whole number is at most `at`, or at least `at` + 1.
    for side, cap in ("low", (form, at)), ("high", ({j: -c for j, c in form.items()}, -at - 1)):
        narrowed = {**caps, f"split {depth}": cap}
        _refute(field(node, side), effects, needed, narrowed, depth + 1, meter)


def _weigh(
    leaf: Any, effects: list[Effect], needed: Effect, caps: dict[str, Inequality], meter: Meter
) -> None:
    weights = as_object(field(leaf, "weights"), '"weights"')

    def weight(change: Effect) -> int:
        meter.tick(1 + len(change))
        return sum(_number(weights.get(name, 0), "a weight") * n for name, n in change.items())

    gains, gap = [weight(effect) for effect in effects], weight(needed)
    if "modulus" in leaf:
        modulus = _number(leaf["modulus"], '"modulus"', least=2)
        require(all(gain % modulus == 0 for gain in gains), "a move changes the remainder")
        require(gap % modulus != 0, "the start and the goal have the same remainder")
        return
    # No move gains more than it pays to the caps, and the caps cannot pay for the whole gap.
    for name, price in as_object(field(leaf, "prices"), '"prices"').items():
        require(name in caps, "a price is set on a limit that the level does not have")
        form, bound = caps[name]
        meter.tick(1 + len(form))
        gap -= _number(price, "a price", least=0) * bound
        for unknown, coefficient in form.items():
            gains[unknown] -= price * coefficient
    require(all(gain <= 0 for gain in gains), "a move raises the weight by more than its price")
    require(gap > 0, "the goal's weight is within reach")


def _number(value: Any, what: str, least: int = -_LARGEST) -> int:
    return as_int(value, what, least, _LARGEST)
