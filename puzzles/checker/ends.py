"""The checker's own reading of a level's starts and goals, be they strings or patterns.

Each becomes a nondeterministic automaton, by Thompson's construction, and is followed one set of
nodes at a time. Nothing here comes from the reading that the engines use.
"""

import re
from collections.abc import Callable
from functools import partial

from chainproof.puzzles.level import Level
from .base import Meter, Rejected, require

Nodes = frozenset[int]
# Adds the nodes of one part in front of a node, and returns the first of them.
_Builder = Callable[[int], int]

_ESCAPED = r"\\[\W_]"
_MEMBER = rf"{_ESCAPED}|[^\\\[\]-]"
_ATOM = re.compile(
    rf"(?P<letter>{_ESCAPED}|[^\\.\[\](){{}}|*+?^$])|\."
    rf"|\[(?P<negated>\^?+)(?!\])(?P<members>-?(?:{_MEMBER})*+-?)\]"
)
_COUNT = re.compile(r"[*+?]|\{([0-9]+)(,?)([0-9]*)\}|")
_ACCEPT = 0


class Strings:
    """A regular set. `first` is where reading begins, and the empty set of nodes is a dead end."""

    def __init__(self, string: str, pattern: str | None, meter: Meter) -> None:
        self.named: set[str] = set()
        self._meter, self._text, self._at = meter, pattern or "", 0
        # The letters that a node reads, and whether it reads all others instead; None reads none.
        self._reads: list[tuple[set[str], bool] | None] = [(set(), False)]
        self._targets: list[list[int]] = [[]]
        self._steps: dict[tuple[Nodes, str], Nodes] = {}
        if pattern is None:
            whole = _sequence([self._one_of({letter}, False) for letter in string])
        else:
            whole = self._choice()
            require(self._at == len(pattern), "its level holds a pattern that cannot be read")
        self.first = self._closure([whole(_ACCEPT)])

    def after(self, nodes: Nodes, letter: str) -> Nodes:
        self._meter.tick()
        if (nodes, letter) not in self._steps:
            reads = ((node, self._reads[node]) for node in nodes)
            fitting = [node for node, read in reads if read and (letter in read[0]) != read[1]]
            self._steps[nodes, letter] = self._closure([self._targets[n][0] for n in fitting])
        return self._steps[nodes, letter]

    def accepts(self, nodes: Nodes) -> bool:
        return _ACCEPT in nodes

    def __contains__(self, string: str) -> bool:
        nodes = self.first
        for letter in string:
            nodes = self.after(nodes, letter)
        return self.accepts(nodes)

    def _closure(self, pending: list[int]) -> Nodes:
        found = set()
        while pending:
            self._meter.tick()
            if (node := pending.pop()) not in found:
                found.add(node)
                pending += [] if self._reads[node] else self._targets[node]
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


def _sequence(parts: list[_Builder]) -> _Builder:
    def build(then: int) -> int:
        for part in reversed(parts):
            then = part(then)
        return then

    return build


def read_ends(level: Level, meter: Meter) -> tuple[Strings, Strings]:
    """The starts and the goals. Feed them only `level.letters()`, which is confirmed here."""
    starts = Strings(level.start, level.start_pattern, meter)
    goals = Strings(level.goal, level.goal_pattern, meter)
    named = starts.named.union(goals.named, *(rule.left + rule.right for rule in level.rules))
    require(sorted(named) == level.letters(), "its level's letters can be read in two ways")
    return starts, goals


def check_ends(level: Level, chain: list[str], meter: Meter) -> None:
    """The chain leads from a start to a goal."""
    starts, goals = read_ends(level, meter)
    is_start = set(chain[0]).issubset(level.letters()) and chain[0] in starts
    require(is_start, "the chain does not begin on the start")
    require(chain[-1] in goals, "the chain does not end on the goal")
