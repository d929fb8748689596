"""Breadth-first search over strings with use counts, from both ends.

A side begins with all the strings of its end. With `a` full layers from the start and `b` from the
goal, every chain of at most a+b moves passes through a string that both sides hold, with counts
that together keep the limits. So until they meet there is no such chain, and the first meeting is a
shortest one. A side that runs out of states holds all that it can ever reach, so no chain exists.

An end with too many strings to list stays at 0 layers, and the other side meets its automaton.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import compress, count, pairwise, product
from operator import ne

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Kind, Level, Match, Move
from chainproof.puzzles.moves import apply, occurrences
from chainproof.puzzles.patterns import read_pattern
from chainproof.solver.core.findings import Chain, GaveUp, LowerBound, Unsolvable
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings
from chainproof.solver.core.uses import State, Uses
from chainproof.solver.kernel.side import Side, Targets, targets

_MOST_PREFIXES = 5_000  # Of the strings of an end that is listed.
_LONG = 5_000  # From so many letters on, even the first layer may not fit in memory.


def search(task: Task, known: Knowledge) -> Findings:
    level = task.level
    starts, goals = _listed(level, forward=True), _listed(level, forward=False)
    if not (starts or goals):
        return
    for string in filter(level.is_goal, starts) if starts else filter(level.is_start, goals):
        yield Chain((), string)
        return
    is_long = max(map(len, starts + goals)) >= _LONG
    if is_long:
        yield _bound(level, 0, 0)
        for start, goal in product(starts, goals):
            for move in _moves_between(level, start, goal):
                yield Chain((move,), start) if move else None
    try:
        yield from _deepen(task, starts, goals, is_long)
        return
    except MemoryError:
        pass
    yield GaveUp(Cause("too-large", technique="search"))  # Out here, the sides have been freed.


def _listed(level: Level, forward: bool) -> list[str]:
    """All the strings of an end; none if they have too many prefixes."""
    if (text := level.start_pattern if forward else level.goal_pattern) is None:
        return [level.start if forward else level.goal]
    pattern = read_pattern(text)
    columns = {letter: pattern.columns.get(letter, 0) for letter in level.letters()}

    @cache
    def onward(state: int) -> list[tuple[str, int]]:
        row = pattern.next[state]
        return [(x, row[column]) for x, column in columns.items() if row[column] != pattern.dead]

    prefixes = [("", 0)]
    for prefix, state in prefixes:
        # A prefix with as many letters as there are states has gone round a loop.
        if len(prefixes) > _MOST_PREFIXES or len(prefix) >= len(pattern.next):
            return []
        prefixes += [(prefix + letter, target) for letter, target in onward(state)]
    return [prefix for prefix, state in prefixes if pattern.accepting[state]]


def _deepen(task: Task, starts: list[str], goals: list[str], is_long: bool) -> Findings:
    level = task.level
    ahead = Side(level, True, starts) if starts else targets(level, level.ends["start_pattern"])
    behind = Side(level, False, goals) if goals else targets(level, level.ends["goal_pattern"])
    sides = [end for end in (ahead, behind) if isinstance(end, Side)]
    fans = {side: _first_fan(level, side) if is_long else len(side.origins) for side in sides}
    while True:
        yield _bound(level, *(end.depth if isinstance(end, Side) else 0 for end in (ahead, behind)))
        side = min(sides, key=lambda side: _cost(side) if side.depth else fans[side])
        other = behind if side.forward else ahead
        for _ in side.advance(other, task.memory):
            task.counters["states"] = sum(side.states for side in sides)
            yield None
        task.counters["states"] = sum(side.states for side in sides)
        if side.meeting:
            yield _joined(level, side, other, *side.meeting)
            return
        if not side.layer:
            yield _exhausted(level, side)
            return


def _first_fan(level: Level, side: Side) -> int:
    """A guess at the size of the first layer, where a wrong first choice would be dear."""
    rules = [rule for _, rule in level.usable_rules() if rule.kind is Kind.REWRITE]
    if side.forward and level.match is Match.FIRST:
        return len(rules) * len(side.origins)
    letters = "".join(side.origins)
    counts, parts = Counter(letters), [rule.left if side.forward else rule.right for rule in rules]
    return sum(min(map(counts.__getitem__, part), default=len(letters)) for part in parts)


def _cost(side: Side) -> float:
    """The size of the next layer, but so that no thin, endless side starves one that would end."""
    before, last = side.sizes[-2:]
    return last * last / before + side.work / 1000


def _bound(level: Level, forward: int, backward: int) -> LowerBound:
    # So few moves cannot break the other limits, and counting those would only add states.
    tracked = [n for n, r in enumerate(level.rules) if r.limit and r.limit < forward + backward]
    evidence = {"kind": "depths", "tracked": tracked, "forward": forward, "backward": backward}
    return LowerBound(forward + backward + 1, evidence)


def _exhausted(level: Level, side: Side) -> Unsolvable:
    direction = "forward" if side.forward else "backward"
    if level.has_patterns:
        cause = Cause("closed-without-targets", strings=side.strings, direction=direction)
    elif side.strings == 1:
        cause = Cause("start-is-stuck" if side.forward else "goal-is-isolated")
    else:
        cause = Cause("closed-ahead" if side.forward else "closed-behind", strings=side.strings)
    claim = {"direction": direction, "tracked": side.uses.tracked, "depth": side.depth}
    return Unsolvable(cause, {"kind": "closure", **claim})


def _joined(level: Level, side: Side, other: Side | Targets, state: int, partner: int) -> Chain:
    near = side.way_home(state)
    far = other.way_home(partner) if isinstance(other, Side) else near[:1]
    to_start, to_goal = (near, far) if side.forward else (far, near)
    moves = moves_along(level, side.uses, to_start[::-1]) + moves_along(level, side.uses, to_goal)
    return Chain(moves, to_start[-1][0])


def moves_along(level: Level, uses: Uses, way: list[State]) -> tuple[Move, ...]:
    """For each step between states of one side, the first move that makes it."""
    return tuple(
        next(
            move
            for move in _moves_between(level, before, after)
            if move and uses.one[move.rule] == abs(then - used)
        )
        for (before, used), (after, then) in pairwise(way)
    )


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
