"""What is fixed before a sweep: the reversals and swaps.

A *plan* is the sequence of turns in a chain; they cut it into *phases*. A phase's *frame* is what
the turns after it do to a string. Seen through their frames, the phases join up into one chain
without turns, in which each phase has its own image of the rules. One sweep can make the rewrites
of all phases, if none consumes a letter that a later phase wrote.
"""

import math
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from chainproof.puzzles.level import Kind, Level, Move
from chainproof.puzzles.turns import Plan

Word = tuple[int, ...]  # Letters by their numbers. The end mark has the next one.
RuleImage = tuple[int, Word, Word]  # A rule's number, and its sides. Neither is empty.
_WORK_PER_TURN = 300  # That Python tries.


class Frame(NamedTuple):
    mirrored: bool
    images: Word  # Of each letter.


@dataclass(frozen=True, slots=True, eq=False)
class Plans:
    """Some plans with the same first frame and number of turns. Equal ones are one object."""

    frame: Frame
    turns: int
    nexts: tuple[tuple[int, "Plans"], ...]  # Each first turn, with what may follow it.


class _Outlook(NamedTuple):
    frame: Frame
    turns: int
    spare: tuple[int, ...]  # How many of these each turn may make.


class Frames:
    """The frames of a level, and what they make of its strings."""

    def __init__(self, level: Level) -> None:
        self.level = level
        self._numbers = {letter: number for number, letter in enumerate(level.letters())}
        self.end_mark = len(self._numbers)
        self.last = Frame(False, tuple(range(self.end_mark)))
        self.turns = [
            number
            for number, rule in level.usable_rules()
            if rule.kind is Kind.REVERSE or (rule.kind is Kind.SWAP and rule.left != rule.right)
        ]
        self.most_turns = sum(level.rules[turn].limit or math.inf for turn in self.turns)
        self._before = [{self.last}]
        self._plans = cache(Plans)
        self._allowed: dict[_Outlook, Plans | None] = {}

    def across(self, frame: Frame, turn: int) -> Frame:
        """The frame on the other side of a turn. Turns undo themselves, so either side will do."""
        rule, images = self.level.rules[turn], list(frame.images)
        if rule.kind is Kind.REVERSE:
            return Frame(not frame.mirrored, frame.images)
        one, other = self._numbers[rule.left], self._numbers[rule.right]
        images[one], images[other] = images[other], images[one]
        return Frame(frame.mirrored, tuple(images))

    def before(self, turns: int) -> set[Frame]:
        """The frames that a phase may have if so many turns follow it, limits aside."""
        while len(self._before) <= turns:
            self._before.append({self.across(f, t) for f in self._before[-1] for t in self.turns})
        return self._before[turns]

    def plans(self, frame: Frame, turns: int, limited: bool) -> Generator[int, None, Plans | None]:
        """All with this first frame and so many turns, or only those that keep the limits."""
        limits = (self.level.rules[turn].limit if limited else None for turn in self.turns)
        whole = _Outlook(frame, turns, tuple(min(limit or turns, turns) for limit in limits))
        allowed, wanted = self._allowed, [whole]
        while wanted:
            if (outlook := wanted.pop()) in allowed:
                continue
            afters = list(self._after_a_turn(outlook))
            if missing := [after for _, after in afters if after not in allowed]:
                wanted += [outlook, *missing]
            elif nexts := tuple((turn, rest) for turn, after in afters if (rest := allowed[after])):
                allowed[outlook] = self._plans(outlook.frame, outlook.turns, nexts)
            else:
                allowed[outlook] = None if outlook.turns else self._plans(outlook.frame, 0, ())
            yield _WORK_PER_TURN * len(self.turns)
        return allowed[whole]

    def split(self, plans: Plans) -> list[Plans]:
        """By the first turn in which they differ. A single plan has no parts."""
        shared = []
        while len(plans.nexts) == 1:
            shared.append(plans)
            plans = plans.nexts[0][1]
        parts = [self._plans(plans.frame, plans.turns, (way,)) for way in plans.nexts]
        for phase in reversed(shared):
            turn = phase.nexts[0][0]
            parts = [self._plans(phase.frame, phase.turns, ((turn, part),)) for part in parts]
        return parts

    def _after_a_turn(self, outlook: _Outlook) -> Iterator[tuple[int, _Outlook]]:
        frame, turns, spare = outlook
        for place, turn in enumerate(self.turns):
            if spare[place] and (after := self.across(frame, turn)) in self.before(turns - 1):
                left = (min(uses - (at == place), turns - 1) for at, uses in enumerate(spare))
                yield turn, _Outlook(after, turns - 1, tuple(left))

    def spell(self, frame: Frame, string: str) -> Word:
        word = tuple([frame.images[self._numbers[letter]] for letter in string])
        return word[::-1] if frame.mirrored else word

    def marked(self, frame: Frame, string: str) -> Word:
        return (*self.spell(frame, string), self.end_mark)

    def rewrites(self, frame: Frame) -> Iterator[RuleImage]:
        for number, rule in self.level.usable_rules():
            if rule.kind is Kind.REWRITE:
                yield from self.padded(
                    number, *(self.spell(frame, s) for s in (rule.left, rule.right))
                )

    def padded(self, number: int, left: Word, right: Word) -> list[RuleImage]:
        """A rule with an empty side takes the next letter along, which may be the end mark."""
        if left and right:
            return [(number, left, right)]
        return [(number, (*left, after), (*right, after)) for after in range(self.end_mark + 1)]


class SweptMove(NamedTuple):
    """A rewrite of a sweep, with its position in the string that the sweep holds."""

    phase: int
    rewrite: RuleImage
    position: int


def as_moves(level: Level, plan: Plan, mirrored: bool, swept: Sequence[SweptMove]) -> list[Move]:
    """The sweep as a chain. `mirrored` is that of the first frame."""
    ordered, length = _by_phase(swept), len(level.start)
    moves: list[Move] = []
    for phase in range(len(plan) + 1):
        for _, (number, _, _), position in (move for move in ordered if move.phase == phase):
            rule = level.rules[number]
            moves.append(Move(number, length - position - len(rule.left) if mirrored else position))
            length += rule.growth
        if phase < len(plan):
            moves.append(Move(plan[phase]))
            mirrored ^= level.rules[plan[phase]].kind is Kind.REVERSE
    return moves


def _by_phase(swept: Sequence[SweptMove]) -> list[SweptMove]:
    """Insertion sort. Neighbours that are out of order do not touch, so they can trade places."""
    ordered = list(swept)
    for end in range(1, len(ordered)):
        for index in range(end, 0, -1):
            first, second = ordered[index - 1], ordered[index]
            if first.phase <= second.phase:
                break
            if second.position < first.position:
                first = first._replace(position=first.position + _growth(second))
            else:
                second = second._replace(position=second.position - _growth(first))
            ordered[index - 1], ordered[index] = second, first
    return ordered


def _growth(move: SweptMove) -> int:
    _, left, right = move.rewrite
    return len(right) - len(left)
