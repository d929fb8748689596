"""Evidence from the sweep: "sweep". It claims that no chain has fewer than `bound` moves.

It lists no costs and no states, since checking a list takes the same steps as making it. It says
from which end to read, how fine the tables are to be, and how moves pay. That affects only the
time taken. The checker builds the tables (costs.py) and tries each run left open (machine.hpp).

`match: first` is ignored, which only adds chains. Then a level has the same chains backwards, and
in a mirror. A rule with an empty side takes the next letter along, and strings get an end mark.

A chain's reversals and swaps are its *turns*, and cut it into *phases*. A phase's *frame* is what
the turns after it do to a string. Seen through their frames, the phases join up into one chain
without turns, from an image of the start to the goal, each phase with its own image of the rules.
Every sequence of turns is tried, unless a table that allows more rules out many of them at once.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any

from chainproof.puzzles.level import Kind, Level, Rule
from chainproof.puzzles.moves import apply
from ._compiled import Sweeper, Table
from .base import Meter, as_bool, as_int, as_list, field, read_direction, require
from .costs import MOST_CEILING, Numerals, Setting, Stacks, Steps
from .orbits import images_of

MOST_BOUND = 2**16 - 1  # machine.hpp counts uses in 16 bits.
_MOST_HEIGHT, _MOST_PRICE = 8, 100
# Two sides, the place of its count if it has one, and the phases that have it, in order.
PhasedRule = tuple[Numerals, Numerals, int | None, list[int]]
_Frame = tuple[bool, Numerals]  # Whether it mirrors, and the image of each letter.


def check(level: Level, evidence: Mapping[str, Any], meter: Meter) -> int:
    mirrored = as_bool(field(evidence, "mirrored"), '"mirrored"')
    # The cost partitioning: of a move's two halves, those that its first letter pays.
    paid_first = as_int(field(evidence, "deposit"), '"deposit"', 0, 2)
    view, prices = View(level, evidence, mirrored, meter), {}
    for entry in as_list(field(evidence, "prices"), '"prices"'):
        rule, price = as_list(entry, "a rule with its price", 2)
        is_rewrite = as_int(rule, "a priced rule") in view.sides
        require(is_rewrite and level.rules[rule].limit, "a priced rule is no rewrite with a limit")
        prices[rule] = as_int(price, "a price", 0, _MOST_PRICE)
    has_shorter = _Plans(view, paid_first, prices).allow_a_shorter_chain()
    require(not has_shorter, "there is a shorter chain, if rules match anywhere")
    return view.bound


class View:
    """The level as the evidence reads it, and the means to make its tables."""

    def __init__(
        self, level: Level, evidence: Mapping[str, Any], mirrored: bool, meter: Meter
    ) -> None:
        direction = read_direction(evidence)
        height = as_int(field(evidence, "height"), '"height"', 1, _MOST_HEIGHT)
        top = as_int(field(evidence, "top"), '"top"', 1, height)
        ceiling = as_int(field(evidence, "ceiling"), '"ceiling"', 1, MOST_CEILING)
        self.bound = as_int(field(evidence, "bound"), '"bound"', 1, MOST_BOUND)
        self.level, self.meter = level, meter
        self.numbers = {letter: number for number, letter in enumerate(level.letters())}
        self.last: _Frame = mirrored, tuple(self.numbers.values())
        order = 1 if direction == "forward" else -1
        self.start, goal = (level.start, level.goal)[::order]
        rules = dict(level.usable_rules())
        self.sides = {
            n: (r.left, r.right)[::order] for n, r in rules.items() if r.kind is Kind.REWRITE
        }
        # A turn that changes no string, such as a⇔a, is in no shortest chain.
        letters = "".join(self.numbers)
        self.turns = {
            n: r for n, r in rules.items() if n not in self.sides and apply(r, letters) != letters
        }
        self.all_images = [
            (number, *padded)
            for number, sides in self.sides.items()
            for image in images_of(sides, set(self.turns.values()), meter)
            for padded in self.padded(self.last, image)
        ]
        # A move writes, takes or holds back at most this many letters beside the one at the head.
        extra = max((len(side) - 1 for _, *both in self.all_images for side in both), default=0)
        self.stacks = Stacks((left for _, left, _ in self.all_images), height, top, meter)
        goal_numerals, reach = self.marked(self.last, goal), 1 + self.bound * extra
        reach = min(reach, len(self.start) + len(goal_numerals) + 1)
        self.setting = Setting(goal_numerals, len(letters) + 1, self.stacks.shapes, ceiling, reach)

    def table(
        self,
        paid_first: int,
        prices: Mapping[int, int],
        frame: _Frame | None,
        laters: tuple[Table, ...] = (),
    ) -> Table:
        """Without a frame, it has every image of every rule, and holds for any turns."""
        rules = self.all_images
        if frame:
            rules = [(n, *r) for n, sides in self.sides.items() for r in self.padded(frame, sides)]
        sides = [rule[1:] for rule in rules]
        pushes, rewrites = self.stacks.steps(sides, paid_first, 2 - paid_first)
        priced = [
            (left, right, tops, cost + prices.get(number, 0))
            for (number, _, _), (left, right, tops, cost) in zip(rules, rewrites, strict=True)
        ]
        return Table(self.setting, Steps(pushes, priced), laters, self.meter.reserve)

    def machine(self, tables: list[Table], first: _Frame, limits: list[tuple[int, int]]) -> Sweeper:
        return Sweeper(tables, self.marked(first, self.start), limits, self.meter.reserve)

    def spell(self, frame: _Frame, string: str) -> Numerals:
        mirrored, images = frame
        self.meter.tick(1 + len(string) // 8)
        return tuple([images[self.numbers[letter]] for letter in string])[:: -1 if mirrored else 1]

    def marked(self, frame: _Frame, string: str) -> Numerals:
        return (*self.spell(frame, string), len(self.numbers))

    def padded(self, frame: _Frame, sides: Sequence[str]) -> list[tuple[Numerals, Numerals]]:
        left, right = (self.spell(frame, side) for side in sides)
        nexts = [()] if left and right else [(n,) for n in range(len(self.numbers) + 1)]
        self.meter.tick(len(nexts))
        return [(left + after, right + after) for after in nexts]


class _Plans:
    def __init__(self, view: View, paid_first: int, prices: Mapping[int, int]) -> None:
        self.view, self._meter = view, view.meter
        self._frames = [{view.last}]  # Those that a phase may have, by the turns that follow it.
        self._table = cache(partial(view.table, paid_first, prices))
        self._slots: dict[int, int] = {}  # Of the limits that have a price, or could be exceeded.
        self._limits: list[tuple[int, int]] = []
        for number in view.sides:
            limit = view.level.rules[number].limit
            if limit is not None and (limit < view.bound or number in prices):
                self._slots[number] = len(self._limits)
                self._limits.append((min(limit, view.bound), prices.get(number, 0)))

    def allow_a_shorter_chain(self) -> bool:
        view = self.view
        if self._allows(view.last, 0):
            return True
        most = sum(view.bound if r.limit is None else r.limit for r in view.turns.values())
        roughly = cache(
            lambda frame: view.machine([self._table(None)], frame, self._limits).estimate()
        )
        for turns in range(1, min(most + 1, view.bound)):
            self._frames.append({f for frame in self._frames[-1] for _, f in self._across(frame)})
            for frame in self._frames[turns]:
                if turns + roughly(frame) < view.bound and self._allows(frame, turns):
                    return True
        return False

    def _allows(self, first: _Frame, turns: int) -> bool:
        """Whether a short chain has this first frame and so many turns."""
        most = self.view.bound - 1 - turns
        cases: list[tuple[list[int], list[_Frame]]] = [([], [first])]
        while cases:
            plan, frames = cases.pop()
            more = turns - len(plan)
            longer = [
                ([*plan, turn], [*frames, frame])
                for turn, frame in self._nexts(frames[-1], more)
                if plan.count(turn) != self.view.turns[turn].limit
            ]
            if not more or len(longer) > 1:
                machine = self.view.machine(self._tables(frames, more), first, self._limits)
                if machine.estimate() > most:
                    continue
                if not more and machine.finishes(self._rules(frames), most):
                    return True
            cases += longer
        return False

    def _across(self, frame: _Frame) -> Iterator[tuple[int, _Frame]]:
        """Each turn, with the frame on its other side. Turns undo themselves."""
        for number, turn in self.view.turns.items():
            self._meter.tick(2 + len(frame[1]) // 4)
            yield number, turned(frame, turn, self.view.numbers)

    def _nexts(self, frame: _Frame, more: int) -> list[tuple[int, _Frame]]:
        """Those after which the last of `more` turns can still lead to the last frame."""
        return [(t, f) for t, f in self._across(frame) if more and f in self._frames[more - 1]]

    def _tables(self, frames: list[_Frame], more: int) -> list[Table]:
        """One for each of these phases, if any `more` turns follow."""
        layers = [{frames[-1]}]
        for left in range(more, 0, -1):
            layers.append({f for frame in layers[-1] for _, f in self._nexts(frame, left)})
        later: dict[_Frame, Table] = {}
        for left, layer in enumerate(reversed(layers)):
            later = {
                frame: self._table(frame, tuple(later[f] for _, f in self._nexts(frame, left)))
                for frame in layer
            }
        tables = [later[frames[-1]]]
        for frame in reversed(frames[:-1]):
            tables.append(self._table(frame, (tables[-1],)))
        return tables[::-1]

    def _rules(self, frames: list[_Frame]) -> list[PhasedRule]:
        rules: list[PhasedRule] = []
        for number, sides in self.view.sides.items():
            phases: dict[tuple[Numerals, Numerals], list[int]] = {}
            for phase, frame in enumerate(frames):
                for image in self.view.padded(frame, sides):
                    phases.setdefault(image, []).append(phase)
            rules += [(*image, self._slots.get(number), own) for image, own in phases.items()]
        return rules


def turned(frame: _Frame, turn: Rule, numbers: dict[str, int]) -> _Frame:
    mirrored, images = frame
    if turn.kind is Kind.REVERSE:
        return not mirrored, images
    return mirrored, tuple([images[numbers[letter]] for letter in apply(turn, "".join(numbers))])
