"""The least limit of a rule with which a level can be solved.

A higher limit allows every chain that a lower one does, so one refutation covers all lower limits.
"""

from dataclasses import dataclass

from chainproof.puzzles.level import Level
from chainproof.solver.design.edits import with_limit
from chainproof.solver.design.inquiry import Inquiry, has_chain
from chainproof.solver.result import Result


@dataclass(frozen=True, slots=True)
class LeastLimit:
    """The least limit is proved to lie between these two, inclusive."""

    at_least: int
    at_most: int

    @property
    def value(self) -> int | None:
        return self.at_most if self.at_least == self.at_most else None


def uses_of(number: int, result: Result) -> int:
    return sum(move.rule == number for move in result.moves or ())


def least_limit(level: Level, number: int, known: LeastLimit, inquiry: Inquiry) -> LeastLimit:
    """Narrow down what is `known` about rule `number`, with the other limits as they are."""
    low, high = known.at_least, known.at_most
    ends = iter((high - 1, low))  # The answer is most often at one end; after those, bisect.
    while low < high:
        end = next(ends, None)
        guess = (low + high) // 2 if end is None else min(max(end, low), high - 1)
        result = inquiry.any_chain(with_limit(level, number, guess))
        if has_chain(result):
            high = uses_of(number, result)
        elif has_chain(result) is False:
            low = guess + 1
        elif end is None:
            break
    return LeastLimit(low, high)
