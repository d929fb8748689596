"""Looks for any chain, however long, and then for shorter ones. It never proves a bound.

Without a chain, each side heads for the other end, by the short pieces that the strings share.
With one, whoever found it, both sides begin at all of its strings at once, and head for short
strings. Wherever they meet, a stretch of the chain may have a shortcut. Each search is one
*attempt*; they differ in what a move weighs against a letter, and grow ever larger.
"""

from collections import Counter
from collections.abc import Generator

from chainproof.puzzles.level import Level, Match, Move
from chainproof.puzzles.moves import play
from chainproof.puzzles.turns import every_turn, unturned
from chainproof.solver.core.findings import Chain
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings
from chainproof.solver.kernel._compiled import BestFirst
from chainproof.solver.kernel.spelling import (
    fits_in_bytes,
    limits_of,
    moves_of,
    rewrites_of,
    speller,
    turns_in,
)

# What a move weighs, where a letter weighs 60; and the length of the pieces.
_CONNECTING = (20, 4), (2, 2), (40, 3), (8, 6)
_SHORTENING = (60, 0), (15, 0), (200, 0)
_EFFORT = 500_000  # Work between two pauses. A unit takes about ten nanoseconds.
_FIRST_ATTEMPT, _GROWTH = 2 * _EFFORT, 3
_MOST_MOVES, _MOST_IMAGES = 2**20, 8

_Shortcut = tuple[int, int, list[tuple[int, int]]]


def best_first(task: Task, known: Knowledge) -> Findings:
    if not fits_in_bytes(task.level):
        return
    effort, has_room = _FIRST_ATTEMPT, True
    while has_room:
        chain, has_room = known.chain, False
        for weight, piece in _SHORTENING if chain else _CONNECTING:
            has_room |= yield from _attempt(task, known, weight, piece, effort)
            if (known.chain is None) != (chain is None):
                effort, has_room = _FIRST_ATTEMPT, True
                break
        if known.chain is chain:
            effort *= _GROWTH
        else:
            has_room = True


def _attempt(
    task: Task, known: Knowledge, weight: int, piece: int, effort: int
) -> Generator[Chain | None, None, bool]:
    """Returns whether more effort could find more."""
    level, chain = task.level, known.chain
    task.counters["attempts"] += 1
    search, spell = _search(level, weight), speller(level)
    if chain:
        if 4 * len(chain.moves) * (100 + len(level.start) + len(level.goal)) > task.memory:
            return False
        search.shorten([*map(spell, play(level, chain.moves))], [m.rule for m in chain.moves])
    else:
        plans = every_turn(level, _MOST_IMAGES) or [()]
        ends = [
            [spell(unturned(level, p, end)) for p in plans] for end in (level.goal, level.start)
        ]
        most = _MOST_MOVES if known.horizon is None else min(known.horizon, _MOST_MOVES)
        search.connect(ends, most + 1, piece)
    effort, has_more = effort + 4 * search.work, True
    while has_more and search.work < effort and (chain or not (search.shortcuts() or known.chain)):
        has_more = search.advance(_EFFORT) and search.bytes < task.memory // 2
        task.counters["states"] = max(task.counters["states"], search.states)
        yield None
    if shortcuts := search.shortcuts():
        yield Chain(_cut_short(level, chain.moves if chain else (), shortcuts))
    return has_more


def _search(level: Level, weight: int) -> BestFirst:
    turns = turns_in(level)
    return BestFirst(rewrites_of(level), turns, limits_of(level), level.match is Match.ANY, weight)


def _cut_short(level: Level, moves: tuple[Move, ...], found: list[_Shortcut]) -> tuple[Move, ...]:
    """Those that save most go first, unless they overlap one that is taken or break a limit."""
    taken: list[tuple[int, int, tuple[Move, ...]]] = []
    uses = Counter(move.rule for move in moves)
    for first, last, pairs in sorted(found, key=lambda cut: len(cut[2]) - cut[1] + cut[0]):
        if all(last <= begin or end <= first for begin, end, _ in taken):
            then = uses - Counter(m.rule for m in moves[first:last]) + Counter(r for r, _ in pairs)
            if all(count <= (level.rules[rule].limit or count) for rule, count in then.items()):
                taken.append((first, last, moves_of(level, pairs)))
                uses = then
    for first, last, shortcut in sorted(taken, key=lambda cut: -cut[0]):
        moves = moves[:first] + shortcut + moves[last:]
    return moves
