"""Whether all shortest solutions are one, up to reordering moves that don't touch.

Two moves in a row don't touch if they are rewrites of separate letters, or if one is a reversal or
a swap that leaves the other's rule as it is. Their two orders then form a square of four strings.
The chains are never listed. Two beginnings are of one class if they take the same last step from
one class, or the two ways round a square from one class, so classes grow layer by layer.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from chainproof.puzzles.level import Kind, Level, Move, Rule
from chainproof.puzzles.moves import apply
from .all_chains import SolutionGraph, Waypoint


def changes(chain: Sequence[str]) -> int:
    """A digest of what the steps do to the counts of letters, which no reordering alters."""
    weights = (sum(map(hash, string)) for string in chain)
    return sum(hash(str(after - before)) for before, after in pairwise(weights))


def rules_to_reorder(level: Level, chain: Sequence[str]) -> set[int]:
    """The only rules that a reordering of `chain` can use, with any context."""
    steps = set(map(changes, pairwise(chain)))
    return {
        number
        for number, rule in level.usable_rules()
        if rule.kind is Kind.SWAP or changes((rule.left, rule.right)) in steps
    }


@dataclass(slots=True, eq=False)
class _Class:
    """Beginnings of solutions that are reorderings of each other."""

    string: str
    changes: int
    # For each waypoint at which one of them ends: the class and the waypoint before it.
    ends: dict[Waypoint, "tuple[_Class, Waypoint] | None"] = field(default_factory=dict)
    children: dict[str, "_Class"] = field(default_factory=dict)
    merged: "_Class | None" = None

    def root(self) -> "_Class":
        root = self
        while root.merged:
            root = root.merged
        return root

    def absorb(self, other: "_Class") -> None:
        small, large = sorted((self.root(), other.root()), key=lambda each: len(each.ends))
        if small is not large:
            small.merged, large.ends = large, small.ends | large.ends

    def path(self, end: Waypoint) -> list[Waypoint]:
        path, back = [end], self.ends[end]
        while back:
            path.append(back[1])
            back = back[0].ends[back[1]]
        return path[::-1]


def find_rivals(graph: SolutionGraph) -> tuple[list[str], list[str]] | None:
    """Two solutions that no reordering makes equal, if there are such. Raises OutOfBudget."""
    earlier: list[_Class] = []
    classes = [_Class(graph.level.start, 0, {graph.root: None})]
    for depth in range(len(graph.links)):
        for parent in classes:
            _branch(parent, depth, graph)
        for grandparent in earlier:
            _close_squares(grandparent, graph)
        children = (child for parent in classes for child in parent.children.values())
        earlier, classes = classes, [child for child in children if not child.merged]
        # Classes may double with each layer, so stop at two that are sure to stay apart.
        first: dict[Waypoint, _Class] = {}
        for each in classes:
            for end in each.ends:
                if (other := first.setdefault(end, each)).changes != each.changes:
                    return graph.finished(other.path(end)), graph.finished(each.path(end))
    if len(classes) < 2:
        return None
    one, another = (graph.finished(each.path(next(iter(each.ends)))) for each in classes[:2])
    return one, another


def _branch(parent: _Class, depth: int, graph: SolutionGraph) -> None:
    for end in parent.ends:
        for waypoint in graph.links[depth][end]:
            graph.spend(entries=1)
            string = waypoint[0]
            if string not in parent.children:
                digest = parent.changes + changes((parent.string, string))
                parent.children[string] = _Class(string, digest)
            parent.children[string].ends.setdefault(waypoint, (parent, end))


def _close_squares(corner: _Class, graph: SolutionGraph) -> None:
    ways: dict[str, dict[str, _Class]] = defaultdict(dict)
    for middle, child in corner.children.items():
        for last, grandchild in child.root().children.items():
            ways[last][middle] = grandchild
    for last, by_middle in ways.items():
        for middle, grandchild in by_middle.items() if len(by_middle) > 1 else ():
            for first in graph.moves[corner.string][middle]:
                for second in graph.moves[middle][last]:
                    graph.spend()
                    for other in _second_first(graph.level, corner.string, first, second):
                        if other in by_middle:
                            grandchild.absorb(by_middle[other])


def _second_first(level: Level, string: str, first: Move, second: Move) -> Iterator[str]:
    """What `second` makes of `string` if it goes ahead of `first`, which it must not touch.

    A square is seen from both its ways, so a rewrite need not be moved ahead of a turn.
    """
    one, other = level.rules[first.rule], level.rules[second.rule]
    if second.position is None:
        if _is_kept(one, other):
            yield apply(other, string)
    elif first.position is not None:
        if second.position + len(other.left) <= first.position:
            yield apply(other, string, second.position)
        if second.position >= first.position + len(one.right):
            yield apply(other, string, second.position - one.growth)


def _is_kept(rule: Rule, turn: Rule) -> bool:
    left, right = apply(turn, rule.left), apply(turn, rule.right)
    if rule.kind is Kind.SWAP:
        return {left, right} == {rule.left, rule.right}
    return (left, right) == (rule.left, rule.right)
