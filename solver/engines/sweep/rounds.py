"""Which sweep to run. Estimates differ greatly by direction, so all four get a short trial, and
the best go on with finer shapes. Each sweep is sound by itself: the choice affects only speed."""

import time
from collections.abc import Generator, Iterator
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from chainproof.puzzles.level import Level, Match
from chainproof.puzzles.moves import solves
from chainproof.puzzles.turns import Plan, every_turn, unturned
from chainproof.solver.core.findings import Chain, Finding, LowerBound
from chainproof.solver.core.technique import Findings, Knowledge, Task
from .astar import Sweep
from .estimate import size
from .plans import DIRECTIONS, MOST_TURNS, Direction, all_sides

_MOST_MOVES = 5000
_TURN_SECONDS = 0.02
# Up to this length an edge may span the whole goal at any cap, so a high cap costs nothing.
_SHORT_STRING = 40


@dataclass(frozen=True, slots=True)
class Round:
    depth: int
    directions: int  # How many of the best so far take part.
    expansions: int
    most_work: float  # An estimate that would take more additions than this is not built.


_ROUNDS = (Round(0, 4, 1500, 1e13), Round(1, 2, 8000, 1e11), Round(2, 1, 60_000, 3e11))


@dataclass(frozen=True, slots=True)
class Runner:
    direction: Direction
    search: Sweep
    pieces: Iterator[None]


def sweep(task: Task, known: Knowledge) -> Findings:
    level = task.level
    turns = every_turn(level, MOST_TURNS)
    if turns is None:
        return
    cap = _first_cap(level, turns)
    while cap <= _MOST_MOVES:
        # The cap decides what an estimate costs, so it starts low and never passes the horizon.
        if known.horizon is not None:
            cap = min(cap, known.horizon)
        if cap >= known.lower_bound:
            yield from _race(task, turns, cap)
            if known.lower_bound <= cap:
                return
        cap += cap // 2 + 1


def _first_cap(level: Level, turns: list[Plan]) -> int:
    """A guess at the length of the chain. A wrong one costs time and nothing else."""
    if max(len(level.start), len(level.goal)) <= _SHORT_STRING:
        return 120
    goals = (unturned(level, plan, level.goal) for plan in turns)
    edits = min(Levenshtein.distance(level.start, goal, score_cutoff=200) for goal in goals)
    sides = all_sides(level, turns[:1])
    edits_of_all_rules = sum(Levenshtein.distance(*pair, score_cutoff=200) for pair in sides)
    moves = edits * len(sides) / max(1, edits_of_all_rules)
    return 1 + round(1.5 * moves)  # Too low a cap costs more than too high a one.


def _race(task: Task, turns: list[Plan], cap: int) -> Findings:
    runners: list[Runner] = []
    directions = list(DIRECTIONS)
    # Even a perfect estimate needs an expansion for each letter.
    one_pass = 2 * max(len(task.level.start), len(task.level.goal))
    for trial in _ROUNDS:
        entrants = (_enter(task, turns, d, cap, trial) for d in directions[: trial.directions])
        runners = runners[:1] + [runner for runner in entrants if runner]
        for runner in runners:
            if (yield from _advance(runner, task, one_pass + trial.expansions)):
                return
        runners.sort(key=lambda runner: (-runner.search.bound, -runner.search.depth))
        directions = list(dict.fromkeys(runner.direction for runner in runners))
    del runners[1:]
    if runners:
        yield from _advance(runners[0], task, expansions=None)


def _enter(
    task: Task, turns: list[Plan], direction: Direction, cap: int, trial: Round
) -> Runner | None:
    viewed = direction.view(task.level)
    cells, work = size(all_sides(viewed, turns), viewed.goal, cap, trial.depth)
    if work * len(turns) > trial.most_work or 8 * cells * len(turns) > task.memory:
        return None
    task.counters["sweeps"] += 1
    search = Sweep(viewed, turns, cap, trial.depth)
    return Runner(direction, search, search.run())


def _advance(
    runner: Runner, task: Task, expansions: int | None
) -> Generator[Finding | None, None, bool]:
    """Run up to so many expansions in all. Returns whether the sweep came to its end."""
    search = runner.search
    reported, turn_ends = 0, time.perf_counter() + _TURN_SECONDS
    others = task.counters["states"] - search.expanded  # Those of the other sweeps.
    for _ in runner.pieces:
        task.counters["states"] = others + search.expanded
        if search.bound > reported:
            reported = search.bound
            yield LowerBound(reported)
        if expansions is not None and search.expanded >= expansions:
            return False
        if time.perf_counter() >= turn_ends:
            if search.bytes > task.memory:
                raise MemoryError
            yield None
            turn_ends = time.perf_counter() + _TURN_SECONDS
    yield LowerBound(search.bound)
    if search.moves is not None:
        chain = Chain(runner.direction.restore(search.level, search.moves))
        if task.level.match is Match.ANY or solves(task.level, chain.moves):
            yield chain
    return True
