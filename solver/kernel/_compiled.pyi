"""All that Python sees of the kernel. The header of each class says how it works."""

from collections.abc import Sequence

class Targets:
    def __init__(
        self,
        columns: Sequence[int],
        next: Sequence[Sequence[int]],
        accepting: Sequence[bool],
        dead: int | None,
        /,
    ) -> None: ...

class Layers:
    def __init__(
        self,
        letters: str,
        origins: Sequence[str],
        rules: Sequence[tuple[str, str, str, int | None]],
        forward: bool,
        first_only: bool,
        guards: Sequence[int],
        room: Sequence[int],
        longest: int,
        every_way: bool,
        /,
    ) -> None: ...
    @property
    def work(self) -> int: ...
    @property
    def meeting(self) -> tuple[int, int] | None: ...
    @property
    def strings(self) -> int: ...
    @property
    def states(self) -> int: ...
    @property
    def bytes(self) -> int: ...
    def expand(
        self, other: Layers | None, targets: Targets | None, slices: int, memory: int, /
    ) -> tuple[int, bool]: ...
    def string(self, state: int, /) -> str: ...
    def has_one_way(self, state: int, /) -> bool: ...
    def depths(self, string: str, /) -> list[int]: ...
    def ancestry(self, state: int, /) -> list[tuple[str, list[int]]]: ...
    def partners(
        self, start: int, end: int, other: Layers, theirs: int, /
    ) -> list[tuple[int, int]]: ...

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
    def guide(self, heuristic: Heuristic, /) -> None: ...
    def advance(self, cap: int, effort: int, /) -> None: ...

Letters = bytes
