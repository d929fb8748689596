"""The unsolvable twin of a solvable level.

Solvable levels are made just as in a set without unsolvable ones, so the twin must do all the
blending in. It only reorders letters within the start, the goal or a rule's side, which keeps every
count of letters. It also keeps what a first look shows, and how far search gets from either end: if
the level has endless strings on both sides, so has its twin, and windows prove it unsolvable.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from rapidfuzz.distance import Levenshtein

from chainproof.puzzles.level import Kind, Level
from chainproof.puzzles.moves import predecessors, successors
from chainproof.solver.kernel.side import Side
from .explore import Draft, investigate, reaches
from .request import Dice
from .windows import refutation

_TRIES, _SEARCHES = 1500, 150
_TRIES_PER_CHANGE = 100  # Later tries make more changes at once.
_MOST_CHANGES = 4
_ENDLESS = 2000  # So many states stand for infinitely many.
_FEW = 200  # On each side the twin has half the level's states, and all of them up to so many.


def draft_twin(level: Level, dice: Dice) -> Draft | None:
    looks, sizes, searches = _looks(level), _sizes(level), 0
    for twin in _variants(level, dice):
        if _looks(twin) != looks:
            continue
        if (searches := searches + 1) > _SEARCHES:
            break
        known = investigate(Draft(twin, None), 1)
        if known.chain or not _is_as_wide(twin, sizes):
            continue
        # Windows of two letters would be plain to see.
        if known.unsolvable or (not refutation(twin, [2]) and refutation(twin)):
            return Draft(twin, None)
    return None


def _variants(level: Level, dice: Dice) -> Iterator[Level]:
    """Different levels, in which ever more strings are shuffled."""
    rewrites = [rule for rule in level.rules if rule.kind is Kind.REWRITE]
    turns = [rule for rule in level.rules if rule.kind is not Kind.REWRITE]
    own = [level.start, level.goal, *(side for r in rewrites for side in (r.left, r.right))]
    # A longer string has more orders, and so is picked more often.
    places = [at for at, string in enumerate(own) if len(set(string)) > 1 for _ in string]
    seen = {tuple(own)}
    for attempt in range(_TRIES if places else 0):
        strings = own.copy()
        for _ in range(min(1 + attempt // _TRIES_PER_CHANGE, _MOST_CHANGES)):
            at = dice.pick(places)
            strings[at] = "".join(dice.shuffled(strings[at]))
        pairs = list(zip(strings[::2], strings[1::2], strict=True))
        is_sound = len(set(pairs[1:])) == len(rewrites) and all(a != b for a, b in pairs)
        if is_sound and tuple(strings) not in seen:
            seen.add(tuple(strings))
            rules = (
                replace(r, left=a, right=b) for r, (a, b) in zip(rewrites, pairs[1:], strict=True)
            )
            yield replace(level, rules=(*turns, *rules), start=strings[0], goal=strings[1])


def _looks(level: Level) -> tuple[object, ...]:
    """What can be seen without a search."""
    start, goal, rules = level.start, level.goal, level.rules
    moves = (
        sum(1 for rule in rules for _ in neighbours(rule, end, level.match))
        for neighbours, end in ((successors, start), (predecessors, goal))
    )
    written = {pair for string in (start, *(r.right for r in rules)) for pair in pairwise(string)}
    return (
        *moves,
        start[:1] == goal[:1],
        start[-1:] == goal[-1:],
        len(list(groupby(goal))),
        len(set(pairwise(goal)) - written),
        Levenshtein.distance(start, goal),
    )


def _sizes(level: Level) -> list[int]:
    return [_size(level, forward) for forward in (True, False)]


def _size(level: Level, forward: bool) -> int:
    reaches(side := Side(level, forward), _ENDLESS, _ENDLESS)
    return min(side.states, _ENDLESS)


def _is_as_wide(twin: Level, sizes: list[int]) -> bool:
    least = (size if size == _ENDLESS else max(size // 2, min(size, _FEW)) for size in sizes)
    return all(_size(twin, way) >= size for way, size in zip((True, False), least, strict=True))
