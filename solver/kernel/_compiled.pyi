"""All that Python sees of the kernel. The header of each class says how it works."""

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
    def advance(self, other: Layers | None, turns: int, memory: int, /) -> tuple[int, bool]: ...
    def meeting(self, other: Layers, /) -> tuple[list[_State], list[_State]] | None: ...
    def numbers_of(self, letters: Sequence[int], /) -> list[int]: ...
    def shared(self, other: Layers, start: int, end: int, /) -> list[list[int]]: ...
    def listing(self, count: int, /) -> list[_State]: ...

class Trimmer:
    """Give it the formula, then the proof; `advance` until it is done; then `read`."""

    def add_clause(self, literals: list[int], /) -> None: ...
    def add_step(self, line: str, /) -> None: ...
    def advance(self) -> bool:
        """Raises ValueError if unit propagation does not bear the proof out."""

    def read(self) -> bytes: ...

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

class Heuristic:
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
    def guide(self, gauge: Heuristic, /) -> None: ...
    def advance(self, cap: int, effort: int, /) -> None: ...

Letters = bytes
