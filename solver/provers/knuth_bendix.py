"""Normal forms, by Knuth–Bendix completion.

Read each rule as an equation, usable both ways and without limit. Completion turns the equations
into simplifications under which every string has exactly one normal form, the same for both sides
of each equation. No move changes it, so a goal with another normal form cannot be reached. This
settles levels such as balanced brackets, where no finite automaton can. Where every rule keeps the
length, strings longer than the start never matter, so completion stops at that length.

Each simplification keeps its derivation from the equations. Once the start and the goal simplify
alike, those give a chain, if the level has its rules in the directions that are needed.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import accumulate, count

from chainproof.encodings.relaxation import Relaxation, finest
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.notation import format_string
from chainproof.solver.core.findings import Chain, Unsolvable
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings
from .derivations import Derivation, Leg, chain_of, most_moves, undone
from .reasons import strings

_MOST_LETTERS = 20_000
_LONGEST_SIDE = 500
_WORK_PER_SLICE = 40_000  # Letters read.
_BYTES_PER_ENTRY = 250


class _Diverged(Exception):
    """Completion need not end, and this one shows no sign of it."""


class _Simplifications:
    """Steps from a string to a smaller one. No left side holds another.

    Left sides are found by an automaton that is built as it is used. Its state is the longest end
    of what it has read that begins a left side.
    """

    def __init__(self) -> None:
        self.steps: dict[str, Derivation] = {}
        self.work = 0
        self._beginnings = Counter([""])
        self._states: dict[str, str] = {}  # By the state before and the letter read.

    def add(self, step: Derivation) -> None:
        self.steps[step.left] = step
        self._beginnings.update(accumulate(step.left))
        self._states.clear()

    def remove(self, left: str) -> Derivation:
        self._beginnings.subtract(accumulate(left))
        self._states.clear()
        return self.steps.pop(left)

    def _state(self, read: str) -> str:
        state = read
        while not self._beginnings.get(state):
            state = state[1:]
        self.work += 2 + len(read) - len(state)
        self._states[read] = state
        return state

    def simplify(self, string: str, trail: list[Leg] | None = None) -> str:
        """Rewrite as far as possible, and add the steps to `trail`."""
        steps, known = self.steps, self._states
        done, states, ahead = list[str](), [""], list(reversed(string))
        self.work += 1 + len(string)
        while ahead:
            done.append(letter := ahead.pop())
            read = states[-1] + letter
            states.append(state := known[read] if read in known else self._state(read))
            if state in steps:
                del done[-len(state) :], states[-len(state) :]
                ahead += (right := steps[state].right)[::-1]
                self.work += 1 + len(right)
                if trail is not None:
                    trail.append(Leg(steps[state], len(done)))
        return "".join(done)

    def applies(self, string: str) -> bool:
        state, known = "", self._states
        self.work += len(string)
        for letter in string:
            read = state + letter
            if (state := known[read] if read in known else self._state(read)) in self.steps:
                return True
        return False


class _Completion(_Simplifications):
    """Resolves the overlaps of at most `longest` letters, the shortest first."""

    def __init__(self, longest: float, memory: int) -> None:
        super().__init__()
        self.longest, self._room = longest, memory // _BYTES_PER_ENTRY
        self.is_partial = False  # Whether anything longer was left out.
        # Overlaps, by their length, and equations, which have no second step.
        self._pending: list[tuple[int, int, Derivation, Derivation | None]] = []
        self._order = count()
        self._starting: defaultdict[str, list[Derivation]] = defaultdict(list)
        self._ending: defaultdict[str, list[Derivation]] = defaultdict(list)

    def equate(self, equation: Derivation) -> None:
        self._queue(max(len(equation.left), len(equation.right)), equation, None)

    def complete(self) -> Iterator[None]:
        """Yields after each equation or overlap, until none is left."""
        while self._pending:
            length, _, first, second = heappop(self._pending)
            self.work += 2
            if second is None:
                self._join(first.left, first.right, [Leg(first, 0)])
            elif self.steps.get(first.left) is first and self.steps.get(second.left) is second:
                at = length - len(second.left)
                whole = first.left[:at] + second.left
                # With a third left side inside it, it follows from two shorter overlaps.
                if not self.applies(whole[1:-1]):
                    one, other = first.right + whole[len(first.left) :], whole[:at] + second.right
                    self._join(one, other, [Leg(first, 0, forward=False), Leg(second, at)])
            yield None

    def _join(self, one: str, other: str, between: list[Leg]) -> None:
        if self.simplify(one) == self.simplify(other):  # As most do, and need no trail.
            return
        before: list[Leg] = []
        after: list[Leg] = []
        one, other = self.simplify(one, before), self.simplify(other, after)
        legs = undone(before) + between + after
        if (len(one), one) < (len(other), other):
            one, other, legs = other, one, undone(legs)
        self._room -= len(legs) + len(one)
        if len(one) > _LONGEST_SIDE or len(self._pending) > self._room:
            raise _Diverged
        self.work += len(self.steps) // 8
        for left in [left for left in self.steps if one in left]:
            self.equate(self.remove(left))
        self.add(step := Derivation.through(one, other, legs))
        self._queue_overlaps(step)

    def _queue_overlaps(self, step: Derivation) -> None:
        left, sizes = step.left, range(1, len(step.left))
        for size in sizes:
            self._starting[left[:size]].append(step)
        for size in sizes:
            for other in self._current(self._starting, left[-size:]):
                self._queue(len(left) + len(other.left) - size, step, other)
            for other in self._current(self._ending, left[:size]):
                self._queue(len(left) + len(other.left) - size, other, step)
        for size in sizes:
            self._ending[left[-size:]].append(step)

    def _current(self, index: dict[str, list[Derivation]], piece: str) -> list[Derivation]:
        index[piece] = [step for step in index[piece] if self.steps.get(step.left) is step]
        return index[piece]

    def _queue(self, length: int, first: Derivation, second: Derivation | None) -> None:
        self.work += 1
        if length <= self.longest:
            heappush(self._pending, (length, next(self._order), first, second))
        else:
            self.is_partial = True


def prove(task: Task, known: Knowledge) -> Findings:
    relaxed = finest(task.level)
    if relaxed.size > _MOST_LETTERS:
        return
    keeps_length = all(len(rewrite.left) == len(rewrite.right) for rewrite in relaxed.rewrites)
    longest = max(len(task.level.start), len(task.level.goal)) if keeps_length else math.inf
    completion = _Completion(longest, task.memory)
    for rewrite in relaxed.rewrites:
        completion.equate(Derivation(rewrite.left, rewrite.right))

    def ends_meet() -> bool:
        task.counters["rules"] = len(completion.steps)
        goal = completion.simplify(relaxed.goal.string)
        return any(completion.simplify(start.string) == goal for start in relaxed.starts)

    # Ends that meet early give short chains, so the first looks come soon.
    look_at, pause_at = 0, _WORK_PER_SLICE
    try:
        for _ in completion.complete():
            if (work := completion.work) >= look_at:
                if ends_meet():
                    break
                look_at = completion.work + max(4 * (completion.work - work), work // 8)
            if completion.work >= pause_at:
                pause_at = completion.work + _WORK_PER_SLICE
                task.counters["letters_read"] = completion.work
                yield None
    except _Diverged:
        return
    if ends_meet():
        yield from _chain(task, completion)
    else:
        yield _refutation(relaxed, completion)


def _chain(task: Task, completion: _Completion) -> Findings:
    level = task.level
    down: list[Leg] = []
    up: list[Leg] = []
    if completion.simplify(level.start, down) == completion.simplify(level.goal, up):
        legs = down + undone(up)
        moves = sum(leg.derivation.moves for leg in legs)
        if moves <= most_moves(level) and (chain := (yield from chain_of(level, legs))) is not None:
            task.counters["derived_moves"] = moves
            yield Chain(chain)


def _refutation(relaxed: Relaxation, completion: _Completion) -> Unsolvable:
    simplify = completion.simplify
    steps = sorted((left, simplify(step.right)) for left, step in completion.steps.items())
    evidence = {"kind": "normal-forms", "merged": relaxed.merged, "rules": list(map(list, steps))}
    if completion.is_partial:
        evidence["longest"] = completion.longest
    # Under a reversal or a swap, a reachable string is some image of the start, rewritten.
    forms = strings({simplify(start.string) for start in relaxed.starts})
    rules = [f"{format_string(left)}→{format_string(right)}" for left, right in steps]
    ends = {"starts": forms, "goal": format_string(simplify(relaxed.goal.string))}
    return Unsolvable(Cause("normal-forms", merged=relaxed.merged, rules=rules, **ends), evidence)
