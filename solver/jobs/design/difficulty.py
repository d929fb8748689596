"""Measures of how hard a level is to play. They are no ratings by people.

A choice is a rule that has a use left, with a string that it makes. The way is the intended answer
if that is shortest, or else the first shortest solution in alphabetical order.
"""

import math
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, fields, replace
from itertools import islice
from typing import Any

from chainproof.puzzles.level import Level, Move
from chainproof.puzzles.moves import apply, successors
from chainproof.solver.core.budget import Budget, OutOfBudget
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.result import Result, Verdict
from chainproof.solver.core.technique import run_for
from chainproof.solver.engines.search import search
from chainproof.solver.grading.answers import Strings
from chainproof.solver.grading.judge import judge_strings
from chainproof.solver.portfolio.solve import solve_level
from .all_chains import SolutionGraph, graph_of
from .queries import SLICES_AT_A_GLANCE, glance

_MOST_JUDGED = 200
_MOST_UNDECIDED = 16  # These are the ones that take long.
_SLICES_IN_A_SMALL_LEVEL = 5
_GAMES = 1000
_MOST_SECONDS_TO_SAMPLE = 2.0
_BRIEF_SECONDS, _BRIEF_VERDICTS = 1.5, 5

_Position = tuple[str, tuple[int | None, ...]]  # A string, and the uses that each rule has left.


@dataclass(frozen=True, slots=True)
class Measure:
    value: float | None = None  # None if nothing was found in time.
    exact: bool = False
    samples: int | None = None  # How many choices or games an inexact value rests on.
    at_least: float | None = None  # What is proved, where `value` may be too high.


@dataclass(frozen=True, slots=True)
class Difficulty:
    moves: Measure  # The fewest.
    choices: Measure  # For each move along the way, on average.
    losing: Measure  # The share of those choices after which no way to the goal is found.
    chance: Measure  # That a player who chooses at random wins in the fewest moves.

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


MEASURES = tuple(field.name for field in fields(Difficulty))


def hardness(difficulty: Difficulty | None, by: str) -> float:
    """A key that sorts by one measure, from easy to hard. Levels that lack it come last."""
    value: float | None = getattr(difficulty, by).value if difficulty else None
    return math.inf if value is None else -value if by == "chance" else value


def brief_seconds(result: Result) -> float:
    """For a question that nothing hangs on. A level that was hard to solve gets more."""
    return _BRIEF_SECONDS + _BRIEF_VERDICTS * result.seconds * bool(result.has_chain)


def rank(level: Level, result: Result, by: str, budget: Budget) -> float:
    """Its `hardness`, without the work of the other measures."""
    graph = (
        graph_of(level, result, budget.start(0.5, brief_seconds(result))) if by != "moves" else None
    )
    return hardness(measure(level, result, graph, budget, by), by)


def find_difficulty(level: Level, budget: Budget) -> Difficulty | None:
    """None if no chain is known, or if the level has patterns, and so is not one game."""
    if level.has_patterns:
        return None
    budget = budget.start()
    result = solve_level(level, budget.start(0.6))
    return measure(level, result, graph_of(level, result, budget.start(0.5)), budget)


def measure(
    level: Level, result: Result, graph: SolutionGraph | None, budget: Budget, only: str = ""
) -> Difficulty | None:
    """With `only`, the other measures may be left out."""
    if result.moves is None or level.has_patterns:
        return None
    steps, is_shortest = len(result.moves), result.verdict is Verdict.SHORTEST
    way = _way(level, steps, graph) if is_shortest else None
    positions = _positions(level, result.moves if way is None else way)
    chance = Measure()
    if only in ("", "chance"):
        chance = exact_chance(level, graph) or _sampled_chance(level, steps, budget.start(0.3))
    choices, losing = _along(level, positions, budget, only in ("", "losing"))
    if way is None:  # Another run may find another chain.
        choices, losing = (replace(each, exact=False) for each in (choices, losing))
    choices, losing = (Measure(m.value, True) if m.exact else m for m in (choices, losing))
    moves = Measure(steps, is_shortest, at_least=None if is_shortest else result.lower_bound)
    return Difficulty(moves, choices, losing, chance)


def _way(level: Level, steps: int, graph: SolutionGraph | None) -> Sequence[Move] | None:
    chains = [level.answer or ()]
    with suppress(OutOfBudget):
        chains += map(tuple, islice(graph.chains() if graph else (), 1))
    rulings = (judge_strings(level, Strings(chain)) for chain in chains if len(chain) == steps + 1)
    return next((ruling.moves for ruling in rulings if ruling.correct), None)


def _first(level: Level) -> _Position:
    return level.start, tuple(rule.limit for rule in level.rules)


def _spent(left: tuple[int | None, ...], number: int) -> tuple[int | None, ...]:
    uses = left[number]
    return left if uses is None else (*left[:number], uses - 1, *left[number + 1 :])


def _positions(level: Level, moves: Sequence[Move]) -> list[_Position]:
    positions = [_first(level)]
    for move in moves:
        string, left = positions[-1]
        after = apply(level.rules[move.rule], string, move.position)
        positions.append((after, _spent(left, move.rule)))
    return positions


def _choices(level: Level, position: _Position, budget: Budget) -> Iterator[_Position]:
    string, left = position
    for number, rule in enumerate(level.rules):
        seen: set[int] = set()  # Hashes, as a long string has as many long successors.
        for _, after in successors(rule, string, level.match) if left[number] != 0 else ():
            if len(seen) % 64 == 63 and (cause := budget.ended):
                raise OutOfBudget(cause)
            if hash(after) not in seen:
                seen.add(hash(after))
                yield after, _spent(left, number)


def mean_choices(level: Level, moves: Sequence[Move], budget: Budget) -> float:
    """The measure `choices`, along these moves. Raises OutOfBudget."""
    positions = _positions(level, moves)[:-1]
    return sum(1 for each in positions for _ in _choices(level, each, budget)) / len(positions)


def _along(
    level: Level, way: list[_Position], budget: Budget, judges: bool
) -> tuple[Measure, Measure]:
    """The choices for each move, and if it `judges` them, the share of them that lose."""
    draw, count = random.Random(0), 0
    sample: list[_Position] = []
    try:
        for position in way[:-1]:
            for choice in _choices(level, position, budget):
                count += 1
                sample.insert(draw.randrange(count), choice)
                del sample[_MOST_JUDGED:]
    except OutOfBudget:
        return Measure(), Measure()
    if not count:
        return Measure(0, True), Measure(0, True)
    choices = Measure(count / (len(way) - 1), True, count)
    if not judges:
        return choices, Measure()
    budget = budget.start(at_most=_MOST_SECONDS_TO_SAMPLE)
    wins: list[bool | None] = []
    # In a level that one slice solves, what a few leave open is nearly always endless.
    is_small = _can_win(level, way[0], budget, slices=1)
    slices = _SLICES_IN_A_SMALL_LEVEL if is_small else SLICES_AT_A_GLANCE
    for choice in sample:
        verdict = choice in way or _can_win(level, choice, budget, slices)
        if budget.ended or wins.count(None) == _MOST_UNDECIDED:
            break
        wins.append(verdict)
    if not wins:
        return choices, Measure()
    lost, undecided, judged = wins.count(False), wins.count(None), len(wins)
    is_exact = judged == count and not undecided
    return choices, Measure((lost + undecided) / judged, is_exact, judged, lost / judged)


def _can_win(level: Level, position: _Position, budget: Budget, slices: int) -> bool | None:
    string, left = position
    rules = tuple(replace(rule, limit=n) for rule, n in zip(level.rules, left, strict=True))
    rest = replace(level, rules=rules, start=string)
    # A measure needs no evidence, and most choices take less to search than a proof does to check.
    known = run_for(search, Knowledge(Task(rest, memory=budget.memory // 2)), 1)
    if known.chain or known.unsolvable:
        return known.chain is not None
    return glance(rest, budget, slices=slices).has_chain if slices > 1 else None


def exact_chance(level: Level, graph: SolutionGraph | None) -> Measure | None:
    """A game that leaves the strings of the shortest solutions cannot win in time."""
    if graph is None:
        return None
    chances = {_first(level): 1.0}
    try:
        for links in graph.links:
            on_time = {string for children in links.values() for string, _ in children}
            earlier, chances = chances, defaultdict(float)
            for position, chance in earlier.items():
                kept = [
                    c if c[0] in on_time else None for c in _choices(level, position, graph.budget)
                ]
                for choice in filter(None, kept):
                    chances[choice] += chance / len(kept)
                graph.spend(len(position[0]) + 8 * len(level.rules), 1)
    except OutOfBudget:
        return None
    return Measure(min(1.0, sum(chances.values())), True)


def _sampled_chance(level: Level, steps: int, budget: Budget) -> Measure:
    draw, budget = random.Random(0), budget.start(at_most=_MOST_SECONDS_TO_SAMPLE)
    wins: list[bool] = []
    with suppress(OutOfBudget):
        while len(wins) < _GAMES and not budget.ended:
            position: _Position | None = _first(level)
            for _ in range(steps):
                if position and position[0] != level.goal:
                    choices = _choices(level, position, budget)
                    position = max(choices, key=lambda _: draw.random(), default=None)
            wins.append(position is not None and position[0] == level.goal)
    return Measure(sum(wins) / len(wins) if wins else None, False, len(wins))
