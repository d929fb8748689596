"""Grades many replies, several at a time."""

import threading
from collections.abc import Iterator, Sequence

from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.level import Level
from chainproof.solver.budget import Budget
from chainproof.solver.ordered import map_in_order
from chainproof.solver.referee.grade import Grade, grade

Pair = tuple[Level, str]


def grade_all(
    pairs: Sequence[Pair | LevelError], budget: Budget, cancel: threading.Event
) -> Iterator[Grade | LevelError]:
    """The grades, in order. The levels that run at once share the cores and the memory."""
    threads = max(1, min(budget.cores, len(pairs)))
    share = budget.shared_by(threads)

    def job(pair: Pair | LevelError) -> Grade | LevelError:
        return pair if isinstance(pair, LevelError) else grade(*pair, share, cancel=cancel)

    return map_in_order(job, pairs, threads, cancel)
