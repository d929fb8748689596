"""Every chain without turns is a run of a machine that sweeps the string once. This tries all runs.

No side of a rule is empty. If a move's match lies wholly to the left of what the move before it
wrote, the two can trade places. That makes the chain's list of positions smaller in dictionary
order, so trading ends. Then every match reaches into or beyond what was last written, and a head
that stands before that never has to go back. It takes the next letter, and

- *commits* it as the next letter of the goal, if no move will touch it; or
- leaves it *pending*, if it is in a later move's match but not its last letter; or
- completes a match with it, and puts the right side in front of the unread letters.

Matches have no gaps, so nothing is pending when a letter is committed. The number of committed
letters is the *column*.

Rules belong to *phases* (see sweeps.py). A letter carries the phase that wrote it, and no rule of
an earlier phase may take it. Trading places keeps which move takes which letter, so it keeps this.

Tables count half moves, and may charge a *price* on top for each use of a limited rule. So a run
is ruled out once its table cost exceeds twice its spare moves plus the price of its spare uses.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import ge, mul

from .base import Meter
from .costs import Numerals, Table

# Two sides, the place of its count if it has one, and the phases that have it, in order.
PhasedRule = tuple[Numerals, Numerals, int | None, list[int]]
_NEVER = 2**60


@dataclass(slots=True, eq=False)
class _Unread:
    """A list of letters. Finishing from a state costs `floor`, and the state's price on top."""

    letter: int
    phase: int
    rest: "_Unread | None"
    floor: int
    prices: dict[int, int] = field(default_factory=dict)  # By column.
    is_of_start: bool = False  # Then a column without prices is out of reach.
    longer: dict[tuple[int, int], "_Unread"] = field(default_factory=dict)


@dataclass(slots=True, eq=False)
class _Pending:
    """A stack of letters, with each shape that it may have and what it has paid in that shape."""

    letter: int
    phase: int
    below: "_Pending | None"
    shapes: dict[int, int]
    higher: dict[tuple[int, int], "_Pending"] = field(default_factory=dict)


_Run = tuple[int, _Pending, _Unread, tuple[int, ...]]  # With the uses that are left.


class Sweeper:
    """It has a table for each phase, and the limit and the price of each counted rule.

    All that it says is about runs within the tables' reach.
    """

    def __init__(
        self, tables: Sequence[Table], start: Numerals, limits: list[tuple[int, int]], meter: Meter
    ) -> None:
        self._tables, self._meter, self._setting = tables, meter, tables[0].setting
        self._uses, self._rule_prices = tuple(n for n, _ in limits), [price for _, price in limits]
        self._empty = _Pending(-1, 0, None, {0: 0})
        goal, _, shapes, ceiling, reach = self._setting
        finished = tables[0].prices([0, *[ceiling] * (shapes - 1)])
        self._start = _Unread(-1, 0, None, 0, {len(goal): finished}, is_of_start=True)
        for place in reversed(range(len(start))):
            # A move shifts the letters after it, or holds letters back, by its share of the reach.
            columns = range(max(0, place - reach), min(len(goal), place + reach) + 1)
            rest, self._start = self._start, self._prepend(start[place], 0, self._start)
            costs = {column: self._costs(self._start, rest, column) for column in columns}
            least = min(map(min, costs.values()), default=0)
            for column, row in costs.items():
                self._start.prices[column] = tables[0].prices([cost - least for cost in row])
            self._start.floor, self._start.is_of_start = rest.floor + least, True

    def estimate(self) -> int:
        """No run has fewer moves."""
        cost = self._least(0, self._empty, (), 0, self._start)
        return max(0, cost - self._credit(self._uses) + 1) // 2

    def finishes(self, rules: Sequence[PhasedRule], most: int) -> bool:
        """Whether some run has at most `most` moves.

        Runs are taken in the order of their moves. One is dropped if the tables rule it out, or if
        an earlier one had the same letters and had no fewer uses left.
        """
        seen: dict[tuple[int, _Pending, _Unread], list[tuple[int, ...]]] = {}
        layer: list[_Run] = [(0, self._empty, self._start, self._uses)]
        while layer and most >= 0:
            following: list[_Run] = []
            while layer:
                column, pending, unread, uses = run = layer.pop()
                earlier = seen.setdefault((column, pending, unread), [])
                self._meter.tick(5 + len(rules) + len(earlier))
                if any(all(map(ge, other, uses)) for other in earlier):
                    continue
                earlier.append(uses)
                if unread.rest:
                    room = 2 * most + self._credit(uses)
                    layer += self._pass(run, unread.rest, room)
                    following += self._rewrite(run, unread.rest, rules, room - 2)
                elif pending is self._empty and column == len(self._setting.goal):
                    return True
            layer, most = following, most - 1
        return False

    def _credit(self, uses: tuple[int, ...]) -> int:
        return sum(map(mul, self._rule_prices, uses))

    def _pass(self, run: _Run, rest: _Unread, room: int) -> Iterator[_Run]:
        column, pending, unread, uses = run
        ways = [(column, self._push(pending, unread.letter, unread.phase))]
        if pending is self._empty and self._setting.goal[column : column + 1] == (unread.letter,):
            ways.append((column + 1, pending))
        return ((*way, rest, uses) for way in ways if self._least(*way, (), 0, rest) <= room)

    def _rewrite(
        self, run: _Run, rest: _Unread, rules: Sequence[PhasedRule], room: int
    ) -> Iterator[_Run]:
        column, pending, unread, uses = run
        for left, right, slot, phases in rules:
            if left[-1] != unread.letter or (slot is not None and not uses[slot]):
                continue
            below, written = pending, unread.phase
            for letter in reversed(left[:-1]):
                if below.below is None or below.letter != letter:
                    break
                below, written = below.below, max(written, below.phase)
            else:
                # The earliest phase will do: its letters allow all that a later one's would.
                phase = next((phase for phase in phases if phase >= written), None)
                spare = room if slot is None else room - self._rule_prices[slot]
                if phase is not None and self._least(column, below, right, phase, rest) <= spare:
                    longer = rest
                    for letter in reversed(right):
                        longer = self._prepend(letter, phase, longer)
                    fewer = tuple([count - (at == slot) for at, count in enumerate(uses)])
                    yield column, below, longer, fewer

    def _prepend(self, letter: int, phase: int, rest: _Unread) -> _Unread:
        if (letter, phase) not in rest.longer:
            rest.longer[letter, phase] = _Unread(letter, phase, rest, rest.floor)
        return rest.longer[letter, phase]

    def _push(self, below: _Pending, letter: int, phase: int) -> _Pending:
        if (letter, phase) not in below.higher:
            shapes: dict[int, int] = {}
            self._meter.tick(len(self._tables[phase].pushes) // 8)
            for pushed, before, after, cost in self._tables[phase].pushes:
                if pushed == letter and before in below.shapes:
                    begun = below.shapes[before] + cost
                    shapes[after] = min(begun, shapes.get(after, begun))
            below.higher[letter, phase] = _Pending(letter, phase, below, shapes)
        return below.higher[letter, phase]

    def _least(
        self, column: int, pending: _Pending, word: Numerals, phase: int, rest: _Unread
    ) -> int:
        """The cost to come at least, where `word` and then `rest` are unread."""
        table = self._tables[phase]
        rows = table.rows[column][word]
        spanned = self._spanned(column, [rows[shape] for shape in pending.shapes])
        self._price(rest, spanned)
        prices = self._joined(rest, spanned)
        costs = (n + table.cheapest(rows[shape], prices) for shape, n in pending.shapes.items())
        return rest.floor + min(costs, default=_NEVER)

    def _price(self, unread: _Unread, columns: range) -> None:
        """Give a list prices in these columns, and so first its rest in those that they lead to."""
        wanted = [(unread, column) for column in columns]
        while wanted:
            unread, column = wanted[-1]
            if not (rest := unread.rest) or unread.is_of_start or column in unread.prices:
                wanted.pop()
                continue
            rows = self._tables[unread.phase].rows[column][unread.letter,]
            missing = [(rest, at) for at in self._spanned(column, rows) if at not in rest.prices]
            if missing and not rest.is_of_start:
                wanted += missing
            else:
                unread.prices[column] = self._tables[0].prices(self._costs(unread, rest, column))

    def _costs(self, unread: _Unread, rest: _Unread, column: int) -> list[int]:
        table = self._tables[unread.phase]
        rows = table.rows[column][unread.letter,]
        prices = self._joined(rest, self._spanned(column, rows))
        return [table.cheapest(row, prices) for row in rows]

    def _spanned(self, column: int, rows: list[int]) -> range:
        bits = max(rows, default=0).bit_length()
        self._meter.tick(len(rows) * (1 + bits // 4096))
        return range(column, column + 1 + bits // self._tables[0].column_bits)

    def _joined(self, unread: _Unread, columns: range) -> int:
        bits = self._tables[0].column_bits
        return sum(unread.prices.get(at, 0) << n * bits for n, at in enumerate(columns))
