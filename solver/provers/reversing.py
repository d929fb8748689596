"""Subword reversing: where each pair of first letters has one equation, there is nothing to search.

The start is respelled as the goal from the left, which gives a chain. If that gets stuck, and the
rules pass the checker's test that it misses nothing, there is no chain. Braids and other Artin
monoids are of this kind, and their completions seldom end.
"""

from itertools import count

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.checker import cancellation
from chainproof.puzzles.checker.base import Meter, Rejected, require
from chainproof.puzzles.notation import format_string
from chainproof.solver.core.findings import Chain, Unsolvable
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings
from .derivations import Derivation, Leg, chain_of, most_moves
from .shapes import respells

_STEPS_PER_SLICE = 10_000
_MOST_LOOKS = 100  # At the checker's meter, which looks every few milliseconds.


def prove(task: Task, known: Knowledge) -> Findings:
    level = task.level
    if len(level.start) != len(level.goal) or not respells(level):
        return
    equations = {
        (old[0], new[0]): Derivation(old, new)
        for _, rule in level.usable_rules()
        for old, new in ((rule.left, rule.right), (rule.right, rule.left))
        if old != new
    }
    letters, legs, most = list(level.start), list[Leg](), most_moves(level)
    # Each entry is a piece that is to stand at some place. It waits for the entries after it.
    wanted = [(0, level.goal, 0)]  # The place, the piece, and how much of it stands already.
    for step in count(1):
        place, piece, done = wanted.pop()
        at = place + done
        if done == len(piece):
            if not wanted:
                break
            equation = equations[piece[0], wanted[-1][1][wanted[-1][2]]]
            letters[place:at] = equation.right
            legs.append(Leg(equation, place))
        elif at < len(letters) and letters[at] == piece[done]:
            wanted.append((place, piece, done + 1))
        elif at < len(letters) and (letters[at], piece[done]) in equations:
            wanted += [(place, piece, done), (at, equations[letters[at], piece[done]].left, 1)]
        else:
            yield from _refutation(task, spelled=wanted[0][2] if wanted else done)
            return
        if step % _STEPS_PER_SLICE == 0:
            if len(legs) > most:
                return
            yield None
    if (moves := (yield from chain_of(level, legs))) is not None:
        yield Chain(moves)


def _refutation(task: Task, spelled: int) -> Findings:
    """Being stuck proves nothing by itself. The proof is the checker's own test of the rules."""
    evidence, looks = {"kind": "cancellation"}, count()
    meter = Meter(lambda _: require(next(looks) < _MOST_LOOKS, "the test takes too long"))
    try:
        cancellation.check(task.level, evidence, meter)
    except Rejected:
        return
    beginning = format_string(task.level.goal[: spelled + 1])
    yield Unsolvable(Cause("no-such-beginning", string=beginning), evidence)
