"""Which rule each step of a chain used.

A step may fit several rules, and a limited rule serves only so many steps: a bipartite matching
with capacities. Steps are added one by one along augmenting paths. A step has no such path exactly
when the steps up to it have no assignment at all (Berge), so it is the first to break a limit.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from chainproof.puzzles.level import Kind, Level, Match, Move
from chainproof.puzzles.moves import apply

# For one step: each rule that fits it, with a position at which it does.
Fits = dict[int, int | None]

_SHORT = 64  # In strings up to this long, trying each place is quicker than finding what differs.
_REWRITE, _ANY = Kind.REWRITE, Match.ANY  # An enum's members are slow to look up.


@dataclass(frozen=True, slots=True)
class Assignment:
    """Moves for the longest run of steps that keeps the limits, and the rules that end it."""

    moves: tuple[Move, ...]
    exhausted: tuple[int, ...] = ()


def shared_ends(before: str, after: str) -> tuple[int, int]:
    """The lengths of the common prefix and the common suffix, which may overlap."""
    most = min(len(before), len(after))
    return _shared_prefix(before, after), _shared_prefix(before[:~most:-1], after[:~most:-1])


def _shared_prefix(one: str, other: str) -> int:
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if one[low:middle] == other[low:middle] else (low, middle - 1)
    return low


def fitting_rules(level: Level, before: str, after: str) -> Fits:
    """Every rule of which one use turns `before` into `after`, whatever its limit."""
    size, growth = len(before), len(after) - len(before)
    # A rewrite keeps what is left and right of it, so it must cover all that differs.
    prefix, suffix = shared_ends(before, after) if size > _SHORT else (size, size)
    fits: Fits = {}
    for number, rule in enumerate(level.rules):
        left, right = rule.left, rule.right
        if len(right) - len(left) != growth:
            continue
        if rule.kind is not _REWRITE:
            if apply(rule, before) == after:
                fits[number] = None
            continue
        first, end = size - suffix - len(left), prefix + len(left)
        at = before.find(left, first if first > 0 else 0, end)
        while at >= 0:
            if (
                after.startswith(right, at)
                and after == before[:at] + right + before[at + len(left) :]
            ):
                if level.match is _ANY or at == before.find(left):
                    fits[number] = at
                break
            at = before.find(left, at + 1, end)
    return fits


def is_solution(level: Level, strings: Sequence[str]) -> bool:
    """Whether the chain leads from the start to the goal, by legal moves within the limits."""
    if not (level.is_start(strings[0]) and level.is_goal(strings[-1])):
        return False
    contested = []
    for before, after in pairwise(strings):
        if not (fits := fitting_rules(level, before, after)):
            return False
        for number in fits:
            if level.rules[number].limit is None:
                break
        else:
            contested.append(fits)
    users: list[set[int]] = [set() for _ in level.rules] if contested else []
    chosen: list[int] = []
    return not any(_augment(level, contested, chosen, users) for _ in contested)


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
