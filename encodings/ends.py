"""An end of a level, its starts or its goals, as an automaton over the level's letters."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from graphlib import CycleError, TopologicalSorter

from chainproof.puzzles.level import Kind, Level, Rule
from chainproof.puzzles.patterns import read_pattern

Edge = tuple[int, str, int]


@dataclass(frozen=True, order=True)
class End:
    """The strings that the paths from a `first` state to a `last` one spell.

    A plain string is one edge, however long. A pattern has one letter on each edge, and every edge
    is on such a path. If it matches nothing, as `[^a]` where `a` is the only letter, it has no
    last state. It is minimal and deterministic, from state 0, until it is mirrored or renamed.
    """

    edges: tuple[Edge, ...]
    states: int = 2
    first: tuple[int, ...] = (0,)
    last: tuple[int, ...] = (1,)

    @staticmethod
    def of(string: str) -> "End":
        return End(((0, string, 1),))

    @property
    def is_string(self) -> bool:
        return len(self.edges) == 1 and (self.first, self.last) == ((0,), (1,))

    @property
    def string(self) -> str:
        assert self.is_string, "this end is a pattern"
        return self.edges[0][1]

    @property
    def size(self) -> int:
        return sum(len(word) for _, word, _ in self.edges)

    @property
    def letters(self) -> set[str]:
        return set().union(*(word for _, word, _ in self.edges))

    @cached_property
    def by_letter(self) -> "End":
        """The same, with one letter on each edge."""
        if not self.is_string:
            return self
        edges = tuple((at, letter, at + 1) for at, letter in enumerate(self.string))
        return End(edges, len(edges) + 1, last=(len(edges),))

    @property
    def by_word(self) -> "End":
        """The same, with one edge for each stretch that offers no choice."""
        ways_in = Counter([*(target for _, _, target in self.edges), *self.first * 2])
        passed = {q for q, row in enumerate(self.onward) if len(row) == ways_in[q] == 1}
        passed.difference_update(self.last)
        edges = []
        for state, word, target in self.edges:
            if state not in passed:
                while target in passed:
                    ((letter, target),) = self.onward[target]
                    word += letter
                edges.append((state, word, target))
        return replace(self, edges=tuple(edges))

    @cached_property
    def onward(self) -> list[list[tuple[str, int]]]:
        """For each state, the word and the target of each edge that leaves it."""
        rows: list[list[tuple[str, int]]] = [[] for _ in range(self.states)]
        for state, word, target in self.edges:
            rows[state].append((word, target))
        return rows

    @cached_property
    def tallies(self) -> list[tuple[int, Counter[str], int]]:
        """The edges, each with the counts of its letters."""
        return [(state, Counter(word), target) for state, word, target in self.edges]

    @cached_property
    def to_go(self) -> dict[int, int]:
        """For each state, the fewest edges that lead from it to a last one."""
        return _distances(self.edges, self.last)

    @property
    def shortest(self) -> int:
        """The length of its shortest string; 0 if it has none."""
        if self.is_string:
            return len(self.string)
        return min(self.to_go.get(state, 0) for state in self.first)

    @cached_property
    def longest(self) -> int | None:
        """The length of its longest string; None if it has ever longer ones."""
        targets = {state: [to for _, to in row] for state, row in enumerate(self.onward)}
        most: dict[int, int] = {}
        try:
            for state in TopologicalSorter(targets).static_order():
                most[state] = max((len(x) + most[to] for x, to in self.onward[state]), default=0)
        except CycleError:
            return None
        return max(most[state] for state in self.first)

    def strings(self) -> Iterator[str]:
        """Its strings, the shortest first. There may be no end to them."""
        ending = [set(self.last)]  # The states from which so many edges lead to a last one.
        while ending[-1]:
            pending = [("", state, len(ending) - 1) for state in self.first]
            while pending:
                string, state, left = pending.pop()
                if state in ending[left] and not left:
                    yield string
                elif state in ending[left]:
                    pending += [(string + x, to, left - 1) for x, to in self.onward[state][::-1]]
            ending.append({state for state, _, target in self.edges if target in ending[-1]})

    def can_be_spelt(self, letters: set[str]) -> bool:
        """Whether one of its strings has only these letters."""
        edges = (edge for edge in self.edges if letters.issuperset(edge[1]))
        return not _distances(edges, self.last).keys().isdisjoint(self.first)

    def mirrored(self) -> "End":
        if self.is_string:
            return End.of(self.string[::-1])
        edges = sorted((target, letter, state) for state, letter, target in self.edges)
        return End(tuple(edges), self.states, self.last, self.first)

    def renamed(self, names: Mapping[str, str]) -> "End":
        table = str.maketrans(dict(names))
        edges = {(state, word.translate(table), target) for state, word, target in self.edges}
        return replace(self, edges=tuple(sorted(edges)))

    def turned(self, turn: Rule) -> "End":
        if turn.kind is Kind.REVERSE:
            return self.mirrored()
        return self.renamed({turn.left: turn.right, turn.right: turn.left})


def starts_of(level: Level) -> End:
    if level.start_pattern is None:
        return End.of(level.start)
    return _matching(level.start_pattern, "".join(level.letters()))


def goals_of(level: Level) -> End:
    if level.goal_pattern is None:
        return End.of(level.goal)
    return _matching(level.goal_pattern, "".join(level.letters()))


def most_edges(level: Level) -> int:
    """How many edges the level's patterns may have, found without building them."""
    texts = level.start_pattern, level.goal_pattern
    states = sum([len(read_pattern(text).next) for text in texts if text is not None])
    return states and states * len(level.letters())


def _distances(edges: Iterable[Edge], goals: Collection[int]) -> dict[int, int]:
    sources = defaultdict(list)
    for state, _, target in edges:
        sources[target].append(state)
    distances, found = dict.fromkeys(goals, 0), list(goals)
    for state in found:  # It grows on the way.
        for source in sources[state]:
            if source not in distances:
                distances[source] = distances[state] + 1
                found.append(source)
    return distances


@lru_cache(maxsize=16)
def _matching(text: str, letters: str) -> End:
    pattern = read_pattern(text)
    columns = {letter: pattern.columns.get(letter, 0) for letter in letters}
    # Letters that the pattern does not tell apart share a column, however many the level has.
    used = set(columns.values())
    rows = [[row[column] for column in used] for row in pattern.next]
    blocks = _equivalent_states([*rows, [len(rows)] * len(used)], [*pattern.accepting, False])
    dead = blocks[-1]  # The block of the added state, which accepts nothing.
    # Numbered breadth first, so that a level's formula is the same on every run.
    states, numbers, edges = [0], {blocks[0]: 0}, []
    for number, state in enumerate(states):
        for letter, column in columns.items():
            if (block := blocks[target := pattern.next[state][column]]) == dead:
                continue
            if block not in numbers:
                numbers[block] = len(states)
                states.append(target)
            edges.append((number, letter, numbers[block]))
    last = tuple(number for number, state in enumerate(states) if pattern.accepting[state])
    return End(tuple(edges), len(states), last=last)


def _equivalent_states(rows: list[list[int]], accepting: list[bool]) -> list[int]:
    """Hopcroft's algorithm: a number for each state, equal for those that accept the same."""
    sources = [defaultdict[int, list[int]](list) for _ in rows[0]]
    for state, row in enumerate(rows):
        for column, target in zip(sources, row, strict=True):
            column[target].append(state)
    block_of = list(map(int, accepting))
    blocks = [{state for state, block in enumerate(block_of) if block == n} for n in (0, 1)]
    for block in blocks:  # Each splits the others. It grows by the smaller part of every split.
        splitter = list(block)
        for column in sources:
            entering = defaultdict(set)
            for source in (source for target in splitter for source in column.get(target, ())):
                entering[block_of[source]].add(source)
            for number, part in entering.items():
                whole = blocks[number]
                if len(part) < len(whole):
                    smaller = part if 2 * len(part) <= len(whole) else whole - part
                    whole -= smaller
                    for state in smaller:
                        block_of[state] = len(blocks)
                    blocks.append(smaller)
    return block_of
