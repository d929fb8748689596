"""A level as the searches of states.hpp take it, with a byte for each letter, and their moves."""

from collections.abc import Callable, Iterable

from chainproof.puzzles.level import Kind, Level, Move

_MOST_LETTERS = 255
_MOST_USES = 2**16 - 1


def fits_in_bytes(level: Level) -> bool:
    return len(level.letters()) <= _MOST_LETTERS


def speller(level: Level) -> Callable[[str], bytes]:
    numbers = {ord(letter): number for number, letter in enumerate(level.letters())}
    return lambda string: string.translate(numbers).encode("latin-1")


def rewrites_of(level: Level) -> list[tuple[int, bytes, bytes]]:
    spell = speller(level)
    rules = level.usable_rules()
    return [(n, spell(r.left), spell(r.right)) for n, r in rules if r.kind is Kind.REWRITE]


def turns_in(level: Level) -> list[tuple[int, bool, int, int]]:
    """Each with whether it reverses, and the letters that it swaps."""
    spell, found = speller(level), []
    for number, rule in level.usable_rules():
        if rule.kind is not Kind.REWRITE:
            one, other = spell(rule.left + rule.right) or (0, 0)
            found.append((number, rule.kind is Kind.REVERSE, one, other))
    return found


def limits_of(level: Level) -> list[int | None]:
    """A higher limit is lowered. That loses only chains that are longer than any bound."""
    return [min(rule.limit, _MOST_USES) if rule.limit else None for rule in level.rules]


def moves_of(level: Level, pairs: Iterable[tuple[int, int]]) -> tuple[Move, ...]:
    return tuple(
        Move(rule, at if level.rules[rule].kind is Kind.REWRITE else None) for rule, at in pairs
    )
