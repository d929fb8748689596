"""Evidence that a weighted count of letters keeps every start from every goal.

A reversal changes no count, and letters that swap must weigh the same. So only rewrites change the
weight, each by a fixed gain. If every gain is a multiple of a modulus, the remainder never changes,
and it is enough that no start has a goal's. Otherwise, a chain must gain at least the lightest goal
less the heaviest start. It cannot if the limits allow less. Or, if no move gains more than a rate
beyond what its limit pays for, it needs so many moves.
"""

from collections.abc import Mapping
from typing import Any

from chainproof.puzzles.level import Kind, Level
from .base import Meter, Rejected, as_int, as_object, field, require
from .ends import read_ends

_LARGEST = 2**512  # Keeps every product cheap.
_LARGEST_MODULUS = 1000


def check(level: Level, evidence: Mapping[str, Any], meter: Meter) -> int | None:
    given, letters = as_object(field(evidence, "weights"), '"weights"'), level.letters()
    weights = {x: as_int(given.get(x, 0), "a weight", -_LARGEST, _LARGEST) for x in letters}
    gains = []
    for _, rule in level.usable_rules():
        meter.tick(1 + len(rule.left) + len(rule.right))
        gain = sum(weights[x] for x in rule.right) - sum(weights[x] for x in rule.left)
        require(rule.kind is Kind.REWRITE or not gain, "a swap changes the weight")
        gains.append((gain, rule.limit))
    starts, goals = read_ends(level, meter)
    if "modulus" in evidence:
        modulus = as_int(evidence["modulus"], '"modulus"', 2, _LARGEST_MODULUS)
        require(all(gain % modulus == 0 for gain, _ in gains), "a move changes the remainder")
        have, want = (
            strings.fold(0, lambda total, letter: (total + weights[letter]) % modulus, letters)
            for strings in (starts, goals)
        )
        require(not have & want, "a start and a goal have the same remainder")
        return None
    rate = as_int(field(evidence, "rate"), '"rate"', 0, _LARGEST)
    most, least = starts.heaviest(weights), goals.heaviest({x: -w for x, w in weights.items()})
    if most is None or least is None:
        raise Rejected("no start is the heaviest, or no goal the lightest")
    gap = -least - most
    for gain, limit in gains:
        require(limit is not None or gain <= rate, "a rule without a limit gains too much")
        gap -= max(0, gain - rate) * (limit or 0)
    require(gap > 0, "a goal's weight is within reach")
    return -(-gap // rate) if rate else None
