"""Which search to run. Estimates differ greatly by direction, so each direction gets slices of
time, and the one that is ahead gets most. Each is sound by itself: the choice affects only speed.
"""

from collections.abc import Generator, Iterator, Sequence

from chainproof.puzzles.level import Level, Match
from chainproof.puzzles.moves import solves
from chainproof.puzzles.turns import turns_of
from chainproof.solver.core.directions import Direction
from chainproof.solver.core.findings import Chain, Finding, LowerBound
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings
from .cases import Cases, directions_for
from .estimate import EFFORT, Precision, tuned

# A runner yields the work of each small piece, and its findings in between.
Runner = Iterator[int | Finding]

_MOST_MOVES = 65_534  # The checker takes no higher bound than one more.
_SHORT, _LONG, _LEAST_CAP = 100, 2000, 16
# Once searching has cost so much more than building, a tuned estimate pays; and then a finer one.
_SEARCH_BEFORE_TUNING, _SEARCH_PER_BUILD = 2, 6
# Among many plans, a taller estimate rules out more than a higher ceiling does.
_SECOND_WITH_TURNS = Precision(2, 1, 16)
_SHARES = 12, 3, 1, 1
_SHARE_WITHOUT_A_BOUND = 2


def sweep(task: Task, known: Knowledge) -> Findings:
    return _race([_refine(direction, task, known) for direction in directions_for(task.level)])


def _race(runners: Sequence[Runner]) -> Findings:
    """Runners that prove higher bounds, and with less work, get more of the slices.

    One that runs out of memory leaves. Once one ends, the others have nothing to add.
    """
    standings = dict.fromkeys(runners, (-1, 0))  # A bound of 1 takes no estimate.
    work, served = dict.fromkeys(runners, 0), dict.fromkeys(runners, 0.0)
    while True:
        ranked = sorted(standings, key=standings.__getitem__)
        runner = min(ranked, key=served.__getitem__)
        has_bound = standings[runner][0] < -1
        share = _SHARES[ranked.index(runner)] if has_bound else _SHARE_WITHOUT_A_BOUND
        began = work[runner]
        try:
            while work[runner] - began < EFFORT // 2:
                piece = next(runner)
                if isinstance(piece, int):
                    work[runner] += piece
                    continue
                if isinstance(piece, LowerBound):
                    standings[runner] = min(standings[runner], (-piece.steps, work[runner]))
                yield piece
        except StopIteration:
            return
        except MemoryError:
            del standings[runner]
            if not standings:
                raise
        served[runner] += (work[runner] - began) / share
        yield None


def _refine(direction: Direction, task: Task, known: Knowledge) -> Runner:
    """One direction, with ever finer estimates and ever higher caps."""
    cap = _first_cap(task.level)
    precisions: list[Precision] = list(Cases.PRECISIONS)
    if turns_of(task.level):
        precisions[1] = _SECOND_WITH_TURNS
    rung = 0
    while True:
        try:
            search = Cases(task, direction, precisions[rung], _within(cap, known))
            patience = _SEARCH_PER_BUILD if rung else _SEARCH_BEFORE_TUNING
            is_finest = rung + 1 == len(precisions)
            has_ended = yield from _report(search, known, None if is_finest else patience)
            if not has_ended and not rung:
                best = yield from tuned(search.level, precisions[0], search.cap, search.memory)
                precisions = [p._replace(first=best.first, prices=best.prices) for p in precisions]
        except MemoryError:
            if not rung:
                raise
            del precisions[rung:]
            rung -= 1
            continue
        if not has_ended:
            rung += 1
        elif search.moves is None and _within(cap + 1, known) > cap and cap < _MOST_MOVES:
            cap = min(4 * cap, _MOST_MOVES)
        else:
            return


def _first_cap(level: Level) -> int:
    """On long strings an estimate's size grows with the cap, so it begins at a guess."""
    longest = max(len(level.start), len(level.goal))
    if longest <= _SHORT:
        return _MOST_MOVES
    if longest > _LONG:
        return _LEAST_CAP
    from rapidfuzz.distance import Levenshtein

    return _LEAST_CAP + 2 * Levenshtein.distance(level.start, level.goal)


def _report(
    search: Cases, known: Knowledge, patience: int | None
) -> Generator[int | Finding, None, bool]:
    """Its findings. Returns whether it came to its end; if not, it has outgrown its estimate."""
    level, bound, moves, work = known.task.level, 0, None, 0
    for piece in search.run():
        yield piece
        work += piece
        is_new, moves = search.moves is not moves, search.moves
        # Under `match: first`, a sweep has solved the level with `any`.
        if is_new and moves is not None and (level.match is Match.ANY or solves(level, moves)):
            yield Chain(moves)
        if search.bound > bound:
            bound = search.bound
            yield LowerBound(bound, search.evidence | {"bound": bound})
        search.cap = _within(search.cap, known)
        search.knows_a_chain |= known.chain is not None
        if patience and search.search_work > patience * (work - search.search_work):
            return False
    return True


def _within(cap: int, known: Knowledge) -> int:
    return cap if known.horizon is None else min(cap, known.horizon)
