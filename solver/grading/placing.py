"""Finds places for a list of rule numbers.

A state is a string after so many moves. Depth-first walks from the start and from the goal take
turns, and the list is right if they meet. Each remembers its states, so each is complete.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from chainproof.puzzles.level import Kind, Level, Move
from chainproof.puzzles.moves import predecessors, successors
from chainproof.solver.core.budget import Budget

Stage = tuple[int, str]
_BYTES_A_STATE = 400


@dataclass(frozen=True, slots=True)
class Placing:
    """The moves as far as any places let them go; if not `is_farthest`, as far as was found."""

    moves: tuple[Move, ...]
    reaches_goal: bool | None
    is_farthest: bool = True


class _DepthFirst:
    def __init__(self, level: Level, rules: Sequence[int], forward: bool) -> None:
        self.level, self.rules, self.forward = level, rules, forward
        self.farthest: Stage = (0, level.start) if forward else (len(rules), level.goal)
        self.came_from: dict[Stage, tuple[Stage, int | None] | None] = {self.farthest: None}
        self.stack = [(self.farthest, self._neighbours(self.farthest))]

    def _neighbours(self, state: Stage) -> Iterator[tuple[int | None, str]]:
        index = state[0] if self.forward else state[0] - 1
        if not 0 <= index < len(self.rules):
            return iter(())
        step = successors if self.forward else predecessors
        return step(self.level.rules[self.rules[index]], state[1], self.level.match)

    def advance(self) -> Stage | None:
        """Try one more place. Returns the state that it leads to, if that is new."""
        state, neighbours = self.stack[-1]
        found = next(neighbours, None)
        if found is None:
            self.stack.pop()
            return None
        new = (state[0] + (1 if self.forward else -1), found[1])
        if new in self.came_from:
            return None
        self.came_from[new] = (state, found[0])
        self.stack.append((new, self._neighbours(new)))
        if new[0] > self.farthest[0]:
            self.farthest = new
        return new

    def moves(self, state: Stage) -> tuple[Move, ...]:
        """The moves between this walk's root and `state`, in playing order."""
        moves = []
        while link := self.came_from[state]:
            moves.append(Move(self.rules[min(state[0], link[0][0])], link[1]))
            state = link[0]
        return tuple(reversed(moves) if self.forward else moves)


def place_rules(level: Level, rules: Sequence[int], budget: Budget) -> Placing:
    """Places for `rules`, which must all exist. Limits are not looked at."""
    memory = budget.memory // 4
    playable, counts = _count_letters(level, rules)
    ahead = _DepthFirst(level, rules[:playable], forward=True)
    if level.goal_pattern is not None:
        return _place_forwards(ahead, len(rules), budget, memory)
    may_reach = playable == len(rules) and counts == Counter(level.goal)
    back = _DepthFirst(level, rules, forward=False)
    if ahead.farthest == back.farthest:
        return Placing((), True)
    while ahead.stack and (may_reach or ahead.farthest[0] < playable):
        if memory < 0 or budget.ended:
            return Placing(ahead.moves(ahead.farthest), None if may_reach else False, False)
        for walk, other in ((ahead, back), (back, ahead))[: 2 if may_reach else 1]:
            if state := walk.advance():
                if state in other.came_from:
                    return Placing(ahead.moves(state) + back.moves(state), True)
                memory -= _size(state)
        may_reach = may_reach and bool(back.stack)
    return Placing(ahead.moves(ahead.farthest), False)


def _place_forwards(ahead: _DepthFirst, length: int, budget: Budget, memory: int) -> Placing:
    """For a goal pattern, which gives no string to walk back from."""
    may_reach = len(ahead.rules) == length
    state: Stage | None = ahead.farthest
    while ahead.stack and (may_reach or ahead.farthest[0] < len(ahead.rules)):
        if state and state[0] == length and ahead.level.is_goal(state[1]):
            return Placing(ahead.moves(state), True)
        if memory < 0 or budget.ended:
            return Placing(ahead.moves(ahead.farthest), None if may_reach else False, False)
        if state := ahead.advance():
            memory -= _size(state)
    return Placing(ahead.moves(ahead.farthest), False)


def _size(state: Stage) -> int:
    return _BYTES_A_STATE + len(state[1]) * (1 if state[1].isascii() else 4)


def _count_letters(level: Level, rules: Sequence[int]) -> tuple[int, Counter[str]]:
    """How many moves find the letters they need, and the letters then. No place changes either."""
    counts = Counter(level.start)
    for done, number in enumerate(rules):
        rule = level.rules[number]
        if rule.kind is Kind.SWAP:
            counts[rule.left], counts[rule.right] = counts[rule.right], counts[rule.left]
        elif not Counter(rule.left) <= counts:
            return done, counts
        else:
            counts.subtract(rule.left)
            counts.update(rule.right)
    return len(rules), counts
