"""All that Python sees of the kernel. The header of each class says how it works."""

from collections.abc import Sequence
from typing import ClassVar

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

class Chart:
    MOST: ClassVar[int]
    def __init__(
        self,
        backlogs: int,
        symbols: int,
        compounds: Sequence[tuple[int, int]],
        edges: Sequence[tuple[int, int, int, int, int]],
        start: Sequence[int],
        goal: Sequence[int],
        spans: int,
        rate: int,
        /,
    ) -> None: ...
    @property
    def cost(self) -> int | None: ...
    @property
    def work(self) -> int: ...
    @property
    def bytes(self) -> int: ...
    def advance(self, work: int, /) -> bool: ...
    def cheapest(self) -> list[int] | None: ...

class Forest:
    def __init__(self, chart: Chart, most: int, /) -> None: ...
    def __len__(self) -> int: ...
    @property
    def outgrown(self) -> bool: ...
    @property
    def work(self) -> int: ...
    def advance(self, pieces: int, /) -> bool: ...
    def around(
        self, labels: Sequence[int], weights: Sequence[int], /
    ) -> dict[tuple[int, int], tuple[int, int]]: ...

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
        /,
    ) -> None: ...
    def moves(self, word: Letters, /) -> int: ...
    def forget(self) -> None: ...

class Guided:
    bound: int
    moves: Moves | None
    expanded: list[int]
    work: int
    bytes: int
    def __init__(self, goal: Letters, limits: Limits, backwards: bool, dives: bool, /) -> None: ...
    def add_stage(
        self,
        start: Letters,
        rewrites: Rewrites,
        mirrored: bool,
        turns: Sequence[tuple[int, int]],
        needed: int,
        /,
    ) -> None: ...
    def guide(self, stage: int, heuristic: Heuristic, /) -> None: ...
    def advance(self, cap: int, effort: int, /) -> None: ...

class RowCosts:
    work: int
    bytes: int
    kept_bytes: int
    def __init__(
        self,
        start: Sequence[int],
        goal_size: int,
        shapes: int,
        mirrored: bool,
        letters: int,
        ways: Sequence[tuple[int, int, int, int]],
        per_move: int,
        most_moves: int,
        /,
    ) -> None: ...
    def add(self, estimate: Estimate, symbol: int, first: int, count: int, /) -> None: ...
    def prepare(self, effort: int, /) -> bool: ...
    def of_start(self) -> int: ...
    def most_moves(self) -> int: ...
    def narrow(self, cap: int, /) -> list[tuple[int, int]]: ...
    def forget(self) -> None: ...

class Timeline:
    rules: list[int] | None
    expanded: int
    work: int
    bytes: int
    def __init__(
        self,
        costs: RowCosts,
        start: Letters,
        goal: Letters,
        rewrites: Sequence[tuple[int, Letters, Letters, Letters]],
        bans: Letters,
        limits: Limits,
        cap: int,
        width: int | None,
        taxes: Sequence[int],
        /,
    ) -> None: ...
    def advance(self, effort: int, /) -> bool: ...

class BestFirst:
    states: int
    work: int
    bytes: int
    def __init__(
        self,
        rewrites: Rewrites,
        turns: Sequence[tuple[int, ...]],
        limits: Limits,
        anywhere: bool,
        weight: int,
        /,
    ) -> None: ...
    def connect(self, targets: Sequence[Sequence[Letters]], moves: int, piece: int, /) -> None: ...
    def shorten(self, strings: Sequence[Letters], rules: Sequence[int], /) -> None: ...
    def advance(self, effort: int, /) -> bool: ...
    def shortcuts(self) -> list[tuple[int, int, Moves]]: ...

class Peaks:
    moves: Moves | None
    states: int
    bytes: int
    def __init__(self, start: Letters, goal: Letters, both: Sequence[Rewrites], /) -> None: ...
    def advance(self, effort: int, /) -> bool: ...

class Invariants:
    tracked: list[int]
    is_futile: bool
    def __init__(
        self,
        letters: int,
        arcs: Sequence[Sequence[tuple[int, int, int, int]]],
        origin: int,
        stages: Sequence[tuple[Sequence[int], int]],
        limits: Sequence[int],
        memory: int,
        /,
    ) -> None: ...
    def advance(self, work: int, /) -> bool: ...
    def table(
        self, stage: int, reversed: bool, most_work: int, /
    ) -> tuple[list[list[int]], list[list[int]]] | None: ...

Letters = bytes
Limits = Sequence[int | None]
Moves = list[tuple[int, int]]
Rewrites = Sequence[tuple[int, Letters, Letters]]

class Potentials:
    bound: int
    moves: Moves | None
    is_cut: bool
    longest: int
    expanded: int
    work: int
    bytes: int
    def __init__(
        self,
        start: Letters,
        goal: Letters,
        rewrites: Rewrites,
        turns: Sequence[tuple[int, ...]],
        limits: Limits,
        anywhere: bool,
        frames: Sequence[tuple[bool, Letters]],
        span: int,
        priced: Sequence[int],
        /,
    ) -> None: ...
    def add(self, weights: Sequence[int], prices: Sequence[int], rate: int, /) -> None: ...
    def advance(self, cap: int, effort: int, /) -> bool: ...
    def sample(self) -> tuple[Letters, list[tuple[int, int]], int]: ...
