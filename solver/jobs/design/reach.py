"""One short walk from the start or from the goal, which settles many questions at once."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count

from chainproof.puzzles.level import Kind, Level, Rule
from chainproof.solver.core.budget import Budget
from chainproof.solver.kernel.side import Side
from .queries import Queries

MOST_WORK = 150_000
_MOST_LAYERS = 2_000
_PRIVATE_USE = 0xE000


class Reach:
    """Strings that the start leads to, or that lead to the goal; all of them if `complete`."""

    def __init__(self, level: Level, forward: bool, budget: Budget, work: int = MOST_WORK) -> None:
        side = Side(level, forward)
        with suppress(MemoryError):
            for _ in _walk(side, budget.memory // 2):
                is_long = side.work > work or side.depth >= _MOST_LAYERS
                if is_long or budget.ended:
                    break
        self.complete = not side.layer
        self.strings = set(map(side.string, range(side.states)))
        self._joined = unused_letter(level).join(self.strings)

    def shows(self, part: str) -> bool:
        """Whether `part`, made of the level's letters, occurs in one of the strings."""
        return part in self._joined


def _walk(side: Side, memory: int) -> Iterator[None]:
    while side.layer:
        yield None
        yield from side.advance(None, memory)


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
