"""A level with rewrites alone, which has a chain whenever the real level has one.

A reversal or a swap can trade places with the rewrite before it, if that rewrite is mirrored or
renamed. So every chain can be rearranged to turn the start first and then only rewrite, by images
of the rules. Where swaps make too many images, all letters that they connect are merged into one.
Rules match anywhere here, and reversals and swaps have no limits: both only add chains.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from chainproof.puzzles.level import Kind, Level, Rule
from chainproof.puzzles.turns import images, swap_classes, turns_of
from .ends import End, goals_of, starts_of

_MOST_IMAGES = 48
_MOST_TURNS = 16


@dataclass(frozen=True, slots=True, order=True)
class Rewrite:
    rule: int  # The level's rule, whose limit all its images share.
    left: str
    right: str


@dataclass(frozen=True, slots=True)
class Relaxation:
    level: Level
    rewrites: tuple[Rewrite, ...]
    starts: tuple[End, ...]  # The images of the start.
    goal: End
    names: dict[str, str]  # The letter that stands for each of the level's letters.

    @property
    def letters(self) -> list[str]:
        return sorted(set(self.names.values()))

    @property
    def merged(self) -> bool:
        return any(letter != name for letter, name in self.names.items())

    @property
    def size(self) -> int:
        """Its letters in all, with one more for each rewrite."""
        sides = sum(1 + len(rewrite.left) + len(rewrite.right) for rewrite in self.rewrites)
        return sides + sum(end.size for end in (*self.starts, self.goal))

    def origins_and_targets(self, forward: bool) -> tuple[tuple[End, ...], tuple[End, ...]]:
        return (self.starts, (self.goal,)) if forward else ((self.goal,), self.starts)


def relaxations(level: Level) -> Iterator[Relaxation]:
    """The merged relaxation, and then the finer one, if swaps make it differ and it is small."""
    turns = turns_of(level)
    reversal = {number: turn for number, turn in turns.items() if turn.kind is Kind.REVERSE}
    coarse = _relax(level, reversal, swap_classes(level))
    yield coarse
    if coarse.merged and len(turns) <= _MOST_TURNS and coarse.size <= 2000:
        letters = "".join(level.letters())
        # How the turns permute the alphabet bounds the images of anything, up to mirroring.
        if len(images((letters,), turns, _MOST_IMAGES)) <= _MOST_IMAGES:
            yield _relax(level, turns, {letter: letter for letter in letters})


def finest(level: Level) -> Relaxation:
    """The relaxation that merges the fewest letters."""
    return list(relaxations(level))[-1]


def _relax(level: Level, turns: dict[int, Rule], names: dict[str, str]) -> Relaxation:
    table = str.maketrans(names)
    rewrites = tuple(
        Rewrite(number, *sides)
        for number, rule in level.usable_rules()
        if rule.kind is Kind.REWRITE
        for sides in sorted(
            images((rule.left.translate(table), rule.right.translate(table)), turns)
        )
    )
    starts = [starts_of(level).renamed(names)]
    for start in starts:  # It grows on the way.
        starts += {start.turned(turn) for turn in turns.values()}.difference(starts)
    return Relaxation(level, rewrites, tuple(sorted(starts)), goals_of(level).renamed(names), names)
