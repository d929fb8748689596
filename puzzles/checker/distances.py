"""Evidence that every chain is long: an automaton that gives each string a cost.

A string's cost is that of the cheapest path from the first state to the last that spells it, with
the symbol "" before, between and after its letters. If every path for a rule's right side has a
path for its left side, between the same states and at most 1 dearer, no move lowers the cost by
more than 1. So if the goal costs 0, the start needs as many moves as it costs. Backwards, sides and
ends change places. Limits and `match: first` are ignored, which only adds chains.

Reversals and swaps can all be moved to one end of a chain (see `orbits`), so chains that have any
get a second automaton, which must hold for every image of every rule.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from chainproof.puzzles.level import Kind, Level, Rule
from chainproof.puzzles.moves import apply
from .base import Meter, as_int, as_list, as_object, field, read_direction, require
from .orbits import images_of


class WeightedAutomaton:
    """Paths are sets of bits: bit c*states+q says that state q is reached at cost c or less."""

    def __init__(self, data: Any, bound: int, meter: Meter) -> None:
        self.bound, self.meter = bound, meter
        self.states = as_int(field(data, "states"), "the number of states", 1, 10**6)
        edges = as_object(field(data, "edges"), '"edges"')
        meter.reserve((len(edges) + 4) * self.states * (bound * self.states // 7 + 64))
        self.all_bits = (1 << bound * self.states) - 1
        self.at_no_cost = self.all_bits // ((1 << self.states) - 1)  # Just state 0.
        self.edges: dict[str, list[int]] = {}
        for symbol, rows in edges.items():
            self.edges[symbol] = [self._row(row) for row in as_list(rows, "rows", self.states)]

    def _row(self, row: Any) -> int:
        paths = 0
        for edge in as_list(row, "a state's edges"):
            self.meter.tick(2 + self.bound * self.states // 8192)
            target, cost = as_list(edge, "an edge", 2)
            target = as_int(target, "an edge's target", 0, self.states - 1)
            paths |= self.at_no_cost << as_int(cost, "a cost", 0, self.bound) * self.states + target
        return paths & self.all_bits

    def read(self, state: int, word: str) -> int:
        paths = self.at_no_cost << state
        for symbol in ["", *(symbol for letter in word for symbol in (letter, ""))]:
            require(symbol in self.edges, f"the automaton lacks the symbol {symbol!r}")
            longer = 0
            for cost, end in self.cheapest(paths):
                longer |= self.edges[symbol][end] << cost * self.states
            paths = longer & self.all_bits
        return paths

    def cheapest(self, paths: int) -> Iterator[tuple[int, int]]:
        """Each state that `paths` reach, after its least cost."""
        firsts = paths & ~(paths << self.states)
        while firsts:
            self.meter.tick(1 + self.bound * self.states // 4096)
            bit = firsts.bit_length() - 1
            firsts ^= 1 << bit
            yield divmod(bit, self.states)

    def cost(self, word: str) -> int:
        ends = {end: cost for cost, end in self.cheapest(self.read(0, word))}
        return ends.get(self.states - 1, self.bound)


def check(level: Level, evidence: Mapping[str, Any], meter: Meter) -> int:
    bound = as_int(field(evidence, "bound"), '"bound"', 1, 10**6)
    # A turn that changes no string, such as a⇔a, is in no shortest chain.
    letters = "".join(level.letters())
    turns = {
        rule
        for _, rule in level.usable_rules()
        if rule.kind is not Kind.REWRITE and apply(rule, letters) != letters
    }
    _check_automaton(level, field(evidence, "plain"), set(), bound, meter)
    if turns:
        _check_automaton(level, field(evidence, "turned"), turns, bound, meter)
    return bound


def _check_automaton(level: Level, data: Any, turns: set[Rule], bound: int, meter: Meter) -> None:
    direction = read_direction(data)
    order = 1 if direction == "forward" else -1
    origin, target = (level.start, level.goal)[::order]
    automaton = WeightedAutomaton(data, bound, meter)
    require(automaton.cost(target) == 0, "the automaton's own end does not cost 0")
    after_one_turn = {apply(turn, origin) for turn in turns}
    for (image,) in images_of((origin,), turns, meter):
        spent = 0 if not turns else 1 if image in after_one_turn else 2
        require(spent + automaton.cost(image) >= bound, "the automaton allows a shorter chain")
    for number, rule in level.usable_rules():
        if rule.kind is Kind.REWRITE:
            for left, right in images_of((rule.left, rule.right)[::order], turns, meter):
                for state in range(automaton.states):
                    needed = automaton.read(state, right) << automaton.states & automaton.all_bits
                    missing = needed & ~automaton.read(state, left)
                    require(not missing, f"rule {number} lowers the cost by more than 1")
