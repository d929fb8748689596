"""Bidirectional breadth-first search over strings with use counts.

With `a` full layers from the start and `b` from the goal, every chain of at most a+b moves passes
through a string that both sides hold, with counts that together keep the limits. So until they
meet there is no such chain, and the first meeting is a shortest one. If a side runs out of states,
it holds all that it can ever reach, and no chain exists.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, compress, count, pairwise
from operator import ne

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Kind, Level, Match, Move
from chainproof.puzzles.moves import apply, occurrences
from chainproof.solver.core.findings import Chain, Evidence, GaveUp, LowerBound, Unsolvable
from chainproof.solver.core.technique import Findings, Knowledge, Task
from chainproof.solver.core.uses import State, Uses
from chainproof.solver.kernel.packed_side import PackedSide

_LONG = 5_000  # From so many letters on, even the first layer may not fit in memory.


def search(task: Task, known: Knowledge) -> Findings:
    if task.level.has_patterns:
        from .pattern_search import search as for_patterns

        yield from for_patterns(task, known)
        return
    level = task.level
    if level.start == level.goal:
        yield Chain(())
        return
    if _is_long(level):
        yield LowerBound(1, _depths(level, 0, 0))
        for move in _moves_between(level, level.start, level.goal):
            yield Chain((move,)) if move else None
    try:
        yield from _deepen(task)
        return
    except MemoryError:
        pass
    yield GaveUp(Cause("too-large", technique="search"))  # Out here, the sides have been freed.


def _deepen(task: Task) -> Findings:
    level, uses = task.level, Uses(task.level)
    task.counters["states"] = 2
    ahead, behind = both_sides(level, uses, task.counters)
    fan_ahead, fan_behind = _first_fans(level)
    for depth in count():
        is_cheaper = _cost(ahead, fan_ahead) <= _cost(behind, fan_behind)
        side, other = (ahead, behind) if is_cheaper else (behind, ahead)
        yield LowerBound(depth + 1, _depths(level, len(ahead.sizes) - 1, len(behind.sizes) - 1))
        if meeting := (yield from side.advance(other, task.memory)):
            yield _join(level, uses, *(meeting if side.forward else meeting[::-1]))
            return
        if not side.sizes[-1]:
            yield _exhausted(side, uses)
            return


def both_sides(level: Level, uses: Uses, counters: Counter[str]) -> list[PackedSide]:
    return [PackedSide(level, uses, forward, counters) for forward in (True, False)]


def _is_long(level: Level) -> bool:
    return max(len(level.start), len(level.goal)) >= _LONG


def _first_fans(level: Level) -> tuple[int, int]:
    """A guess at the size of each side's first layer, where a wrong first choice would be dear."""
    if not _is_long(level):
        return 1, 1

    def fan(string: str, parts: list[str]) -> int:
        counts = Counter(string)
        return sum(min(map(counts.__getitem__, part), default=len(string)) for part in parts)

    rules = [rule for _, rule in level.usable_rules() if rule.kind is Kind.REWRITE]
    ahead = len(rules) if level.match is Match.FIRST else fan(level.start, [r.left for r in rules])
    return ahead, fan(level.goal, [rule.right for rule in rules])


def _cost(side: PackedSide, first_fan: int) -> float:
    """The size of the next layer, but so that no thin, endless side starves one that would end."""
    if len(side.sizes) == 1:
        return first_fan
    before, last = side.sizes[-2:]
    return last * last / before + side.work / 1000


def _moves_between(level: Level, before: str, after: str) -> Iterator[Move | None]:
    """Each move from one string to the other, and None after each rule that had to be tried.

    It builds no string for a rewrite, which must cover all between their common head and tail.
    """
    head, tail = _common_head(before, after), _common_head(before[::-1], after[::-1])
    for number, rule in level.usable_rules():
        if rule.growth != len(after) - len(before):
            continue
        if rule.kind is Kind.REWRITE:
            first = max(0, len(before) - tail - len(rule.left))
            for offset in occurrences(rule.left, before[first : head + len(rule.left)]):
                at = first + offset
                is_allowed = level.match is Match.ANY or before.find(rule.left) == at
                if is_allowed and at <= head and after.startswith(rule.right, at):
                    yield Move(number, at)
                if level.match is Match.FIRST:
                    break
        elif apply(rule, before) == after:
            yield Move(number)
        yield None


def _common_head(one: str, other: str) -> int:
    return next(compress(count(), map(ne, one, other)), min(len(one), len(other)))


def _join(level: Level, uses: Uses, to_start: list[State], to_goal: list[State]) -> Chain:
    moves = []
    for (before, used), (after, then) in chain(pairwise(reversed(to_start)), pairwise(to_goal)):
        found = filter(None, _moves_between(level, before, after))
        *_, last = (move for move in found if uses.one[move.rule] == abs(then - used))
        moves.append(last)
    return Chain(tuple(moves))


def _depths(level: Level, forward: int, backward: int) -> Evidence:
    # So few moves cannot break the other limits, and counting those would only add states.
    tracked = [n for n, r in level.usable_rules() if r.limit and r.limit < forward + backward]
    return {"kind": "depths", "tracked": tracked, "forward": forward, "backward": backward}


def _exhausted(side: PackedSide, uses: Uses) -> Unsolvable:
    if side.strings == 1:
        cause = Cause("start-is-stuck" if side.forward else "goal-is-isolated")
    else:
        cause = Cause("closed-ahead" if side.forward else "closed-behind", strings=side.strings)
    claim = {"direction": "forward" if side.forward else "backward", "tracked": uses.tracked}
    return Unsolvable(cause, {"kind": "closure", **claim, "depth": len(side.sizes) - 1})
