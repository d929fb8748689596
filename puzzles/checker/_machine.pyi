from collections.abc import Callable, Sequence

from .costs import Numerals, Setting, Steps
from .machine import PhasedRule

class Table:
    def __init__(
        self,
        setting: Setting,
        steps: Steps,
        laters: Sequence[Table],
        reserve: Callable[[int], None],
        /,
    ) -> None: ...

class Sweeper:
    def __init__(
        self,
        tables: Sequence[Table],
        start: Numerals,
        limits: list[tuple[int, int]],
        reserve: Callable[[int], None],
        /,
    ) -> None: ...
    def estimate(self) -> int: ...
    def finishes(self, rules: Sequence[PhasedRule], most: int, /) -> bool: ...
