"""What one move makes of a regular set of strings."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, reduce
from operator import or_

from chainproof.puzzles.level import Kind, Level
from chainproof.solver.core.knowledge import Task
from .machines import ROOM, Counters, Machine, TooLarge, combine, explore, members, turned

# The end of a prefix that may begin a left side, and the rules whose left side it already holds.
_Seen = tuple[str, frozenset[int]]

_ROOM_FOR_PATTERNS = 100_000  # They have no compiled engine that a long slice would hold up.
_BYTES_PER_TRANSITION = 3_000  # While a machine is being built.
_MOST_BITS = 2**30


@dataclass(frozen=True, slots=True)
class Model:
    """How much of a level is taken into account. Whatever is left out only adds moves."""

    level: Level
    forward: bool
    counters: Counters
    room: int
    leftmost: frozenset[int] = frozenset()  # The rules that keep to `match: first`.


def loosest(task: Task, forward: bool) -> Model:
    """The model that heeds neither limits nor `match: first`."""
    level, affordable = task.level, task.memory // _BYTES_PER_TRANSITION
    room = min(_ROOM_FOR_PATTERNS, affordable) if level.has_patterns else ROOM
    return Model(level, forward, Counters(level), room)


class _Subsets:
    """A nondeterministic automaton. A set of its states is a bit set."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.next: list[list[int]] = []
        self.labels: list[int] = []

    def add(self, row: list[int], label: int) -> int:
        if len(self.next) ** 2 * self.width > _MOST_BITS:  # Each target is a set of states.
            raise TooLarge
        self.next.append(row)
        self.labels.append(label)
        return 1 << (len(self.next) - 1)

    def after(self, states: int) -> Iterable[int]:
        row = [0] * self.width
        for state in members(states):
            row = list(map(or_, row, self.next[state]))
        return row

    def label(self, states: int) -> int:
        return reduce(or_, map(self.labels.__getitem__, members(states)), 0)


def unspent(origins: Machine, model: Model) -> Machine:
    """The origins, with no rule used yet."""
    labels = [model.counters.unused * label for label in origins.labels]
    return replace(origins, labels=labels, room=model.room)


def one_move_more(machine: Machine, model: Model) -> Machine:
    """The strings of `machine`, and all that one move makes of them."""
    if len(machine.next) * len(machine.letters) > machine.room:
        raise TooLarge
    result = _rewritten(machine, model)
    for number, rule in model.level.usable_rules():
        if rule.kind is not Kind.REWRITE:
            image = turned(machine, rule)
            spent = [model.counters.after(label, number) for label in image.labels]
            result = combine(result, replace(image, labels=spent), or_)
    return result


def _rewritten(machine: Machine, model: Model) -> Machine:
    """Follow the machine; at any point, guess that a new side stands where an old one stood."""
    letters, dead = machine.letters, machine.dead_state()
    guesses = _Subsets(len(letters))
    rewrites = [
        (number, rule.left, rule.right) if model.forward else (number, rule.right, rule.left)
        for number, rule in model.level.usable_rules()
        if rule.kind is Kind.REWRITE
    ]
    lefts = {number: model.level.rules[number].left for number in model.leftmost}

    @cache
    def copy(rule: int) -> int:
        """Add the machine as it reads on after a use of `rule`, and return where it begins."""
        offset = len(guesses.next)
        for row, label in zip(machine.next, machine.labels, strict=True):
            targets = [0 if target == dead else 1 << offset + target for target in row]
            guesses.add(targets, model.counters.after(label, rule))
        return offset

    @cache
    def spell(new: str, then: int) -> int:
        for letter in reversed(new):
            then = guesses.add([then if x == letter else 0 for x in letters], 0)
        return then

    @cache
    def begun(state: int, seen: _Seen) -> int:
        found, (tail, matched) = 0, seen
        for number, old, new in rewrites:
            left = lefts.get(number)
            if left is not None and (number in matched or (tail + left).find(left) < len(tail)):
                continue
            if (resume := machine.read(old, state)) != dead:
                offset = copy(number if model.counters.tracks(number) else -1)
                found |= spell(new, 1 << offset + resume)
        return found

    @cache
    def longer(seen: _Seen, letter: str) -> _Seen:
        tail = seen[0] + letter
        matched = seen[1] | {number for number, left in lefts.items() if tail.endswith(left)}
        open_lefts = [left for number, left in lefts.items() if number not in matched]
        while tail and not any(left.startswith(tail) for left in open_lefts):
            tail = tail[1:]
        return tail, matched

    def after(node: tuple[int, _Seen, int]) -> Iterator[tuple[int, _Seen, int]]:
        state, seen, guessed = node
        for letter, to, moved in zip(
            letters, machine.next[state], guesses.after(guessed), strict=True
        ):
            now = longer(seen, letter) if lefts and to != dead else nothing
            yield to, now, moved | begun(to, now)

    def label(node: tuple[int, _Seen, int]) -> int:
        return machine.labels[node[0]] | guesses.label(node[2])

    nothing: _Seen = "", frozenset()
    return explore(letters, (0, nothing, begun(0, nothing)), after, label, machine.room)
