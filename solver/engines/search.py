"""Bidirectional breadth-first search over strings with use counts.

With `a` full layers from the start and `b` from the goal, every chain of at most a+b moves passes
through a string that both sides hold, with counts that together keep the limits. So until they
meet there is no such chain, and the first meeting is a shortest one. If a side runs out of states,
it holds all that it can ever reach, and no chain exists.
"""

import math
from array import array
from collections import Counter
from collections.abc import Generator, Iterator
from itertools import chain, compress, count, pairwise
from operator import ne
from typing import Protocol, Self

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Kind, Level, Match, Move, Rule
from chainproof.puzzles.moves import apply, occurrences, predecessors, successors
from chainproof.solver.core.findings import Chain, Evidence, GaveUp, LowerBound, Unsolvable
from chainproof.solver.core.technique import Findings, Knowledge, Task
from chainproof.solver.core.uses import State, Uses
from chainproof.solver.kernel.packed_side import PackedSide

# The states from where two sides meet to the origin of the one that grew, and to the other's.
Meeting = tuple[list[State], list[State]]

# Work is counted in short strings handled, never in time, so that turns are repeatable.
# kernel/layers.cpp counts alike, and the levels that `generate` keeps depend on it.
_WORK_PER_TURN = 20_000
_WORK_PER_LAYER = 20
_LETTERS_PER_WORK = 128
_BYTES_PER_STATE = 260
_STATES_CHECKED_UNASKED = 300  # Checking more would take longer than most levels do.
_MOST_WORK_LISTED = 500  # Beyond this, evidence gives only depths, which are quicker to check.
_LONG = 5_000  # From so many letters on, even the first layer may not fit in memory.


class AnySide(Protocol):
    """What the search needs of a side, on either path."""

    forward: bool
    sizes: list[int]  # Of its whole layers.

    @property
    def work(self) -> int: ...
    @property
    def strings(self) -> int: ...
    @property
    def layers(self) -> list[list[State]]: ...
    @property
    def bytes(self) -> int: ...
    def advance(self, other: Self | None, memory: int) -> Generator[None, None, Meeting | None]: ...
    def holds(self, string: str, depth: int) -> bool: ...
    def shared(self, other: Self) -> Iterator[list[str]]: ...


class Side:
    """The states within some number of moves of the start, or of the goal."""

    def __init__(
        self, level: Level, uses: Uses, forward: bool, counters: Counter[str] | None = None
    ) -> None:
        self.level, self.uses, self.forward = level, uses, forward
        origin = level.start if forward else level.goal
        self.layers: list[list[State]] = [[(origin, 0)]]
        self.sizes = [1]
        self._parents = [array("L", [0])]  # For each state, the place of one in the layer before.
        self.seen: dict[str, tuple[int, ...]] = {origin: (0,)}
        self._rules = [
            (rule, uses.one[number], *self._spelled(rule)) for number, rule in level.usable_rules()
        ]
        self._counters = Counter() if counters is None else counters
        self._held = 0, {origin}  # The strings of the layer that was last asked about.
        self.work = self.bytes = self._work_this_turn = 0
        self._bytes_per_letter = 1 if "".join(level.letters()).isascii() else 4

    @property
    def strings(self) -> int:
        return len(self.seen)

    def _spelled(self, rule: Rule) -> tuple[str, str, int | None]:
        """What a string must hold, what replaces it, and its length if it may be anywhere."""
        if rule.kind is not Kind.REWRITE:
            return "", "", None
        old, new = (rule.left, rule.right) if self.forward else (rule.right, rule.left)
        return old, new, len(old) if self.level.match is Match.ANY else None

    def advance(self, other: "Side | None", memory: int) -> Generator[None, None, Meeting | None]:
        """Add a layer, or stop early at a state that meets `other`."""
        level, seen, is_beaten = self.level, self.seen, self.uses.is_beaten
        met, memory = (other.seen, memory - other.bytes) if other else ({}, memory)
        guards, room = self.uses.guards, self.uses.room
        neighbours = successors if self.forward else predecessors
        layer: list[State] = []
        parents = array("L")
        work, stored = self._work_this_turn, 0
        self.work -= work
        for place, (string, used_before) in enumerate(self.layers[-1]):
            unit = 1 + len(string) // _LETTERS_PER_WORK
            work += unit * len(self._rules)
            for rule, one, old, new, size in self._rules:
                if old not in string:
                    continue
                used = used_before + one
                if one and (room - used) & guards != guards:
                    continue
                # The common case is spelled out: calling `successors` halves the speed.
                if size is None:
                    rest = neighbours(rule, string, level.match)
                position = -1
                while True:
                    if size is not None:
                        position = string.find(old, position + 1)
                        if position < 0:
                            break
                        after = string[:position] + new + string[position + size :]
                    elif step := next(rest, None):
                        after = step[1]
                    else:
                        break
                    work += unit
                    if work >= _WORK_PER_TURN:
                        self._account(work, layer[stored:], memory)
                        work, stored = 0, len(layer)
                        yield None
                    if after not in seen:
                        seen[after] = (used,)
                    else:
                        earlier = seen[after]
                        work += len(earlier) >> 3
                        if used in earlier or is_beaten(used, earlier):
                            continue
                        seen[after] = (*earlier, used)
                    layer.append((after, used))
                    parents.append(place)
                    if after in met and other and (far := other._way_from(after, used)):
                        return [(after, used), *self._way_home(place)], far
            if work >= _WORK_PER_TURN:
                self._account(work, layer[stored:], memory)
                work, stored = 0, len(layer)
                yield None
        self._work_this_turn = work + _WORK_PER_LAYER
        self._account(self._work_this_turn, layer[stored:], memory)
        self.layers.append(layer)
        self.sizes.append(len(layer))
        self._parents.append(parents)
        return None

    def holds(self, string: str, depth: int) -> bool:
        """Whether that layer has the string."""
        if self._held[0] != depth:
            self._held = depth, {held for held, _ in self.layers[depth]}
        return string in self._held[1]

    def shared(self, other: "Side") -> Iterator[list[str]]:
        """The strings of the last layer that `other` has in any, in batches."""
        yield [string for string, _ in self.layers[-1] if string in other.seen]

    def _account(self, work: int, states: list[State], memory: int) -> None:
        self.work += work
        self._counters["states"] += len(states)
        each = _BYTES_PER_STATE + self.uses.guards.bit_length() // 7
        letters = sum([len(string) for string, _ in states])
        self.bytes += len(states) * each + letters * self._bytes_per_letter
        if self.bytes > memory:
            raise MemoryError

    def _way_from(self, string: str, used: int) -> list[State] | None:
        """The way home from the first visit to `string` that leaves the other side its uses."""
        for own in self.seen[string]:
            if self.uses.fits(used + own):
                return self._way_home(self.layers[-1].index((string, own)))
        return None

    def _way_home(self, place: int) -> list[State]:
        way = []
        for layer, parents in zip(reversed(self.layers), reversed(self._parents), strict=True):
            way.append(layer[place])
            place = parents[place]
        return way


def search(task: Task, known: Knowledge, *, lists_states: bool = False) -> Findings:
    """With `lists_states`, evidence lists its states however many they are.

    The keys of `generate` hold it in that form, and a seed must always give the same bytes.
    """
    if task.level.has_patterns:
        from .pattern_search import search as for_patterns

        yield from for_patterns(task, known)
        return
    level = task.level
    if level.start == level.goal:
        yield Chain(())
        return
    if _is_long(level):
        yield LowerBound(1, _depths(level, 0, 0))
        for move in _moves_between(level, level.start, level.goal):
            yield Chain((move,)) if move else None
    try:
        yield from _deepen(task, known, lists_states)
        return
    except MemoryError:
        pass
    yield GaveUp(Cause("too-large", technique="search"))  # Out here, the sides have been freed.


def _deepen(task: Task, known: Knowledge, lists_states: bool) -> Findings:
    most_listed = math.inf if lists_states else _MOST_WORK_LISTED
    level, uses = task.level, Uses(task.level)
    task.counters["states"] = 2
    ahead, behind = both_sides(level, uses, task.counters)
    fan_ahead, fan_behind = _first_fans(level)
    for depth in count():
        is_cheaper = _cost(ahead, fan_ahead) <= _cost(behind, fan_behind)
        side, other = (ahead, behind) if is_cheaper else (behind, ahead)
        is_listed = ahead.work + behind.work <= most_listed
        ends_here = known.horizon is not None and depth >= known.horizon
        # A listing is too dear to make at every depth.
        if task.wants_evidence and (ends_here or not is_listed):
            yield LowerBound(depth + 1, _layers(level, ahead, behind, uses, is_listed))
        else:
            yield LowerBound(depth + 1)
        if meeting := (yield from side.advance(other, task.memory)):
            if task.wants_evidence and is_listed:
                yield LowerBound(depth + 1, _layers(level, ahead, behind, uses, is_listed))
            yield _join(level, uses, *(meeting if side.forward else meeting[::-1]))
            return
        if not side.sizes[-1]:
            yield _exhausted(side, uses, task.wants_evidence, side.work <= most_listed)
            return


def both_sides(level: Level, uses: Uses, counters: Counter[str]) -> list[AnySide]:
    return [PackedSide(level, uses, forward, counters) for forward in (True, False)]


def _is_long(level: Level) -> bool:
    return max(len(level.start), len(level.goal)) >= _LONG


def _first_fans(level: Level) -> tuple[int, int]:
    """A guess at the size of each side's first layer, where a wrong first choice would be dear."""
    if not _is_long(level):
        return 1, 1

    def fan(string: str, parts: list[str]) -> int:
        counts = Counter(string)
        return sum(min(map(counts.__getitem__, part), default=len(string)) for part in parts)

    rules = [rule for _, rule in level.usable_rules() if rule.kind is Kind.REWRITE]
    ahead = len(rules) if level.match is Match.FIRST else fan(level.start, [r.left for r in rules])
    return ahead, fan(level.goal, [rule.right for rule in rules])


def _cost(side: AnySide, first_fan: int) -> float:
    """The size of the next layer, but so that no thin, endless side starves one that would end."""
    if len(side.sizes) == 1:
        return first_fan
    before, last = side.sizes[-2:]
    return last * last / before + side.work / 1000


def _moves_between(level: Level, before: str, after: str) -> Iterator[Move | None]:
    """Each move from one string to the other, and None after each rule that had to be tried.

    It builds no string for a rewrite, which must cover all between their common head and tail.
    """
    head, tail = _common_head(before, after), _common_head(before[::-1], after[::-1])
    for number, rule in level.usable_rules():
        if rule.growth != len(after) - len(before):
            continue
        if rule.kind is Kind.REWRITE:
            first = max(0, len(before) - tail - len(rule.left))
            for offset in occurrences(rule.left, before[first : head + len(rule.left)]):
                at = first + offset
                is_allowed = level.match is Match.ANY or before.find(rule.left) == at
                if is_allowed and at <= head and after.startswith(rule.right, at):
                    yield Move(number, at)
                if level.match is Match.FIRST:
                    break
        elif apply(rule, before) == after:
            yield Move(number)
        yield None


def _common_head(one: str, other: str) -> int:
    return next(compress(count(), map(ne, one, other)), min(len(one), len(other)))


def _join(level: Level, uses: Uses, to_start: list[State], to_goal: list[State]) -> Chain:
    moves = []
    for (before, used), (after, then) in chain(pairwise(reversed(to_start)), pairwise(to_goal)):
        found = filter(None, _moves_between(level, before, after))
        *_, last = (move for move in found if uses.one[move.rule] == abs(then - used))
        moves.append(last)
    return Chain(tuple(moves))


def _listing(side: AnySide, uses: Uses) -> list[list[tuple[str, list[int]]]]:
    return [[(string, uses.unpack(used)) for string, used in layer] for layer in side.layers]


def _depths(level: Level, forward: int, backward: int) -> Evidence:
    # So few moves cannot break the other limits, and counting those would only add states.
    tracked = [n for n, r in level.usable_rules() if r.limit and r.limit < forward + backward]
    return {"kind": "depths", "tracked": tracked, "forward": forward, "backward": backward}


def _layers(level: Level, ahead: AnySide, behind: AnySide, uses: Uses, is_listed: bool) -> Evidence:
    if not is_listed:
        return _depths(level, len(ahead.sizes) - 1, len(behind.sizes) - 1)
    return {
        "kind": "layers",
        "tracked": uses.tracked,
        "forward": _listing(ahead, uses),
        "backward": _listing(behind, uses),
    }


def _exhausted(side: AnySide, uses: Uses, wants_evidence: bool, is_listed: bool) -> Unsolvable:
    if side.strings == 1:
        cause = Cause("start-is-stuck" if side.forward else "goal-is-isolated")
    else:
        cause = Cause("closed-ahead" if side.forward else "closed-behind", strings=side.strings)
    is_small = sum(side.sizes) <= _STATES_CHECKED_UNASKED
    if not (wants_evidence or is_small):
        return Unsolvable(cause)
    claim = {"direction": "forward" if side.forward else "backward", "tracked": uses.tracked}
    if is_small or is_listed:
        states = [state for layer in _listing(side, uses) for state in layer]
        return Unsolvable(cause, {"kind": "closed-set", **claim, "states": states})
    return Unsolvable(cause, {"kind": "closure", **claim, "depth": len(side.sizes) - 1})
