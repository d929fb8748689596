"""Evidence that the letters are too far from the goal's order.

A string weighs the sum of the weights of its letters, and of its pairs of letters at any distance:
`ab` counts once for each a that stands anywhere before a b. A move changes that by what it does
within its own side, and by so much for each letter to the left, and for each letter to the right.
If none of the latter is a gain, and the former is at most `most`, a chain gains at most `most` with
each move. Limits and `match: first` are ignored, which only adds chains.
"""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from chainproof.puzzles.level import Level
from .base import Meter, as_int, as_object, field, require

_LARGEST = 2**512


def check(level: Level, evidence: Mapping[str, Any], meter: Meter) -> int:
    weights = {
        name: as_int(weight, "a weight", -_LARGEST, _LARGEST)
        for name, weight in as_object(field(evidence, "weights"), '"weights"').items()
    }
    most = as_int(field(evidence, "most"), '"most"', 1, _LARGEST)

    def weight(string: str) -> int:
        total, before = 0, Counter[str]()
        for y in string:
            meter.tick(2 + len(before))
            total += weights.get(y, 0) + sum(n * weights.get(x + y, 0) for x, n in before.items())
            before[y] += 1
        return total

    letters = level.letters()
    for number, rule in level.usable_rules():
        gain = weight(rule.right) - weight(rule.left)
        require(gain <= most, f"rule {number} gains too much")
        if sorted(rule.left) != sorted(rule.right):
            for x in letters:
                beside = (
                    weight(x + rule.right) - weight(x + rule.left),
                    weight(rule.right + x) - weight(rule.left + x),
                )
                require(max(beside) <= gain, f"rule {number} gains from the letters around it")
    return max(0, -((weight(level.start) - weight(level.goal)) // most))
