"""Evidence for `match: first`: "timeline". It claims that no chain has fewer than `bound` moves.

The checker tries all runs of the sweep's machine (see sweeps.py), and gives each move a time among
those that the run has made. Any chain's moves can be listed as such a run. Each ends to the right
of all that were listed before it and are later in time, and changes no letter to their left. So
they stay first matches, and each move is tested only once. Backwards the same holds of undone
moves.

The *row* is the pending letters and the written ones that are unread. The listed moves cut time
into *epochs*. In each, the string is a part that no later move of the list touches, and then the
row from some *place* on. Of that first part, only the left sides that it has, and the beginnings of
those that it ends in, bear on a test. An epoch with no later place and no more of these *allows as
much* as another. So one is dropped beside such a neighbour, or if it has every left side. A state
is dropped if an earlier one has the same letters, no more moves or uses, and in the same order such
an epoch for each of its own.

A state is also dropped if its moves and a heuristic together reach the bound. That reads the row
and the rest of the start with the symbols of leftmost.py. A pending letter has a symbol that
neither commits nor is the last letter of a left side. A letter exists only in the epochs whose
place is not after it, so a ban holds for it if all of those have the banning letter to its left.

Tables keep only the edges within *windows*. All that is made of one letter of the start lies
between two states of a path for the start, in a first table without bans, and that path is within
the bound. An edge at the ceiling is left out too. So the checker requires that the cheapest path
with one is beyond the bound, as any with two is.
"""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

from chainproof.puzzles.level import Level, Match
from . import _compiled
from .base import Meter, Rejected, as_int, field, require
from .costs import MOST_CEILING, Setting, Stacks
from .leftmost import Symbols
from .sweeps import View

_MOST_LETTERS, _MOST_SIDE_LETTERS, _LONGEST_SIDE = 255, 64, 32
_LEAST_REACH = 8


def check(level: Level, evidence: Mapping[str, Any], meter: Meter) -> int:
    require(level.match is Match.FIRST, "its rules match anywhere")
    require(len(level.letters()) <= _MOST_LETTERS, f"it has more than {_MOST_LETTERS} letters")
    bound = as_int(field(evidence, "bound"), '"bound"', 1, MOST_CEILING)
    recipe = {**evidence, "top": 1, "ceiling": MOST_CEILING}
    view, rules = View(level, recipe, False, meter), dict(level.usable_rules())
    fine, rough = _RowSymbols(view, recipe), {**recipe, "height": 1, "bans": ""}
    lefts = sorted({rule.left for rule in rules.values()} - {*recipe["bans"]})
    sides = [*recipe["bans"], *lefts]
    require(all(sides), "a left side is empty")
    require(set(recipe["bans"]) <= view.numbers.keys(), "it bans a letter that the level lacks")
    require(sum(map(len, sides)) <= _MOST_SIDE_LETTERS, "its left sides are too long")
    longest = max((len(side) for _, *both in view.all_images for side in both), default=1)
    require(longest <= _LONGEST_SIDE, f"a side has more than {_LONGEST_SIDE} letters")

    goal, reach = view.setting.goal, 1 + (bound - 1) * (longest - 1)
    columns = range(len(goal) + 1)
    windows = [min(column + reach, len(goal)) for column in columns]
    if rough != recipe:
        _, windows = _RowSymbols(view, rough).costs(windows)
    costs, _ = fine.costs(windows)
    has_shorter = _compiled.has_timeline(
        costs,
        bytes(view.marked(view.last, view.start)),
        bytes(goal),
        [(n, bytes(a), bytes(b), sides.index(rules[n].left)) for n, a, b in view.all_images],
        [bytes(view.spell(view.last, side)) for side in sides],
        [rule.limit if rule.limit and rule.limit < bound else None for rule in level.rules],
        meter.reserve,
    )
    require(not has_shorter, "there is a shorter chain")
    return bound


class _RowSymbols(Symbols):
    """In a mirror it has the mirror images of the padded rules, so the end mark comes first."""

    def __init__(self, view: View, recipe: Mapping[str, Any]) -> None:
        super().__init__(view.level, recipe, view.bound, view.meter)
        self._start, self._order = view.marked(view.last, view.start), -1 if self.mirrored else 1
        self._goal, self._letters = view.setting.goal[:: self._order], view.setting.letters
        rules = [(a[:: self._order], b[:: self._order]) for _, a, b in view.all_images]
        stacks = Stacks((left for left, _ in rules), recipe["height"], 1, view.meter)
        bans_of = [
            self._bits[view.numbers[rule.left]] if len(rule.left) == 1 and rule.right else 0
            for rule in (view.level.rules[number] for number, _, _ in view.all_images)
        ]
        plain, self._shapes = stacks.steps(rules, *self._paid), stacks.shapes
        self._all_steps = self._with_symbols(plain, bans_of, stacks.shapes)
        self._row_ways = [
            (letter, *(after, before)[:: -self._order], symbol)
            for letter, before, after, symbol in self.ways
        ]
        # In a mirror, a pending letter begins no side, and completes none of one letter.
        inner = [push for push in stacks.steps(rules, 1, 0).pushes if not push[-1]]
        longer = [(r, ban) for r, ban in zip(plain.rewrites, bans_of, strict=True) if len(r[0]) > 1]
        self._count = self.setting.letters
        for letter, bans, may_last in self._numbers:
            view.meter.tick(len(plain.pushes) + len(rules))
            if may_last:
                number, self._count = self._count, self._count + 1
                self._row_ways.append((self._letters + letter, bans, bans, number))
                pushes = inner if self.mirrored else plain.pushes
                self._all_steps.pushes.extend((number, *p[1:]) for p in pushes if p[0] == letter)
                for (left, right, tops, cost), ban in longer if self.mirrored else ():
                    if left[-1] == letter and not bans & ban:
                        heirs = self._heirs(right, bans, None)
                        self._all_steps.rewrites.extend(((number,), w, tops, cost) for w in heirs)

    def costs(self, windows: list[int]) -> tuple[_compiled.RowCosts, list[int]]:
        """Windows have the farthest column of an edge from each. Also returns narrower ones."""
        meter, budget = self.view.meter, (self.view.bound - 1) * self.per_move
        shape = self._letters, self.contexts, self._shapes, self.mirrored, self.per_move
        costs = _compiled.RowCosts(self._row_ways, *shape, budget, windows, meter.reserve)
        for first, end in _stretches(windows):
            reach = max(1, *(windows[column] - column for column in range(first, end)))
            goal, ceiling = self._goal[first : windows[end - 1]], min(MOST_CEILING, budget + 1)
            setting = Setting(goal, self._count, self._shapes, ceiling, reach)
            costs.add(
                _compiled.Table(setting, self._all_steps, [], meter.reserve), first, end - first
            )
        if (ranges := costs.read_start(bytes(self._start))) is None:
            raise Rejected("a chain might cost more in one place than a table counts")
        narrower = list(range(len(windows)))
        for (first, _), (_, last) in pairwise(ranges[:: self._order]):
            meter.tick(1 + (last - first) // 8)
            narrower[first:last] = [max(far, last) for far in narrower[first:last]]
        return costs, narrower


def _stretches(windows: list[int]) -> Iterator[tuple[int, int]]:
    """Columns that share a table. A table's time grows fast with its longest edge."""
    first = 0
    for column, far in enumerate(windows):
        reaches = [max(_LEAST_REACH, windows[at] - at) for at in (first, column)]
        if far > windows[first] and 2 * max(reaches) > 3 * min(reaches):
            yield first, column
            first = column
    yield first, len(windows)
