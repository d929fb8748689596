"""Breadth-first search in plain Python, from one end and from both."""

from collections.abc import Iterator
from operator import add, le

from benchmarks.peers.puzzle import AtLeast, Chain, Claim, NoChain, Puzzle, Step

Uses = tuple[int, ...]  # One count for each rule that has a limit.
Node = tuple[str, Uses, int, "Node | None"]  # With the rule and the node that it came from.


class Frontier:
    """Keeps a visit only if no earlier one to the same string used each rule at most as often."""

    def __init__(self, puzzle: Puzzle, forward: bool) -> None:
        self.puzzle, self.forward = puzzle, forward
        limits = {n: rule.limit for n, rule in enumerate(puzzle.rules) if rule.limit is not None}
        self.limits = tuple(limits.values())
        self.slots = {number: slot for slot, number in enumerate(limits)}
        root: Node = (puzzle.start if forward else puzzle.goal, (0,) * len(limits), -1, None)
        self.layer = [root]
        self.seen = {root[0]: [root]}

    def advance(self) -> Iterator[Node]:
        """Replace the layer by the next one, yielding each new node."""
        seen, limits, first_only = self.seen, self.limits, self.puzzle.first_only
        rules = [
            (number, kind, self.slots.get(number), *((old, new) if self.forward else (new, old)))
            for number, (kind, old, new, _) in enumerate(self.puzzle.rules)
        ]
        parents, self.layer = self.layer, []
        for parent in parents:
            string = parent[0]
            for number, kind, slot, old, new in rules:
                if kind == "rewrite" and old not in string:
                    continue
                uses = parent[1]
                if slot is not None:
                    if uses[slot] == limits[slot]:
                        continue
                    uses = (*uses[:slot], uses[slot] + 1, *uses[slot + 1 :])
                for after in _results(string, kind, old, new, first_only, self.forward):
                    visits = seen.setdefault(after, [])
                    for visit in visits:
                        if visit[1] == uses or all(map(le, visit[1], uses)):
                            break
                    else:
                        node = (after, uses, number, parent)
                        visits.append(node)
                        self.layer.append(node)
                        yield node


def _results(string: str, kind: str, old: str, new: str, first: bool, forward: bool) -> list[str]:
    if kind == "reverse":
        return [string[::-1]]
    if kind == "swap":
        return [string.translate({ord(old): new, ord(new): old})]
    results = []
    position = string.find(old)
    while position >= 0:
        after = string[:position] + new + string[position + len(old) :]
        if first and forward:
            return [after]
        if not first or after.find(new) == position:
            results.append(after)
        position = string.find(old, position + 1)
    return results


def _steps_to(node: Node) -> list[Step]:
    steps = []
    while node[3]:
        steps.append((node[2], node[0]))
        node = node[3]
    return steps[::-1]


def _steps_from(node: Node) -> Iterator[Step]:
    while node[3]:
        yield node[2], node[3][0]
        node = node[3]


def breadth_first(puzzle: Puzzle) -> Iterator[Claim]:
    if puzzle.start == puzzle.goal:
        yield Chain([])
        return
    frontier, goal, depth = Frontier(puzzle, forward=True), puzzle.goal, 0
    while frontier.layer:
        depth += 1
        yield AtLeast(depth)
        for node in frontier.advance():
            if node[0] == goal:
                yield Chain(_steps_to(node))
                return
    yield NoChain()


def bidirectional(puzzle: Puzzle) -> Iterator[Claim]:
    """Grows the smaller layer. Two halves meet if their counts together keep every limit."""
    if puzzle.start == puzzle.goal:
        yield Chain([])
        return
    ahead, behind, depth = Frontier(puzzle, forward=True), Frontier(puzzle, forward=False), 0
    while ahead.layer and behind.layer:
        depth += 1
        yield AtLeast(depth)
        side, other = (ahead, behind) if len(ahead.layer) <= len(behind.layer) else (behind, ahead)
        met = other.seen
        for node in side.advance():
            for partner in met.get(node[0], ()):
                if all(map(le, map(add, node[1], partner[1]), side.limits)):
                    head, tail = (node, partner) if side is ahead else (partner, node)
                    yield Chain([*_steps_to(head), *_steps_from(tail)])
                    return
    yield NoChain()
