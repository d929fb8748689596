"""Which levels of a pack are one puzzle, and which level is whose earlier version."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import repeat

from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.level import Kind, Level, Match, Rule
from .pairing import earlier_versions


@dataclass(frozen=True, slots=True)
class Draft:
    """A level, with what its pack and its history tell of it."""

    level: Level
    earlier: Level | None = None  # Its version from before some edits.
    duplicate_of: str | None = None  # The name of a level before it in the pack.


def drafts(
    entries: Iterable[Level | LevelError], olds: Sequence[Level] = ()
) -> Iterator[Draft | LevelError]:
    """Duplicates differ only in the names of letters, the order of rules, or mirroring."""
    versions: Iterator[Level | None] = repeat(None)
    if olds:
        entries = list(entries)
        versions = iter(earlier_versions(olds, [x for x in entries if isinstance(x, Level)]))
    names: dict[bytes, str] = {}
    for entry in entries:
        if isinstance(entry, LevelError):
            yield entry
            continue
        ways = (
            (1, -1) if entry.match is Match.ANY else (1,)
        )  # Leftmost matches have no mirror image.
        form = blake2b(min(_normal_form(entry, way) for way in ways).encode()).digest()
        yield Draft(entry, next(versions), names.get(form))
        names.setdefault(form, entry.name)


def _normal_form(level: Level, way: int) -> str:
    """The whole level, with letters numbered as they first appear, so it fits no other puzzle.

    It can tell two copies apart if rules differ only in letters that the start and the goal lack.
    """
    ends = level.start[::way], level.goal[::way]
    numbers = {letter: n for n, letter in enumerate(dict.fromkeys("".join(ends)))}

    def spelled(rule: Rule) -> str:
        sides = [
            [numbers.get(letter) for letter in side[::way]] for side in (rule.left, rule.right)
        ]
        return repr(
            (rule.kind, rule.limit, sorted(sides, key=repr) if rule.kind is Kind.SWAP else sides)
        )

    for rule in sorted(level.rules, key=spelled):
        for letter in rule.left[::way] + rule.right[::way]:
            numbers.setdefault(letter, len(numbers))
    ends_spelled = [[numbers[letter] for letter in end] for end in ends]
    return repr((level.match, ends_spelled, sorted(map(spelled, level.rules))))
