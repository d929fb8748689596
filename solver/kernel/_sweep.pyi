"""The sweep's loops. plain_sweep.py has the same classes, and describes them."""

from collections.abc import Sequence

class Phase:
    def __init__(
        self,
        letters: int,
        shapes: int,
        pushes: Sequence[tuple[int, int, int, int]],
        rewrites: Sequence[
            tuple[int, int, Sequence[int], Sequence[int], Sequence[tuple[int, int]]]
        ],
    ) -> None: ...

class Estimate:
    work: int
    bytes: int
    def __init__(
        self,
        phase: Phase,
        laters: Sequence[Estimate],
        goal: Sequence[int],
        ceiling: int,
        reach: int,
    ) -> None: ...
    def build(self, effort: int) -> bool: ...

class Sweep:
    bound: int
    expanded: int
    work: int
    bytes: int
    def __init__(
        self,
        phases: Sequence[Estimate],
        start: Sequence[int],
        limits: Sequence[int | None],
        prices: dict[int, int],
    ) -> None: ...
    def prepare(self, effort: int) -> bool: ...
    def advance(self, cap: int, effort: int) -> None: ...
    def rewrites(self) -> list[tuple[int, int, int]] | None: ...
