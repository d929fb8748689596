"""Looks for chains under `match: first` with a beam of sweeps. It proves nothing.

A sweep says which rewrites are made, but not when. It is a chain under `match: first` if they can
be so ordered that each has no other match to its left. So each sweep carries a *timetable*: a
partial order of its moves. Every match that ever stands to the left of a move must be born after
it, or die before it. Where only one of these is possible it is entered, and where none is, the
sweep is dropped. The choices that remain are made at the end.

The sweep runs in a mirror, from the right. So a move comes before the matches that could block it,
and a bad one is dropped within a few letters. The estimate ranks the sweeps, and only the best pass
each letter of the start. Each *attempt* is one such pass. They grow ever wider.
"""

from collections.abc import Iterator
from itertools import cycle

from chainproof.puzzles.level import Level, Move
from chainproof.puzzles.moves import solves, successors
from chainproof.solver.core.directions import Direction
from chainproof.solver.core.findings import Chain
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings
from chainproof.solver.kernel._compiled import Beam
from chainproof.solver.kernel.spelling import limits_of
from .estimate import EFFORT, Estimates, Precision
from .plans import Frames

_FIRST_WIDTH, _GROWTH, _MOST_ATTEMPTS = 20, 1.5, 30
_MOST_MOVES = 128
_PRECISION = Precision(1, 1, 127)  # Under a lower ceiling, dead ends would look cheap.
_TAXES = 1, 0, 3, 2, 5  # The half moves that a pending letter counts for on top.


def find_chains(task: Task, known: Knowledge) -> Findings:
    """The two ends share the work equally. One that runs out of memory or attempts leaves."""
    if not all(rule.left for _, rule in task.level.usable_rules()):
        return
    served = {_attempts(task, known, Direction(back, mirrored=True)): 0 for back in (False, True)}
    while served:
        side = min(served, key=served.__getitem__)
        pause = served[side] + EFFORT // 2
        try:
            while served[side] < pause:
                if isinstance(piece := next(side), int):
                    served[side] += piece
                else:
                    yield piece
        except (MemoryError, StopIteration):
            del served[side]
        yield None


def _attempts(task: Task, known: Knowledge, direction: Direction) -> Iterator[int | Chain]:
    level, viewed, memory = task.level, direction.view(task.level), task.memory // 4
    frames = Frames(viewed)
    start = frames.marked(frames.last, viewed.start)
    lefts = [frames.spell(frames.last, rule.left[::-1]) for rule in level.rules]
    numbers = {side: number for number, side in enumerate(dict.fromkeys(lefts))}
    matches = [*numbers], [numbers[left] for left in lefts], direction.backwards
    estimate = yield from Estimates(viewed, _PRECISION, _MOST_MOVES, memory).for_any_plan()
    for attempt, tax in zip(range(_MOST_ATTEMPTS), cycle(_TAXES)):
        width = int(_FIRST_WIDTH * _GROWTH**attempt)
        beam = Beam(estimate, start, *matches, limits_of(level), width, tax)
        task.counters["width"] = max(task.counters["width"], width)
        has_more = True
        while has_more:
            work, horizon = beam.work, known.horizon
            has_more = beam.advance(_MOST_MOVES if horizon is None else horizon, EFFORT // 2)
            if beam.bytes > memory:
                raise MemoryError
            yield beam.work - work
        if (rules := beam.rules) is not None:
            moves = _played(level, rules[::-1] if direction.backwards else rules)
            if solves(level, moves):
                yield Chain(moves)


def _played(level: Level, rules: list[int]) -> tuple[Move, ...]:
    """As many of the rules as have a match, in turn."""
    string, moves = level.start, []
    for number in rules:
        if not (first := next(iter(successors(level.rules[number], string, level.match)), None)):
            break
        at, string = first
        moves.append(Move(number, at))
    return tuple(moves)
