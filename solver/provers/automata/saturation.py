"""Regular invariants by saturation. `kernel/saturation.hpp` says why what it finds is closed.

The level is posed in several ways, which take turns: from either end, read from the left or from
the right, and if its shape allows, as a queue.
"""

from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial, reduce
from itertools import product
from operator import or_

from chainproof.puzzles.level import Level, Match
from chainproof.solver.core.findings import Unsolvable
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings
from chainproof.solver.kernel._compiled import Invariants
from .machines import Counters, Machine, TooLarge, combine
from .queues import Queue, queues
from .traits import explain
from .transducers import View, limited_turns

_MOST_LETTERS = 5_000
_LARGEST_ALPHABET = 100
_ROOM = 12_000  # Transitions. A larger invariant would take too long to check.
_SIZE_PER_SLICE = 3_000  # Arcs or transitions that Python builds.
_WORK_PER_SHARE = 120_000
_WORK_PER_TABLE = 3_000_000
_MOST_MORE_ROUNDS = 10
_BYTES_PER_SEARCH = 2**26


@dataclass(frozen=True, slots=True)
class _Found:
    limits: int
    states: int
    finding: Callable[[], Unsolvable]


def prove(task: Task, known: Knowledge) -> Findings:
    level = task.level
    sides = sum(1 + len(rule.left) + len(rule.right) for _, rule in level.usable_rules())
    is_long = sides + sum(map(len, level.ends.values())) > _MOST_LETTERS
    if is_long or len(level.letters()) > _LARGEST_ALPHABET:
        return
    searches, memory = [], min(task.memory // 10, _BYTES_PER_SEARCH)
    for way, share in _ways(level):
        with suppress(TooLarge):
            made = way.transducer()
            system = made.letters, made.arcs, made.origin, made.stages, made.limits
            searches.append((way, share, Invariants(*system, memory)))
            if made.size < _SIZE_PER_SLICE:
                continue
        yield None
    best, more_rounds = None, 0
    while searches:
        for way, share, search in searches:
            if search.advance(share * _WORK_PER_SHARE):
                with suppress(TooLarge):
                    found = yield from _conclude(way, search)
                    if not best or (found.limits, found.states) < (best.limits, best.states):
                        best = found
        # A smaller invariant is quicker to check and says more, so the first need not be the last.
        more_rounds += bool(best)
        if best and more_rounds > min(best.limits + best.states // 4, _MOST_MORE_ROUNDS):
            break
        futile = {_game(way) for way, _, search in searches if search.is_futile}
        searches = [entry for entry in searches if _game(entry[0]) not in futile]
        yield None
    if best:
        yield best.finding()


def _ways(level: Level) -> Iterator[tuple[Queue | View, int]]:
    """Each with its share of the work."""
    yield from ((queue, 8) for queue in queues(level))
    stagings = sorted({False, bool(limited_turns(level))})
    # With a leftmost match or a pattern, far more invariants are found from the start.
    ahead = 3 if level.match is Match.FIRST or level.has_patterns else 2
    for staged, forward, mirrored in product(stagings, (True, False), (False, True)):
        yield View(level, forward, mirrored, staged), ahead if forward else 4 - ahead


def _game(way: Queue | View) -> object:
    """Ways that agree in this have the same chains, so one that finds a chain speaks for all."""
    return way.limited_turns if isinstance(way, View) else way


def _conclude(way: Queue | View, search: Invariants) -> Generator[None, None, _Found]:
    """A string belongs, after i limited turns, if a frame of stage i stores it as a member."""

    @cache
    def table(stage: int, flipped: bool) -> tuple[list[list[int]], list[list[int]]]:
        made = search.table(stage, flipped, _WORK_PER_TABLE)
        if made is None or len(made[0]) * len(made[0][0]) > _ROOM:
            raise TooLarge
        return made

    if isinstance(way, Queue):
        rows, uses = table(0, False)
        return _Found(0, len(rows), partial(way.refutation, rows, list(map(bool, uses))))
    level, turns, letters = way.level, way.limited_turns, "".join(way.level.letters())
    tracked = [(way.counted[counter],) for counter in search.tracked]
    counters = Counters(level, tracked + [turns] * bool(turns))

    @cache
    def label(stage: int, packed: int) -> int:
        counts = *packed.to_bytes(len(tracked), "little"), stage
        return counters.spend(counters.unused, counts[: len(counters.groups)])

    whole, size = Machine(letters, [(0,) * len(letters)], [0], _ROOM), 0
    for stage, frames in enumerate(way.frames):
        for frame in frames:
            rows, uses = table(stage, frame.flipped)
            labels = [reduce(or_, (label(stage, each) for each in least), 0) for least in uses]
            columns = [tuple(row[letter] for letter in frame.stored) for row in rows]
            whole = combine(whole, Machine(letters, columns, labels), or_)
            if (size := size + len(whole.next) * len(letters)) > _SIZE_PER_SLICE:
                size = 0
                yield None
    finding = partial(explain, level, whole, way.forward, counters)
    return _Found(len(counters.groups), len(whole.next), finding)
