"""Breadth-first search from an end that has few strings, testing each string against the other end.

A side begins with all the strings of its end, so after d layers without a match there is no chain
of at most d moves, and the first match ends a shortest one. A string is dropped if it was reached
no later with no more uses. If a side runs out of strings, no chain exists.
"""

from collections.abc import Generator
from functools import cache

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Level, Move
from chainproof.puzzles.moves import predecessors, successors
from chainproof.puzzles.patterns import read_pattern
from chainproof.solver.core.findings import Chain, Evidence, LowerBound, Unsolvable
from chainproof.solver.core.technique import Findings, Knowledge, Task
from chainproof.solver.core.uses import State, Uses

_MOST_PREFIXES = 5_000
_WORK_PER_TURN = 4_000
_WORK_PER_LAYER = 20
_LETTERS_PER_WORK = 32
_BYTES_PER_STATE = 400


class _Side:
    def __init__(self, task: Task, origins: list[str], forward: bool) -> None:
        level = self.level = task.level
        self.task, self.origins, self.forward, self.uses = task, origins, forward, Uses(level)
        pattern = level.goal_pattern if forward else level.start_pattern
        is_end = level.is_goal if forward else level.is_start
        self.is_target = is_end if pattern is None else read_pattern(pattern).matches
        self.layer = [(origin, 0) for origin in origins]
        self.seen = {origin: [0] for origin in origins}
        self.parents: dict[State, tuple[State, Move]] = {}
        self.depth = self.work = self.bytes = 0
        self.pause = _WORK_PER_TURN

    def advance(self) -> Generator[None, None, State | None]:
        """Grow one layer, or stop at a target."""
        neighbours, uses = successors if self.forward else predecessors, self.uses
        rules, layer = self.level.usable_rules(), []
        for state in self.layer:
            for number, rule in rules:
                self.work += 1
                if not uses.fits(used := state[1] + uses.one[number]):
                    continue
                for position, string in neighbours(rule, state[0], self.level.match):
                    rivals = self.seen.setdefault(string, [])
                    self.work += 1 + len(string) // _LETTERS_PER_WORK + len(rivals) // 8
                    if not uses.is_beaten(used, rivals):
                        self.parents[string, used] = state, Move(number, position)
                        if not rivals and self.is_target(string):
                            return string, used
                        rivals.append(used)
                        layer.append((string, used))
                        self.bytes += _BYTES_PER_STATE + 2 * len(string)
                    if self.work > self.pause:
                        yield from self._pause()
            if self.work > self.pause:
                yield from self._pause()
        self.layer, self.depth = layer, self.depth + 1
        self.work += _WORK_PER_LAYER
        self._count()
        return None

    def _count(self) -> None:
        self.task.counters["states_ahead" if self.forward else "states_behind"] = len(self.parents)

    def _pause(self) -> Generator[None, None, None]:
        self._count()
        self.pause = self.work + _WORK_PER_TURN
        if 2 * self.bytes > self.task.memory:  # There may be another side.
            raise MemoryError
        yield None

    def chain(self, target: State) -> Chain:
        moves, state = [], target
        while state in self.parents:
            state, move = self.parents[state]
            moves.append(move)
        return (
            Chain(tuple(moves[::-1]), state[0]) if self.forward else Chain(tuple(moves), target[0])
        )

    @property
    def direction(self) -> str:
        return "forward" if self.forward else "backward"

    def evidence(self) -> Evidence:
        about = {"direction": self.direction, "origins": self.origins, "steps": self.depth}
        return {"kind": "tested-strings", **about}


def search(task: Task, known: Knowledge) -> Findings:
    level, sides = task.level, list[_Side]()
    for forward in True, False:
        if origins := _strings(level, forward):
            sides.append(side := _Side(task, origins, forward))
            if both := [origin for origin in origins if side.is_target(origin)]:
                yield Chain((), both[0])
                return
            yield LowerBound(1, side.evidence())
    while sides:
        side = min(sides, key=lambda side: side.work + 4 * len(side.layer) * len(level.rules))
        if target := (yield from side.advance()):
            yield side.chain(target)
            return
        if not side.layer:
            about = {"strings": len(side.seen), "direction": side.direction}
            yield Unsolvable(Cause("closed-without-targets", **about), side.evidence())
            return
        yield LowerBound(side.depth + 1, side.evidence())


def _strings(level: Level, forward: bool) -> list[str]:
    """All the strings of an end; none if they have too many prefixes."""
    if (text := level.start_pattern if forward else level.goal_pattern) is None:
        return [level.start if forward else level.goal]
    pattern = read_pattern(text)
    columns = {letter: pattern.columns.get(letter, 0) for letter in level.letters()}

    @cache
    def onward(state: int) -> list[tuple[str, int]]:
        row = pattern.next[state]
        return [(x, row[column]) for x, column in columns.items() if row[column] != pattern.dead]

    prefixes = [("", 0)]
    for prefix, state in prefixes:
        # A prefix with as many letters as there are states has gone round a loop.
        if len(prefixes) > _MOST_PREFIXES or len(prefix) >= len(pattern.next):
            return []
        prefixes += [(prefix + letter, target) for letter, target in onward(state)]
    return [prefix for prefix, state in prefixes if pattern.accepting[state]]
