"""Inversions: a bound for levels that sort, from how often each letter stands before each other.

A move changes those counts within its own side, and by a fixed amount for each letter to its left
or right. So every chain solves a linear program, whose unknowns are each rule's uses, and the
letters on either side of them. Its dual weighs strings so that no move gains more than a unit.
Where the bound is exact, a shortest chain gains nearly that much with every move, which leaves a
depth-first search few ways to go wrong. It turns back where letters have jammed for good.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import count
from math import ceil

from chainproof.encodings.rule_counts import Cap, Program, Unknown
from chainproof.puzzles.level import Level, Move, Rule
from chainproof.puzzles.moves import solves, successors
from chainproof.solver.core.findings import Chain, LowerBound
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings
from chainproof.solver.provers.shapes import sorts
from .splits import TooHard, least_uses, solve_weights

_MOST_UNKNOWNS = 2_500
_MOST_STRINGS = 300_000
_BYTES_PER_STRING = 400
_WORK_PER_SLICE = 10_000


def bound(task: Task, known: Knowledge) -> Findings:
    level = task.level
    rules = dict(level.usable_rules())
    if not sorts(level):
        return
    unknowns = [Unknown(n, _change(rule.left, rule.right), []) for n, rule in rules.items()]
    moves = range(len(unknowns))
    unknowns += [Unknown(n, effect, []) for n in rules for effect in _around(level, rules[n])]
    if len(unknowns) > _MOST_UNKNOWNS:
        return
    program = Program(tuple(unknowns), (), _change(level.start, level.goal))
    try:
        steps = ceil((yield from least_uses(program, moves)) or 0)
        if steps < max(1, known.bound.steps):
            return
        shorter = program.capped(Cap("moves", dict.fromkeys(moves, 1), steps - 1))
        dual = yield from solve_weights(shorter)
    except TooHard:
        return
    weights, most = dual["weights"], dual["prices"]["moves"]
    yield LowerBound(steps, {"kind": "inversions", "weights": weights, "most": most})
    yield from _descend(task, weights, most, steps)


def _change(old: str, new: str) -> dict[str, int]:
    """In the counts of letters, and of pairs of different letters at any distance."""
    change = Counter[str]()
    for sign, string in (-1, old), (1, new):
        before = Counter[str]()
        for y in string:
            change[y] += sign
            change.update({x + y: sign * n for x, n in before.items() if x != y})
            before[y] += 1
    return {feature: n for feature, n in change.items() if n}


def _around(level: Level, rule: Rule) -> Iterator[dict[str, int]]:
    """What each letter to the left of a move adds to the change, and each to its right."""
    made = {x: n for x, n in _change(rule.left, rule.right).items() if len(x) == 1}
    for x in level.letters() if made else ():
        yield {x + y: n for y, n in made.items() if y != x}
        yield {y + x: n for y, n in made.items() if y != x}


def _descend(task: Task, weights: Mapping[str, int], most: int, steps: int) -> Findings:
    """Look for a chain of `steps` moves, which can fall short of `most` by little in all."""
    level = task.level

    def gain(old: str, new: str) -> int:
        return sum(weights.get(feature, 0) * n for feature, n in _change(old, new).items())

    # The letters around a move may lower its gain further. To ignore that only prunes less.
    waste = {n: most - gain(rule.left, rule.right) for n, rule in level.usable_rules()}
    slack = most * steps - gain(level.start, level.goal)
    useful = [
        (n, level.rules[n]) for n in sorted(waste, key=waste.__getitem__) if waste[n] <= slack
    ]

    def options(string: str, slack: int) -> Iterator[tuple[Move, str, int]]:
        for number, rule in useful:
            for at, result in (
                successors(rule, string, level.match) if waste[number] <= slack else ()
            ):
                yield Move(number, at), result, slack - waste[number]

    is_jammed = _jam_test(level)
    room = min(_MOST_STRINGS, task.memory // (_BYTES_PER_STRING + 4 * len(level.goal)))
    seen, moves, pending, work = {level.start}, list[Move](), [options(level.start, slack)], 0
    while pending and len(seen) < room:
        if (option := next(pending[-1], None)) is None:
            del pending[-1], moves[-1:]
            continue
        move, string, slack = option
        if string == level.goal:
            if solves(level, chain := (*moves, move)):  # Limits were ignored.
                yield Chain(chain)
            return
        work += 1
        if string not in seen and len(moves) + 1 < steps:
            seen.add(string)
            work += len(useful) + len(string) // 8
            if not is_jammed(string):
                moves.append(move)
                pending.append(options(string, slack))
        if work >= _WORK_PER_SLICE:
            work, task.counters["states"] = 0, len(seen)
            yield None


def _jam_test(level: Level) -> Callable[[str], bool]:
    """Tells whether a string has a piece that no left side can overlap, and that the goal lacks."""
    lefts = {rule.left for _, rule in level.usable_rules()}
    if "" in lefts:
        return lambda string: False
    matches = re.compile("|".join(map(re.escape, lefts)))
    # What a left side can have at the end of a piece, and at its beginning.
    heads = tuple({left[:size] for left in lefts for size in range(1, len(left))})
    tails = tuple({left[size:] for left in lefts for size in range(1, len(left))})
    longest, letters = max(map(len, lefts)), level.letters()
    edge = next(x for x in map(chr, count()) if x not in letters)  # Stands beyond both ends.
    goal = edge + level.goal + edge

    def is_jammed(string: str) -> bool:
        for gap in matches.split(edge + string + edge):
            begin, end = 0, len(gap)
            while gap.startswith(tails, begin):
                begin += 1
            while gap.endswith(heads, begin, end):
                end -= 1
            if end - begin >= longest - 1 and gap[begin:end] not in goal:
                return True
        return False

    return is_jammed
