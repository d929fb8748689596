"""Looks for a chain that first grows and then shrinks, as one for Post's correspondence problem.

Such a chain is followed inwards from both ends at once: growing moves are made on the start, and
shrinking ones are undone on the goal, until the two strings are equal. Letters at their ends that
neither side can change must agree, and are cut off. That pairs each early move with the late moves
that cancel it, however far apart they are, and leaves only a short overhang. The shortest go first.

It ignores limits and `match: first`, so each chain is replayed. It proves nothing.
"""

from chainproof.puzzles.moves import solves
from chainproof.solver.core.findings import Chain
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings
from chainproof.solver.kernel._compiled import Peaks
from chainproof.solver.kernel.spelling import fits_in_bytes, moves_of, rewrites_of, speller

_EFFORT = 500_000


def find_peak(task: Task, known: Knowledge) -> Findings:
    level = task.level
    if not fits_in_bytes(level):
        return
    spell, rewrites = speller(level), rewrites_of(level)
    early = [(rule, left, right) for rule, left, right in rewrites if len(left) <= len(right)]
    late = [(rule, right, left) for rule, left, right in rewrites if len(left) >= len(right)]
    search, has_more = Peaks(spell(level.start), spell(level.goal), (early, late)), True
    while has_more and not known.chain and search.bytes < task.memory // 2:
        has_more = search.advance(_EFFORT)
        task.counters["states"] = search.states
        if search.moves and solves(level, moves := moves_of(level, search.moves)):
            yield Chain(moves)
        yield None
