"""A lower bound on the moves that the sweep still needs, as a weighted automaton.

A state is a *column* (how many letters of the goal are committed) and a shape of the pending
letters. An edge `p –a→ q` of cost c says: from p, the letter a and all that it is rewritten into
can be taken in at that cost, ending in q. Edges are added until, for every rule `xa→r`, a path
that spells r from p gives an edge for a from "p with x on top". By induction on a real run, each
of its letters has an edge that costs no more, so the cheapest path never exceeds the truth.

Costs are in half moves. By *cost partitioning*, a part of a move is paid with the first letter of
its left side, and the rest with the last. Shapes forget letters, so a path can begin sides that it
never ends, and end sides that it never began. On most levels the estimate is far higher if neither
is free.

Limits are not counted, but a limited rule may have a *price*, which each use pays on top. A chain
pays at most the price of the uses that are left, so that much is taken off again.

Each phase has its own edges, which include those of the phases that may follow it. Costs stop at a
*ceiling*, so that few edges are kept: an edge that is missing costs at least that much. A chain of
at most `cap` moves keeps each letter within `reach` columns of its place. So time and memory are
linear in the length of the goal.
"""

from collections.abc import Callable, Generator, Iterable, Iterator
from typing import NamedTuple
from weakref import WeakValueDictionary

from chainproof.puzzles.level import Kind, Level
from chainproof.puzzles.turns import images, turns_of
from chainproof.solver.kernel._compiled import Estimate, Phase, Sweep
from .plans import Frame, Frames, Plans, RuleImage
from .stacks import Shapes, count_shapes, unfinished_sides

EFFORT = 1_000_000  # Work between two pauses. A unit takes about ten nanoseconds.
_WORK_PER_ITEM = 50  # Of a list that Python makes.
_MOST_REWRITES = 10_000
_NEVER_REACHED = 2**31
_MOST_IN_USE = 7 / 8  # Of the memory. With more, room would have to be made too often.
_MOST_PRICED, _PRICES = 4, (2, 4, 6)


class Precision(NamedTuple):
    height: int
    top: int
    ceiling: int  # At most 127.
    first: int = 1  # The half moves that the first letter of a left side pays, from 0 to 2.
    prices: tuple[tuple[int, int], ...] = ()  # Rules, each with its price.

    def as_evidence(self) -> dict[str, object]:
        fields = self._asdict()
        return {"deposit" if key == "first" else key: value for key, value in fields.items()}


class Estimates:
    """The estimates of one level at one precision. Building one yields the work done.

    Raises MemoryError where they would not fit into `memory`.
    """

    def __init__(self, level: Level, precision: Precision, cap: int, memory: int) -> None:
        self.frames, self._ceiling, self._memory = Frames(level), precision.ceiling, memory
        self._first, self._prices = precision.first, dict(precision.prices)
        self._goal = self.frames.marked(self.frames.last, level.goal)
        self._all_rewrites = _all_images(self.frames)
        longest = max((len(side) for _, *sides in self._all_rewrites for side in sides), default=1)
        self._reach = 1 + cap * (longest - 1)
        letters = self.frames.end_mark + 1
        if sum(len(left) ** 2 for _, left, _ in self._all_rewrites) > 100 * _MOST_REWRITES:
            raise MemoryError
        sides = unfinished_sides(self._all_rewrites)
        shapes = count_shapes(len(sides), precision.height, precision.top)
        words = letters + sum(len(right) - 1 for right in {r for _, _, r in self._all_rewrites})
        drafts = 2 * words * shapes * (64 + shapes * min(len(self._goal), self._reach))
        starts = len(level.start) * (200 + shapes * min(len(self._goal), 2 * self._reach))
        if drafts + starts + 64 * words * len(self._goal) > memory:
            raise MemoryError
        self._shapes = Shapes(sides, precision.height, precision.top)
        self._phases: dict[Frame, Phase] = {}
        self._built = WeakValueDictionary[Plans, Estimate]()  # Also those that only a search holds.
        self._kept: dict[Plans, Estimate] = {}
        self._for_any_plan: Estimate | None = None
        self.bytes = 0

    def for_any_plan(self) -> Generator[int, None, Estimate]:
        """One phase, with every image of every rule."""
        if not self._for_any_plan:
            phase = yield from self._phase(self._all_rewrites)
            self._for_any_plan = yield from self._build(phase, [])
        return self._for_any_plan

    def for_plans(self, whole: Plans) -> Generator[int, None, Estimate]:
        """For the first phase of any of these plans."""
        held: dict[Plans, Estimate] = {}
        wanted = [whole]
        while wanted:
            plans = wanted.pop()
            if not (estimate := self._built.get(plans)):
                if missing := [rest for _, rest in plans.nexts if rest not in held]:
                    wanted += [plans, *missing]
                    continue
                if plans.frame not in self._phases:
                    rewrites = self.frames.rewrites(plans.frame)
                    self._phases[plans.frame] = yield from self._phase(rewrites)
                laters = [held[rest] for _, rest in plans.nexts]
                estimate = yield from self._build(self._phases[plans.frame], laters)
            self._kept.pop(plans, None)
            held[plans] = self._kept[plans] = self._built[plans] = estimate
        return held[whole]

    def make_room(self, size: int) -> None:
        """For so many bytes more, by dropping the estimates that were asked for longest ago."""
        if self.bytes + size <= self._memory:
            return
        while self.bytes + size > self._memory * _MOST_IN_USE:
            if not self._kept:
                raise MemoryError
            before = sum(estimate.bytes for estimate in self._built.values())
            self._kept = dict(list(self._kept.items())[1 + len(self._kept) // 4 :])
            self.bytes -= before - sum(estimate.bytes for estimate in self._built.values())

    def begin(self, phases: list[Estimate], frame: Frame) -> Generator[int, None, Sweep]:
        """A sweep whose bound is the estimate of the start, as this frame shows it."""
        level = self.frames.level
        limits = [rule.limit and min(rule.limit, _NEVER_REACHED) for rule in level.rules]
        sweep = Sweep(phases, self.frames.marked(frame, level.start), limits, self._prices)
        yield from in_pieces(sweep, sweep.prepare)
        return sweep

    def _phase(self, images: Iterable[RuleImage]) -> Generator[int, None, Phase]:
        rewrites, shapes = list(images), self._shapes
        pushes = [(a, p, q, self._first * begins) for a, p, q, begins in shapes.pushes(rewrites)]
        pops = []
        for rule, left, right in rewrites:
            rest = 2 - self._first * (len(left) > 1) + self._prices.get(rule, 0)
            pops.append((rule, rest, left, right, shapes.pops(left)))
        yield _WORK_PER_ITEM * len(rewrites) * shapes.count
        return Phase(self.frames.end_mark + 1, shapes.count, pushes, pops)

    def _build(self, phase: Phase, laters: list[Estimate]) -> Generator[int, None, Estimate]:
        estimate = Estimate(phase, laters, self._goal, self._ceiling, self._reach)
        for work in in_pieces(estimate, estimate.build):
            self.make_room(estimate.bytes)
            yield work
        self.bytes += estimate.bytes
        return estimate


def in_pieces(job: "Estimate | Sweep", step: Callable[[int], bool]) -> Iterator[int]:
    """Repeat the job's step until it says that it is done, and yield the work of each."""
    is_done = False
    while not is_done:
        before = job.work
        is_done = step(EFFORT)
        yield job.work - before


def tuned(
    level: Level, precision: Precision, cap: int, memory: int
) -> Generator[int, None, Precision]:
    """With another cost partitioning if that says clearly more, and prices on scarce rules."""

    def estimate_with(trial: Precision) -> Generator[int, None, int]:
        estimates = Estimates(level, trial, cap, memory)
        rough = yield from estimates.for_any_plan()
        return (yield from estimates.begin([rough], estimates.frames.last)).bound

    best = yield from estimate_with(precision)
    for trial in precision._replace(first=0), precision._replace(first=2):
        if (bound := (yield from estimate_with(trial))) > best + best // 8:
            precision, best = trial, bound
    limits = [(r.limit, n) for n, r in level.usable_rules() if r.limit and r.kind is Kind.REWRITE]
    for limit, rule in sorted(limits)[:_MOST_PRICED]:
        others = precision.prices
        for price in _PRICES if 2 * limit <= best else ():
            trial = precision._replace(prices=(*others, (rule, price)))
            # It must gain here what it may lose further on, where the rule is of no use.
            if (bound := (yield from estimate_with(trial))) < best + limit:
                break
            precision, best = trial, bound
    return precision


def _all_images(frames: Frames) -> list[RuleImage]:
    rewrites: list[RuleImage] = []
    turns = turns_of(frames.level)
    for number, rule in frames.level.usable_rules():
        if rule.kind is Kind.REWRITE:
            for sides in images((rule.left, rule.right), turns, _MOST_REWRITES):
                rewrites += frames.padded(number, *(frames.spell(frames.last, s) for s in sides))
                if len(rewrites) > _MOST_REWRITES:
                    raise MemoryError
    return rewrites
