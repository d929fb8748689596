"""Levels that first grow and then cancel, such as Post's correspondence problem.

If no late move can prepare an early one, a chain may make all its early moves first. It can then be
followed on two sides at once, which pairs each early move with the late moves that cancel it,
however far apart they are in the chain. A state is just the overhang: what is not yet cancelled.
One level may need a million overhangs inwards from the ends and a hundred outwards from the middle,
and the next the opposite, so both searches alternate. `checker/stages.py` has the argument.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import NamedTuple

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Level, Move
from chainproof.puzzles.moves import occurrences, solves
from chainproof.puzzles.notation import format_rule
from chainproof.solver.core.findings import Chain, LowerBound, Unsolvable
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings
from . import shapes

_EARLY, _LATE, _NEITHER = 0, 1, -1
_WORK_PER_SLICE = 4_000
_BYTES_PER_VISIT = 500
_MOST_OVERHANGS = 300_000  # More would take too long to check.

Overhang = tuple[str, str, int]  # The early side, the late side, and which has stopped.


class _Visit(NamedTuple):
    pair: Overhang
    cost: int = 0
    parent: "_Visit | None" = None
    move: Move | None = None
    spare: int = 0  # Inwards: the markers that the early side has over the late one,
    cut: int = 0  # and the letters cut off in front.


@dataclass(frozen=True, slots=True)
class _Options:
    """The moves that one side still has, and the letters at the ends that they could change."""

    moves: list[tuple[int, str, str, int]]  # A rule, what it finds and leaves, the markers lost.
    firsts: set[str]
    lasts: set[str]


class _Inward:
    """Rewrites the start and unwrites the goal. Ends that neither side can change are cut off."""

    direction = "inward"

    def __init__(self, level: Level, early: set[int], markers: set[str]) -> None:
        self.level, self.early, self.markers = level, early, markers
        self.options = cache(self._options)

    def _options(self, side: int, spare: int, stopped: int) -> _Options:
        moves = []
        for number, rule in self.level.usable_rules() if side != stopped else ():
            old, new = (rule.right, rule.left) if side else (rule.left, rule.right)
            loss = shapes.loss(rule.left, rule.right, self.markers)
            if (number in self.early) == (side == _EARLY) and loss <= spare:
                moves.append((number, old, new, loss))
        found = [old for _, old, _, _ in moves]
        if "" in found:  # An insertion changes any end.
            found += self.level.letters()
        return _Options(moves, {old[:1] for old in found}, {old[-1:] for old in found})

    def _trimmed(self, visit: _Visit) -> Iterator[_Visit]:
        """Nothing if the ends can never agree."""
        (one, other, stopped), cost, parent, move, spare, cut = visit
        early, late = self.options(_EARLY, spare, stopped), self.options(_LATE, spare, stopped)
        while (x := one[:1]) not in early.firsts and (y := other[:1]) not in late.firsts:
            if x != y:
                return
            if not x:
                break
            one, other, cut = one[1:], other[1:], cut + 1
        while (x := one[-1:]) not in early.lasts and (y := other[-1:]) not in late.lasts:
            if x != y:
                return
            if not x:
                break
            one, other = one[:-1], other[:-1]
        yield _Visit((one, other, stopped), cost, parent, move, spare, cut)

    def first(self) -> Iterator[_Visit]:
        start, goal = self.level.start, self.level.goal
        spare = shapes.loss(start, goal, self.markers)
        return self._trimmed(_Visit((start, goal, _NEITHER), spare=spare))

    def is_end(self, pair: Overhang) -> bool:
        return pair[0] == pair[1]

    def side(self, visit: _Visit) -> int:
        """The one that lags behind at the front, so that a mismatch shows soon."""
        return int(visit.pair[0][:1] not in self.options(_EARLY, visit.spare, _NEITHER).firsts)

    def expand(self, visit: _Visit, side: int) -> Iterator[_Visit]:
        (one, other, stopped), cost, _, _, spare, cut = visit
        if stopped == _NEITHER:
            yield from self._trimmed(_Visit((one, other, side), cost, visit, None, spare, cut))
        string = other if side else one
        for number, old, new, loss in self.options(side, spare, stopped).moves:
            for at in occurrences(old, string):
                result = string[:at] + new + string[at + len(old) :]
                pair = (one, result, stopped) if side else (result, other, stopped)
                move = Move(number, cut + at)
                yield from self._trimmed(_Visit(pair, cost + 1, visit, move, spare - loss, cut))

    def chain(self, early: list[Move], late: list[Move]) -> list[Move]:
        return early + late[::-1]


class _Outward:
    """Starts at the only marker of the string between the stages, and guesses the letters around it
    as moves need them. A side stops by matching its whole end of the chain, between two edges."""

    direction = "outward"

    def __init__(self, level: Level, early: set[int], markers: set[str]) -> None:
        self.level, self.markers, letters = level, markers, level.letters()
        edge = next(x for x in map(chr, count()) if x not in letters)
        # By the side and the marker: a move, what it finds around the marker, and what it leaves.
        self.steps: dict[tuple[int, str], list[tuple[Move | None, str, str, str]]] = {}
        self._add(_EARLY, None, edge + level.start + edge, "")
        if not markers.isdisjoint(level.goal):
            self._add(_LATE, None, edge + level.goal + edge, "")
        for number, rule in level.usable_rules():
            if number in early:
                self._add(_EARLY, Move(number), rule.right, rule.left)
            elif not markers.isdisjoint(rule.right):
                self._add(_LATE, Move(number), rule.left, rule.right)
            elif markers.isdisjoint(level.goal):  # It takes the marker away, so it is the last.
                for at in occurrences(rule.right, level.goal):
                    before = level.goal[:at] + rule.left + level.goal[at + len(rule.right) :]
                    self._add(_LATE, Move(number), edge + before + edge, "")

    @staticmethod
    def applies(level: Level, early: set[int], markers: set[str]) -> bool:
        strings, or_none = [level.start], [level.goal]
        for number, rule in level.usable_rules():
            strings.append(rule.left)
            (strings if number in early else or_none).append(rule.right)
        return all(shapes.loss(string, "", markers) == 1 for string in strings) and all(
            shapes.loss(string, "", markers) <= 1 for string in or_none
        )

    def _split(self, string: str) -> tuple[str, str, str]:
        return string.partition(*self.markers.intersection(string))

    def _add(self, side: int, move: Move | None, old: str, new: str) -> None:
        before, marker, after = self._split(old)
        self.steps.setdefault((side, marker), []).append((move, before, after, new))

    def first(self) -> Iterator[_Visit]:
        return (_Visit((marker, marker, _NEITHER)) for marker in sorted(self.markers))

    def is_end(self, pair: Overhang) -> bool:
        return not pair[0] and not pair[1]

    def side(self, visit: _Visit) -> int:
        """The one that knows more, and so has less to guess."""
        return int(len(visit.pair[1]) > len(visit.pair[0]))

    def expand(self, visit: _Visit, side: int) -> Iterator[_Visit]:
        pieces = visit.pair[:2]
        left, marker, right = self._split(pieces[side])
        for move, before, after, new in self.steps.get((side, marker), ()):
            fits_left = left.endswith(before) or before.endswith(left)
            if fits_left and (right.startswith(after) or after.startswith(right)):
                result = left[: max(0, len(left) - len(before))] + new + right[len(after) :]
                guessed = before[: max(0, len(before) - len(left))], after[len(right) :]
                other, stopped = pieces[1 - side].join(guessed), visit.pair[2] if new else side
                pair = (other, result, stopped) if side else (result, other, stopped)
                yield _Visit(pair, visit.cost + bool(move), visit, move)

    def chain(self, early: list[Move], late: list[Move]) -> list[Move]:
        string, moves = self.level.start, []
        for move in early[::-1] + late:
            rule = self.level.rules[move.rule]
            moves.append(Move(move.rule, string.find(rule.left)))
            string = string.replace(rule.left, rule.right, 1)
        return moves


def prove(task: Task, known: Knowledge) -> Findings:
    level = task.level
    if not (markers := shapes.markers(level)) or not (early := _early_rules(level)):
        return
    ways: list[_Inward | _Outward] = [_Inward(level, early, markers)]
    if _Outward.applies(level, early, markers):
        ways.append(_Outward(level, early, markers))
    searches = deque(_search(task, known, way, early) for way in ways)
    while searches:
        for finding in (search := searches.popleft()):
            yield finding
            if finding is None:
                searches.append(search)
                break
            if not isinstance(finding, Chain):
                return


def _search(task: Task, known: Knowledge, way: _Inward | _Outward, early: set[int]) -> Findings:
    """Breadth first. Ends with a bound or a refutation, unless it runs out of room."""
    level, queue = task.level, deque(way.first())
    closed: dict[Overhang, tuple[int, int]] = {}  # Its cost, and the side chosen.
    bound, work, room = None, 0, task.memory // 2
    while queue and bound is None:
        if (visit := queue.popleft()).pair in closed:
            continue
        one, other, stopped = visit.pair
        if way.is_end(visit.pair):
            bound, moves = visit.cost, way.chain(*_moves_by_stage(visit, early))
            if solves(level, moves):  # Limits and `match: first` were ignored.
                yield Chain(tuple(moves))
        elif known.horizon is not None and visit.cost > known.horizon:
            bound = visit.cost
        elif room < 0 or len(closed) > _MOST_OVERHANGS:
            return
        else:
            side = way.side(visit) if stopped == _NEITHER else 1 - stopped
            closed[visit.pair] = visit.cost, side
            for result in way.expand(visit, side):
                room -= _BYTES_PER_VISIT + len(one) + len(other)
                work += 2 + len(one + other) // 64
                (queue.append if result.move else queue.appendleft)(result)
        if (work := work + len(level.rules)) >= _WORK_PER_SLICE:
            work, task.counters[way.direction] = 0, len(closed)
            yield None
    evidence = {
        "kind": "stages",
        "direction": way.direction,
        "early": sorted(early),
        "markers": "".join(sorted(way.markers)),
        "bound": bound,
        "pairs": [[*pair, *entry] for pair, entry in closed.items()],
    }
    if bound is None:
        rules = [format_rule(level.rules[number]) for number in sorted(early)]
        yield Unsolvable(Cause("stages-never-meet", rules=rules), evidence)
    else:
        yield LowerBound(bound, evidence)


def _moves_by_stage(last: _Visit, early: set[int]) -> tuple[list[Move], list[Move]]:
    """The early moves and the late ones, each in the order in which the search came to them."""
    moves: list[Move] = []
    while last.parent:
        moves += [last.move] if last.move else []
        last = last.parent
    moves.reverse()
    return [m for m in moves if m.rule in early], [m for m in moves if m.rule not in early]


def _early_rules(level: Level) -> set[int]:
    """Those that no shrinking rule can prepare, even by way of others; none unless one grows."""
    rules = dict(level.usable_rules())
    late = [number for number, rule in rules.items() if rule.growth < 0]
    early = rules.keys() - late
    for number in late:
        prepared = {n for n in early if _can_overlap(rules[number].right, rules[n].left)}
        early -= prepared
        late += prepared
    return early if any(rules[number].growth > 0 for number in early) else set()


def _can_overlap(made: str, needed: str) -> bool:
    """Whether a match of `needed` can take in letters of `made`, or the gap that it left."""
    return any(
        all(made[at + i] == x for i, x in enumerate(needed) if 0 <= at + i < len(made))
        for at in range(1 - len(needed), len(made))
    )
