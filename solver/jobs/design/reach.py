"""One short walk from the start or from the goal, which settles many questions at once."""

from contextlib import suppress
from dataclasses import replace
from itertools import count

from chainproof.puzzles.level import Kind, Level, Rule
from chainproof.solver.core.uses import Uses
from chainproof.solver.engines.search import Side
from .queries import Queries

_MOST_WORK = 150_000
_MOST_LAYERS = 2_000
_PRIVATE_USE = 0xE000


class Reach:
    """Strings that the start leads to, or that lead to the goal; all of them if `complete`."""

    def __init__(self, level: Level, forward: bool, queries: Queries) -> None:
        side = Side(level, Uses(level), forward)

        def goes_on() -> bool:
            is_short = side.work <= _MOST_WORK and len(side.layers) <= _MOST_LAYERS
            return is_short and not queries.budget.ended

        with suppress(MemoryError):
            while side.layers[-1] and goes_on():
                if not all(goes_on() for _ in side.advance(None, queries.budget.memory // 2)):
                    break
        self.complete = not side.layers[-1]
        self.strings = side.seen.keys()
        self._joined = unused_letter(level).join(self.strings)

    def shows(self, part: str) -> bool:
        """Whether `part`, made of the level's letters, occurs in one of the strings."""
        return part in self._joined


def unused_letter(level: Level) -> str:
    used = set(level.letters())
    return next(chr(code) for code in count(_PRIVATE_USE) if chr(code) not in used)


def can_fire(level: Level, number: int, ahead: Reach, queries: Queries) -> bool | None:
    """None if undecided. The rule's own limit cannot be spent before its first use."""
    rule = level.rules[number]
    if rule.limit == 0:
        return False
    if rule.kind is not Kind.REWRITE or ahead.shows(rule.left):
        return True
    if ahead.complete:
        return False
    return queries.any_chain(probe(level, number)).has_chain


def probe(level: Level, number: int) -> Level:
    """A level that can be solved just if rewrite `number` can fire.

    The rule writes a new letter instead. That letter can eat all others, and it is the goal.
    """
    marker = unused_letter(level)
    rules = list(level.rules)
    rules[number] = replace(rules[number], right=marker, limit=1)
    for letter in level.letters():
        rules += [Rule(Kind.REWRITE, pair, marker) for pair in (letter + marker, marker + letter)]
    return replace(level, rules=tuple(rules), goal=marker)
