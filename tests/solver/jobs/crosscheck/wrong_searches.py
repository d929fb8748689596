"""Searches with the faults that real ones have, and a right one.

Run as a module with NAME and FILE, it prints that search's chain.
"""

import sys
from collections import deque
from dataclasses import replace
from functools import partial
from operator import add

from chainproof.puzzles.level import Match
from chainproof.puzzles.moves import predecessors, successors

GAVE_UP = "gave up"
MOST_STATES = 400


def neighbours(level, state, step):
    string, uses = state
    for number, rule in enumerate(level.rules):
        now = tuple(n + (i == number and rule.limit is not None) for i, n in enumerate(uses))
        if keeps_limits(level, now):
            yield from ((after, now) for _, after in step(rule, string, level.match))


def keeps_limits(level, uses):
    return all(r.limit is None or n <= r.limit for r, n in zip(level.rules, uses, strict=True))


def right(level, key=lambda state: state):
    """A shortest chain, None, or GAVE_UP."""
    first = level.start, (0,) * len(level.rules)
    queue, seen = deque([(first, [level.start])]), {key(first)}
    while queue and len(seen) < MOST_STATES:
        state, chain = queue.popleft()
        if state[0] == level.goal:
            return chain
        for after in neighbours(level, state, successors):
            if key(after) not in seen:
                seen.add(key(after))
                queue.append((after, [*chain, after[0]]))
    return GAVE_UP if queue else None


def ignores_limits(level):
    return right(replace(level, rules=[replace(rule, limit=None) for rule in level.rules]))


def tries_only_the_first_occurrence(level):
    return right(replace(level, match=Match.FIRST))


def stops_at_first_touch(level, minds_limits):
    """Takes one state from each end in turn, so the first meeting need not be the best."""
    none_used = (0,) * len(level.rules)
    queues = [deque([(end, none_used)]) for end in (level.start, level.goal)]
    seen = [{end: {none_used: [end]}} for end in (level.start, level.goal)]
    if level.start == level.goal:
        return [level.start]
    for turn in range(MOST_STATES // 8):
        side = turn % 2
        if not queues[side]:
            return None
        state = queues[side].popleft()
        for string, uses in neighbours(level, state, (successors, predecessors)[side]):
            if uses in seen[side].setdefault(string, {}):
                continue
            near = seen[side][string][uses] = [*seen[side][state[0]][state[1]], string]
            queues[side].append((string, uses))
            for other_uses, far in seen[1 - side].get(string, {}).items():
                if not minds_limits or keeps_limits(level, map(add, uses, other_uses)):
                    head, tail = (far, near) if side else (near, far)
                    return head + tail[-2::-1]
    return GAVE_UP


WRONG = {
    "ignores-limits": ignores_limits,
    "merges-use-counts": partial(right, key=lambda state: state[0]),
    "first-occurrence": tries_only_the_first_occurrence,
    "first-touch": partial(stops_at_first_touch, minds_limits=True),
    "first-touch-over-limits": partial(stops_at_first_touch, minds_limits=False),
}


def reply(search, level):
    chain = search(level)
    if chain in (None, GAVE_UP):
        return chain or "no solution"
    return "→".join(string or "ε" for string in chain)


if __name__ == "__main__":
    from chainproof import load

    sys.stdout.reconfigure(encoding="utf-8")
    print(reply(WRONG.get(sys.argv[1], right), load(sys.argv[2])[0]))
