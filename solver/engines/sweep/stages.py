"""How a search over whole strings deals with reversals and swaps.

A *stage* is a guess about the rest of a chain: how many turns are still to come, and the frame
(see plans.py) that they make together. The search begins in every stage at once, and holds each
string as its frame shows it. So a turn leaves the string as it is and only leads to another stage,
and each stage has an estimate that knows which images of the rules its chains can use.

From some number of turns on, stages are *open*: that many turns follow, or more. They all share one
estimate, with every image of every rule.
"""

from itertools import count
from typing import NamedTuple

from .plans import Frame, Frames

_MOST_STAGES = 2_000


class Stage(NamedTuple):
    frame: Frame
    turns: int  # The fewest that follow.
    is_open: bool = False


def all_stages(frames: Frames, open_from: int) -> list[Stage]:
    """The first is that in which a chain ends. Raises MemoryError if there are too many."""
    stages: list[Stage] = []
    opened: set[Frame] = set()
    for turns in count():
        is_open = turns >= open_from
        if turns > frames.most_turns or not (new := frames.before(turns) - opened):
            break
        stages += [Stage(frame, turns, is_open) for frame in sorted(new)]
        if len(stages) > _MOST_STAGES:
            raise MemoryError
        if is_open:
            opened |= new
    return stages


def turns_between(frames: Frames, stages: list[Stage]) -> list[list[tuple[int, int]]]:
    """For each stage, its turns, each with the number of a stage to which it may lead."""
    closed = {(s.frame, s.turns): n for n, s in enumerate(stages) if not s.is_open}
    opened = {s.frame: n for n, s in enumerate(stages) if s.is_open}
    found = []
    for stage in stages:
        nexts = []
        for turn in frames.turns:
            frame = frames.across(stage.frame, turn)
            nexts.append((turn, closed.get((frame, stage.turns - 1))))
            nexts.append((turn, opened.get(frame) if stage.is_open else None))
        found.append([(turn, number) for turn, number in nexts if number is not None])
    return found
