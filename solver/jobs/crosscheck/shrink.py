"""Makes a level as small as it can be while it still shows a fault."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, islice
from string import ascii_lowercase
from typing import Any, TypeVar

from chainproof.encodings.ends import goals_of, starts_of
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.level import Kind, Level, Match, Rule
from chainproof.puzzles.moves import predecessors, successors
from chainproof.solver.core.budget import Budget

Cuttable = TypeVar("Cuttable", str, tuple[Rule, ...])
_MOVES_OF_A_RULE = 8


def shrink(level: Level, is_faulty: Callable[[Level], bool], budget: Budget) -> Level:
    """A faulty level none of whose `simplifications` is faulty, unless the budget ends first."""
    tried = {level}
    while True:
        for smaller in simplifications(level):
            if budget.ended:
                return level
            if smaller not in tried:
                tried.add(smaller)
                if is_faulty(smaller):
                    level = smaller
                    break
        else:
            return level


def simplifications(level: Level) -> Iterator[Level]:
    """Levels that are one edit away and smaller, the boldest edits first."""
    size = _size(level)
    on_ends = (
        (_plainer_ends,) if level.has_patterns else (_nearer_ends, _fewer_letters, _shorter_ends)
    )
    for edit in (_fewer_rules, *on_ends, _plainer_rules):
        yield from (edited for edited in edit(level) if _size(edited) < size)


def _size(level: Level) -> tuple[int, ...]:
    """It falls with every step, so shrinking ends."""
    limits = [rule.limit for rule in level.rules if rule.limit is not None]
    sides = sum(len(rule.left + rule.right) for rule in level.rules)
    patterns = sum(key.endswith("_pattern") for key in level.ends)
    return (
        *(len(level.rules), patterns, sides + len("".join(level.ends.values()))),
        len(level.letters()),
        *(len(limits), sum(limits), level.match is Match.FIRST),
    )


def _cuts(length: int) -> Iterator[tuple[int, int]]:
    """Spans to leave out: halves, then quarters, down to single items."""
    size = length
    while size:
        yield from ((start, start + size) for start in range(0, length - size + 1, size))
        size //= 2


def _shorter(whole: Cuttable) -> Iterator[Cuttable]:
    return (whole[:start] + whole[end:] for start, end in _cuts(len(whole)))


def _with_rule(level: Level, number: int, rules: Sequence[Rule]) -> Level:
    return replace(level, rules=(*level.rules[:number], *rules, *level.rules[number + 1 :]))


def _fewer_rules(level: Level) -> Iterator[Level]:
    return (replace(level, rules=rules) for rules in _shorter(level.rules) if rules)


def _nearer_ends(level: Level) -> Iterator[Level]:
    """Play the first or the last move, which may be its rule's only use."""
    for number, rule in level.usable_rules():
        spent = replace(rule, limit=rule.limit and rule.limit - 1)
        bases = [_with_rule(level, number, [])] if len(level.rules) > 1 else []
        for base in (*bases, _with_rule(level, number, [spent])):
            for _, start in islice(successors(rule, level.start, level.match), _MOVES_OF_A_RULE):
                yield replace(base, start=start)
            for _, goal in islice(predecessors(rule, level.goal, level.match), _MOVES_OF_A_RULE):
                yield replace(base, goal=goal)


def _fewer_letters(level: Level) -> Iterator[Level]:
    letters = level.letters()
    yield from (_renamed(level, letter, "") for letter in letters)
    yield from (_renamed(level, old, new) for new, old in combinations(letters, 2))
    # A word that only ever acts as a whole can be one letter.
    sides = (side for rule in level.rules for side in (rule.left, rule.right))
    words = sorted({word for word in sides if len(word) > 1}, key=lambda word: (-len(word), word))
    for fresh in sorted(set(ascii_lowercase) - set(letters))[:1]:
        yield from (_renamed(level, word, fresh) for word in words)


def _renamed(level: Level, old: str, new: str) -> Level:
    rules = [(r, r.left.replace(old, new), r.right.replace(old, new)) for r in level.rules]
    kept = tuple(
        replace(rule, left=left, right=right)
        for rule, left, right in rules
        if rule.kind is not Kind.SWAP or (left and right and left != right)
    )
    start, goal = level.start.replace(old, new), level.goal.replace(old, new)
    return replace(level, rules=kept or level.rules, start=start, goal=goal)


def _shorter_ends(level: Level) -> Iterator[Level]:
    start, goal = level.start, level.goal
    # Letters that the chain never touches must leave both ends at once.
    for begin, end in _cuts(len(start)):
        for shift in dict.fromkeys((0, len(goal) - len(start))):
            if begin + shift >= 0 and goal[begin + shift : end + shift] == start[begin:end]:
                rest = goal[: begin + shift] + goal[end + shift :]
                yield replace(level, start=start[:begin] + start[end:], goal=rest)
    yield from (replace(level, start=shorter) for shorter in _shorter(start))
    yield from (replace(level, goal=shorter) for shorter in _shorter(goal))


def _plainer_ends(level: Level) -> Iterator[Level]:
    """One of a pattern's strings in its place, or a shorter text for either end."""
    for end, strings_of in ("start", starts_of), ("goal", goals_of):
        key = end if end in level.ends else f"{end}_pattern"
        strings = islice(strings_of(level).strings(), _MOVES_OF_A_RULE) if key != end else ()
        edits: list[dict[str, Any]] = [{key: None, end: string} for string in strings]
        for edit in edits + [{key: text} for text in _shorter(level.ends[key])]:
            with suppress(LevelError):  # What is left of a pattern may be none.
                yield replace(level, **edit)


def _plainer_rules(level: Level) -> Iterator[Level]:
    yield replace(level, match=Match.ANY)
    for number, rule in enumerate(level.rules):
        plainer = []
        if rule.kind is Kind.REWRITE:
            plainer += [replace(rule, left=left) for left in _shorter(rule.left)]
            plainer += [replace(rule, right=right) for right in _shorter(rule.right)]
        if rule.limit is not None:
            lower = (None, 0, rule.limit // 2, max(0, rule.limit - 1))
            plainer += [replace(rule, limit=limit) for limit in lower]
        yield from (_with_rule(level, number, [other]) for other in plainer)
