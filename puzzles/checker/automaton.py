"""Evidence that a regular set holds every reachable string, but not the goal.

A deterministic automaton reads a string from state 0. The state where it stops lists use counts,
one for each tracked group of limited rules. The claim is that any way to reach that string has used
at least one of those lists; a state that lists none holds no reachable string. It is true of the
start, and stays true over every move, so a goal that lists none cannot be reached. Backwards, the
same is said of the ways from a string to the goal.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from chainproof.puzzles.level import Kind, Level, Match, Rule
from chainproof.puzzles.moves import apply
from .base import Meter, as_choice, as_int, as_list, field, require

Vertex = TypeVar("Vertex", bound=Hashable)
StatePair = tuple[int, int]


class Automaton:
    def __init__(self, letters: list[str], rows: list[Any], meter: Meter) -> None:
        require(rows, "the automaton has no states")
        self.letters, self.meter = letters, meter
        self.next: list[dict[str, int]] = []
        for row in rows:
            meter.tick(1 + len(letters))
            targets = as_list(row, "a state's row", len(letters))
            states = [as_int(target, "a state", 0, len(rows) - 1) for target in targets]
            self.next.append(dict(zip(letters, states, strict=True)))
        self.reachable = self.closure([0], lambda state: self.next[state].values())

    def read(self, string: str, state: int = 0) -> int:
        self.meter.tick(1 + len(string))
        for letter in string:
            state = self.next[state][letter]
        return state

    def closure(
        self, seeds: Iterable[Vertex], after: Callable[[Vertex], Iterable[Vertex]]
    ) -> set[Vertex]:
        found = set(seeds)
        pending = list(found)
        while pending:
            for node in after(pending.pop()):
                self.meter.tick()
                if node not in found:
                    found.add(node)
                    pending.append(node)
        return found

    def moves(self, rule: Rule, match: Match) -> set[StatePair]:
        """The states of a string and of its result, for every use of `rule` on any string."""
        if rule.kind is Kind.REVERSE:
            return set(self._reversals())
        if rule.kind is Kind.SWAP:
            return self._side_by_side([(0, 0)], [apply(rule, x) for x in self.letters])
        first = match is Match.FIRST
        prefixes = self._before_first(rule.left) if first else self.reachable
        seeds = {(self.read(rule.left, state), self.read(rule.right, state)) for state in prefixes}
        return self._side_by_side(seeds, self.letters)

    def _side_by_side(self, seeds: Iterable[StatePair], renamed: list[str]) -> set[StatePair]:
        columns, to = list(zip(self.letters, renamed, strict=True)), self.next
        return self.closure(seeds, lambda at: [(to[at[0]][x], to[at[1]][y]) for x, y in columns])

    def _before_first(self, left: str) -> set[int]:
        """The states of the prefixes after which `left` would be its own leftmost occurrence."""

        def longer(prefix: tuple[int, str]) -> Iterator[tuple[int, str]]:
            # `tail` is the longest end of the prefix that could grow into an occurrence.
            for letter, state in self.next[prefix[0]].items():
                tail = prefix[1] + letter
                while not left.startswith(tail):
                    self.meter.tick(1 + len(tail) // 256)
                    tail = tail[1:]
                if tail != left:
                    yield state, tail

        prefixes = self.closure([(0, "")], longer)
        return {state for state, tail in prefixes if (tail + left).find(left) == len(tail)}

    def _reversals(self) -> Iterator[StatePair]:
        """Read a string forwards, and walk its mirror image back from each state to state 0."""
        sources: dict[tuple[int, str], list[int]] = {}
        for state in self.reachable:
            for letter, target in self.next[state].items():
                sources.setdefault((target, letter), []).append(state)

        def inwards(pair: StatePair) -> Iterator[StatePair]:
            for letter, ahead in self.next[pair[0]].items():
                self.meter.tick()
                yield from ((ahead, back) for back in sources.get((pair[1], letter), ()))

        for end in self.reachable:
            yield from ((at, end) for at, back in self.closure([(0, end)], inwards) if back == 0)


def check(level: Level, evidence: Mapping[str, Any], meter: Meter) -> None:
    direction = as_choice(field(evidence, "direction"), '"direction"', "forward", "backward")
    order = 1 if direction == "forward" else -1
    letters = level.letters()
    require(field(evidence, "letters") == "".join(letters), "the automaton reads other letters")
    automaton = Automaton(letters, as_list(field(evidence, "next"), '"next"'), meter)
    group_of, room = _read_groups(level, field(evidence, "tracked"))
    uses = [
        [_read_counts(counts, len(room), meter) for counts in as_list(entry, "a state's uses")]
        for entry in as_list(field(evidence, "uses"), '"uses"', len(automaton.next))
    ]

    def allows(state: int, counts: list[int]) -> bool:
        meter.tick((1 + len(uses[state])) * (1 + len(counts)))
        return any(all(map(int.__le__, least, counts)) for least in uses[state])

    origin, target = (level.start, level.goal)[::order]
    require(allows(automaton.read(origin), [0] * len(room)), "the automaton rejects its origin")
    require(not uses[automaton.read(target)], "the automaton accepts both the start and the goal")
    for number, rule in level.usable_rules():
        for pair in automaton.moves(rule, level.match):
            source, result = pair[::order]
            for counts in uses[source]:
                then = [n + (group == group_of.get(number)) for group, n in enumerate(counts)]
                meter.tick(1 + len(then))
                spent = any(map(int.__gt__, then, room))
                require(spent or allows(result, then), f"rule {number} leads out of the automaton")


def _read_groups(level: Level, tracked: Any) -> tuple[dict[int, int], list[int]]:
    """The group of each tracked rule, and the sum of each group's limits."""
    group_of: dict[int, int] = {}
    room = []
    for group, numbers in enumerate(as_list(tracked, '"tracked"')):
        room.append(0)
        for number in as_list(numbers, "a tracked group"):
            limit = level.rules[as_int(number, "a tracked rule", 0, len(level.rules) - 1)].limit
            require(limit is not None, f"rule {number} is tracked, but has no limit")
            require(number not in group_of, f"rule {number} is tracked twice")
            group_of[number] = group
            room[group] += limit or 0
    return group_of, room


def _read_counts(counts: Any, groups: int, meter: Meter) -> list[int]:
    meter.tick(1 + groups)
    return [as_int(count, "a use count", 0) for count in as_list(counts, "a list of uses", groups)]
