"""A finite summary of the pending letters.

Pending letters form a stack of unfinished left sides. A *shape* remembers its top sides, and its
height up to some number. Every real stack has a shape, and forgetting only allows more, so bounds
that hold for shapes hold for stacks.
"""

from collections.abc import Iterable

from .plans import RuleImage, Word

Push = tuple[int, int, int, int]  # A letter, the shapes before and after it, and the cost.
Pops = list[tuple[int, int]]  # The shapes before and after the last letter of a left side.


def unfinished_sides(rewrites: Iterable[RuleImage]) -> list[Word]:
    return sorted({left[:size] for _, left, _ in rewrites for size in range(1, len(left))})


def count_shapes(sides: int, height: int, top: int) -> int:
    return sum(int(sides ** min(level, top)) for level in range(height + 1))


class Shapes:
    """They are numbered, and 0 is that of the empty stack."""

    def __init__(self, sides: list[Word], height: int, top: int) -> None:
        shapes: list[tuple[int, tuple[Word, ...]]] = [(0, ())]
        numbers = {shapes[0]: 0}
        self._on_top: dict[Word, list[int]] = {side: [] for side in sides}
        for level, known in shapes:
            for side in sides:
                higher = min(level + 1, height), (*known, side)[-top:]
                if higher not in numbers:
                    numbers[higher] = len(shapes)
                    shapes.append(higher)
                self._on_top[side].append(numbers[higher])
        self.count = len(shapes)
        self._on_top[()] = list(range(self.count))

    def pushes(self, rewrites: Iterable[RuleImage]) -> list[Push]:
        """Those that begin a left side cost 1."""
        return [
            (side[-1], lower, higher, int(len(side) == 1))
            for side in unfinished_sides(rewrites)
            for lower, higher in set(zip(self._on_top[side[:-1]], self._on_top[side], strict=True))
        ]

    def pops(self, left: Word) -> Pops:
        return [(higher, lower) for lower, higher in enumerate(self._on_top[left[:-1]])]
