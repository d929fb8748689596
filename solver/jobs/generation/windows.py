"""Proves a level unsolvable by the windows of a few letters that its strings can show.

Take the least set of windows that holds those of one end, and that no move leaves: if a string has
only such windows, so has its result. An end with another window cannot be reached. Limits and
`match: first` are ignored, which only adds moves.

The solver has stronger provers, but they may change, and a seed must keep its levels.
"""

from collections.abc import Iterable, Iterator

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Kind, Level
from chainproof.puzzles.moves import apply
from chainproof.solver.core.findings import Unsolvable

_HEAD, _TAIL = "\x02", "\x03"  # Pad a string, so that its ends show. No generated level has them.
_MIRRORED = str.maketrans(_HEAD + _TAIL, _TAIL + _HEAD)
_MOST_WINDOWS = 600

# For each window without its last letter, the letters that may follow.
_Windows = dict[str, set[str]]


def refutation(level: Level, widths: Iterable[int] = (3, 4, 5)) -> Unsolvable | None:
    for width in widths:
        for forward in (True, False):
            if windows := _closed_without_target(level, width, forward):
                return _as_automaton(level, windows, width, forward)
    return None


def _closed_without_target(level: Level, width: int, forward: bool) -> _Windows | None:
    origin, target = (
        _HEAD * (width - 1) + end + _TAIL * (width - 1)
        for end in (level.start, level.goal)[:: 1 if forward else -1]
    )
    found, wanted = (
        {end[at : at + width] for at in range(len(end) - width + 1)} for end in (origin, target)
    )
    windows: _Windows = {}
    count = 0
    while count < len(found) <= _MOST_WINDOWS and not wanted <= found:
        count = len(found)
        for window in found:
            windows.setdefault(window[:-1], set()).add(window[-1])
        for rule in level.rules:
            if rule.kind is Kind.REWRITE:
                found.update(_written(windows, *(rule.left, rule.right)[:: 1 if forward else -1]))
            else:
                ends = _MIRRORED if rule.kind is Kind.REVERSE else {}
                found.update([apply(rule, window).translate(ends) for window in found])
    return windows if count == len(found) else None


def _written(windows: _Windows, old: str, new: str) -> Iterator[str]:
    """The windows that overlap `new`, wherever `old` can stand."""
    pairs = set()  # The last letters read, before the move and after it.
    for context in windows:
        before = after = context
        for letter in old:
            if letter not in windows.get(before, ()):
                break
            before = before[1:] + letter
        else:
            if context.endswith(_TAIL):  # Nothing is written past the end.
                continue
            for letter in new:
                yield after + letter
                after = after[1:] + letter
            pairs.add((before, after))
    while pairs:
        onward = [(a + x, b + x) for a, b in pairs if a != b for x in windows.get(a, ())]
        yield from (after for _, after in onward)
        pairs = {(before[1:], after[1:]) for before, after in onward}


def _as_automaton(level: Level, windows: _Windows, width: int, forward: bool) -> Unsolvable:
    """A state is the last letters read. The last state is dead."""
    contexts, letters = sorted(c for c in windows if not c.endswith(_TAIL)), level.letters()
    contexts.sort(key=lambda context: context != _HEAD * (width - 1))
    numbers, dead = {context: number for number, context in enumerate(contexts)}, len(contexts)
    rows = [
        [numbers.get(context[1:] + x, dead) if x in windows[context] else dead for x in letters]
        for context in contexts
    ]
    direction = "forward" if forward else "backward"
    evidence = {
        "kind": "automaton",
        "direction": direction,
        "letters": "".join(letters),
        "tracked": [],
        "next": [*rows, [dead] * len(letters)],
        "uses": [*([[]] if _TAIL in windows[context] else [] for context in contexts), []],
    }
    return Unsolvable(Cause("automaton", states=dead + 1, direction=direction), evidence)
