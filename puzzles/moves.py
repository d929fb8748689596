"""What a move does. Limits concern whole chains, so they are kept in `replay`."""

from collections.abc import Iterator

from chainproof.puzzles.level import Kind, Match, Rule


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
    for position in occurrences(rule.right, string):
        before = string[:position] + rule.left + string[position + len(rule.right) :]
        if match is Match.ANY or before.find(rule.left) == position:
            yield position, before
