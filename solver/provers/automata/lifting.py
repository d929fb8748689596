"""From an automaton that is closed under a relaxation's rewrites to a finding about the level.

Those rewrites are closed under reversal and swaps, so each image of the automaton is closed under
them too. Forwards, the automaton accepts every image of the start, and the strings that all its
images accept are an invariant of the real level. Backwards, it rejects every image of the start,
and the strings that some image accepts are one.
"""

from collections import defaultdict
from operator import and_, or_

from chainproof.encodings.automata import END
from chainproof.encodings.relaxation import Relaxation
from chainproof.puzzles.level import Kind
from chainproof.puzzles.turns import turns_of
from chainproof.solver.core.findings import Unsolvable
from .machines import Counters, Machine, combine, explore, members, turned
from .traits import explain

Cost = tuple[int, ...]  # One use count for each counter.
# For each letter (or END) and state: the bit set of its successors at each cost. A string is
# accepted along a path from state 0 to state 0 that spells it and then END.
Edges = dict[str, list[dict[Cost, int]]]
# Each label, with the bit set of the states that the input leads to with just those counts.
_Subset = frozenset[tuple[int, int]]


def conclude(relaxed: Relaxation, edges: Edges, forward: bool, counters: Counters) -> Unsolvable:
    """May raise TooLarge."""
    level = relaxed.level
    machine = _determinize(relaxed, edges, counters)
    turns = [t for t in turns_of(level).values() if t.kind is Kind.REVERSE or not relaxed.merged]
    before = None
    while machine != before:
        before = machine
        for turn in turns:
            machine = combine(machine, turned(machine, turn), and_ if forward else or_)
    return explain(level, machine, forward, counters)


def _determinize(relaxed: Relaxation, edges: Edges, counters: Counters) -> Machine:
    letters = "".join(relaxed.level.letters())
    return explore(
        letters,
        frozenset([(counters.unused, 1)]),
        lambda node: [_step(node, edges[relaxed.names[letter]], counters) for letter in letters],
        lambda node: sum(bits for bits, states in _step(node, edges[END], counters) if states & 1),
    )


def _step(node: _Subset, rows: list[dict[Cost, int]], counters: Counters) -> _Subset:
    reached: dict[int, int] = defaultdict(int)
    for label, states in node:
        by_cost: dict[Cost, int] = defaultdict(int)
        for state in members(states):
            for cost, targets in rows[state].items():
                by_cost[cost] |= targets
        for cost, targets in by_cost.items():
            if left := counters.spend(label, cost):
                reached[left] |= targets
    if len(reached) < 2:
        return frozenset(reached.items())
    labels: dict[int, int] = defaultdict(int)
    for label, states in reached.items():
        for state in members(states):
            labels[state] |= label
    merged: dict[int, int] = defaultdict(int)
    for state, label in labels.items():
        merged[label] |= 1 << state
    return frozenset(merged.items())
