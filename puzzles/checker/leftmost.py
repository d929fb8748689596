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
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import product
from operator import or_
from typing import Any

from chainproof.puzzles.level import Level, Match
from . import _compiled
from .base import Meter, as_bool, as_int, as_list, as_string, field, require
from .costs import Numerals, Setting, Steps, Table
from .states import Listing
from .sweeps import MOST_BOUND, View

Way = tuple[int, int, int, int]  # A letter, the bans before and after the table reads it, a symbol.
_Symbol = tuple[int, int, bool]  # The bans are bits.
_MOST_BANS, _MOST_PAID = 4, 2
_CHOOSING = 3  # Later letters of a right side add no ban.
_BYTE = 256  # The compiled twin has a byte for each letter and for the end mark.


def check(level: Level, evidence: Mapping[str, Any], meter: Meter) -> int:
    require(level.match is Match.FIRST, "its rules match anywhere")
    bound = as_int(field(evidence, "bound"), '"bound"', 1, MOST_BOUND)
    recipes = as_list(field(evidence, "gauges"), '"gauges"')
    require(recipes, "it has no heuristic")
    all_symbols = [Symbols(level, recipe, bound, meter) for recipe in recipes]
    search = _reaches_goal
    if not meter.pure and len(level.letters()) < _BYTE:
        search = _reaches_goal_compiled
    require(not search(level, all_symbols, bound, meter), "there is a shorter chain")
    return bound


class Symbols:
    """What a heuristic is made of. Symbols are numbered after the letters, which only commit."""

    def __init__(self, level: Level, recipe: Any, bound: int, meter: Meter) -> None:
        self.mirrored = as_bool(field(recipe, "mirrored"), '"mirrored"')
        reading = {**recipe, "direction": "forward", "top": 1, "bound": bound}
        self.view = view = View(level, reading, self.mirrored, meter)
        require(not view.turns, "it has a reversal or a swap")
        paid = [as_int(field(recipe, key), f'"{key}"', 0, _MOST_PAID) for key in ("first", "last")]
        self.per_move = as_int(sum(paid), "what a move pays", 1, _MOST_PAID)
        banning = as_string(field(recipe, "bans"), '"bans"')
        require(len(banning) <= _MOST_BANS, f"it follows more than {_MOST_BANS} bans")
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
        self.steps = self._steps(*paid)

    def _choices(self, letter: int, bans: int) -> Iterator[tuple[_Symbol, int]]:
        """Each symbol for the letter, with the bans to its right."""
        yield (letter, bans, True), bans | self._bits[letter]
        if self._bits[letter] & ~bans:
            yield (letter, bans, False), bans

    def _steps(self, first: int, last: int) -> Steps:
        view, steps = self.view, Steps([], [])
        rules = [rule for sides in view.sides.values() for rule in view.padded(view.last, sides)]
        # A rule that takes the next letter along has another left side than it seems to have.
        can_ban = [
            len(left) == 1 and bool(right)
            for left, right in view.sides.values()
            for _ in view.padded(view.last, (left, right))
        ]
        plain = view.stacks.steps(rules, first, last)
        for (letter, bans, may_last), number in self._numbers.items():
            view.meter.tick(len(plain.pushes) + len(rules))
            steps.pushes.extend((number, *push[1:]) for push in plain.pushes if push[0] == letter)
            if may_last:
                steps.rewrites.append(((number,), (letter,), [*range(view.stacks.shapes)], 0))
            for (left, right, tops, cost), bannable in zip(plain.rewrites, can_ban, strict=True):
                if left[-1] == letter and not (bannable and bans & self._bits[letter]):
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


class StringCosts:
    """It keeps the costs of the beginnings and the ends that it has read, for each set of bans."""

    def __init__(self, symbols: Symbols, meter: Meter) -> None:
        self._grammar, self._meter = symbols, meter
        self._table = table = Table(symbols.setting, symbols.steps, (), meter)
        goal, _, shapes, ceiling, _ = symbols.setting
        finished = table.prices([ceiling] * (len(goal) * shapes) + [0])
        self._heads: dict[Numerals, list[int]] = {(): [table.rows[0][()][0]] * symbols.contexts}
        self._tails: dict[Numerals, list[int]] = {(): [finished] * symbols.contexts}

    def moves(self, string: str) -> int:
        view, heads, tails = self._grammar.view, self._heads, self._tails
        word = view.marked(view.last, string)
        self._meter.tick(len(word) * (1 + len(word) // 64))
        last = next(at for at in range(len(word) + 1) if word[at:] in tails)
        first = next(at for at in range(last, -1, -1) if word[:at] in heads)
        while first < last:
            if len(heads) < len(tails):
                heads[word[: first + 1]] = self._append(heads[word[:first]], word[first])
                first += 1
            else:
                tails[word[last - 1 :]] = self._prepend(word[last - 1], tails[word[last:]])
                last -= 1
        cost = min(map(self._table.cheapest, heads[word[:first]], tails[word[first:]]))
        return -(-cost // self._grammar.per_move)

    def _append(self, head: Sequence[int], letter: int) -> list[int]:
        table, longer = self._table, [0] * len(head)
        for _, before, after, symbol in (way for way in self._grammar.ways if way[0] == letter):
            for state, cost in table.entries(head[before]):
                column, shape = divmod(state, table.setting.shapes)
                row = table.rows[column][symbol,][shape]
                longer[after] |= (row & row << cost) << column * table.column_bits
        return longer

    def _prepend(self, letter: int, tail: Sequence[int]) -> list[int]:
        table = self._table
        options: list[list[int]] = [[] for _ in tail]
        for _, before, after, symbol in (way for way in self._grammar.ways if way[0] == letter):
            costs = []
            for column in range(len(table.rows)):
                prices = tail[after] >> column * table.column_bits
                costs += [table.cheapest(row, prices) for row in table.rows[column][symbol,]]
                self._meter.tick(table.setting.shapes * (8 + prices.bit_length() // 512))
            options[before].append(table.prices(costs))
        return [reduce(or_, prices, 0) for prices in options]


def _limited(level: Level, bound: int) -> list[int]:
    """The rules whose limits a short chain could exceed."""
    return [number for number, rule in level.usable_rules() if (rule.limit or bound) < bound]


def _reaches_goal(level: Level, all_symbols: list[Symbols], bound: int, meter: Meter) -> bool:
    heuristics = [StringCosts(symbols, meter) for symbols in all_symbols]
    seen = Listing(level, {"tracked": _limited(level, bound)}, "forward", meter)
    layer = seen.add([(level.start, [0] * len(seen.most))])
    for moves in range(bound):
        previous, layer = layer, []
        for state in previous:
            if state[0] == level.goal:
                return True
            if moves + 1 < bound and all(moves + h.moves(state[0]) < bound for h in heuristics):
                for _, string, counts in seen.neighbours(*state):
                    if not seen.covers(string, counts):
                        layer += seen.add([(string, counts)])
    return False


def _reaches_goal_compiled(
    level: Level, all_symbols: list[Symbols], bound: int, meter: Meter
) -> bool:
    heuristics = []
    for symbols in all_symbols:
        table = _compiled.Table(symbols.setting, symbols.steps, (), meter.reserve)
        reading = symbols.ways, symbols.contexts, symbols.mirrored, symbols.per_move
        heuristics.append(_compiled.StringCosts(table, *reading, meter.reserve))
    view, limited = all_symbols[0].view, _limited(level, bound)

    def spell(string: str) -> bytes:
        return bytes(map(view.numbers.__getitem__, string))

    rules = [
        (spell(left), spell(right), level.rules[number].limit if number in limited else None)
        for number, (left, right) in view.sides.items()
    ]
    ends = spell(level.start), spell(level.goal)
    return _compiled.reaches_goal(*ends, rules, heuristics, bound, meter.reserve)
