"""Which old level is which new one."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.formats.origin import STANDARD_INPUT, Origin
from chainproof.puzzles.formats.sources import read_source
from chainproof.puzzles.level import Level
from chainproof.puzzles.tokens import compose, excerpt


@dataclass(frozen=True, slots=True)
class Pair:
    old: Level | None
    new: Level | None


def pair_sources(old: str, new: str, format: str | None = None) -> list[Pair | LevelError]:
    """Errors, then the new levels in order, then the removed ones.

    Two lone levels are a pair whatever their names; folders and sets go by name.
    """
    if old == new == STANDARD_INPUT:
        raise LevelError(Cause("stdin-twice"))
    sides = [list(read_source(source, format)) for source in (old, new)]
    errors = [entry for side in sides for entry in side if isinstance(entry, LevelError)]
    olds, news = ([entry for entry in side if isinstance(entry, Level)] for side in sides)
    if not olds or not news:
        return [*errors]
    if len(sides[0]) == len(sides[1]) == 1 and not (os.path.isdir(old) and os.path.isdir(new)):
        return [Pair(olds[0], news[0])]
    errors += [*_repeats(olds, old), *_repeats(news, new)]
    spoiled = {compose(error.name) for error in errors}
    olds, news = ([x for x in side if compose(x.name) not in spoiled] for side in (olds, news))
    return [*errors, *_by_name(olds, news, Origin.of_source(old), Origin.of_source(new))]


def _repeats(levels: list[Level], source: str) -> list[LevelError]:
    return [
        LevelError(Cause("ambiguous-pair", count=count, name=excerpt(name)), Place(source), name)
        for name, count in Counter(compose(level.name) for level in levels).items()
        if count > 1
    ]


def _by_name(olds: list[Level], news: list[Level], old: Origin, new: Origin) -> list[Pair]:
    unmatched = {compose(level.name): level for level in olds}
    partners = [unmatched.pop(compose(level.name), None) for level in news]
    # Nameless levels are called after their files, whose names differ, so they go by place.
    by_place = {old.number_in(name): name for name in unmatched}
    for index, level in enumerate(news):
        place = new.number_in(level.name)
        if partners[index] is None and place and place in by_place:
            partners[index] = unmatched.pop(by_place.pop(place))
    return [*map(Pair, partners, news), *(Pair(level, None) for level in unmatched.values())]


def earlier_versions(olds: Sequence[Level], news: Sequence[Level]) -> list[Level | None]:
    """For each new level, the old one that it is or was edited from.

    Names may repeat, and a nameless level's name changes when it moves, so the puzzle counts first.
    """
    keys: list[Callable[[Level], Hashable]] = [
        lambda level: replace(level.without_intentions(), name=""),
        lambda level: (level.name, *level.ends.items()),
        lambda level: (*level.ends.items(),),
        lambda level: level.rules,
        lambda level: level.name,
    ]
    earlier: list[Level | None] = [None] * len(news)
    for key in keys:
        unpaired = defaultdict(list)
        for old in reversed(olds):
            unpaired[key(old)].append(old)
        for index, new in enumerate(news):
            if earlier[index] is None and unpaired.get(key(new)):
                earlier[index] = unpaired[key(new)].pop()
        olds = [old for group in unpaired.values() for old in reversed(group)]
    return earlier
