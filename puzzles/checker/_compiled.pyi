from collections.abc import Callable, Sequence

from .base import Meter
from .costs import Numerals, Setting, Steps
from .ends import StringSet
from .leftmost import Way
from .sweeps import PhasedRule

class Targets:
    def __init__(self, letters: str, strings: StringSet, /) -> None: ...

class Side:
    def __init__(
        self,
        letters: str,
        rules: Sequence[tuple[str, str, str, int | None]],
        origins: Sequence[str],
        forward: bool,
        first_only: bool,
        reserve: Callable[[int], None],
        /,
    ) -> None: ...
    @property
    def frontier(self) -> int: ...
    def grow(self, other: Side | Targets, keep: bool, /) -> bool: ...

class ClauseSet:
    def __init__(self, meter: Meter, /) -> None: ...
    @property
    def refuted(self) -> bool: ...
    def add(self, literals: Sequence[int], /) -> None: ...
    def delete(self, literals: Sequence[int], /) -> None: ...
    def implies(self, literals: Sequence[int], /) -> bool: ...
    def resolvents_are_implied(self, literals: list[int], /) -> bool: ...

class Table:
    def __init__(
        self,
        setting: Setting,
        steps: Steps,
        laters: Sequence[Table],
        reserve: Callable[[int], None],
        /,
    ) -> None: ...

class RowCosts:
    def __init__(
        self,
        ways: Sequence[tuple[int, ...]],
        letters: int,
        contexts: int,
        shapes: int,
        mirrored: bool,
        per_move: int,
        budget: int,
        windows: Sequence[int],
        reserve: Callable[[int], None],
        /,
    ) -> None: ...
    def add(self, table: Table, first: int, count: int, /) -> None: ...
    def read_start(self, start: bytes, /) -> list[tuple[int, int]] | None: ...

def has_timeline(
    costs: RowCosts,
    start: bytes,
    goal: bytes,
    rewrites: Sequence[tuple[int, bytes, bytes, int]],
    sides: Sequence[bytes],
    limits: Sequence[int | None],
    reserve: Callable[[int], None],
    /,
) -> bool: ...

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
    stages: Sequence[tuple[object, ...]],
    goal: bytes,
    limits: Sequence[int | None],
    bound: int,
    reserve: Callable[[int], None],
    /,
) -> bool: ...

class Pruning:
    def __init__(
        self,
        potentials: Sequence[tuple[list[int], list[int], int]],
        base: int,
        span: int,
        goal: bytes,
        reserve: Callable[[int], None],
        /,
    ) -> None: ...
    def allows(self, rewrite: tuple[int, bytes, bytes], /) -> bool: ...
    def runs_out(
        self,
        start: bytes,
        rewrites: Sequence[tuple[int, bytes, bytes]],
        turns: Sequence[tuple[int, tuple[bool, bytes]]],
        frames: Sequence[tuple[bool, bytes]],
        limits: dict[int, int],
        first_only: bool,
        bound: int | None,
        longest: int,
        /,
    ) -> bool: ...
