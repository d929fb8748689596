"""Random small levels on which solvers tend to go wrong.

Two or three letters make occurrences overlap and paths cross. The goal is the end of a random
walk, and limits are set close to that walk's uses, so that they decide the answer. Near ties are
too rare by chance, so some are planted.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from random import Random
from typing import Any

from chainproof.puzzles.level import Kind, Level, Match, Move, Rule
from chainproof.puzzles.moves import successors

MAX_STEPS = 8
TIMEOUT = 5.0
_LONGEST_WALK = 7
_LONGEST_STRING = 8
_FRESH_LETTERS = "xyz"

Walk = list[tuple[Move, str]]  # Each move, with the string that it is made on.


def random_levels(count: int, seed: int, patterns: bool = False) -> Iterator[Level]:
    """A level depends on the seed and its number alone."""
    for number in range(count):
        level = _level(random := Random(f"{seed} {number}"))
        level = _with_patterns(random, level) if patterns else level
        yield replace(level, name=f"fuzz-{seed}-{number}")


def _level(random: Random) -> Level:
    letters = random.choice(["ab", "abc", "abc"])
    match = Match.FIRST if random.random() < 0.2 else Match.ANY
    while True:
        rules = tuple(_rule(random, letters) for _ in range(random.randint(2, 5)))
        start = _word(random, letters, random.choice([0, 1, 2, 3, 3, 4, 4, 5, 5, 6]))
        walk, goal = _walk(random, Level(rules, start, start, match))
        if len(walk) >= 4 or random.random() < 0.03:
            break
    has_rival = len(walk) > 3 and random.random() < 0.1
    if has_rival:
        walk, goal = walk[:3], walk[3][1]
    uses = Counter(move.rule for move, _ in walk)
    rules = tuple(_limited(random, rule, uses[number]) for number, rule in enumerate(rules))
    level = Level(rules, start, goal, match)
    if has_rival:
        return _with_rival_route(level, len(walk) + 1)
    if random.random() < 0.4:
        level = _with_detour(random, level, walk)
    return _spoiled(random, level, letters) if random.random() < 0.25 else level


def _with_patterns(random: Random, level: Level) -> Level:
    """One end or both become patterns of strings near the old one."""
    ends = random.choice([["start"], ["goal"], ["goal"], ["start", "goal"]])
    changes: dict[str, Any] = {}
    for end in ends:
        changes |= {end: None, f"{end}_pattern": _pattern(random, level.ends[end], level.letters())}
    return replace(level, **changes)


def _pattern(random: Random, string: str, letters: list[str]) -> str:
    parts = list(string)
    for at in random.sample(range(len(parts)), min(len(parts), random.randint(1, 2))):
        letter, other = parts[at], random.choice(letters)
        looser = [".", f"[{letter}{other}]", f"({letter}|{other}{other})", f"[^{other}]"]
        repeats = [letter + sign for sign in ("?", "+", "*", "{1,2}", "{2,}")]
        parts[at] = random.choice(looser + repeats)
    extra = random.choice(letters or ["a"])
    return (
        random.choice(["", "", "", f"{extra}*"])
        + "".join(parts)
        + random.choice(["", "", "", ".*"])
    )


def _word(random: Random, letters: str, size: int) -> str:
    return "".join(random.choices(letters, k=size))


def _rule(random: Random, letters: str) -> Rule:
    kind = random.choices(list(Kind), weights=[12, 1, 1])[0]
    if kind is Kind.REVERSE:
        return Rule(kind)
    if kind is Kind.SWAP:
        one, other = random.sample(letters, 2)
        return Rule(kind, one, other)
    left, right = random.choices(range(4), weights=[1, 6, 5, 1], k=2)
    return Rule(kind, _word(random, letters, left), _word(random, letters, right))


def _walk(random: Random, level: Level) -> tuple[Walk, str]:
    """A walk that never returns to a string, and its end."""
    string, visited, walk = level.start, {level.start}, Walk()
    for _ in range(random.randint(4, _LONGEST_WALK)):
        options = [
            (Move(number, position), after)
            for number, rule in enumerate(level.rules)
            for position, after in successors(rule, string, level.match)
            if after not in visited and len(after) <= _LONGEST_STRING
        ]
        if not options:
            break
        # Never stepping where an earlier string could have gone keeps most short cuts out.
        visited.update(after for _, after in options)
        move, after = random.choice(options)
        walk.append((move, string))
        string = after
    return walk, string


def _with_detour(random: Random, level: Level, walk: Walk) -> Level:
    """Take one use from a rule that the walk repeats, and add another way to make its first move.

    Two ways then lead to the same string, and only the one that spares the rule goes on.
    """
    uses = Counter(move.rule for move, _ in walk)
    repeated = [(m, s) for m, s in walk if uses[m.rule] > 1 and m.position is not None]
    if not repeated:
        return level
    move, string = repeated[0]
    rule, position = level.rules[move.rule], move.position or 0
    before, after = string[:position][-2:], string[position + len(rule.left) :][:2]
    left, right = before + rule.left + after, before + rule.right + after
    sides = random.choice(
        [[(left, right)], [(left, _FRESH_LETTERS[0]), (_FRESH_LETTERS[0], right)]]
    )
    rules = list(level.rules)
    rules[move.rule] = replace(rule, limit=uses[move.rule] - 1)
    return replace(level, rules=(*rules, *(Rule(Kind.REWRITE, *pair) for pair in sides)))


def _with_rival_route(level: Level, moves: int) -> Level:
    """Add a route of its own that is only just too long, and whose rules are tried first."""
    stops = [level.start, *_FRESH_LETTERS[: moves - 1], level.goal]
    route = (Rule(Kind.REWRITE, left, right) for left, right in pairwise(stops))
    return replace(level, rules=(*route, *level.rules))


def _limited(random: Random, rule: Rule, uses: int) -> Rule:
    return replace(rule, limit=random.choice([None, None, uses, uses or 1, uses or 1, uses + 1]))


def _spoiled(random: Random, level: Level, letters: str) -> Level:
    """A near miss: one limit is lower, or one letter of the goal differs."""
    rules, goal = list(level.rules), level.goal
    number, place = random.randrange(len(rules)), random.randint(0, len(goal))
    if limit := rules[number].limit:
        rules[number] = replace(rules[number], limit=limit - 1)
    else:
        goal = goal[:place] + _word(random, letters, random.randint(0, 1)) + goal[place + 1 :]
    # It may have no chain now. With all growth limited, a plain search still comes to an end.
    for number, rule in enumerate(rules):
        if rule.growth > 0 and rule.limit is None:
            rules[number] = replace(rule, limit=random.randint(1, 2))
    return replace(level, rules=tuple(rules), goal=goal)
