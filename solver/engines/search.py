"""Bidirectional breadth-first search over strings with use counts.

With `a` full layers from the start and `b` from the goal, every chain of at most a+b moves passes
through a string that both sides hold, with counts that together keep the limits. So until they
meet there is no such chain, and the first meeting is a shortest one. If a side runs out of states,
it holds all that it can ever reach, and no chain exists.
"""

from collections import Counter
from collections.abc import Generator, Iterator

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Kind, Level, Match, Move, Rule
from chainproof.puzzles.moves import predecessors, successors
from chainproof.solver.core.findings import Chain, Evidence, GaveUp, LowerBound, Unsolvable
from chainproof.solver.core.technique import Findings, Knowledge, Task
from chainproof.solver.core.uses import Uses

State = tuple[str, int]  # A string, and the packed uses that lead to it.

# Work is counted in short strings handled, never in time, so that turns are repeatable.
_WORK_PER_TURN = 20_000
_WORK_PER_LAYER = 20
_LETTERS_PER_WORK = 128
_BYTES_PER_STATE = 260
_STATES_CHECKED_UNASKED = 300  # Checking more would take longer than most levels do.


class Side:
    """The states within some number of moves of the start, or of the goal."""

    def __init__(
        self, level: Level, uses: Uses, forward: bool, counters: Counter[str] | None = None
    ) -> None:
        self.level, self.uses, self.forward = level, uses, forward
        origin = level.start if forward else level.goal
        self.layers: list[list[State]] = [[(origin, 0)]]
        self.seen: dict[str, tuple[int, ...]] = {origin: (0,)}
        self._rules = [
            (rule, uses.one[number], *self._spelled(rule)) for number, rule in level.usable_rules()
        ]
        self._counters = Counter() if counters is None else counters
        self.work = self.bytes = self._work_this_turn = 0
        self._bytes_per_letter = 1 if "".join(level.letters()).isascii() else 4

    def _spelled(self, rule: Rule) -> tuple[str, str, int | None]:
        """What a string must hold, what replaces it, and its length if it may be anywhere."""
        if rule.kind is not Kind.REWRITE:
            return "", "", None
        old, new = (rule.left, rule.right) if self.forward else (rule.right, rule.left)
        return old, new, len(old) if self.level.match is Match.ANY else None

    def advance(self, other: "Side | None", memory: int) -> Generator[None, None, State | None]:
        """Add a layer. Stop early at a state that meets `other`, and return it."""
        level, seen, is_beaten = self.level, self.seen, self.uses.is_beaten
        met, memory = (other.seen, memory - other.bytes) if other else ({}, memory)
        guards, room = self.uses.guards, self.uses.room
        neighbours = successors if self.forward else predecessors
        layer: list[State] = []
        work, stored = self._work_this_turn, 0
        self.work -= work
        for string, used_before in self.layers[-1]:
            unit = 1 + len(string) // _LETTERS_PER_WORK
            work += unit * len(self._rules)
            for rule, one, old, new, size in self._rules:
                if old not in string:
                    continue
                used = used_before + one
                if one and (room - used) & guards != guards:
                    continue
                # The common case is spelled out: calling `successors` halves the speed.
                if size is None:
                    rest = neighbours(rule, string, level.match)
                position = -1
                while True:
                    if size is not None:
                        position = string.find(old, position + 1)
                        if position < 0:
                            break
                        after = string[:position] + new + string[position + size :]
                    elif step := next(rest, None):
                        after = step[1]
                    else:
                        break
                    work += unit
                    if work >= _WORK_PER_TURN:
                        self._account(work, layer[stored:], memory)
                        work, stored = 0, len(layer)
                        yield None
                    if after not in seen:
                        seen[after] = (used,)
                    else:
                        earlier = seen[after]
                        work += len(earlier) >> 3
                        if used in earlier or is_beaten(used, earlier):
                            continue
                        seen[after] = (*earlier, used)
                    layer.append((after, used))
                    if after in met and any(self.uses.fits(used + u) for u in met[after]):
                        return after, used
            if work >= _WORK_PER_TURN:
                self._account(work, layer[stored:], memory)
                work, stored = 0, len(layer)
                yield None
        self._work_this_turn = work + _WORK_PER_LAYER
        self._account(self._work_this_turn, layer[stored:], memory)
        self.layers.append(layer)
        return None

    def _account(self, work: int, states: list[State], memory: int) -> None:
        self.work += work
        self._counters["states"] += len(states)
        each = _BYTES_PER_STATE + self.uses.guards.bit_length() // 7
        letters = sum([len(string) for string, _ in states])
        self.bytes += len(states) * each + letters * self._bytes_per_letter
        if self.bytes > memory:
            raise MemoryError

    def moves_home(self, state: State, depth: int) -> Iterator[Move]:
        """The moves that link a state at `depth` to this side's origin, nearest to it first."""
        steps_back = predecessors if self.forward else successors
        for layer in reversed(self.layers[:depth]):
            string, used = state
            links = {
                (before, used - self.uses.one[number]): Move(number, position)
                for number, rule in self.level.usable_rules()
                for position, before in steps_back(rule, string, self.level.match)
            }
            state = next(filter(links.__contains__, layer))
            yield links[state]

    def as_evidence(self) -> list[list[tuple[str, list[int]]]]:
        return [[(s, self.uses.unpack(used)) for s, used in layer] for layer in self.layers]


def search(task: Task, known: Knowledge) -> Findings:
    level = task.level
    if level.start == level.goal:
        yield Chain(())
        return
    uses = Uses(level)
    task.counters["states"] = 2
    ahead, behind = (Side(level, uses, forward, task.counters) for forward in (True, False))
    depth = 0
    while True:
        side, other = (ahead, behind) if _is_cheaper(ahead, behind) else (behind, ahead)
        ends_here = known.horizon is not None and depth >= known.horizon
        if ends_here and task.wants_evidence:
            yield LowerBound(depth + 1, _layers(ahead, behind))
        yield LowerBound(depth + 1)
        try:
            meeting = yield from side.advance(other, task.memory)
        except MemoryError:
            break
        if meeting:
            if task.wants_evidence:
                yield LowerBound(depth + 1, _layers(ahead, behind))
            yield _join(side, other, meeting)
            return
        if not side.layers[-1]:
            yield _exhausted(side, task.wants_evidence)
            return
        depth += 1
    del ahead, behind, side, other
    yield GaveUp(Cause("too-large", technique="search"))


def _is_cheaper(side: Side, other: Side) -> bool:
    """Prefer the smaller next layer, but let no thin, endless side starve one that would end."""

    def cost(side: Side) -> float:
        last, before = len(side.layers[-1]), len(side.layers[-2:][0])
        return last * last / before + side.work / 1000

    return cost(side) <= cost(other)


def _join(side: Side, other: Side, meeting: State) -> Chain:
    string, used = meeting
    partner = next(u for u in other.seen[string] if side.uses.fits(used + u))
    near = list(side.moves_home(meeting, len(side.layers)))
    far = list(other.moves_home((string, partner), len(other.layers) - 1))
    before, after = (near, far) if side.forward else (far, near)
    return Chain((*reversed(before), *after))


def _layers(ahead: Side, behind: Side) -> Evidence:
    return {
        "kind": "layers",
        "tracked": ahead.uses.tracked,
        "forward": ahead.as_evidence(),
        "backward": behind.as_evidence(),
    }


def _exhausted(side: Side, wants_evidence: bool) -> Unsolvable:
    if len(side.seen) == 1:
        cause = Cause("start-is-stuck" if side.forward else "goal-is-isolated")
    else:
        cause = Cause("closed-ahead" if side.forward else "closed-behind", strings=len(side.seen))
    if not wants_evidence and sum(map(len, side.layers)) > _STATES_CHECKED_UNASKED:
        return Unsolvable(cause)
    evidence = {
        "kind": "closed-set",
        "direction": "forward" if side.forward else "backward",
        "tracked": side.uses.tracked,
        "states": [state for layer in side.as_evidence() for state in layer],
    }
    return Unsolvable(cause, evidence)
