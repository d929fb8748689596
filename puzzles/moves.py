"""What a move does, and the replay of a chain against the rules and their limits."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from typing import Any

from .level import Kind, Level, Match, Move, Rule

_MOST_LETTERS_KEPT = 2**20


def occurrences(part: str, string: str) -> Iterator[int]:
    """Every position of `part` in `string`, overlapping ones too."""
    position = string.find(part)
    while position >= 0:
        yield position
        position = string.find(part, position + 1)


def places(rule: Rule, string: str, match: Match) -> Iterator[int | None]:
    """Where `rule` may be applied to `string`. A reversal or a swap has the one place None."""
    if rule.kind is not Kind.REWRITE:
        yield None
        return
    for position in occurrences(rule.left, string):
        yield position
        if match is Match.FIRST:
            return


def apply(rule: Rule, string: str, position: int | None = None) -> str:
    """The string after `rule` is used at `position`, which must be one of its `places`."""
    if rule.kind is Kind.REVERSE:
        return string[::-1]
    if rule.kind is Kind.SWAP:
        return string.translate({ord(rule.left): rule.right, ord(rule.right): rule.left})
    if position is None:
        raise ValueError("a rewrite needs a position")
    return string[:position] + rule.right + string[position + len(rule.left) :]


def successors(rule: Rule, string: str, match: Match) -> Iterator[tuple[int | None, str]]:
    """Each position at which `rule` applies to `string`, with the string that results."""
    for position in places(rule, string, match):
        yield position, apply(rule, string, position)


def predecessors(rule: Rule, string: str, match: Match) -> Iterator[tuple[int | None, str]]:
    """Each position and string from which one use of `rule` leads to `string`."""
    if rule.kind is not Kind.REWRITE:
        yield None, apply(rule, string)  # Reversals and swaps undo themselves.
        return
    left = rule.left
    first = string.find(left) if match is Match.FIRST else -1
    for position in occurrences(rule.right, string):
        if 0 <= first < position and first + len(left) <= position:
            return  # From here on, that match would stay to the left.
        if match is Match.FIRST:
            # Any other earlier match would reach into the restored side.
            near = string[max(0, position - len(left) + 1) : position]
            if (near + left).find(left) < len(near):
                continue
        yield position, string[:position] + left + string[position + len(rule.right) :]


class ReplayError(ValueError):
    """The moves do not lead from the start to the goal."""


@dataclass(frozen=True, slots=True, eq=False)
class LongChain(Sequence[str]):
    """Legal moves, whose strings are made as they are read: they may not fit in memory together."""

    rules: tuple[Rule, ...] = field(repr=False)
    moves: list[Move] = field(repr=False)
    first: str
    last: str
    letters: int  # In all the strings.

    def __len__(self) -> int:
        return len(self.moves) + 1

    def __iter__(self) -> Iterator[str]:
        yield (string := self.first)
        for move in self.moves:
            yield (string := apply(self.rules[move.rule], string, move.position))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(self)[index]
        index = range(len(self))[index]
        return self.last if index == len(self.moves) else next(islice(self, index, None))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, list | LongChain):
            return NotImplemented
        return all(ours == theirs for ours, theirs in zip_longest(self, other))


def play(level: Level, moves: Iterable[Move], start: str | None = None) -> Sequence[str]:
    """The strings that `moves` pass through, from the start on. Every move must be legal.

    They are a list, unless they are long. Where the start is a pattern, `start` says from which of
    its strings.
    """
    if start is None:
        if level.start_pattern is not None:
            raise ReplayError("the start is a pattern, and the chain names no first string")
        start = level.start
    elif not level.is_start(start):
        raise ReplayError("the chain does not begin on the start")
    string, kept, played, letters = start, [start], [], len(start)
    uses: Counter[int] = Counter()
    for step, move in enumerate(moves, start=1):
        if not 0 <= move.rule < len(level.rules):
            raise ReplayError(f"move {step} uses rule {move.rule}, which does not exist")
        rule = level.rules[move.rule]
        if not _is_a_place(rule, string, level.match, move.position):
            raise ReplayError(f"move {step}: rule {move.rule} does not apply at {move.position}")
        uses[move.rule] += 1
        if rule.limit is not None and uses[move.rule] > rule.limit:
            raise ReplayError(f"move {step} takes rule {move.rule} over its limit of {rule.limit}")
        string = apply(rule, string, move.position)
        played.append(move)
        if (letters := letters + len(string)) <= _MOST_LETTERS_KEPT:
            kept.append(string)
    is_whole = len(kept) > len(played)
    return kept if is_whole else LongChain(level.rules, played, start, string, letters)


def _is_a_place(rule: Rule, string: str, match: Match, position: int | None) -> bool:
    """Whether `places` gives `position`, without listing those before it."""
    if rule.kind is not Kind.REWRITE or match is Match.FIRST:
        return position in places(rule, string, match)
    return position is not None and position >= 0 and string.startswith(rule.left, position)


def replay(level: Level, moves: Iterable[Move], start: str | None = None) -> Sequence[str]:
    """Like `play`, and the last string must be the goal."""
    chain = play(level, moves, start)
    if not level.is_goal(chain[-1]):
        raise ReplayError("the chain does not end on the goal")
    return chain


def solves(level: Level, moves: Iterable[Move], start: str | None = None) -> bool:
    try:
        replay(level, moves, start)
    except ReplayError:
        return False
    return True
