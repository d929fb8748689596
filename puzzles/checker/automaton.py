"""Evidence that a regular set holds every reachable string, but not the goal.

A deterministic automaton reads a string from state 0. The state where it stops lists use counts,
one for each tracked group of limited rules. The claim is that any way to reach that string has used
at least one of those lists; a state that lists none holds no reachable string. It is true of the
start, and stays true over every move, so a goal that lists none cannot be reached. Backwards, the
same is said of the ways from a string to the goal. Of a pattern, all the strings count.
"""

from collections.abc import Iterable, Iterator, Mapping
from operator import le
from typing import Any

from chainproof.puzzles.level import Kind, Level, Match, Rule
from chainproof.puzzles.moves import apply
from .base import Meter, as_int, as_list, field, read_direction, require
from .ends import StringSet, closure, read_ends

StatePair = tuple[int, int]
Counts = tuple[int, ...]


class Automaton:
    """Read from the `next` and `uses` of `data`. Each list of uses has so many `groups`."""

    def __init__(self, letters: list[str], data: Any, groups: int, meter: Meter) -> None:
        rows = as_list(field(data, "next"), '"next"')
        require(rows, "the automaton has no states")
        self.letters, self.meter = letters, meter
        self.next: list[dict[str, int]] = []
        for row in rows:
            meter.tick(1 + len(letters))
            targets = as_list(row, "a state's row", len(letters))
            states = [as_int(target, "a state", 0, len(rows) - 1) for target in targets]
            self.next.append(dict(zip(letters, states, strict=True)))
        self.reachable = closure([0], lambda state: self.next[state].values(), meter)
        self.uses = [
            tuple(read_counts(counts, groups, meter) for counts in as_list(entry, "a state's uses"))
            for entry in as_list(field(data, "uses"), '"uses"', len(rows))
        ]

    def read(self, string: str, state: int = 0) -> int:
        self.meter.tick(1 + len(string))
        for letter in string:
            state = self.next[state][letter]
        return state

    def allows(self, state: int, counts: Counts) -> bool:
        self.meter.tick((1 + len(self.uses[state])) * (1 + len(counts)))
        return any(all(map(le, least, counts)) for least in self.uses[state])

    def states_of(self, strings: StringSet) -> set[int]:
        """Where it stops on any of these strings."""
        return strings.fold(0, lambda state, letter: self.next[state][letter], self.letters)

    def side_by_side(
        self, other: "Automaton", seeds: Iterable[StatePair], renamed: list[str]
    ) -> set[StatePair]:
        columns, to, to_other = list(zip(self.letters, renamed, strict=True)), self.next, other.next
        return closure(
            seeds, lambda at: [(to[at[0]][x], to_other[at[1]][y]) for x, y in columns], self.meter
        )

    def moves(self, rule: Rule, match: Match, other: "Automaton", forward: bool) -> set[StatePair]:
        """For every use of `rule`, a string's state here and its result's state in `other`.

        Backwards, the result's state is here. Reversals and swaps undo themselves, and so are the
        same both ways.
        """
        if rule.kind is Kind.REVERSE:
            return set(self._reversals(other))
        if rule.kind is Kind.SWAP:
            return self.side_by_side(other, [(0, 0)], [apply(rule, x) for x in self.letters])
        if match is Match.FIRST:
            prefixes = self._before_first(rule.left, other)
        else:
            prefixes = self.side_by_side(other, [(0, 0)], self.letters)
        old, new = (rule.left, rule.right) if forward else (rule.right, rule.left)
        seeds = {(self.read(old, here), other.read(new, there)) for here, there in prefixes}
        return self.side_by_side(other, seeds, self.letters)

    def _before_first(self, left: str, other: "Automaton") -> set[StatePair]:
        """The states of the prefixes after which `left` would be its own leftmost occurrence."""

        def longer(prefix: tuple[int, int, str]) -> Iterator[tuple[int, int, str]]:
            # `tail` is the longest end of the prefix that could grow into an occurrence.
            for letter, state in self.next[prefix[0]].items():
                tail = prefix[2] + letter
                self.meter.tick(len(left) // 64)
                while not left.startswith(tail):
                    self.meter.tick(1 + len(tail) // 256)
                    tail = tail[1:]
                if tail != left:
                    yield state, other.next[prefix[1]][letter], tail

        prefixes = closure([(0, 0, "")], longer, self.meter)
        return {(a, b) for a, b, tail in prefixes if (tail + left).find(left) == len(tail)}

    def _reversals(self, other: "Automaton") -> Iterator[StatePair]:
        """Walk a string back from where it stops to state 0, while `other` reads what is passed.

        Of the states that list the same uses, one stands for all. Those with none claim nothing.
        """
        sources: dict[tuple[int, str], list[int]] = {}
        alike: dict[tuple[Counts, ...], list[int]] = {}
        for state in self.reachable:
            alike.setdefault(self.uses[state], []).append(state)
            for letter, target in self.next[state].items():
                sources.setdefault((target, letter), []).append(state)

        def inwards(pair: StatePair) -> Iterator[StatePair]:
            for letter, ahead in other.next[pair[1]].items():
                self.meter.tick()
                yield from ((back, ahead) for back in sources.get((pair[0], letter), ()))

        for ends in (ends for uses, ends in alike.items() if uses):
            pairs = closure([(end, 0) for end in ends], inwards, self.meter)
            yield from ((ends[0], at) for back, at in pairs if back == 0)


class Tracked:
    """The group of each tracked rule, and the sum of each group's limits."""

    def __init__(self, level: Level, evidence: Any) -> None:
        self.group_of: dict[int, int] = {}
        self.room: list[int] = []
        for group, numbers in enumerate(as_list(field(evidence, "tracked"), '"tracked"')):
            self.room.append(0)
            for number in as_list(numbers, "a tracked group"):
                limit = level.rules[as_int(number, "a tracked rule", 0, len(level.rules) - 1)].limit
                require(limit is not None, f"rule {number} is tracked, but has no limit")
                require(number not in self.group_of, f"rule {number} is tracked twice")
                self.group_of[number] = group
                self.room[group] += limit or 0
        self.unused = (0,) * len(self.room)

    def after(self, counts: Counts, number: int) -> Counts:
        return tuple(n + (group == self.group_of.get(number)) for group, n in enumerate(counts))

    def fits(self, counts: Iterable[int]) -> bool:
        return all(map(le, counts, self.room))


def check(level: Level, evidence: Mapping[str, Any], meter: Meter) -> None:
    forward = read_direction(evidence) == "forward"
    letters = read_letters(level, evidence)
    tracked = Tracked(level, evidence)
    automaton = Automaton(letters, evidence, len(tracked.room), meter)
    origins, targets = read_ends(level, meter)[:: 1 if forward else -1]
    check_origins(automaton, origins, tracked)
    is_apart = not any(automaton.uses[state] for state in automaton.states_of(targets))
    require(is_apart, "the automaton accepts both the start and the goal")
    check_moves(level, automaton, automaton, tracked, forward)


def check_origins(automaton: Automaton, origins: StringSet, tracked: Tracked) -> None:
    holds = all(automaton.allows(state, tracked.unused) for state in automaton.states_of(origins))
    require(holds, "the automaton rejects its origin")


def check_moves(
    level: Level, before: Automaton, after: Automaton, tracked: Tracked, forward: bool
) -> None:
    """Whatever one move makes of what `before` holds, `after` holds."""
    for number, rule in level.usable_rules():
        for source, result in before.moves(rule, level.match, after, forward):
            for counts in before.uses[source]:
                then = tracked.after(counts, number)
                before.meter.tick(1 + len(then))
                holds = not tracked.fits(then) or after.allows(result, then)
                require(holds, f"rule {number} leads out of the automaton")


def read_letters(level: Level, evidence: Any) -> list[str]:
    letters = level.letters()
    require(field(evidence, "letters") == "".join(letters), "the automaton reads other letters")
    return letters


def read_counts(counts: Any, groups: int, meter: Meter) -> Counts:
    meter.tick(1 + groups)
    return tuple(as_int(n, "a use count", 0) for n in as_list(counts, "a list of uses", groups))
