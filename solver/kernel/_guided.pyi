"""A* over whole strings. plain_guided.py has the same classes, and describes them."""

from collections.abc import Sequence

from ._sweep import Estimate

class Gauge:
    work: int
    bytes: int
    def __init__(
        self,
        estimate: Estimate,
        mirrored: bool,
        ways: Sequence[tuple[int, int, int, int]],
        end_symbol: int,
        per_move: int,
        memory: int,
        /,
    ) -> None: ...
    def moves(self, word: Letters, /) -> int: ...

class Guided:
    bound: int
    moves: list[tuple[int, int]] | None
    expanded: int
    work: int
    bytes: int
    def __init__(
        self,
        start: Letters,
        goal: Letters,
        rules: Sequence[tuple[Letters, Letters, int | None]],
        backwards: bool,
        dives: bool,
        /,
    ) -> None: ...
    def guide(self, gauge: Gauge, /) -> None: ...
    def advance(self, cap: int, effort: int, /) -> None: ...

Letters = bytes
