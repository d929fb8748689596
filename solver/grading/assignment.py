"""Which rule each step of a chain used.

A step may fit several rules, and a limited rule serves only so many steps: a bipartite matching
with capacities. Steps are added one by one along augmenting paths. A step has no such path exactly
when the steps up to it have no assignment at all (Berge), so it is the first to break a limit.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from chainproof.puzzles.level import Kind, Level, Match, Move, Rule
from chainproof.puzzles.moves import apply

# For one step: each rule that fits it, with a position at which it does.
Fits = dict[int, int | None]


@dataclass(frozen=True, slots=True)
class Assignment:
    """Moves for the longest run of steps that keeps the limits, and the rules that end it."""

    moves: tuple[Move, ...]
    exhausted: tuple[int, ...] = ()


def shared_ends(before: str, after: str) -> tuple[int, int]:
    """The lengths of the common prefix and the common suffix, which may overlap."""
    return _shared_prefix(before, after), _shared_prefix(before[::-1], after[::-1])


def _shared_prefix(one: str, other: str) -> int:
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if one[low:middle] == other[low:middle] else (low, middle - 1)
    return low


def fitting_rules(level: Level, before: str, after: str) -> Fits:
    """Every rule of which one use turns `before` into `after`, whatever its limit."""
    ends = shared_ends(before, after)
    fits: Fits = {}
    for number, rule in enumerate(level.rules):
        if rule.growth != len(after) - len(before):
            continue
        if rule.kind is not Kind.REWRITE:
            if apply(rule, before) == after:
                fits[number] = None
            continue
        for position in _positions(rule, before, after, ends):
            if level.match is Match.ANY or position == before.find(rule.left):
                fits[number] = position
            break
    return fits


def _positions(rule: Rule, before: str, after: str, ends: tuple[int, int]) -> Iterator[int]:
    """A rewrite keeps what is left and right of it, so it must cover all that differs."""
    prefix, suffix = ends
    end = prefix + len(rule.left)
    position = before.find(rule.left, max(0, len(before) - suffix - len(rule.left)), end)
    while position >= 0:
        if after.startswith(rule.right, position):
            yield position
        position = before.find(rule.left, position + 1, end)


def assign(level: Level, steps: Sequence[Fits]) -> Assignment:
    """A rule for each step, as far as any choice keeps every limit."""
    users: list[set[int]] = [set() for _ in level.rules]
    chosen: list[int] = []
    exhausted: tuple[int, ...] = ()
    for _ in steps:
        if exhausted := _augment(level, steps, chosen, users):
            break
    moves = (Move(rule, steps[step][rule]) for step, rule in enumerate(chosen))
    return Assignment(tuple(moves), exhausted)


def _augment(
    level: Level, steps: Sequence[Fits], chosen: list[int], users: list[set[int]]
) -> tuple[int, ...]:
    """Give the next step a rule, moving others aside. On failure, the rules that are all full."""
    new = len(chosen)
    wanted_by = dict.fromkeys(steps[new], new)
    queue = deque(sorted(wanted_by, key=lambda rule: level.rules[rule].limit is not None))
    while queue:
        rule = queue.popleft()
        limit = level.rules[rule].limit
        if limit is None or len(users[rule]) < limit:
            while (step := wanted_by[rule]) != new:
                users[rule].add(step)
                chosen[step], rule = rule, chosen[step]
                users[rule].remove(step)
            users[rule].add(new)
            chosen.append(rule)
            return ()
        for step in users[rule]:
            for other in steps[step]:
                if other not in wanted_by:
                    wanted_by[other] = step
                    queue.append(other)
    return tuple(sorted(wanted_by))
