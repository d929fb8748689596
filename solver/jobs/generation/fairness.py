"""Keeps a level from giving its answer away.

A deep level that falls to players who do not think ahead tests nothing, and neither does an
unsolvable one that a look at its surface tells from its solvable twin.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import groupby

from rapidfuzz.distance import Levenshtein

from chainproof.puzzles.level import Level
from chainproof.puzzles.moves import predecessors, successors
from chainproof.solver.kernel.side import Side
from .explore import reaches
from .request import Dice

# Below this depth nearly every level falls to luck.
_LEAST_DEPTH = 7
_PATIENCE = 6  # Moves that a player gets for each move of the shortest chain.
_GREEDY_GAMES, _RANDOM_GAMES = 4, 12

Option = tuple[int, str]  # A rule's number, and the string that it makes.
_ANAGRAMS_TRIED = 40
_LURE_DEPTH = 6  # Moves that can be undone from the twin's goal, at the least.
_LURE_STATES = 5000


def falls_to_luck(level: Level, steps: int, dice: Dice) -> bool:
    """Whether a greedy or a random player wins any of a few games."""

    def nearest(options: list[Option]) -> Option:
        distances = [Levenshtein.distance(string, level.goal) for _, string in options]
        least = min(distances)
        return dice.pick([o for o, d in zip(options, distances, strict=True) if d == least])

    players = [nearest] * _GREEDY_GAMES + [dice.pick] * _RANDOM_GAMES
    return steps >= _LEAST_DEPTH and any(_wins(level, p, _PATIENCE * steps) for p in players)


def _wins(level: Level, choose: Callable[[list[Option]], Option], moves: int) -> bool:
    string, visited, used = level.start, {level.start}, [0] * len(level.rules)
    widest = 2 * max(len(level.start), len(level.goal)) + 4
    for _ in range(moves):
        options = [
            (number, after)
            for number, rule in enumerate(level.rules)
            if used[number] != rule.limit
            for _, after in successors(rule, string, level.match)
            if after not in visited and len(after) <= widest
        ]
        if not options:
            return False
        number, string = choose(options)
        if string == level.goal:
            return True
        used[number] += 1
        visited.add(string)
    return False


def likely_twin(level: Level, around: Side, dice: Dice) -> Level | None:
    """The level with its goal's inner letters shuffled, into a string that `around` lacks.

    That it has no chain is still to be proved.
    """
    goal, looks = level.goal, _looks(level)
    tried = {goal}
    for _ in range(_ANAGRAMS_TRIED if len(goal) > 3 else 0):
        anagram = "".join([goal[0], *dice.shuffled(goal[1:-1]), goal[-1]])
        if anagram in tried or around.depths(anagram):
            continue
        tried.add(anagram)
        twin = replace(level, goal=anagram)
        lure = min(around.depth, _LURE_DEPTH)
        if _looks(twin) == looks and reaches(Side(twin, False, every_way=True), lure, _LURE_STATES):
            return twin
    return None


def _looks(level: Level) -> tuple[int, ...]:
    """The goal's runs of one letter, its distance from the start, and its moves in and out."""
    goal = level.goal
    moves = (
        sum(1 for rule in level.rules for _ in neighbours(rule, goal, level.match))
        for neighbours in (predecessors, successors)
    )
    return len(list(groupby(goal))), Levenshtein.distance(level.start, goal), *moves
