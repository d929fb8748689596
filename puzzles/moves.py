"""What a move does, and the replay of a chain against the rules and their limits."""

from collections import Counter
from collections.abc import Iterable, Iterator

from .level import Kind, Level, Match, Move, Rule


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


def play(level: Level, moves: Iterable[Move], start: str | None = None) -> list[str]:
    """The strings that `moves` pass through, from the start on. Every move must be legal.

    Where the start is a pattern, `start` says from which of its strings.
    """
    if start is None:
        if level.start_pattern is not None:
            raise ReplayError("the start is a pattern, and the chain names no first string")
        start = level.start
    elif not level.is_start(start):
        raise ReplayError("the chain does not begin on the start")
    chain = [start]
    uses: Counter[int] = Counter()
    for step, move in enumerate(moves, start=1):
        if not 0 <= move.rule < len(level.rules):
            raise ReplayError(f"move {step} uses rule {move.rule}, which does not exist")
        rule = level.rules[move.rule]
        if move.position not in places(rule, chain[-1], level.match):
            raise ReplayError(f"move {step}: rule {move.rule} does not apply at {move.position}")
        uses[move.rule] += 1
        if rule.limit is not None and uses[move.rule] > rule.limit:
            raise ReplayError(f"move {step} takes rule {move.rule} over its limit of {rule.limit}")
        chain.append(apply(rule, chain[-1], move.position))
    return chain


def replay(level: Level, moves: Iterable[Move], start: str | None = None) -> list[str]:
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
