from collections.abc import Callable, Sequence

class Ball:
    def __init__(
        self,
        origin: bytes,
        rules: Sequence[tuple[str, bytes, bytes, int | None]],
        most: Sequence[int],
        forward: bool,
        first_only: bool,
        reserve: Callable[[int], None],
        /,
    ) -> None: ...
    @property
    def frontier(self) -> int: ...
    def grow(self, other: Ball, keep: bool) -> bool: ...
