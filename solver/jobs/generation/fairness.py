"""A deep level that falls to players who do not think ahead tests nothing."""

from collections.abc import Callable

from rapidfuzz.distance import Levenshtein

from chainproof.puzzles.level import Level
from chainproof.puzzles.moves import successors
from .request import Dice

# Below this depth nearly every level falls to luck.
_LEAST_DEPTH = 7
_PATIENCE = 6  # Moves that a player gets for each move of the shortest chain.
_GREEDY_GAMES, _RANDOM_GAMES = 4, 12

Option = tuple[int, str]  # A rule's number, and the string that it makes.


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
