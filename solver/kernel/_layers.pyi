from collections.abc import Sequence

_State = tuple[list[int], list[int]]  # Letters from 1 up, and the uses in words of 64 bits.

class Layers:
    def __init__(
        self,
        origin: Sequence[int],
        rules: Sequence[tuple[str, Sequence[int], Sequence[int], int | None]],
        bits: int,
        forward: bool,
        first_only: bool,
        guards: Sequence[int],
        room: Sequence[int],
        /,
    ) -> None: ...
    @property
    def work(self) -> int: ...
    @property
    def strings(self) -> int: ...
    @property
    def states(self) -> int: ...
    @property
    def bytes(self) -> int: ...
    def advance(self, other: Layers, turns: int, memory: int, /) -> tuple[int, bool]: ...
    def meeting(self, other: Layers, /) -> tuple[list[_State], list[_State]] | None: ...
    def listing(self, count: int, /) -> list[_State]: ...
