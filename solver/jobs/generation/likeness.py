"""A fingerprint that renaming the letters, reordering the rules and mirroring do not change.

Levels that are equal in that sense always share it. Different ones very rarely do, and that costs
only another attempt.
"""

import hashlib
from collections import defaultdict

from chainproof.puzzles.formats.corridor import as_corridor
from chainproof.puzzles.level import Kind, Level

_ROUNDS = 3


def fingerprint(level: Level) -> bytes:
    if corridor := as_corridor(level):
        return _digest(corridor)  # Its rotations are what a set of corridors compares.
    return min(_unnamed(level, 1), _unnamed(level, -1))


def letter_colours(level: Level, way: int) -> dict[str, bytes]:
    """Colour each letter by where it occurs, reading forwards (1) or backwards (-1)."""
    parts, colours = _parts(level, way), dict.fromkeys(level.letters(), b"")
    for _ in range(_ROUNDS):
        places = defaultdict(list)
        for label, left, right in parts:
            shape = _digest((label, len(left), [colours[letter] for letter in left + right]))
            for position, letter in enumerate(left + right):
                places[letter].append((shape, position))
        colours = {letter: _digest(sorted(places[letter])) for letter in colours}
    return colours


def _unnamed(level: Level, way: int) -> bytes:
    """The level, described in colours."""
    parts, colours = _parts(level, way), letter_colours(level, way)
    coloured = [(label, len(a), [colours[letter] for letter in a + b]) for label, a, b in parts]
    return _digest(sorted(coloured))


def _parts(level: Level, way: int) -> list[tuple[str, str, str]]:
    parts = [("ends", level.start[::way], level.goal[::way])]
    for rule in level.rules:
        label = f"{rule.kind}{rule.limit}"
        parts.append((label, rule.left[::way], rule.right[::way]))
        if rule.kind is Kind.SWAP:
            parts.append((label, rule.right, rule.left))
    return parts


def _digest(value: object) -> bytes:
    return hashlib.blake2b(repr(value).encode(errors="backslashreplace"), digest_size=12).digest()
