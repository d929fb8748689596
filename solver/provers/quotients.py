"""Finite quotients: permutations for the letters that tell the start from the goal.

Let each letter permute some points, and a string do what its letters do in turn. If both sides of
every rule do the same, no move changes what a string does. So if the start and the goal take some
point to different places, there is no chain, and the points are the states of an automaton that
shows it. Such permutations are the actions on cosets of the group that the rules present.
"""

from itertools import chain, zip_longest

from chainproof.encodings.relaxation import Relaxation, relaxations
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Kind
from chainproof.solver.core.findings import Unsolvable
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings
from .automata.machines import Counters, Machine
from .cosets import CosetTable, Presentation, enumerate_cosets, small_actions

_MOST_LETTERS = 3_000
_MOST_CHOICES = 600  # Entries of a small action. Each takes a level of recursion.
_MOST_ENTRIES = 2_000_000
_BYTES_PER_ENTRY = 100
_WORK_PER_SLICE = 300_000


def prove(task: Task, known: Knowledge) -> Findings:
    relaxed = next(relaxations(task.level))
    # What a string does says too little about what its mirror image does.
    reverses = any(rule.kind is Kind.REVERSE for _, rule in task.level.usable_rules())
    if reverses or relaxed.size > _MOST_LETTERS or not relaxed.letters:
        return
    group = Presentation(relaxed.letters, [(r.left, r.right) for r in relaxed.rewrites])
    columns = len(group.inverse)
    most = min(_MOST_ENTRIES, task.memory // _BYTES_PER_ENTRY) // (2 + columns)
    searches = zip_longest(
        chain.from_iterable(small_actions(group, n) for n in range(2, _MOST_CHOICES // columns)),
        enumerate_cosets(group, [0], most),
        enumerate_cosets(group, [], most),
    )
    for small, on_cosets, regular in searches:
        for table in filter(None, (small, on_cosets, regular)):
            task.counters["actions"] += 1
            yield from _refutations(relaxed, group, table)
        if regular:  # The group's action on itself tells apart all that any action does.
            return
        yield None


def _refutations(relaxed: Relaxation, group: Presentation, table: CosetTable) -> Findings:
    ends = []
    for string in relaxed.starts[0].string, relaxed.goal.string:
        places = list(range(len(table)))
        for step, column in enumerate(group.word(string), 1):
            places = [table[place][column] for place in places]
            if step * len(table) % _WORK_PER_SLICE < len(table):
                yield None
        ends.append(places)
    origin = next((point for point, end in enumerate(ends[0]) if end != ends[1][point]), None)
    if origin is None:
        return
    # An automaton starts in state 0, so that point and the origin trade numbers.
    order = list(range(len(table)))
    order[0], order[origin] = origin, 0
    letters = sorted(relaxed.names)
    columns = group.word("".join(relaxed.names[letter] for letter in letters))
    rows = [tuple(order[table[point][column]] for column in columns) for point in order]
    machine = Machine("".join(letters), rows, [int(point == ends[0][origin]) for point in order])
    evidence = machine.as_evidence(forward=True, counters=Counters(relaxed.level))
    yield Unsolvable(Cause("permutations", points=len(table)), evidence)
