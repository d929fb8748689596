"""Normal forms, by Knuth–Bendix completion.

Read each rule as an equation, usable both ways and without limit. Completion turns the equations
into simplifications under which every string has exactly one normal form, the same for both sides
of each equation. No move changes it, so a goal with another normal form cannot be reached. This
settles levels such as balanced brackets, where no finite automaton can.
"""

from collections.abc import Generator, Iterator
from heapq import heappop, heappush

from chainproof.encodings.relaxation import Relaxation, relaxations
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.notation import format_string
from chainproof.solver.core.findings import Unsolvable
from chainproof.solver.core.technique import Findings, Knowledge, Task
from .reasons import strings

_MOST_STEPS = 120
_LONGEST_SIDE = 60
_MOST_LETTERS = 20_000
_WORK_PER_TURN = 100_000
_MOST_WORK = 100 * _WORK_PER_TURN


class _Diverged(Exception):
    """Completion need not end, and this one shows no sign of it."""


class _Completion:
    def __init__(self) -> None:
        self.steps: dict[str, str] = {}
        self.work = 0
        self._pending: list[tuple[int, str, str]] = []

    def simplify(self, string: str) -> str:
        before = None
        while string != before:
            before = string
            self.work += (1 + len(self.steps)) * (1 + len(string) // 64)
            if self.work > _MOST_WORK:
                raise _Diverged
            for left, right in self.steps.items():
                string = string.replace(left, right)
        return string

    def equate(self, one: str, other: str) -> None:
        heappush(self._pending, (max(len(one), len(other)), one, other))

    def complete(self) -> Iterator[None]:
        """Turn the shortest open equation into a step, until none is left."""
        turn_ends = _WORK_PER_TURN
        while self._pending:
            _, *sides = heappop(self._pending)
            right, left = sorted(map(self.simplify, sides), key=lambda side: (len(side), side))
            if left != right:
                self._add(left, right)
            if self.work >= turn_ends:
                turn_ends = self.work + _WORK_PER_TURN
                yield None

    def _add(self, left: str, right: str) -> None:
        if len(self.steps) >= _MOST_STEPS or len(left) > _LONGEST_SIDE:
            raise _Diverged
        # No left side may hold another, so that overlaps at the ends are the only ones.
        for other in [other for other in self.steps if left in other]:
            self.equate(other, self.steps.pop(other))
        self.steps[left] = right
        for other, result in self.steps.items():
            self.steps[other] = self.simplify(result)
        for other in self.steps:
            self._overlap(left, other)
            self._overlap(other, left)

    def _overlap(self, first: str, second: str) -> None:
        for size in range(1, min(len(first), len(second))):
            self.work += 2
            if first.endswith(second[:size]):
                self.equate(self.steps[first] + second[size:], first[:-size] + self.steps[second])


def prove(task: Task, known: Knowledge) -> Findings:
    *_, relaxed = relaxations(task.level)
    if relaxed.size > _MOST_LETTERS:
        return
    try:
        found = yield from _separate(relaxed, task)
    except _Diverged:
        return
    if found:
        yield found


def _separate(relaxed: Relaxation, task: Task) -> Generator[None, None, Unsolvable | None]:
    completion = _Completion()
    for rewrite in relaxed.rewrites:
        completion.equate(rewrite.left, rewrite.right)
    for _ in completion.complete():
        task.counters["rules"] = len(completion.steps)
        # Strings that simplify alike now always will, so there is nothing to finish for.
        if completion.simplify(relaxed.goal) in map(completion.simplify, relaxed.starts):
            return None
        yield None
    task.counters["rules"] = len(completion.steps)
    goal = completion.simplify(relaxed.goal)
    if goal in map(completion.simplify, relaxed.starts):
        return None
    steps = sorted(completion.steps.items())
    evidence = {"kind": "normal-forms", "merged": relaxed.merged, "rules": list(map(list, steps))}
    # Under a reversal or a swap, a reachable string is some image of the start, rewritten.
    forms = strings(set(map(completion.simplify, relaxed.starts)))
    rules = [f"{format_string(left)}→{format_string(right)}" for left, right in steps]
    ends = {"starts": forms, "goal": format_string(goal)}
    return Unsolvable(Cause("normal-forms", merged=relaxed.merged, rules=rules, **ends), evidence)
