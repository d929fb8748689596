"""The sweep's loops in plain Python: the twin of estimate.hpp and sweep.hpp, and their description.

engines/sweep says what the machine, its phases, shapes and columns are. Both twins find sweeps of
the same length. They count work differently, each in units of about ten nanoseconds.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import le
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

_Costs = NDArray[np.unsignedinteger]  # Every sum stops at the estimate's ceiling.
_Word = tuple[int, ...]

_NEVER = 2**32 - 1
_WORK_PER_CALL, _SUMS_PER_WORK = 1500, 30
_SUMS_AT_ONCE = 2**20
_BYTES_PER_OBJECT = 400


class _Rewrite(NamedTuple):
    rule: int
    cost: int  # What the pushes of its left side have not paid.
    left: _Word
    right: _Word
    higher: list[int]  # The shapes on which the last letter completes the left side,
    lower: list[int]  # and those that it then leaves.


class Phase:
    """The moves of one phase. A push is a letter, the shapes before and after it, and its cost."""

    def __init__(
        self,
        letters: int,
        shapes: int,
        pushes: Sequence[tuple[int, int, int, int]],
        rewrites: Sequence[
            tuple[int, int, Sequence[int], Sequence[int], Sequence[tuple[int, int]]]
        ],
    ) -> None:
        self.letters, self.shapes, self.pushes = letters, shapes, pushes
        self.rewrites = [
            _Rewrite(rule, cost, (*left,), (*right,), [h for h, _ in pops], [s for _, s in pops])
            for rule, cost, left, right, pops in rewrites
        ]


class Estimate:
    """The edges for one phase and all that follow it.

    Once built, `edges[letter, column, shape, ahead * shapes + other]` is the cost of taking in the
    letter and ending `ahead` columns further on, in the other shape. An edge that would span more
    than `reach` columns is left out: the moves that are asked about make no letter so long.
    """

    def __init__(
        self,
        phase: Phase,
        laters: Sequence["Estimate"],
        goal: Sequence[int],
        ceiling: int,
        reach: int,
    ) -> None:
        self.phase, self.goal, self.ceiling, self.reach = phase, goal, ceiling, reach
        self.work = self.bytes = 0
        self.edges = self.none(0)
        self._columns: dict[int, list[_Costs]] = {}  # Each letter's edges, while they are built.
        self._building = self._build(laters)

    def build(self, effort: int) -> bool:
        """Work until the effort is spent. Says whether the edges are complete."""
        end = self.work + effort
        return all(self.work < end for _ in self._building)

    def none(self, *size: int) -> _Costs:
        return np.full(size, self.ceiling, np.min_scalar_type(2 * self.ceiling))

    def _build(self, laters: Sequence["Estimate"]) -> Iterator[None]:
        """Edges never lead back, so columns are completed one by one, from the last."""
        size, width = (self.phase.letters, len(self.goal) + 1, self.phase.shapes), 0
        for column in reversed(range(len(self.goal) + 1)):
            self._columns[column] = self._first_edges(column, laters)
            yield from self._saturate(column)
            width = max(width, *(edges.shape[1] for edges in self._columns[column]))
            self.bytes = math.prod(size) * width * self.edges.itemsize
            yield
        self.edges = self.none(*size, width)
        while self._columns:
            column, by_letter = self._columns.popitem()
            for letter, edges in enumerate(by_letter):
                self.edges[letter, column, :, : edges.shape[1]] = edges

    def _first_edges(self, column: int, laters: Sequence["Estimate"]) -> list[_Costs]:
        """A letter may be committed, left pending, or left to a later phase."""
        shapes = self.phase.shapes
        width = max([2 * shapes, *(later.edges.shape[3] for later in laters)])
        edges = self.none(self.phase.letters, shapes, width)
        for later in laters:
            _lower(edges, later.edges[:, column])
        if column < len(self.goal):
            edges[self.goal[column], 0, shapes] = 0
        for letter, lower, higher, cost in self.phase.pushes:
            edges[letter, lower, higher] = min(edges[letter, lower, higher], cost)
        self.work += _WORK_PER_CALL * len(edges) + 50 * len(self.phase.pushes)
        return [self._trimmed(of_letter) for of_letter in edges]

    def _saturate(self, column: int) -> Iterator[None]:
        """Let the last letter of each left side do what its right side can, until nothing falls."""
        edges, rewrites = self._columns[column], self.phase.rewrites
        stale = dict.fromkeys(range(len(rewrites)))
        while stale:
            del stale[number := next(iter(stale))]
            _, cost, left, right, higher, lower = rewrites[number]
            paths = edges[right[0]]
            for letter in right[1:]:
                paths = self._followed_by(paths, letter, column)
                yield
            old = edges[left[-1]]
            new = self.none(len(old), max(old.shape[1], paths.shape[1]))
            np.minimum.at(new[:, : paths.shape[1]], higher, paths[lower] + cost)
            _lower(new, old)
            edges[left[-1]] = self._trimmed(new)
            if not np.array_equal(edges[left[-1]], old):
                stale |= {n: None for n, other in enumerate(rewrites) if left[-1] in other.right}
            self.work += 2 * _WORK_PER_CALL + len(lower) * paths.shape[1]
            yield

    def _followed_by(self, paths: _Costs, letter: int, column: int) -> _Costs:
        """The paths from a column, each lengthened by an edge: a product in (min, +)."""
        shapes = self.phase.shapes
        offsets = range(0, paths.shape[1], shapes)
        nexts = [self._columns[column + offset // shapes][letter] for offset in offsets]
        longer = self.none(shapes, paths.shape[1] + max(edges.shape[1] for edges in nexts))
        for offset, edges in zip(offsets, nexts, strict=True):
            costs = paths[:, offset : offset + shapes]
            live = np.flatnonzero(costs.min(axis=0) < self.ceiling)
            step = max(1, _SUMS_AT_ONCE // edges.size)
            for vias in (live[at : at + step] for at in range(0, len(live), step)):
                _lower(longer[:, offset:], (costs[:, vias, None] + edges[vias]).min(axis=1))
            self.work += _WORK_PER_CALL + len(live) * edges.size // _SUMS_PER_WORK
        return self._trimmed(longer)

    def _trimmed(self, edges: _Costs) -> _Costs:
        """Without the columns at the end that are beyond the reach, or that no edge arrives in."""
        shapes = self.phase.shapes
        arrivals = np.flatnonzero(edges[:, : (self.reach + 1) * shapes].min(axis=0) < self.ceiling)
        return edges[:, : (arrivals.max(initial=0) // shapes + 1) * shapes].copy()


def _lower(costs: _Costs, others: _Costs) -> None:
    """Lower the costs to the others, which may span fewer columns."""
    part = costs[..., : others.shape[-1]]
    np.minimum(part, others, out=part)


@dataclass(slots=True, eq=False)
class _Unread:
    """Unread letters, as a shared list. Each knows the phase that wrote it.

    Finishing from a state costs at least `base + costs[column - first, shape]`. Only the columns
    within `reach` of the letters' place have costs: the moves that are asked about cannot shift
    the head further. The C++ computes even those only when it needs them.
    """

    letter: int
    phase: int
    rest: "_Unread | None"
    base: int
    first: int
    costs: _Costs


@dataclass(slots=True, eq=False)
class _Pending:
    """Pending letters, as a shared stack, with the cost of each shape that they may have."""

    letter: int
    phase: int
    below: "_Pending | None"
    size: int
    shapes: dict[int, int]


@dataclass(slots=True, eq=False)
class _State:
    column: int
    pending: _Pending
    unread: _Unread
    moves: int
    uses: _Word  # Of each rule that has a limit.
    parent: "_State | None" = None
    rewrite: tuple[int, int, int] | None = None  # What made it from its parent.
    is_beaten: bool = False


class Sweep:
    """A* over the states of the machine. `phases` has the estimate of each phase, in order.

    The C++ saves memory: it drops children above the bound, and expands their parent again later.
    """

    def __init__(
        self,
        phases: Sequence[Estimate],
        start: Sequence[int],
        limits: Sequence[int | None],
        prices: dict[int, int],
    ) -> None:
        self.bound = 0  # No sweep has fewer rewrites, unless it has more than `reach` allows for.
        self.expanded = self.work = self.bytes = 0
        self._phases, self._estimate, self._limits = phases, phases[0], limits
        self._priced = [(rule, price, limits[rule] or 0) for rule, price in prices.items()]
        self._lists: dict[tuple[int, int, _Unread], _Unread] = {}
        self._stacks: dict[tuple[int, int, _Pending], _Pending] = {}
        self._rivals: dict[tuple[int, _Pending, _Unread], list[_State]] = {}
        self._open: dict[int, list[_State]] = defaultdict(list)  # By the least total.
        self._finish: _State | None = None
        self._preparing = self._prepare(start)

    def prepare(self, effort: int) -> bool:
        """Work until the effort is spent. Says whether the bound is the estimate of the start."""
        end = self.work + effort
        return all(self.work < end for _ in self._preparing)

    def advance(self, cap: int, effort: int) -> None:
        """Work until a sweep is finished, the bound is above `cap`, or the effort is spent."""
        end = self.work + effort
        while not self._finish and self.bound <= cap and self.work <= end:
            if not self._open[self.bound]:
                del self._open[self.bound]
                self.bound = min(self._open, default=_NEVER)
            elif not (state := self._open[self.bound].pop()).is_beaten:
                self._expand(state)

    def rewrites(self) -> list[tuple[int, int, int]] | None:
        """Each rewrite of the finished sweep: its phase, its number there, and its position."""
        found, state = [], self._finish
        while state:
            if state.rewrite:
                found.append(state.rewrite)
            state = state.parent
        return found[::-1] if self._finish else None

    def _prepare(self, start: Sequence[int]) -> Iterator[None]:
        """Read the start from its end.

        The least cost of each list moves into its base. Every way to finish pays that much, so it
        can be added afterwards, and the ceiling holds only for the differences.
        """
        estimate, last = self._estimate, len(self._estimate.goal)
        first = min(last, max(0, len(start) - estimate.reach))
        costs = estimate.none(last + 1 - first, estimate.phase.shapes)
        costs[-1, 0] = 0
        unread = _Unread(-1, 0, None, 0, first, costs)
        for place in reversed(range(len(start))):
            yield
            first = min(last, max(0, place - estimate.reach))
            end = min(last, place + estimate.reach) + 1
            unread = self._prepend(start[place], 0, unread, first, end)
            floor = int(unread.costs.min())
            unread.costs -= floor
            unread.base += floor
        state = _State(0, _Pending(-1, 0, None, 0, {0: 0}), unread, 0, (0,) * len(self._limits))
        self.bound = self._least(state)
        self._add(state)

    def _prepend(self, letter: int, phase: int, rest: _Unread, first: int, end: int) -> _Unread:
        """The longer list, which gets costs for these columns if it is new."""
        if (key := (letter, phase, rest)) not in self._lists:
            edges = self._phases[phase].edges[letter, first:end]
            _, shapes, width = edges.shape
            after = self._estimate.none(end - first + width // shapes, shapes)
            known = rest.costs[max(0, first - rest.first) :]
            room = after[max(0, rest.first - first) :][: len(known)]
            room[:] = known[: len(room)]
            windows = sliding_window_view(after.ravel(), width)[::shapes][: end - first, None]
            costs = (edges + windows).min(axis=2, initial=self._estimate.ceiling)
            self._lists[key] = _Unread(letter, phase, rest, rest.base, first, costs)
            self.work += _WORK_PER_CALL + 3 * costs.size + edges.size // _SUMS_PER_WORK
            self.bytes += _BYTES_PER_OBJECT + costs.nbytes
        return self._lists[key]

    def _push(self, letter: int, phase: int, below: _Pending) -> _Pending:
        """The higher stack. The letter's own phase, or any later one, may be what consumes it."""
        if (key := (letter, phase, below)) not in self._stacks:
            shapes: dict[int, int] = {}
            for later in self._phases[phase:]:
                for pushed, lower, higher, cost in later.phase.pushes:
                    if pushed == letter and lower in below.shapes:
                        shapes[higher] = min(shapes.get(higher, _NEVER), below.shapes[lower] + cost)
                self.work += 5 * len(later.phase.pushes)
            self._stacks[key] = _Pending(letter, phase, below, below.size + 1, shapes)
            self.bytes += 2 * _BYTES_PER_OBJECT
        return self._stacks[key]

    def _expand(self, state: _State) -> None:
        column, pending, unread = state.column, state.pending, state.unread
        goal = self._estimate.goal
        if unread.rest is None:
            if column == len(goal) and not pending.size:
                self._finish = state
            return
        self.expanded += 1
        for child in self._rewritten(state, unread.rest):
            self._add(child)
        higher = self._push(unread.letter, unread.phase, pending)
        self._add(_State(column, higher, unread.rest, state.moves, state.uses, state))
        if not pending.size and column < len(goal) and goal[column] == unread.letter:
            self._add(_State(column + 1, pending, unread.rest, state.moves, state.uses, state))

    def _rewritten(self, state: _State, rest: _Unread) -> Iterator[_State]:
        """The children in which the next letter completes a left side.

        A rewrite is made no earlier than the phases that wrote its letters. Of the phases that are
        left and have the same rewrite, only the earliest is tried: what it writes is there for all
        the others too, so it can go on in every way that they can.
        """
        tried = set()
        for phase, estimate in enumerate(self._phases):
            self.work += 20 * len(estimate.phase.rewrites)
            for number, (rule, _, left, right, _, _) in enumerate(estimate.phase.rewrites):
                if left[-1] != state.unread.letter or phase < state.unread.phase:
                    continue
                below, uses = _without(state.pending, left[:-1], phase), list(state.uses)
                if not below or uses[rule] == self._limits[rule] or (rule, left, right) in tried:
                    continue
                tried.add((rule, left, right))
                uses[rule] += self._limits[rule] is not None
                unread = rest
                for letter in reversed(right):
                    end = unread.first + len(unread.costs)
                    unread = self._prepend(letter, phase, unread, unread.first, end)
                made = phase, number, state.column + below.size
                yield _State(state.column, below, unread, state.moves + 1, (*uses,), state, made)

    def _least(self, state: _State) -> int:
        """No sweep through this state has fewer rewrites."""
        unread, at = state.unread, state.column - state.unread.first
        is_near, ceiling = 0 <= at < len(unread.costs), self._estimate.ceiling
        costs = (
            paid + (unread.costs.item(at, shape) if is_near else ceiling)
            for shape, paid in state.pending.shapes.items()
        )
        # The estimates charge prices, but the uses that are left can have cost only so much.
        credit = sum(price * (limit - state.uses[rule]) for rule, price, limit in self._priced)
        return state.moves + (max(0, unread.base + min(costs) - credit) + 1) // 2

    def _add(self, state: _State) -> None:
        """Keep a state, unless a rival with the same letters has no more moves and no more uses.

        Such a rival can go on in every way that the state can, and ends no later.
        """
        if not state.pending.shapes:
            return  # No left side begins with these letters, so they would be pending for ever.
        rivals = self._rivals.setdefault((state.column, state.pending, state.unread), [])
        self.work += 500 + 100 * len(rivals)
        if any(_beats(rival, state) for rival in rivals):
            return
        for rival in rivals:
            rival.is_beaten = _beats(state, rival)
        rivals[:] = [*(rival for rival in rivals if not rival.is_beaten), state]
        self._open[max(self.bound, self._least(state))].append(state)
        self.bytes += _BYTES_PER_OBJECT + 8 * len(state.uses)


def _without(pending: _Pending, letters: _Word, phase: int) -> _Pending | None:
    """What lies below these letters, if they are on top and were all written by that phase."""
    for letter in reversed(letters):
        if pending.below is None or pending.letter != letter or pending.phase > phase:
            return None
        pending = pending.below
    return pending


def _beats(one: _State, other: _State) -> bool:
    return one.moves <= other.moves and all(map(le, one.uses, other.uses))
