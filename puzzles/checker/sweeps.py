"""Evidence from the sweep: "sweep". It claims that no chain has fewer than `bound` moves.

It lists no costs and no states, since checking a list takes the same steps as making it. It says
from which end to read, how fine the tables are to be, and how moves pay. That affects only the
time taken. The checker builds the tables (costs.py) and tries each run left open (machine.hpp).

`match: first` is ignored, which only adds chains. Then a level has the same chains backwards, and
in a mirror. A rule with an empty side takes the next letter along, and strings get an end mark.

A chain's reversals and swaps are its *turns*, and cut it into *phases*. A phase's *frame* is what
the turns after it do to a string. Seen through their frames, the phases join up into one chain
without turns, from an image of the start to the goal, each phase with its own image of the rules.
Every sequence of turns within their limits is tried, unless a table that allows more rules out many
of them at once.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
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
_KEPT_TABLES = 1000
# Two sides, the place of its count if it has one, and the phases that have it, in order.
PhasedRule = tuple[Numerals, Numerals, int | None, list[int]]
_Frame = tuple[bool, Numerals]  # Whether it mirrors, and the image of each letter.
_Choice = tuple[_Frame, tuple[int, ...]]  # With how often each turn can still be made.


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
    flat = partial(View, level, {**evidence, "height": 1, "top": 1}, mirrored, meter)
    has_shorter = _Plans(view, paid_first, prices).allow_a_shorter_chain(cache(flat))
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

    def steps(self, paid_first: int, prices: Mapping[int, int], frame: _Frame | None) -> Steps:
        """Without a frame, they have every image of every rule, and hold for any turns."""
        rules = self.all_images
        if frame:
            rules = [(n, *r) for n, sides in self.sides.items() for r in self.padded(frame, sides)]
        sides = [rule[1:] for rule in rules]
        pushes, rewrites = self.stacks.steps(sides, paid_first, 2 - paid_first)
        priced = [
            (left, right, tops, cost + prices.get(number, 0))
            for (number, _, _), (left, right, tops, cost) in zip(rules, rewrites, strict=True)
        ]
        return Steps(pushes, priced)

    def table(self, steps: Steps, laters: Sequence[Table] = ()) -> Table:
        return Table(self.setting, steps, laters, self.meter.reserve)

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


class _Phase:
    """A phase with those that may follow it. So it stands for some sequences of turns."""

    def __init__(self, frame: _Frame, nexts: frozenset["_Phase"]) -> None:
        self.frame, self.nexts = frame, nexts
        self.table: Table | None = None


class _Plans:
    def __init__(self, view: View, paid_first: int, prices: Mapping[int, int]) -> None:
        self.view, self._meter = view, view.meter
        self._frames = [{view.last}]  # Those that a phase may have, by the turns that follow it.
        self._payment = paid_first, prices
        self._steps = cache(partial(view.steps, paid_first, prices))
        self._phase = cache(_Phase)
        self._phases: dict[tuple[int, _Choice], _Phase | None] = {}
        self._recent: dict[_Phase, None] = {}  # From the one that was used longest ago.
        self._slots: dict[int, int] = {}  # Of the limits that have a price, or could be exceeded.
        self._limits: list[tuple[int, int]] = []
        for number in view.sides:
            limit = view.level.rules[number].limit
            if limit is not None and (limit < view.bound or number in prices):
                self._slots[number] = len(self._limits)
                self._limits.append((min(limit, view.bound), prices.get(number, 0)))

    def allow_a_shorter_chain(self, flat: Callable[[], View]) -> bool:
        """`flat` has few shapes, for the table with every image of every rule."""
        view = self.view
        if self._allows(view.last, 0):
            return True
        most = sum(view.bound if r.limit is None else r.limit for r in view.turns.values())
        rough = cache(lambda: flat().table(flat().steps(*self._payment, None)))
        roughly = cache(lambda frame: flat().machine([rough()], frame, self._limits).estimate())
        for turns in range(1, min(most + 1, view.bound)):
            self._frames.append({f for frame in self._frames[-1] for f in self._across(frame)})
            for frame in self._frames[turns]:
                if turns + roughly(frame) < view.bound and self._allows(frame, turns):
                    return True
        return False

    def _allows(self, first: _Frame, turns: int) -> bool:
        """Whether a short chain has this first frame and so many turns."""
        most = self.view.bound - 1 - turns
        whole = self._all_plans(first, turns)
        cases: list[tuple[list[_Frame], _Phase]] = [([], whole)] if whole else []
        while cases:
            earlier, phase = cases.pop()
            if len(phase.nexts) != 1:
                machine = self.view.machine(self._tables(earlier, phase), first, self._limits)
                if machine.estimate() > most:
                    continue
                if not phase.nexts and machine.finishes(self._rules([*earlier, phase.frame]), most):
                    return True
            cases += [([*earlier, phase.frame], after) for after in phase.nexts]
        return False

    def _across(self, frame: _Frame) -> Iterator[_Frame]:
        """The frame on the other side of each turn. Turns undo themselves."""
        for turn in self.view.turns.values():
            self._meter.tick(2 + len(frame[1]) // 4)
            yield turned(frame, turn, self.view.numbers)

    def _all_plans(self, first: _Frame, turns: int) -> _Phase | None:
        """The sequences of so many turns that keep the limits and lead to the last frame."""
        start = first, tuple(min(r.limit or turns, turns) for r in self.view.turns.values())
        layers: list[dict[_Choice, list[_Choice]]] = []
        choices = {start}
        for more in range(turns, -1, -1):
            new = (choice for choice in choices if (more, choice) not in self._phases)
            layers.append({choice: [*self._nexts(choice, more)] for choice in new})
            choices = {after for nexts in layers[-1].values() for after in nexts}
        for more, layer in enumerate(reversed(layers)):
            for choice, nexts in layer.items():
                self._meter.tick(2 + len(nexts))
                open_ = frozenset(filter(None, (self._phases[more - 1, each] for each in nexts)))
                is_possible = open_ or not more
                self._phases[more, choice] = self._phase(choice[0], open_) if is_possible else None
        return self._phases[turns, start]

    def _nexts(self, choice: _Choice, more: int) -> Iterator[_Choice]:
        """Those after which the last of `more` turns can still lead to the last frame."""
        frame, uses = choice
        for turn, after in enumerate(self._across(frame)):
            if uses[turn] and after in self._frames[more - 1]:
                self._meter.tick(len(uses))
                yield after, tuple(min(n - (t == turn), more - 1) for t, n in enumerate(uses))

    def _tables(self, earlier: list[_Frame], last: _Phase) -> list[Table]:
        """One for each of these phases. Those of earlier ones are many, so few are kept."""
        phases = [last]
        for frame in reversed(earlier):
            phases.append(phase := self._phase(frame, frozenset(phases[-1:])))
            self._recent.pop(phase, None)
            self._recent[phase] = None
        tables = [self._table(phase) for phase in phases]
        while len(self._recent) > _KEPT_TABLES:
            oldest = next(iter(self._recent))
            oldest.table = None
            del self._recent[oldest]
        return tables[::-1]

    def _table(self, first: _Phase) -> Table:
        wanted = [first]
        while not first.table:
            self._meter.tick()
            phase = wanted.pop()
            if missing := [after for after in phase.nexts if not after.table]:
                wanted += [phase, *missing]
            elif not phase.table:
                laters = [after.table for after in phase.nexts if after.table]
                phase.table = self.view.table(self._steps(phase.frame), laters)
        return first.table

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
