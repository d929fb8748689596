"""Rewards for training. The plain one solves nothing; the shaped one measures true distances."""

import json
from functools import lru_cache

from chainproof.puzzles.formats.objects import level_from_object, level_to_line
from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from .answers import Strings
from .assignment import is_solution
from .strict import strict_answer

_SECONDS_FOR_A_DISTANCE = 10.0


def reward(
    level: Level, reply: str, solvable: bool, shaped: bool, depth: int | None = None
) -> float:
    """`depth` is the length of a shortest chain, and spares solving the level."""
    answer = strict_answer(level, reply)
    if not isinstance(answer, Strings):
        return float(answer is not None and not solvable)
    is_right = not answer.jump and is_solution(level, answer.strings)
    if not shaped or not (is_right or solvable):
        return float(is_right)
    # Where only a bound is proved in time, it stands for the depth, which never pays too much.
    depth = _bounds(level)[0] if depth is None or not solvable else depth
    moves = len(answer.strings) - 1
    if is_right:
        return (1 + depth / moves) / 2 if moves > depth else 1.0
    return _moves_gained(level, answer, depth) / (2 * depth + 2)


def write_ground_truth(level: Level, solvable: bool, depth: int) -> str:
    """A line of a level set, so it has that format's version."""
    return level_to_line(level, {"solvable": solvable, "depth": depth})


@lru_cache(maxsize=4096)
def read_ground_truth(text: str) -> tuple[Level, bool, int]:
    try:
        data = json.loads(text)
        solvable, depth = data["solvable"], data["depth"]
    except (ValueError, TypeError, KeyError):
        raise ValueError(f"{text!r:.60} is not the ground_truth of a row of `dataset`") from None
    return level_from_object(data), solvable, depth


def _moves_gained(level: Level, answer: Strings, depth: int) -> int:
    """How much nearer to the goal than the start its last valid string is, with the uses left."""
    from .dead_ends import levels_left
    from .judge import judge_strings

    valid = len(judge_strings(level, answer).moves)
    rests = levels_left(level, answer.strings[: valid + 1], None) if valid and depth else None
    lengths = (_bounds(rest, depth - 1)[1] for rest in rests or ())
    return max((depth - length for length in lengths if length is not None), default=0)


@lru_cache(maxsize=4096)
def _bounds(level: Level, max_steps: int | None = None) -> tuple[int, int | None]:
    """The proved least length of a chain, and that of the shortest one found within `max_steps`."""
    from chainproof.solver.portfolio.solve import solve_level

    result = solve_level(level, Budget(_SECONDS_FOR_A_DISTANCE, jobs=1), max_steps=max_steps)
    is_within = result.steps is not None and (max_steps is None or result.steps <= max_steps)
    return result.lower_bound or 0, result.steps if is_within else None
