from collections.abc import Callable, Sequence

from ._machine import Table
from .leftmost import Way

class StringCosts:
    def __init__(
        self,
        table: Table,
        ways: Sequence[Way],
        contexts: int,
        mirrored: bool,
        per_move: int,
        reserve: Callable[[int], None],
        /,
    ) -> None: ...
    def moves(self, letters: bytes, /) -> int: ...

def reaches_goal(
    start: bytes,
    goal: bytes,
    rules: Sequence[tuple[bytes, bytes, int | None]],
    gauges: Sequence[StringCosts],
    bound: int,
    reserve: Callable[[int], None],
    /,
) -> bool: ...
