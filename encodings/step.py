"""The clauses that say: one legal move leads from this row to that one."""

from collections import defaultdict
from collections.abc import Callable, Container
from itertools import pairwise

from chainproof.puzzles.level import Kind, Match, Move, Rule
from .clauses import FALSE, TRUE
from .rows import BLANK, Row, Rows, holds

# For an offset from the position, a bit of the cell there, and a value: the side demands it.
Demands = dict[tuple[int, int, int], int]


class Step:
    def __init__(self, rows: Rows, before: Row, after: Row) -> None:
        self.rows, self.clauses, self.before, self.after = rows, rows.clauses, before, after
        self.choose_rule()
        self.choose_position()
        left_side = self.spell(lambda rule: rule.left)
        self.place(left_side, before)
        self.place(self.spell(lambda rule: rule.right), after)
        self.keep_prefix()
        self.find_end_of_match()
        self.shift_suffix()
        self.bound_length()
        self.turn_view()
        self.count_uses()
        if rows.level.match is Match.FIRST:
            self.forbid_earlier_match(left_side)
        else:
            self.order_commuting_moves()

    def decode(self, true: Container[int]) -> Move:
        """The move that a model makes, with its position in the real string."""
        number = next(number for number, chosen in self.chosen.items() if chosen in true)
        rule = self.rows.level.rules[number]
        if rule.kind is not Kind.REWRITE:
            return Move(number)
        position = next(place for place, here in enumerate(self.at) if here in true)
        if self.before.mirrored in true:
            length = sum(cell[BLANK] not in true for cell in self.before.cells)
            position = length - position - len(rule.left)
        return Move(number, position)

    def choose_rule(self) -> None:
        usable = self.rows.level.usable_rules()
        literals = self.clauses.one_of(len(usable))
        self.chosen = {n: literal for (n, _), literal in zip(usable, literals, strict=True)}
        self.rules = [(literal, rule) for (_, rule), literal in zip(usable, literals, strict=True)]
        self.rewrites = [(x, rule) for x, rule in self.rules if rule.kind is Kind.REWRITE]
        self.longest_left = max((len(rule.left) for _, rule in self.rewrites), default=0)
        self.no_rewrite = self.clauses.any([x for x, r in self.rules if r.kind is not Kind.REWRITE])

    def choose_position(self) -> None:
        """A position within both strings. A reversal or a swap rewrites nothing, at position 0."""
        clauses = self.clauses
        last = min(len(self.before.cells), len(self.after.cells), len(self.after.last_from))
        clauses.extend([-beyond] for beyond in self.after.last_from[last:])
        self.at_least = [TRUE, *self.after.last_from[:last], FALSE]
        self.at = [clauses.both(here, -later) for here, later in pairwise(self.at_least)]
        clauses.add(-self.no_rewrite, self.at[0])

    def spell(self, side_of: Callable[[Rule], str]) -> Demands:
        """One side of the chosen rule, as the cells hold it under the current view."""
        clauses, mirrored = self.clauses, self.before.mirrored
        real: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        for chosen, rule in self.rewrites:
            word = side_of(rule)
            readings = [(chosen, word)]
            if self.rows.reverses and word != word[::-1]:
                readings = [
                    (clauses.both(chosen, -mirrored), word),
                    (clauses.both(chosen, mirrored), word[::-1]),
                ]
            for literal, reading in readings:
                for offset, letter in enumerate(reading):
                    real[offset, self.rows.letters[letter]].append(literal)
        stored: defaultdict[tuple[int, int, int], list[int]] = defaultdict(list)
        for (offset, index), literals in real.items():
            spelled = clauses.any(literals)
            for cell_letter, way in self.before.ways_to_store(index).items():
                this_way = clauses.both(spelled, way)
                for bit, value in self.rows.bits_of(cell_letter).items():
                    stored[offset, bit, value].append(this_way)
        return {key: clauses.any(literals) for key, literals in stored.items()}

    def place(self, side: Demands, row: Row) -> None:
        for (offset, bit, value), spelled in side.items():
            cells = row.padded(offset + len(self.at))[offset:]
            pairs = zip(self.at, cells, strict=False)
            self.clauses.extend(
                [-spelled, -here, holds(cell[bit], value)]
                for here, cell in pairs
                if cell[bit] != value
            )

    def keep_prefix(self) -> None:
        cells = zip(self.at_least[1:-1], self.before.cells, self.after.cells, strict=False)
        for in_prefix, old, new in cells:
            self.clauses.add(-in_prefix, -old[BLANK])
            self.clauses.equal_if(in_prefix, old, new)

    def find_end_of_match(self) -> None:
        """Define `past[i]`: cell i of the old row lies after the match."""
        clauses, width = self.clauses, len(self.before.cells)
        self.past = [*clauses.variables(width), TRUE]
        clauses.extend([-cell, later] for cell, later in pairwise(self.past))
        for length, chosen in self._group(lambda r: len(r.left) * (r.kind is Kind.REWRITE)).items():
            started = [FALSE] * length + [-later for later in self.at_least[1:]] + [TRUE] * width
            clauses.equal_if(chosen, self.past, started[: width + 1])

    def shift_suffix(self) -> None:
        """All rules with the same growth share the clauses that move the tail."""
        old_width, new_width = len(self.before.cells), len(self.after.cells)
        for growth, chosen in self._group(lambda rule: rule.growth).items():
            end = max(old_width, new_width - growth)
            old, new = self.before.padded(end), self.after.padded(end + growth)
            for index in range(max(0, -growth), end):
                past = self.past[min(index, old_width)]
                for a, b in zip(old[index], new[index + growth], strict=True):
                    if a != b:
                        self.clauses.pending += [-chosen, -past, -a, b], [-chosen, -past, a, -b]

    def bound_length(self) -> None:
        """Implied, but it lets a row's length narrow the next before the rule is chosen."""
        growths = [rule.growth for _, rule in self.rules]
        least, most = min(growths), max(growths)
        width = len(self.before.cells) + 1
        new = self.after.padded(width + most)
        for index, old in enumerate(self.before.padded(width)):
            if index + most >= 0:
                self.clauses.add(-old[BLANK], new[index + most][BLANK])
            if index + least >= 0:
                self.clauses.add(old[BLANK], -new[index + least][BLANK])

    def turn_view(self) -> None:
        clauses, before, after = self.clauses, self.before, self.after
        reverses = clauses.any([x for x, rule in self.rules if rule.kind is Kind.REVERSE])
        clauses.equal_if(reverses, [before.mirrored], [-after.mirrored])
        clauses.equal_if(-reverses, [before.mirrored], [after.mirrored])
        movers: defaultdict[int, list[int]] = defaultdict(list)
        for chosen, rule in self.rules:
            if rule.kind is Kind.SWAP:
                a, b = self.rows.letters[rule.left], self.rows.letters[rule.right]
                for old, new in ((a, b), (b, a)):
                    movers[old].append(chosen)
                    ways = before.stored_as[old].values(), after.stored_as[new].values()
                    clauses.equal_if(chosen, *ways)
        for letter, swaps in movers.items():
            ways = before.stored_as[letter].values(), after.stored_as[letter].values()
            clauses.equal_if(-clauses.any(swaps), *ways)

    def count_uses(self) -> None:
        """A sequential counter for each limit."""
        for number, old in self.before.used.items():
            chosen = self.chosen[number]
            for fewer, same, new in zip([TRUE, *old], old, self.after.used[number], strict=False):
                self.clauses.extend([[-same, new], [-fewer, -chosen, new]])
            self.clauses.add(-old[-1], -chosen)

    def forbid_earlier_match(self, left_side: Demands) -> None:
        """No match lies before the position; under a mirrored view, none lies after it."""
        clauses, mirrored = self.clauses, self.before.mirrored
        cells = self.before.padded(len(self.past) + self.longest_left)
        for place in range(len(self.past)):
            differs = [
                clauses.both(spelled, -holds(cells[place + offset][bit], value))
                for (offset, bit, value), spelled in left_side.items()
            ]
            outside = cells[place - 1][BLANK] if place else FALSE
            no_match = [self.no_rewrite, outside, *differs]
            clauses.add(*no_match, mirrored, -self._at_least(place + 1))
            clauses.add(*no_match, -mirrored, self._at_least(place))

    def order_commuting_moves(self) -> None:
        """Forbid a match that starts before the last rewrite's position and ends by it.

        Those two moves commute, and trading them lowers the first position. So among the chains
        of one length, the one whose positions come first in dictionary order has no such pair.
        """
        inserts = any(not rule.left for _, rule in self.rewrites)
        for place, last_from in enumerate(self.before.last_from, start=1):
            ended = self.past[min(place, len(self.past) - 1)]
            not_before = self._at_least(place) if inserts else FALSE
            self.clauses.add(-last_from, -ended, not_before, self.no_rewrite)
            # Implied, but it holds before the rule is chosen.
            if (earliest := place + 1 - max(1, self.longest_left)) > 0:
                self.clauses.add(-last_from, self._at_least(earliest), self.no_rewrite)

    def _at_least(self, position: int) -> int:
        return self.at_least[min(position, len(self.at_least) - 1)]

    def _group(self, key: Callable[[Rule], int]) -> dict[int, int]:
        """For each value of `key`, a literal: the chosen rule has that value."""
        groups: defaultdict[int, list[int]] = defaultdict(list)
        for chosen, rule in self.rules:
            groups[key(rule)].append(chosen)
        return {value: self.clauses.any(literals) for value, literals in groups.items()}
