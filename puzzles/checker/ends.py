"""The checker's own reading of a level's starts and goals, be they strings or patterns.

A pattern becomes a nondeterministic automaton, by Thompson's construction, and is followed one set
of nodes at a time. Nothing here comes from the reading that the engines use.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial, reduce
from typing import TypeVar

from chainproof.puzzles.level import Level
from .base import Meter, Rejected, require

Nodes = frozenset[int]
Vertex = TypeVar("Vertex", bound=Hashable)
# Adds the nodes of one part in front of a node, and returns the first of them.
_Builder = Callable[[int], int]

_ESCAPED = r"\\[\W_]"
_MEMBER = rf"{_ESCAPED}|[^\\\[\]-]"
_ATOM = re.compile(
    rf"(?P<letter>{_ESCAPED}|[^\\.\[\](){{}}|*+?^$])|\."
    rf"|\[(?P<negated>\^?+)(?!\])(?P<members>-?(?>{_MEMBER})*+-?)\]"
)
_COUNT = re.compile(r"[*+?]|\{([0-9]+)(,?)([0-9]*)\}|")
_ACCEPT = 0


class StringSet:
    """The strings that `pattern` matches or, without one, just `string`."""

    def __init__(self, string: str, pattern: str | None, meter: Meter) -> None:
        self.named: set[str] = set()
        self._meter, self._text, self._at = meter, pattern or "", 0
        self._only = string if pattern is None else None
        # The letters that a node reads, and whether it reads all others instead; None reads none.
        self._reads: list[tuple[set[str], bool] | None] = [(set(), False)]
        self._targets: list[list[int]] = [[]]
        self._steps: dict[tuple[Nodes, str], Nodes] = {}
        self.named.update(self._only or "")
        whole = self._choice()
        require(self._at == len(self._text), "its level holds a pattern that cannot be read")
        self.first = self._closure([whole(_ACCEPT)])

    def fold(
        self, first: Vertex, step: Callable[[Vertex, str], Vertex], letters: list[str]
    ) -> set[Vertex]:
        """Every value that `step` makes of `first`, letter by letter, over one of the strings."""
        if self._only is not None:
            self._meter.tick(len(self._only))
            return {reduce(step, self._only, first)}

        def longer(at: tuple[Nodes, Vertex]) -> list[tuple[Nodes, Vertex]]:
            return [(to, step(at[1], x)) for x in letters if (to := self.after(at[0], x))]

        prefixes = closure([(self.first, first)], longer, self._meter)
        return {value for nodes, value in prefixes if _ACCEPT in nodes}

    def heaviest(self, weights: dict[str, int]) -> int | None:
        """The most that a string's letters weigh together; None if there is no such number."""
        if self._only is not None:
            return sum(map(weights.__getitem__, self._only))
        edges = {}
        for node, reads in enumerate(self._reads):
            self._meter.tick(1 + len(weights))
            fitting = [w for x, w in weights.items() if reads and (x in reads[0]) != reads[1]]
            if fitting or not reads:
                edges[node] = max(fitting, default=0)
        # Bellman and Ford: after as many rounds as there are nodes, only a loop still gains.
        ahead = {_ACCEPT: 0}
        live = closure(self.first, lambda n: self._targets[n] if n in edges else (), self._meter)
        for _ in range(len(live) + 1):
            before = dict(ahead)
            for node in sorted(live & edges.keys()):
                self._meter.tick(1 + len(self._targets[node]))
                if onward := [ahead[target] for target in self._targets[node] if target in ahead]:
                    ahead[node] = edges[node] + max(onward)
            if ahead == before:
                return max((ahead[node] for node in self.first if node in ahead), default=None)
        return None

    def members(self, letters: list[str]) -> list[str]:
        """All the strings. A pattern must have no loop."""
        if self._only is not None:
            return [self._only]
        found, pending = [], [("", self.first)]
        while pending:
            prefix, nodes = pending.pop()
            require(len(prefix) < len(self._reads), "the strings of a pattern cannot be listed")
            found += [prefix] * self.accepts(nodes)
            pending += [(prefix + x, to) for x in letters if (to := self.after(nodes, x))]
        return found

    def overlaps(self, other: "StringSet", letters: list[str]) -> bool:
        """Whether some string is in both."""
        if other._only is not None:
            return other._only in self
        if self._only is not None:
            return self._only in other

        def longer(at: tuple[Nodes, Nodes]) -> Iterable[tuple[Nodes, Nodes]]:
            return filter(all, ((self.after(at[0], x), other.after(at[1], x)) for x in letters))

        prefixes = closure([(self.first, other.first)], longer, self._meter)
        return any(_ACCEPT in mine & theirs for mine, theirs in prefixes)

    @staticmethod
    def accepts(nodes: Nodes) -> bool:
        return _ACCEPT in nodes

    def after(self, nodes: Nodes, letter: str) -> Nodes:
        """A step of a pattern's deterministic automaton, which begins with `first`."""
        self._meter.tick()
        if (nodes, letter) not in self._steps:
            reads = ((node, self._reads[node]) for node in nodes)
            fitting = [node for node, read in reads if read and (letter in read[0]) != read[1]]
            self._steps[nodes, letter] = self._closure([self._targets[n][0] for n in fitting])
        return self._steps[nodes, letter]

    def __contains__(self, string: str) -> bool:
        if self._only is not None:
            return string == self._only
        return _ACCEPT in reduce(self.after, string, self.first)

    def _closure(self, seeds: list[int]) -> Nodes:
        found = closure(seeds, lambda n: () if self._reads[n] else self._targets[n], self._meter)
        return frozenset(node for node in found if self._reads[node])

    def _node(self, reads: tuple[set[str], bool] | None, *targets: int) -> int:
        self._meter.tick()
        self._reads.append(reads)
        self._targets.append(list(targets))
        return len(self._reads) - 1

    def _one_of(self, letters: set[str], negated: bool) -> _Builder:
        self.named |= letters
        return partial(self._node, (letters, negated))

    def _skips(self, signs: str) -> bool:
        found = self._text.startswith(signs, self._at)
        self._at += len(signs) if found else 0
        return found

    def _choice(self) -> _Builder:
        branches: list[list[_Builder]] = [[]]
        while self._at < len(self._text) and self._text[self._at] != ")":
            if self._skips("|"):
                branches.append([])
            else:
                branches[-1].append(self._counted(self._atom()))
        return lambda then: self._node(None, *(_sequence(parts)(then) for parts in branches))

    def _atom(self) -> _Builder:
        if self._skips("(?:") or self._skips("("):
            group = self._choice()
            require(self._skips(")"), "its level holds a pattern that cannot be read")
            return group
        if not (found := _ATOM.match(self._text, self._at)):
            raise Rejected("its level holds a pattern that cannot be read")
        self._at = found.end()
        letters = re.findall(r"\\?(.)", found["letter"] or found["members"] or "", re.DOTALL)
        return self._one_of(set(letters), found[0] == "." or bool(found["negated"]))

    def _counted(self, part: _Builder) -> _Builder:
        found = _COUNT.match(self._text, self._at)
        assert found  # It matches the empty string too.
        self._at = found.end()
        signs = {"": ("1", "1"), "*": ("0", ""), "+": ("1", ""), "?": ("0", "1")}
        least, most = signs.get(found[0]) or (found[1], found[3] if found[2] else found[1])

        def build(then: int) -> int:
            first, copies = then, int(least)
            if most:
                for _ in range(int(most) - copies):
                    first = self._node(None, part(first), then)
            else:  # The last copy may be read again.
                loop = self._node(None, then)
                self._targets[loop].append(body := part(loop))
                first, copies = (body, copies - 1) if copies else (loop, 0)
            return _sequence([part] * copies)(first)

        return build


def closure(
    seeds: Iterable[Vertex], after: Callable[[Vertex], Iterable[Vertex]], meter: Meter
) -> set[Vertex]:
    found = set(seeds)
    pending = list(found)
    while pending:
        for vertex in after(pending.pop()):
            meter.tick()
            if vertex not in found:
                found.add(vertex)
                pending.append(vertex)
    return found


def _sequence(parts: list[_Builder]) -> _Builder:
    def build(then: int) -> int:
        for part in reversed(parts):
            then = part(then)
        return then

    return build


def read_ends(level: Level, meter: Meter) -> tuple[StringSet, StringSet]:
    """The starts and the goals. Feed them only `level.letters()`, which is confirmed here."""
    starts = StringSet(level.start, level.start_pattern, meter)
    goals = StringSet(level.goal, level.goal_pattern, meter)
    named = starts.named.union(goals.named, *(rule.left + rule.right for rule in level.rules))
    require(sorted(named) == level.letters(), "its level's letters can be read in two ways")
    return starts, goals


def check_ends(level: Level, chain: Sequence[str], meter: Meter) -> None:
    """The chain leads from a start to a goal."""
    starts, goals = read_ends(level, meter)
    is_start = set(chain[0]).issubset(level.letters()) and chain[0] in starts
    require(is_start, "the chain does not begin on the start")
    require(chain[-1] in goals, "the chain does not end on the goal")
