"""How long the string can be along a chain.

After t moves it is no longer than the start plus the most that t moves can add. With t moves to
go it is no longer than the goal plus the most that t moves can remove. The same goes for how short
it can be. All of it holds for every chain that keeps the limits, so such rows lose none.
"""

from chainproof.puzzles.level import Level


def lengths_after(level: Level, moves: int) -> range:
    start = len(level.start)
    shortest = max(0, start - _most_change(level, moves, sign=-1))
    return range(shortest, start + _most_change(level, moves, sign=1) + 1)


def lengths_before_goal(level: Level, moves: int) -> range:
    goal = len(level.goal)
    shortest = max(0, goal - _most_change(level, moves, sign=1))
    return range(shortest, goal + _most_change(level, moves, sign=-1) + 1)


def _most_change(level: Level, moves: int, sign: int) -> int:
    """The most letters that at most `moves` moves add (`sign` 1) or remove (-1)."""
    total = 0
    for rule in sorted(level.rules, key=lambda rule: -sign * rule.growth):
        uses = moves if rule.limit is None else min(moves, rule.limit)
        total += uses * max(0, sign * rule.growth)
        moves -= uses
    return total
