"""Deterministic automata whose states say with how few uses their strings may be reached.

A state's label is a bit set over all use counts of the tracked rules: a bit is on if that many uses
may be enough. So `|` unites two sets of positions, `&` intersects them, and 0 is "not reachable".
"""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from typing import TypeVar

from chainproof.puzzles.level import Kind, Level, Rule
from chainproof.puzzles.moves import apply
from chainproof.puzzles.patterns import read_pattern
from chainproof.solver.core.findings import Evidence

Key = TypeVar("Key", bound=Hashable)

ROOM = 10_000
READ_ONLY = 20  # So many times the room, for transitions that are followed but not minimised.


class TooLarge(Exception):
    """An automaton grew past what one slice can handle."""


class Counters:
    """Groups of limited rules. A group shares one counter, and the sum of its limits."""

    def __init__(self, level: Level, groups: Sequence[tuple[int, ...]] = ()) -> None:
        self.groups = tuple(groups)
        rooms = [sum(level.rules[number].limit or 0 for number in group) for group in groups]
        self._counts = list(product(*(range(room + 1) for room in rooms)))
        self.unused = (1 << len(self._counts)) - 1  # The label of the origin.
        self._steps: dict[int, tuple[int, int]] = {}
        stride = len(self._counts)
        for place, (group, room) in enumerate(zip(groups, rooms, strict=True)):
            stride //= room + 1
            free = sum(1 << bit for bit, counts in enumerate(self._counts) if counts[place] < room)
            self._steps |= dict.fromkeys(group, (free, stride))

    def after(self, label: int, rule: int) -> int:
        """The label after one more use of a rule."""
        free, stride = self._steps.get(rule, (-1, 0))
        return (label & free) << stride

    def spend(self, label: int, uses: tuple[int, ...]) -> int:
        """The label after so many more uses of each group."""
        for group, count in zip(self.groups, uses, strict=True):
            for _ in range(count):
                label = self.after(label, group[0])
        return label

    def before(self, label: int, rule: int) -> int:
        """The counts from which one more use of a rule leads into a label."""
        free, stride = self._steps.get(rule, (-1, 0))
        return (label >> stride) & free

    def rest(self, label: int) -> int:
        """The counts that leave room for one of a label's. Bit i from the end is room - count i."""
        return int(f"{label:0{len(self._counts)}b}"[::-1], 2)

    def tracks(self, rule: int) -> bool:
        return rule in self._steps

    def least(self, label: int) -> list[list[int]]:
        """The smallest use counts in a label."""
        larger = 0
        for group in self.groups:
            larger |= self.after(label, group[0])
        return [list(c) for bit, c in enumerate(self._counts) if (label & ~larger) >> bit & 1]


@dataclass(frozen=True, slots=True)
class Machine:
    letters: str
    next: list[tuple[int, ...]]  # For each state, its successor on each letter. State 0 is first.
    labels: list[int]
    room: int = field(default=ROOM, compare=False)  # The most transitions of what is made of it.

    def read(self, string: str, state: int = 0) -> int:
        for letter in string:
            state = self.next[state][self.letters.index(letter)]
        return state

    def label(self, string: str) -> int:
        return self.labels[self.read(string)]

    def relabelled(self, label: Callable[[int], int]) -> "Machine":
        labels = list(map(label, self.labels))
        return explore(self.letters, 0, self.next.__getitem__, labels.__getitem__, self.room)

    def dead_state(self) -> int | None:
        """The state of a minimal machine after which nothing is accepted, if it has one."""
        traps = (state for state, row in enumerate(self.next) if set(row) <= {state})
        return next((state for state in traps if not self.labels[state]), None)

    def as_evidence(self, forward: bool, counters: Counters) -> Evidence:
        return {
            "kind": "automaton",
            "direction": "forward" if forward else "backward",
            "letters": self.letters,
            "tracked": [list(group) for group in counters.groups],
            **self.table(counters),
        }

    def table(self, counters: Counters) -> Evidence:
        least = {label: counters.least(label) for label in set(self.labels)}
        return {"next": list(map(list, self.next)), "uses": [least[bits] for bits in self.labels]}


def explore(
    letters: str,
    first: Key,
    after: Callable[[Key], Iterable[Key]],
    label: Callable[[Key], int],
    room: int = ROOM,
) -> Machine:
    """The minimal machine of the nodes that `after`, one for each letter, reaches from `first`."""
    nodes, numbers, rows = [first], {first: 0}, []
    for node in nodes:
        row = []
        for target in after(node):
            number = numbers.setdefault(target, len(nodes))
            if number == len(nodes):
                nodes.append(target)
            row.append(number)
        rows.append(tuple(row))
        if len(nodes) * len(letters) > room:
            raise TooLarge
    return _minimal(Machine(letters, rows, [label(node) for node in nodes], room))


def members(bits: int) -> Iterator[int]:
    """The places of the bits that are on."""
    while bits:
        place = bits.bit_length() - 1
        bits ^= 1 << place
        yield place


def _minimal(machine: Machine) -> Machine:
    """Moore's algorithm. Blocks keep breadth-first order, so equal sets give equal machines."""
    columns = list(zip(*machine.next, strict=True))
    blocks, size, work = machine.labels, 0, 0
    while True:
        numbers: dict[tuple[int, ...], int] = {}
        signatures = zip(blocks, *([blocks[t] for t in column] for column in columns), strict=True)
        blocks = [numbers.setdefault(signature, len(numbers)) for signature in signatures]
        if len(numbers) == size:
            break
        size = len(numbers)
        work += len(blocks) * len(columns)
        if work > 50 * machine.room:
            raise TooLarge
    kept = dict(zip(blocks, range(len(blocks)), strict=True)).values()
    rows = [tuple([blocks[target] for target in machine.next[state]]) for state in kept]
    return Machine(machine.letters, rows, [machine.labels[state] for state in kept], machine.room)


def combine(one: Machine, other: Machine, label: Callable[[int, int], int]) -> Machine:
    """The machine that labels each string by what both say of it."""
    return explore(
        one.letters,
        (0, 0),
        lambda pair: zip(one.next[pair[0]], other.next[pair[1]], strict=True),
        lambda pair: label(one.labels[pair[0]], other.labels[pair[1]]),
        one.room,
    )


def common_string(one: Machine, other: Machine, test: Callable[[int, int], int]) -> str | None:
    """A shortest string whose two labels pass `test`, which no label of 0 may."""
    dead, other_dead = one.dead_state(), other.dead_state()
    pairs = [(0, 0)]
    parents: dict[tuple[int, int], tuple[tuple[int, int], str]] = {(0, 0): ((0, 0), "")}
    for pair in pairs:
        if test(one.labels[pair[0]], other.labels[pair[1]]):
            letters = []
            while pair != (0, 0):
                pair, letter = parents[pair]
                letters.append(letter)
            return "".join(reversed(letters))
        for letter, a, b in zip(one.letters, one.next[pair[0]], other.next[pair[1]], strict=True):
            if a != dead and b != other_dead and (a, b) not in parents:
                parents[a, b] = pair, letter
                pairs.append((a, b))
        if len(pairs) * len(one.letters) > READ_ONLY * one.room:
            raise TooLarge
    return None


def accepted_by(evidence: Evidence) -> Machine:
    """The strings that evidence of the kind `automaton` holds, with whatever uses."""
    rows, uses = evidence["next"], evidence["uses"]
    room = READ_ONLY * ROOM + len(rows) * len(evidence["letters"])
    return explore(evidence["letters"], 0, rows.__getitem__, lambda at: int(bool(uses[at])), room)


def shortest_strings(machine: Machine, label: int, most: int) -> list[str]:
    """The first strings with this label, by length and then by letters."""
    found, visits = list[str](), [0] * len(machine.next)
    pending = deque([("", 0)])
    while pending and len(found) < most:
        string, state = pending.popleft()
        visits[state] += 1
        if visits[state] <= most:  # What follows a later prefix follows each of these sooner.
            found += [string] * (machine.labels[state] == label)
            pending += zip((string + x for x in machine.letters), machine.next[state], strict=True)
    return found


def ends_of(level: Level, forward: bool) -> tuple[Machine, Machine]:
    """The origins and the targets, with the label 1. Forwards, the origins are the starts."""
    letters = "".join(level.letters())
    starts, goals = (
        _spelling(letters, string) if pattern is None else matching(letters, pattern)
        for string, pattern in (
            (level.start, level.start_pattern),
            (level.goal, level.goal_pattern),
        )
    )
    return (starts, goals) if forward else (goals, starts)


def matching(letters: str, text: str) -> Machine:
    pattern = read_pattern(text)
    columns = [pattern.columns.get(letter, 0) for letter in letters]
    rows = (tuple([row[column] for column in columns]) for row in pattern.next)
    return _end(letters, rows, list(map(int, pattern.accepting)))


def _spelling(letters: str, string: str) -> Machine:
    dead = len(string) + 1
    rows = (
        tuple([at + 1 if string[at : at + 1] == x else dead for x in letters])
        for at in range(dead + 1)
    )
    return _end(letters, rows, [0] * len(string) + [1, 0])


def _end(letters: str, rows: Iterator[tuple[int, ...]], labels: list[int]) -> Machine:
    """Minimal, if that is quick. Even an end too large to move from can be met from the other."""
    if len(labels) * len(letters) > READ_ONLY * ROOM:
        raise TooLarge
    machine = Machine(letters, list(rows), labels)
    with suppress(TooLarge):
        machine = machine.relabelled(int)
    return machine


def turned(machine: Machine, turn: Rule) -> Machine:
    """The machine that labels each string as `machine` labels its reversal or its swap."""
    if turn.kind is Kind.SWAP:
        order = [machine.letters.index(apply(turn, letter)) for letter in machine.letters]
        rows = [[row[column] for column in order] for row in machine.next]
        return explore(
            machine.letters, 0, rows.__getitem__, machine.labels.__getitem__, machine.room
        )
    if len(machine.next) ** 2 > 10 * machine.room:
        raise TooLarge
    # A node gives, for each state, the label that the mirrored input leads to from there.
    columns = list(zip(*machine.next, strict=True))
    return explore(
        machine.letters,
        tuple(machine.labels),
        lambda node: [tuple([node[target] for target in column]) for column in columns],
        lambda node: node[0],
        machine.room,
    )
