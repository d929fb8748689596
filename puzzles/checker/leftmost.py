"""Evidence for `match: first`: "guided". It claims that no chain has fewer than `bound` moves.

The checker plays all moves, layer by layer, and must not meet the goal. It drops a state that an
earlier one covers (see states.py), or whose moves so far and a *heuristic* together reach the
bound. The evidence only says how to make these (its "gauges"), and each choice gives a lower bound.

A heuristic reads a string through a table of the sweep (see sweeps.py and costs.py), which holds
for any matches. It adds one fact about leftmost ones. Call the letters that a move writes the
*heirs* of the letter with which the table completes its left side. A letter *lasts* if no move
consumes it, or if it has an heir that is the same letter and lasts. Then, until the chain ends,
that letter stands to the left of whatever stood to its right, and of all their heirs. None of these
is ever its leftmost occurrence: it *bans* for them each rule that has it as the whole left side.

So the table's letters are *symbols*: a letter, some bans that hold for it, and whether it may last.
Heirs keep the bans. Along a string or a right side, each letter either must not last, or may last
and may then add its ban for those after it. Every chain fits one of these choices at each place.

With turns there are no bans. A state then also has a *stage*: the number of turns that its chain
has yet to make, and the frame (see sweeps.py) that they make together. Numbers from `turns` on
count as one. The checker begins in every stage, and holds each string as its frame shows it, so a
turn changes only the stage. A stage's table has the rules of all phases that can follow.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import count, product
from typing import Any, NamedTuple

from chainproof.puzzles.level import Level, Match
from . import _compiled
from .base import Meter, as_bool, as_int, as_list, as_string, field, require
from .costs import Numerals, Setting, Steps
from .orbits import images_of
from .sweeps import MOST_BOUND, View, turned

Way = tuple[int, int, int, int]  # A letter, the bans before and after the table reads it, a symbol.
_Frame = tuple[bool, Numerals]
_Symbol = tuple[int, int, bool]  # The bans are bits.
_MOST_BANS, _MOST_PAID = 4, 2
_CHOOSING = 3  # Later letters of a right side add no ban.
_BYTE = 256  # The search has a byte for each letter and for the end mark.


class _Stage(NamedTuple):
    frame: _Frame
    turns: int | None  # None stands for all the higher numbers.


def check(level: Level, evidence: Mapping[str, Any], meter: Meter) -> int:
    require(level.match is Match.FIRST, "its rules match anywhere")
    require(len(level.letters()) < _BYTE, f"it has more than {_BYTE - 1} letters")
    bound = as_int(field(evidence, "bound"), '"bound"', 1, MOST_BOUND)
    recipes = as_list(field(evidence, "gauges"), '"gauges"')
    require(recipes, "it has no heuristic")
    view = View(level, _reading({"height": 1, "ceiling": 1}, bound), False, meter)
    counted = as_int(field(evidence, "turns"), '"turns"', 1, MOST_BOUND) if view.turns else 1
    fewest = _stages(view, counted)
    nexts = {stage: [*_nexts(view, stage, counted, fewest)] for stage in fewest}
    heuristics = [Symbols(level, recipe, bound, meter).heuristics(nexts) for recipe in recipes]
    numbers = {stage: number for number, stage in enumerate(fewest)}
    stages = [
        (
            bytes(view.spell(stage.frame, level.start)),
            [(n, *(bytes(view.spell(stage.frame, s)) for s in b)) for n, b in view.sides.items()],
            stage.frame[0],
            [(turn, numbers[after]) for turn, after in nexts[stage]],
            fewest[stage],
            [each[stage] for each in heuristics],
        )
        for stage in fewest
    ]
    limits = [r.limit if r.limit and r.limit < bound else None for r in level.rules]
    goal = bytes(view.spell(view.last, level.goal))
    has_shorter = _compiled.reaches_goal(stages, goal, limits, bound, meter.reserve)
    require(not has_shorter, "there is a shorter chain")
    return bound


def _reading(recipe: Any, bound: int) -> dict[str, Any]:
    return {**recipe, "direction": "forward", "top": 1, "bound": bound}


def _stages(view: View, counted: int) -> dict[_Stage, int]:
    """Each with the fewest turns that follow it, in that order."""
    most = sum(rule.limit or view.bound for rule in view.turns.values())
    fewest: dict[_Stage, int] = {}
    frames = {view.last}
    for turns in count():
        stages = {_Stage(frame, turns if turns < counted else None) for frame in frames}
        if turns > most or turns >= view.bound or stages <= fewest.keys():
            break
        view.meter.tick(len(frames) * (1 + len(view.turns)) * (4 + len(view.numbers)))
        fewest |= dict.fromkeys(sorted(stages - fewest.keys()), turns)
        frames = {turned(f, turn, view.numbers) for f in frames for turn in view.turns.values()}
    return fewest


def _nexts(
    view: View, stage: _Stage, counted: int, stages: Mapping[_Stage, int]
) -> Iterator[tuple[int, _Stage]]:
    for number, turn in view.turns.items():
        view.meter.tick(4 + len(view.numbers))
        for turns in (None, counted - 1) if stage.turns is None else (stage.turns - 1,):
            if (after := _Stage(turned(stage.frame, turn, view.numbers), turns)) in stages:
                yield number, after


class Symbols:
    """What a heuristic is made of. Symbols are numbered after the letters, which only commit."""

    def __init__(self, level: Level, recipe: Any, bound: int, meter: Meter) -> None:
        self.mirrored = as_bool(field(recipe, "mirrored"), '"mirrored"')
        self.view = view = View(level, _reading(recipe, bound), self.mirrored, meter)
        self._paid = paid = [
            as_int(field(recipe, key), f'"{key}"', 0, _MOST_PAID) for key in ("first", "last")
        ]
        self.per_move = as_int(sum(paid), "what a move pays", 1, _MOST_PAID)
        banning = as_string(field(recipe, "bans"), '"bans"')
        require(len(banning) <= _MOST_BANS, f"it follows more than {_MOST_BANS} bans")
        require(not (banning and view.turns), "it follows bans past a reversal or a swap")
        self._bits = [1 << banning.find(c) if c in banning else 0 for c in view.numbers] + [0]
        letters, self.contexts = len(self._bits), 1 << len(banning)
        self._numbers: dict[_Symbol, int] = {}
        self.ways: list[Way] = []
        for letter, bans in product(range(letters), range(self.contexts)):
            meter.tick(2)
            for symbol, after in self._choices(letter, bans):
                self._numbers[symbol] = number = letters + len(self._numbers)
                before, after = (after, bans) if self.mirrored else (bans, after)
                self.ways.append((letter, before, after, number))
        self.setting: Setting = view.setting._replace(letters=letters + len(self._numbers))

    def heuristics(
        self, nexts: Mapping[_Stage, list[tuple[int, _Stage]]]
    ) -> dict[_Stage, _compiled.StringCosts]:
        """For each of these stages. Those that count their turns come after their next ones."""
        view, reserve = self.view, self.view.meter.reserve

        @cache
        def steps(frame: _Frame | None) -> Steps:
            if frame:
                return self._steps([*view.sides.values()], (frame[0] ^ self.mirrored, frame[1]))
            turns = set(view.turns.values())
            images = [i for both in view.sides.values() for i in images_of(both, turns, view.meter)]
            return self._steps(images, view.last)

        @cache
        def table(stage: _Stage | None) -> _compiled.Table:
            laters = [table(after) for _, after in nexts[stage]] if stage else []
            return _compiled.Table(self.setting, steps(stage and stage.frame), laters, reserve)

        @cache
        def costs(stage: _Stage | None) -> _compiled.StringCosts:
            reading = self.ways, self.contexts, self.mirrored, self.per_move
            return _compiled.StringCosts(table(stage), *reading, reserve)

        return {stage: costs(None if stage.turns is None else stage) for stage in nexts}

    def _choices(self, letter: int, bans: int) -> Iterator[tuple[_Symbol, int]]:
        """Each symbol for the letter, with the bans to its right."""
        yield (letter, bans, True), bans | self._bits[letter]
        if self._bits[letter] & ~bans:
            yield (letter, bans, False), bans

    def _steps(self, all_sides: Sequence[Sequence[str]], frame: _Frame) -> Steps:
        view = self.view
        rules = [rule for sides in all_sides for rule in view.padded(frame, sides)]
        # A rule that takes the next letter along has another left side than it seems to have.
        bans_of = [
            self._bits[spelt[0]] if len(left) == 1 and right else 0
            for left, right in all_sides
            for spelt, _ in view.padded(frame, (left, right))
        ]
        plain = view.stacks.steps(rules, *self._paid)
        return self._with_symbols(plain, bans_of, view.stacks.shapes)

    def _with_symbols(self, plain: Steps, bans_of: Sequence[int], shapes: int) -> Steps:
        """`bans_of` has for each rewrite the bit of the ban that forbids it, or 0."""
        steps = Steps([], [])
        for (letter, bans, may_last), number in self._numbers.items():
            self.view.meter.tick(len(plain.pushes) + len(plain.rewrites))
            steps.pushes.extend((number, *push[1:]) for push in plain.pushes if push[0] == letter)
            if may_last:
                steps.rewrites.append(((number,), (letter,), [*range(shapes)], 0))
            for (left, right, tops, cost), ban in zip(plain.rewrites, bans_of, strict=True):
                if left[-1] == letter and not bans & ban:
                    heirs = self._heirs(right, bans, None if may_last else letter)
                    steps.rewrites.extend(((number,), word, tops, cost) for word in heirs)
        return steps

    def _heirs(self, right: Numerals, bans: int, fleeting: int | None) -> list[Numerals]:
        """Each choice of symbols for a right side, in which no letter `fleeting` may last."""
        order = -1 if self.mirrored else 1
        words: list[tuple[Numerals, int]] = [((), bans)]
        for place, letter in enumerate(right[::order]):
            self.view.meter.tick(len(words) * (2 + place // 8))
            if letter != fleeting and place >= min(_CHOOSING, len(right) - 1):
                words = [((*word, self._numbers[letter, now, True]), now) for word, now in words]
                continue
            words = [
                ((*word, self._numbers[symbol]), after)
                for word, now in words
                for symbol, after in self._choices(letter, now)
                if not (symbol[2] and letter == fleeting)
            ]
        return [word[::order] for word, _ in words]
