"""An unsolvable twin of a level, which a look at its surface does not tell from the original."""

from dataclasses import replace
from itertools import groupby

from rapidfuzz.distance import Levenshtein

from chainproof.puzzles.level import Level
from chainproof.puzzles.moves import predecessors, successors
from chainproof.solver.generation.dice import Dice
from chainproof.solver.generation.explore import Exploration

_ANAGRAMS_TRIED = 40
_LURE_DEPTH = 6  # Moves that can be undone from the twin's goal, at the least.
_LURE_STATES = 5000


def likely_twin(level: Level, around: Exploration, dice: Dice) -> Level | None:
    """The level with its goal's inner letters shuffled, into a string that `around` lacks.

    That it has no chain is still to be proved.
    """
    goal, looks = level.goal, _looks(level)
    tried = {goal}
    for _ in range(_ANAGRAMS_TRIED if len(goal) > 3 else 0):
        anagram = "".join([goal[0], *dice.shuffled(goal[1:-1]), goal[-1]])
        if anagram in tried or anagram in around.first_seen:
            continue
        tried.add(anagram)
        twin = replace(level, goal=anagram)
        lure = min(around.depth, _LURE_DEPTH)
        if _looks(twin) == looks and Exploration(twin, forward=False).reach(lure, _LURE_STATES):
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
