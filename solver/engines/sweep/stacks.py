"""A finite summary of the pending letters.

Pending letters form a stack of unfinished left sides. A *shape* remembers that stack exactly up to
some depth, and beyond it only the top. Every real stack has a shape, and forgetting only allows
more, so bounds that hold for shapes hold for stacks.
"""

from collections import defaultdict
from collections.abc import Iterable

_FORGOTTEN = ""  # Stands at the bottom of a shape, for all that lies below its top.
EMPTY = 0  # The number of the shape of the empty stack.


def unfinished_sides(left_sides: Iterable[str]) -> list[str]:
    return sorted({left[:size] for left in left_sides for size in range(1, len(left))})


def count_shapes(unfinished: int, depth: int) -> int:
    return sum(int(unfinished**level) for level in range(depth + 1)) + unfinished


class Shapes:
    def __init__(self, left_sides: Iterable[str], depth: int) -> None:
        sides = unfinished_sides(left_sides)
        shapes: list[tuple[str, ...]] = [()]
        number = {shapes[EMPTY]: EMPTY}
        # For each unfinished side, and each shape: the shape with that side on top.
        self.on_top: dict[str, list[int]] = {side: [] for side in sides}
        for shape in shapes:
            for side in sides:
                exact = len(shape) < depth and _FORGOTTEN not in shape
                higher = (*shape, side) if exact else (_FORGOTTEN, side)
                if higher not in number:
                    number[higher] = len(shapes)
                    shapes.append(higher)
                self.on_top[side].append(number[higher])
        self.count = len(shapes)
        self.pushes = self._pushes()
        self._prices: dict[str, dict[int, int]] = {"": {EMPTY: 0}}

    def _pushes(self) -> dict[str, dict[int, dict[int, int]]]:
        """For each letter and shape: the shapes that leaving it pending leads to, with the price.

        A move is paid for with the first letter of its left side, so that letters cannot be
        passed over for free, even where the shape forgets them.
        """
        pushes: dict[str, dict[int, dict[int, int]]] = defaultdict(lambda: defaultdict(dict))
        for side, highers in self.on_top.items():
            lowers = self.on_top[side[:-1]] if len(side) > 1 else range(self.count)
            for lower, higher in zip(lowers, highers, strict=True):
                pushes[side[-1]][lower][higher] = 1 if len(side) == 1 else 0
        return pushes

    def of(self, pending: str) -> dict[int, int]:
        """The shapes that `pending` may have, each with the fewest moves that it has begun."""
        if pending not in self._prices:
            known = len(pending) - 1
            while pending[:known] not in self._prices:
                known -= 1
            for size in range(known, len(pending)):
                prices: dict[int, int] = {}
                for lower, paid in self._prices[pending[:size]].items():
                    for higher, price in self.pushes[pending[size]][lower].items():
                        prices[higher] = min(paid + price, prices.get(higher, paid + price))
                self._prices[pending[: size + 1]] = prices
        return self._prices[pending]
